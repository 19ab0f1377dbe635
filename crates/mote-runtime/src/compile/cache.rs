//! What compiling keeps between effects, so that an edit to a setting builds nothing.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, PoisonError},
};

/// A map that any thread can fill. Past its limit, it drops the values that nothing else holds.
#[derive(Debug)]
pub(super) struct SharedCache<K, V> {
    entries: Mutex<HashMap<K, Arc<V>>>,
    limit: usize,
}

impl<K: Hash + Eq, V> SharedCache<K, V> {
    pub fn new(limit: usize) -> Self {
        Self { entries: Mutex::default(), limit }
    }

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        if entries.len() >= self.limit && !entries.contains_key(&key) {
            entries.retain(|_, value| Arc::strong_count(value) > 1);
        }
        entries.entry(key).or_insert_with(|| Arc::new(make())).clone()
    }
}
