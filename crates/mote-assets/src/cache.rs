//! Keeps what was read until its files change, or nothing names it.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
    path::{Path, PathBuf},
};

pub(crate) struct Cache<K, T> {
    entries: HashMap<K, Entry<T>>,
}

struct Entry<T> {
    value: T,
    /// The files that it was made from, or looked for.
    watched: Vec<PathBuf>,
    /// Whether the load under way has asked for it.
    wanted: bool,
}

impl<K: Eq + Hash, T: Clone> Cache<K, T> {
    /// `make` adds the files that it reads to its argument.
    pub fn get(&mut self, key: K, make: impl FnOnce(&mut Vec<PathBuf>) -> T) -> T {
        let entry = self.entries.entry(key).or_insert_with(|| {
            let mut watched = Vec::new();
            Entry { value: make(&mut watched), watched, wanted: true }
        });
        entry.wanted = true;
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
        self.entries.retain(|_, entry| std::mem::take(&mut entry.wanted));
        watched.extend(self.entries.values().flat_map(|entry| entry.watched.iter().cloned()));
    }
}
