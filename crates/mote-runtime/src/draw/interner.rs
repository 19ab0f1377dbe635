//! Reference-counted indices for values that many materials share.

use std::{collections::HashMap, hash::Hash};

/// Gives equal keys the same index. An index is reused once its last reference is released.
#[derive(Debug)]
pub struct Interner<K> {
    indices: HashMap<K, u32>,
    /// Each index's key and reference count.
    entries: Vec<Option<(K, u32)>>,
    free: Vec<u32>,
}

impl<K> Default for Interner<K> {
    fn default() -> Self {
        Self { indices: HashMap::new(), entries: Vec::new(), free: Vec::new() }
    }
}

impl<K: Clone + Eq + Hash> Interner<K> {
    /// Adds a reference to `key`. Returns its index, and whether that was the first reference.
    pub fn acquire(&mut self, key: &K) -> (u32, bool) {
        if let Some(&index) = self.indices.get(key) {
            self.entries[index as usize].iter_mut().for_each(|(_, count)| *count += 1);
            return (index, false);
        }
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        self.entries[index as usize] = Some((key.clone(), 1));
        self.indices.insert(key.clone(), index);
        (index, true)
    }

    /// Drops a reference, and returns whether it was the last.
    pub fn release(&mut self, index: u32) -> bool {
        let unused = self.entries[index as usize].take_if(|(_, count)| {
            *count -= 1;
            *count == 0
        });
        let Some((key, _)) = unused else { return false };
        self.indices.remove(&key);
        self.free.push(index);
        true
    }

    /// The keys that have references, with their indices.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &K)> {
        let entries = self.entries.iter().enumerate();
        entries.filter_map(|(index, entry)| Some((index, &entry.as_ref()?.0)))
    }

    /// One more than the highest index that has been given out.
    pub fn index_limit(&self) -> usize {
        self.entries.len()
    }
}
