//! The project's effects, textures, models and kernels, listed on a thread that also watches them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, Instant};

use mote_effect::{BUILT_IN_PREFIX, FileKind};
use notify::{EventKind, RecursiveMode, Watcher};

use super::AssetSource;
use crate::files::watcher::IS_RECURSIVE;
use crate::paths::{name_of, within_root};

/// Changes are gathered for at least this long before the project is listed again.
const DEBOUNCE: Duration = Duration::from_millis(50);
/// Linux takes a watch for each folder, from a budget that all of the user's programs share.
const MAX_WATCHED_FOLDERS: usize = 4096;

/// A file or a folder, as the library shows it.
#[derive(Debug, PartialEq)]
pub struct Asset {
    pub source: AssetSource,
    /// `None` for a folder.
    pub kind: Option<FileKind>,
    pub name: String,
    /// The folder that holds it, from the project's root, with forward slashes.
    pub folder: String,
    /// The folder and the file's name, as [`searchable`] gives them.
    pub(super) keys: [String; 2],
}

/// Lower case, with spaces for underscores.
pub fn searchable(text: &str) -> String {
    text.to_lowercase().replace('_', " ")
}

/// Puts `fire.png` before `fire 2.png`, and that before `fire 10.png`.
fn sort_key(name: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len() + 8);
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        match run {
            b"." => key.push(0),
            [b'0'..=b'9', ..] => key.extend([b'0', run.len() as u8].iter().chain(run)),
            _ => key.extend(run),
        }
    }
    key
}

impl Asset {
    pub(super) fn new(source: AssetSource, kind: Option<FileKind>, root: &Path) -> Arc<Self> {
        let (file, folder) = match &source {
            AssetSource::File(path) => {
                (name_of(path), within_root(path.parent().unwrap_or(path), root))
            }
            AssetSource::BuiltIn(name) => {
                (name_of(name.trim_start_matches(BUILT_IN_PREFIX).as_ref()), String::new())
            }
        };
        let keys = [searchable(&folder), searchable(&file)];
        let name = if kind == Some(FileKind::Effect) { source.name() } else { file };
        Arc::new(Self { source, kind, name, folder, keys })
    }

    pub fn built_in() -> &'static [Arc<Self>] {
        static ALL: LazyLock<Vec<Arc<Asset>>> = LazyLock::new(|| {
            use FileKind::*;
            let of_kind = |kind| {
                let names = mote_assets::built_in::names(kind).into_iter();
                names.map(move |it| Asset::new(AssetSource::BuiltIn(it), Some(kind), Path::new("")))
            };
            [Effect, Texture, Model, VectorField].into_iter().flat_map(of_kind).collect()
        });
        &ALL
    }

    /// Whether each of these [`searchable`] words is in its file's name or its folder.
    pub fn matches<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> bool {
        words.into_iter().all(|word| self.keys.iter().any(|key| key.contains(word)))
    }

    /// `None` for a built-in file.
    pub fn path(&self) -> Option<&Path> {
        if let AssetSource::File(path) = &self.source { Some(path) } else { None }
    }
}

#[derive(Default)]
pub struct Index {
    /// In order of name. A folder is listed if it is empty, or has an asset somewhere inside.
    pub assets: Vec<Arc<Asset>>,
    pub is_cut_short: bool,
}

impl Index {
    /// Also returns every folder.
    pub(super) fn scan(root: &Path) -> (Self, Vec<PathBuf>) {
        let mote_project::Listing { files, folders, is_cut_short } = mote_project::scan(root);
        let parents = files.iter().chain(&folders).filter_map(|it| it.parent());
        let occupied: HashSet<_> = parents.map(Path::as_os_str).collect();
        let empty = folders.iter().filter(|it| !occupied.contains(it.as_os_str()));
        let known: Vec<_> = files.iter().filter_map(|it| Some((it, FileKind::of(it)?))).collect();
        let mut shown = HashSet::new();
        for start in known.iter().filter_map(|(it, _)| it.parent()).chain(empty.map(AsRef::as_ref))
        {
            start.ancestors().all(|folder| shown.insert(folder.as_os_str()));
        }
        let inner = folders[1..].iter().filter(|it| shown.contains(it.as_os_str()));
        let all =
            inner.map(|it| (it, None)).chain(known.iter().map(|&(it, kind)| (it, Some(kind))));
        let mut assets: Vec<_> = all
            .map(|(path, kind)| Asset::new(AssetSource::File(path.clone()), kind, root))
            .collect();
        assets.sort_by_cached_key(|it| (sort_key(&it.keys[1]), it.folder.clone()));
        (Self { assets, is_cut_short }, folders)
    }
}

