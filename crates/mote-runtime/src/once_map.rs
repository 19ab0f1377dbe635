//! A cache that several threads fill at once.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

/// A map whose values are each made once. Making one does not hold up the threads that want others.
#[derive(Debug)]
pub struct OnceMap<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for OnceMap<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> OnceMap<K, V> {
    /// The value for `key`, which `make` makes unless another call has made it or is making it.
    pub fn get_or_init(&self, key: K, make: impl FnOnce() -> V) -> V {
        let cell = lock(&self.0).entry(key).or_default().clone();
        cell.get_or_init(make).clone()
    }

    pub(crate) fn contains(&self, key: &K) -> bool {
        lock(&self.0).get(key).is_some_and(|cell| cell.get().is_some())
    }

    #[cfg(test)]
    pub(crate) fn key_count(&self) -> usize {
        lock(&self.0).len()
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
