//! Finds out which files changed.
//!
//! Editors save in many ways and each system reports them differently, so a notification is only a reason to look.
//! A change is confirmed by comparing each file's times and size with the last ones seen.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use mote_effect::Canonical;
use notify::{EventKind, RecursiveMode, Watcher as _};

/// Whether a watch covers all the folders under its own. macOS allows few watches, and Windows cannot rename a folder
/// that has a watched one inside it. On Linux, a recursive watch would take one for every folder of build output.
pub const IS_RECURSIVE: bool = !cfg!(target_os = "linux");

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
    /// The folders whose entries matter. A recursive watch reports others too.
    wanted_folders: Arc<Mutex<BTreeSet<PathBuf>>>,
    watched_folders: BTreeSet<PathBuf>,
    /// The first folder that could not be watched, and why.
    pub failure: Option<(PathBuf, String)>,
}

impl Watcher {
    /// `wake` is called, on any thread, when it is worth calling [`Self::changed`].
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> notify::Result<Self> {
        let wake = Arc::new(wake);
        let wanted_folders = Arc::<Mutex<BTreeSet<PathBuf>>>::default();
        let (on_event, wanted) = (wake.clone(), wanted_folders.clone());
        let notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let wanted = wanted.lock().unwrap_or_else(PoisonError::into_inner);
            // An error may mean that events were lost.
            if event.ok().is_none_or(|event| matters(&event, &wanted)) {
                on_event();
            }
        })?;
        let (stamps, watched_folders) = Default::default();
        Ok(Self { notifier, wake, stamps, wanted_folders, watched_folders, failure: None })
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
            .filter_map(|file| file.canonical().ok());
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
            .filter_map(|folder| folder.canonical().ok())
            .collect();
        let (roots, mode) = match IS_RECURSIVE {
            true => (outermost(&wanted), RecursiveMode::Recursive),
            false => (wanted.clone(), RecursiveMode::NonRecursive),
        };
        *self.wanted_folders.lock().unwrap_or_else(PoisonError::into_inner) = wanted;
        for folder in &self.watched_folders {
            // This fails for a folder that is gone, whose watch has ended anyway.
            self.notifier.unwatch(folder).ok();
        }
        self.failure = None;
        for folder in &roots {
            // A folder that has just been deleted, or that may not be listed, holds nothing to reload.
            if let Err(error) = self.notifier.watch(folder, mode)
                && folder.read_dir().is_ok()
            {
                self.failure.get_or_insert((folder.clone(), error.to_string()));
            }
        }
        self.watched_folders = roots;
    }
}

fn matters(event: &notify::Event, folders: &BTreeSet<PathBuf>) -> bool {
    let is_near = |path: &PathBuf| path.ancestors().take(2).any(|it| folders.contains(it));
    let is_unplaced = event.need_rescan() || event.paths.is_empty();
    !matches!(event.kind, EventKind::Access(_)) && (is_unplaced || event.paths.iter().any(is_near))
}

/// The folders that are inside none of the others.
fn outermost(folders: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let is_inside = |folder: &Path| folder.ancestors().skip(1).any(|it| folders.contains(it));
    folders.iter().filter(|folder| !is_inside(folder)).cloned().collect()
}

/// Raises the limit on open files from 256 to the most that macOS allows. notify gives a process a watch for every
/// twelve, and each tab takes a few.
#[cfg(target_os = "macos")]
#[allow(unsafe_code)]
pub fn allow_more_watches() {
    const OPEN_MAX: libc::rlim_t = 10240;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: each call is given a valid `rlimit`, and keeps no pointer to it.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_cur.max(OPEN_MAX.min(limit.rlim_max));
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    }
}

#[cfg(test)]
mod tests {
    use notify::event::{AccessKind, Flag};

    use super::*;

    fn folders(names: &[&str]) -> BTreeSet<PathBuf> {
        names.iter().map(PathBuf::from).collect()
    }

    #[test]
    fn nested_folders_share_one_recursive_watch() {
        let all = folders(&["/game/fx", "/game/fx/a", "/game/fx/b/c", "/game/fx2", "/art/smoke"]);
        assert_eq!(outermost(&all), folders(&["/game/fx", "/game/fx2", "/art/smoke"]));
    }

    #[test]
    fn only_changes_to_the_wanted_folders_and_their_entries_matter() {
        let wanted = folders(&["/game", "/game/fx"]);
        let at = |path: &str| notify::Event::new(EventKind::Any).add_path(path.into());
        for path in ["/game", "/game/build", "/game/fx/fire.ron"] {
            assert!(matters(&at(path), &wanted), "{path}");
        }
        assert!(!matters(&at("/game/build/fire.o"), &wanted));
        assert!(matters(&at("/game/build/fire.o").set_flag(Flag::Rescan), &wanted));
        assert!(!matters(&at("/game/fx/a").set_kind(EventKind::Access(AccessKind::Any)), &wanted));
    }
}
