//! The thread that reads, compiles and watches.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant, SystemTime};

use mote_assets::Assets;
use mote_effect::{
    Canonical, Content, Diagnostic, Document, Effect, FileKind, Step, relative_path,
};
use mote_kernel::{Compiler, SearchPath};
use mote_runtime::authoring::Bundle;
use mote_stage::Scenery;

use super::loaded::{AvailableFiles, Loaded};
use super::missing::missing_files;
use super::preview_level::PreviewLevel;
use crate::document::is_same;
use crate::files::watcher::Watcher;

/// A save is several writes, and is taken to be over after this long with no event.
const DEBOUNCE: Duration = Duration::from_millis(10);
/// While events keep arriving, the files are still checked this often.
const LONGEST_WAIT: Duration = Duration::from_millis(300);
/// How far a listing goes, so that an effect kept in a home folder costs little.
const MAX_LISTED: usize = 2000;

#[derive(Clone)]
pub struct LoadRequest {
    pub content: Content,
    pub folder: PathBuf,
    pub file: Option<PathBuf>,
    pub level: Option<PathBuf>,
    /// The effects that a scene plays in place of what their files hold.
    pub unsaved_effects: Vec<(PathBuf, Arc<Effect>)>,
}

impl LoadRequest {
    pub fn is_same(&self, other: &Self) -> bool {
        is_same(&self.content, &other.content)
            && self.has_same_location(other)
            && self.level == other.level
            && self.unsaved_effects == other.unsaved_effects
    }

    fn has_same_location(&self, other: &Self) -> bool {
        (&self.folder, &self.file) == (&other.folder, &other.file)
    }
}

pub enum Message {
    Load(LoadRequest),
    FilesChanged,
    Stop,
}

pub struct LoadResult {
    pub loaded: Loaded,
    pub changed: Vec<PathBuf>,
    pub document_touched: bool,
}

pub fn start(
    ctx: egui::Context,
    compiler: Compiler,
    kernel_folder: Option<PathBuf>,
) -> (mpsc::Sender<Message>, mpsc::Receiver<LoadResult>) {
    let ((requests, inbox), (outbox, results)) = (mpsc::channel(), mpsc::channel());
    let waker = requests.clone();
    std::thread::spawn(move || {
        let watcher = Watcher::new(move || drop(waker.send(Message::FilesChanged)));
        let mut worker = Worker {
            assets: Assets::new(compiler, kernel_folder.clone()),
            preview_level: PreviewLevel::default(),
            kernel_folder,
            watcher,
            available: Arc::default(),
            request: None,
        };
        while let Some((request, files_changed)) = next(&inbox) {
            let send = |result| {
                // The receiver is gone only when the editor is, and then `Stop` is next.
                drop(outbox.send(result));
                ctx.request_repaint();
            };
            worker.work(request, files_changed, send);
        }
    });
    (requests, results)
}

/// Waits for the newest request, and whether anything happened on disk. `None` once the editor has closed.
fn next(inbox: &mpsc::Receiver<Message>) -> Option<(Option<LoadRequest>, bool)> {
    let (mut request, mut files_changed) = (None, false);
    let mut message = inbox.recv().ok();
    let deadline = Instant::now() + LONGEST_WAIT;
    loop {
        match message? {
            Message::Load(newer) => request = Some(newer),
            Message::FilesChanged => files_changed = true,
            Message::Stop => return None,
        }
        let patience = if files_changed { DEBOUNCE } else { Duration::ZERO };
        message = (Instant::now() < deadline).then(|| inbox.recv_timeout(patience).ok()).flatten();
        if message.is_none() {
            return Some((request, files_changed));
        }
    }
}

struct Worker {
    assets: Assets,
    preview_level: PreviewLevel,
    kernel_folder: Option<PathBuf>,
    watcher: notify::Result<Watcher>,
    available: Arc<AvailableFiles>,
    request: Option<LoadRequest>,
}

impl Worker {
    /// Sends nothing if nothing has changed, so that an idle editor stays asleep.
    fn work(
        &mut self,
        new_request: Option<LoadRequest>,
        files_changed: bool,
        send: impl Fn(LoadResult),
    ) {
        let is_new = new_request.is_some();
        let moved = new_request.as_ref().is_some_and(|new| {
            !self.request.as_ref().is_some_and(|old| old.has_same_location(new))
        });
        self.request = new_request.or(self.request.take());
        let Some(request) = self.request.clone() else { return };
        let search = SearchPath::new(Some(&request.folder), self.kernel_folder.as_deref());
        // Listing the folders reads every kernel in them, so a saved file does not wait for that.
        if !moved {
            let changed = if files_changed { self.changed_files() } else { Vec::new() };
            if is_new || !changed.is_empty() {
                send(self.load_and_watch(&request, &search, changed));
            }
        }
        if moved || files_changed {
            let (relisted, changed) = (self.relist(&request.folder, &search), self.changed_files());
            if moved || relisted || !changed.is_empty() {
                let mut result = self.load_and_watch(&request, &search, changed);
                // The file may have changed between its reading and its first watch.
                result.document_touched |= moved;
                send(result);
            }
        }
    }

    fn changed_files(&mut self) -> Vec<PathBuf> {
        self.watcher.as_mut().map(Watcher::changed).unwrap_or_default()
    }

