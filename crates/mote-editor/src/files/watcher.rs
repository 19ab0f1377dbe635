//! Finds out which files changed.
//!
//! Editors save in many ways and each system reports them differently, so a notification is only a reason to look.
//! A change is confirmed by comparing each file's times and size with the last ones seen.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use notify::{EventKind, RecursiveMode, Watcher as _};

/// The metadata that tells one version of a file from the next, without reading it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct FileStamp {
    modified: SystemTime,
    created: Option<SystemTime>,
    bytes: u64,
}

impl FileStamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self {
            modified: metadata.modified().ok()?,
            created: metadata.created().ok(),
            bytes: metadata.len(),
        })
    }
}

pub struct Watcher {
    notifier: notify::RecommendedWatcher,
    wake: Arc<dyn Fn() + Send + Sync>,
    stamps: BTreeMap<PathBuf, Option<FileStamp>>,
    watched_folders: BTreeSet<PathBuf>,
}

impl Watcher {
    /// `wake` is called, on any thread, when it is worth calling [`Self::changed`].
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> notify::Result<Self> {
        let wake = Arc::new(wake);
        let on_event = wake.clone();
        let notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // An error may mean that events were lost.
            if !event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_))) {
                on_event();
            }
        })?;
        Ok(Self { notifier, wake, stamps: BTreeMap::new(), watched_folders: BTreeSet::new() })
    }

    /// Adds `files`, which need not exist. One written since `read_at` counts as changed, since its reader may have missed that.
    pub fn watch(&mut self, files: impl IntoIterator<Item = PathBuf>, read_at: SystemTime) {
        let known = self.stamps.len();
        for file in files {
            let settled =
                |stamp: &FileStamp| !(read_at..=SystemTime::now()).contains(&stamp.modified);
            self.stamps.entry(file).or_insert_with_key(|file| FileStamp::of(file).filter(settled));
        }
        if self.stamps.len() > known {
            (self.wake)();
        }
    }

    /// The files that differ from when this was last asked.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        let differs = |(file, seen): (&PathBuf, &mut Option<FileStamp>)| {
            let now = FileStamp::of(file);
            (std::mem::replace(seen, now) != now).then(|| file.clone())
        };
        self.stamps.iter_mut().filter_map(differs).collect()
    }

    /// Has any event in `folders`, or in those of the files, wake the caller. An event during this
    /// call may be missed, so ask for [`Self::changed`] after it.
    ///
    /// A watch dies with its folder, so all are renewed each time, and the nearest folder above
    /// each is watched too, to notice a deleted folder's return.
    pub fn rewatch(&mut self, folders: Vec<PathBuf>) {
        let links = self
            .stamps
            .keys()
            .filter(|file| file.is_symlink())
            .filter_map(|file| file.canonicalize().ok());
        let parents = self
            .stamps
            .keys()
            .cloned()
            .chain(links)
            .filter_map(|file| Some(file.parent()?.to_owned()));
        let folders: BTreeSet<_> = parents.chain(folders).collect();
        let wanted: BTreeSet<_> = folders
            .iter()
            .flat_map(|folder| folder.ancestors().filter(|folder| folder.is_dir()).take(2))
            .map(Path::to_owned)
            .collect();
        for folder in &self.watched_folders {
            // This fails for a folder that is gone, whose watch has ended anyway.
            self.notifier.unwatch(folder).ok();
        }
        for folder in &wanted {
            if let Err(error) = self.notifier.watch(folder, RecursiveMode::NonRecursive)
                && !self.watched_folders.contains(folder)
            {
                tracing::warn!("changes in {} will go unnoticed: {error}", folder.display());
            }
        }
        self.watched_folders = wanted;
    }
}