enum Message {
    Changed(Vec<PathBuf>),
    Stop,
}

pub struct Indexer {
    pub root: PathBuf,
    messages: mpsc::Sender<Message>,
    /// Each new index, with the paths that have changed since the last.
    pub updates: mpsc::Receiver<(Index, Vec<PathBuf>)>,
}

impl Indexer {
    pub fn start(ctx: egui::Context, root: PathBuf) -> Self {
        let ((messages, inbox), (outbox, updates)) = (mpsc::channel(), mpsc::channel());
        let (folder, events) = (root.clone(), messages.clone());
        std::thread::spawn(move || {
            watch(&folder, events, &inbox, |index, changed| {
                // The receiver is gone only with the indexer, and then `Stop` is next.
                drop(outbox.send((index, changed)));
                ctx.request_repaint();
            });
        });
        Self { root, messages, updates }
    }

    /// Lists the project again, without waiting for the system to tell of a change.
    pub fn refresh(&self) {
        self.messages.send(Message::Changed(Vec::new())).ok();
    }
}

impl Drop for Indexer {
    fn drop(&mut self) {
        self.messages.send(Message::Stop).ok();
    }
}

/// Sends nothing while no asset changes, so that an idle editor stays asleep.
fn watch(
    root: &Path,
    events: mpsc::Sender<Message>,
    inbox: &mpsc::Receiver<Message>,
    send: impl Fn(Index, Vec<PathBuf>),
) {
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // An error may mean that events were lost.
        if !event.as_ref().is_ok_and(|it| matches!(it.kind, EventKind::Access(_))) {
            events.send(Message::Changed(event.map(|it| it.paths).unwrap_or_default())).ok();
        }
    });
    let mut watcher =
        watcher.inspect_err(|it| tracing::warn!("the library will not refresh: {it}")).ok();
    let (mut watched, mut changed, mut last) = (BTreeSet::new(), Vec::<PathBuf>::new(), None);
    loop {
        let started = Instant::now();
        let (index, folders) = Index::scan(root);
        let took = started.elapsed();
        // A watch dies with its folder.
        changed.iter().for_each(|path| _ = watched.remove(path));
        changed.retain(|path| FileKind::of(path).is_some());
        if !changed.is_empty() || last.as_ref() != Some(&index.assets) {
            last = Some(index.assets.clone());
            send(index, std::mem::take(&mut changed));
        }
        let (count, mode) = match IS_RECURSIVE {
            true => (1, RecursiveMode::Recursive),
            false => (MAX_WATCHED_FOLDERS, RecursiveMode::NonRecursive),
        };
        let folders: BTreeSet<_> = folders.into_iter().take(count).collect();
        // What was added to a folder before its watch began is found by listing once more.
        let mut is_stale = false;
        if let Some(watcher) = &mut watcher {
            watched.difference(&folders).for_each(|folder| _ = watcher.unwatch(folder));
            folders.difference(&watched).for_each(|it| is_stale |= watcher.watch(it, mode).is_ok());
        }
        watched = folders;
        let first = if is_stale { None } else { inbox.recv().ok() };
        // A large and busy folder is listed for at most a third of the time.
        std::thread::sleep(DEBOUNCE.max(2 * took));
        for message in first.into_iter().chain(inbox.try_iter()) {
            let Message::Changed(paths) = message else { return };
            changed.extend(paths);
        }
    }
}
