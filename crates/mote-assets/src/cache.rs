//! Caches loaded assets until their files change or the document stops naming them.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
    path::{Path, PathBuf},
};

pub(crate) struct Cache<K, T> {
    entries: HashMap<K, CacheEntry<T>>,
}

struct CacheEntry<T> {
    value: T,
    /// The files that were read or looked for to make the value.
    watched: Vec<PathBuf>,
    /// Whether the current load has used the entry.
    is_used: bool,
}

impl<K: Eq + Hash, T: Clone> Cache<K, T> {
    /// `make` adds the files that it reads to its argument.
    pub fn get(&mut self, key: K, make: impl FnOnce(&mut Vec<PathBuf>) -> T) -> T {
        let entry = self.entries.entry(key).or_insert_with(|| {
            let mut watched = Vec::new();
            CacheEntry { value: make(&mut watched), watched, is_used: true }
        });
        entry.is_used = true;
        entry.value.clone()
    }
}

impl<K, T> Default for Cache<K, T> {
    fn default() -> Self {
        Self { entries: HashMap::new() }
    }
}

impl<K, T> Cache<K, T> {
    /// Drops the entries that depend on one of these files, or on a file in one of these folders.
    pub fn forget(&mut self, changed: &[PathBuf]) {
        let changed: HashSet<_> = changed.iter().map(PathBuf::as_path).collect();
        let is_changed = |file: &Path| file.ancestors().any(|it| changed.contains(it));
        self.entries.retain(|_, entry| !entry.watched.iter().any(|file| is_changed(file)));
    }

    /// Drops the entries that the last load did not use, and adds the files of the rest to `watched`.
    pub fn sweep(&mut self, watched: &mut Vec<PathBuf>) {
        self.entries.retain(|_, entry| std::mem::take(&mut entry.is_used));
        watched.extend(self.entries.values().flat_map(|entry| entry.watched.iter().cloned()));
    }
}