    /// Lists and watches the document's folder and the kernel folder. Returns whether the list has changed.
    fn relist(&mut self, folder: &Path, search: &SearchPath) -> bool {
        let kernel_folder =
            search.kernel_folder.clone().unwrap_or_else(|| folder.join("shaders/kernels"));
        let ((mut folders, files), (kernel_folders, _)) =
            (list(folder, 1), list(&kernel_folder, 8));
        folders.extend(kernel_folders);
        if let Ok(watcher) = &mut self.watcher {
            watcher.rewatch(folders);
        }
        let files = files.iter().map(|file| relative_path(file, folder)).collect();
        let available = Arc::new(AvailableFiles { kernels: search.list(), files });
        std::mem::replace(&mut self.available, available) != self.available
    }

    fn load_and_watch(
        &mut self,
        request: &LoadRequest,
        search: &SearchPath,
        changed: Vec<PathBuf>,
    ) -> LoadResult {
        let started = SystemTime::now();
        let (mut loaded, read) = self.load(request, search.clone(), &changed);
        let failure = match &mut self.watcher {
            Ok(watcher) => {
                watcher.watch(read.into_iter().chain(request.file.clone()), started);
                watcher.failure.clone()
            }
            Err(error) => Some((request.folder.clone(), error.to_string())),
        };
        loaded.problems.extend(failure.map(|(folder, cause)| {
            Diagnostic::warning(&folder, format!("changed files will not reload: {cause}"))
        }));
        let document_touched = request.file.as_ref().is_some_and(|file| changed.contains(file));
        LoadResult { loaded, changed, document_touched }
    }

    /// Also returns the files that were read or looked for.
    fn load(
        &mut self,
        request: &LoadRequest,
        search: SearchPath,
        changed: &[PathBuf],
    ) -> (Loaded, Vec<PathBuf>) {
        self.assets.forget(changed);
        let unsaved = request.unsaved_effects.iter();
        self.assets.unsaved_effects =
            unsaved.filter_map(|(file, it)| Some((file.canonical().ok()?, it.clone()))).collect();
        let found = self.assets.load(&request.content, &request.folder);
        let mut problems = problems_of(&found, request);
        let faults = problems.iter().zip(&found.faults);
        let problem_items = faults.filter_map(|(problem, (_, fault))| match &fault.field[..] {
            [Step::Name(list), Step::Index(item), ..]
                if ["emitters", "instances"].contains(&&**list) =>
            {
                Some((problem.clone(), *item))
            }
            [Step::Name(list), Step::Index(fluid), ..] if list == "fluids" => {
                Some((problem.clone(), request.content.effect()?.emitters.len() + fluid))
            }
            _ => None,
        });
        let problem_items = problem_items.collect();
        let missing = problems.iter().any(Diagnostic::is_error).then(|| {
            missing_files(
                &request.content,
                &request.folder,
                &found.bundle,
                self.kernel_folder.as_deref(),
            )
        });
        let level_file = request.level.as_deref().filter(|_| request.content.effect().is_some());
        let preview_level =
            self.preview_level.load(level_file, changed).unwrap_or_else(|problem| {
                problems.push(problem);
                None
            });
        let level = preview_level.clone().or(found.bundle.level.clone());
        let scene = crate::document::without_hidden(&found.bundle.scene);
        let scenery = Arc::new(Scenery::new(&Bundle { level, scene, ..found.bundle.clone() }));
        let mote_assets::LoadedAssets { bundle, kernels, mut watched, .. } = found;
        watched.extend(request.level.clone());
        let (content, available) = (Some(request.content.clone()), self.available.clone());
        let loaded = Loaded {
            content,
            bundle,
            kernels,
            problems,
            problem_items,
            missing: missing.unwrap_or_default(),
            preview_level,
            scenery,
            available,
            search,
            serial: 0,
        };
        (loaded, watched)
    }
}

/// The document's own faults come first. Each has a line only while its file says the same.
fn problems_of(found: &mote_assets::LoadedAssets, request: &LoadRequest) -> Vec<Diagnostic> {
    let file = request.file.as_deref().filter(|_| !found.faults.is_empty());
    if let Some(saved) =
        file.and_then(|file| Document::load(file).ok()).filter(|it| it.content == request.content)
    {
        return found.located(&saved);
    }
    let faults = found.faults.iter().map(|(severity, fault)| Diagnostic {
        severity: *severity,
        ..Diagnostic::error(file.unwrap_or(Path::new("Untitled")), fault)
    });
    faults.chain(found.diagnostics.iter().cloned()).collect()
}

/// `folder` with the folders under it, to `depth` levels, and the files in them all. Hidden ones are left out.
fn list(folder: &Path, depth: usize) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let (mut folders, mut files) = (vec![folder.to_owned()], Vec::new());
    let mut level = 0..1;
    for remaining in (0..=depth).rev() {
        for index in level.clone() {
            let room = MAX_LISTED.saturating_sub(folders.len() + files.len());
            let entries = folders[index].read_dir().into_iter().flatten().flatten().take(room);
            for path in entries
                .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
                .map(|entry| entry.path())
            {
                match path.is_dir() {
                    true if remaining > 0 => folders.push(path),
                    true => {}
                    false if is_asset(&path) => files.push(path),
                    false => {}
                }
            }
        }
        level = level.end..folders.len();
    }
    files.sort();
    (folders, files)
}

fn is_asset(path: &Path) -> bool {
    FileKind::of(path).is_some_and(|kind| kind != FileKind::Kernel)
}
