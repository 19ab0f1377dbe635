//! The thread that reads, compiles and watches.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant, SystemTime};

use mote_effect::{Content, Diagnostic, Document, FileKind, Step, relative_path};
use mote_kernel::{Compiler, SearchPath};
use mote_runtime::authoring::Bundle;
use mote_stage::{Assets, Scenery};

use super::preview_level::PreviewLevel;
use super::{Loaded, Offered};
use crate::document::is_same;
use crate::files::watcher::Watcher;

/// A save is several writes, and is taken to be over after this much quiet.
const QUIET: Duration = Duration::from_millis(30);
/// A folder that is never quiet is looked at this often.
const LONGEST_WAIT: Duration = Duration::from_millis(300);
/// How far a listing goes, so that an effect kept in a home folder costs little.
const MAX_LISTED: usize = 2000;

#[derive(Clone)]
pub struct Job {
    pub generation: u64,
    pub content: Content,
    pub folder: PathBuf,
    pub file: Option<PathBuf>,
    pub level: Option<PathBuf>,
}

impl Job {
    pub fn is_same(&self, other: &Self) -> bool {
        is_same(&self.content, &other.content)
            && self.has_same_place(other)
            && self.level == other.level
    }

    fn has_same_place(&self, other: &Self) -> bool {
        (self.generation, &self.folder, &self.file)
            == (other.generation, &other.folder, &other.file)
    }
}

pub enum Message {
    Load(Job),
    Disturbed,
    Stop,
}

pub struct Report {
    pub generation: u64,
    pub loaded: Loaded,
    pub changed: Vec<PathBuf>,
    pub document_touched: bool,
}

pub fn start(
    ctx: egui::Context,
    compiler: Compiler,
    kernel_folder: Option<PathBuf>,
) -> (mpsc::Sender<Message>, mpsc::Receiver<Report>) {
    let ((jobs, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
    let waker = jobs.clone();
    std::thread::spawn(move || {
        let watcher = Watcher::new(move || drop(waker.send(Message::Disturbed)));
        let mut worker = Worker {
            assets: Assets::new(compiler, kernel_folder.clone()),
            preview_level: PreviewLevel::default(),
            kernel_folder,
            watcher,
            offered: Arc::default(),
            job: None,
        };
        while let Some((job, disturbed)) = next(&inbox) {
            if let Some(report) = worker.work(job, disturbed) {
                // The receiver is gone only when the editor is, and then `Stop` is next.
                drop(outbox.send(report));
                ctx.request_repaint();
            }
        }
    });
    (jobs, reports)
}

/// The newest job, and whether anything happened on disk. Nothing, once the editor has closed.
fn next(inbox: &mpsc::Receiver<Message>) -> Option<(Option<Job>, bool)> {
    let (mut job, mut disturbed) = (None, false);
    let mut message = inbox.recv().ok();
    let deadline = Instant::now() + LONGEST_WAIT;
    loop {
        match message? {
            Message::Load(newer) => job = Some(newer),
            Message::Disturbed => disturbed = true,
            Message::Stop => return None,
        }
        let patience = if disturbed { QUIET } else { Duration::ZERO };
        message = (Instant::now() < deadline).then(|| inbox.recv_timeout(patience).ok()).flatten();
        if message.is_none() {
            return Some((job, disturbed));
        }
    }
}

struct Worker {
    assets: Assets,
    preview_level: PreviewLevel,
    kernel_folder: Option<PathBuf>,
    watcher: notify::Result<Watcher>,
    offered: Arc<Offered>,
    job: Option<Job>,
}

impl Worker {
    /// Gives nothing if nothing has changed, so that an idle editor stays asleep.
    fn work(&mut self, new_job: Option<Job>, disturbed: bool) -> Option<Report> {
        let is_new = new_job.is_some();
        let moved = new_job
            .as_ref()
            .is_some_and(|new| !self.job.as_ref().is_some_and(|old| old.has_same_place(new)));
        self.job = new_job.or(self.job.take());
        let job = self.job.clone()?;
        let search = SearchPath::new(Some(&job.folder), self.kernel_folder.as_deref());
        let started = SystemTime::now();
        let (mut changed, mut relisted) = (Vec::new(), false);
        if moved || disturbed {
            let kernel_folder =
                search.kernel_folder.clone().unwrap_or_else(|| job.folder.join("shaders/kernels"));
            let ((mut folders, files), (kernel_folders, _)) =
                (list(&job.folder, 1), list(&kernel_folder, 8));
            folders.extend(kernel_folders);
            if let Ok(watcher) = &mut self.watcher {
                changed = watcher.changed(folders);
            }
            let files = files.iter().map(|file| relative_path(file, &job.folder)).collect();
            let offered = Offered { kernels: search.list(), files };
            relisted = offered != *self.offered;
            self.offered = Arc::new(offered);
        }
        if !is_new && !relisted && changed.is_empty() {
            return None;
        }
        let (mut loaded, read) = self.load(&job, search, &changed);
        match &mut self.watcher {
            Ok(watcher) => watcher.watch(read.into_iter().chain(job.file.clone()), started),
            Err(error) => loaded.problems.push(Diagnostic::warning(
                &job.folder,
                format!("changed files will not reload: {error}"),
            )),
        }
        // The file may have changed between its reading and its first watch.
        let document_touched =
            moved || job.file.as_ref().is_some_and(|file| changed.contains(file));
        Some(Report { generation: job.generation, loaded, changed, document_touched })
    }

    /// Also gives the files that were read or looked for.
    fn load(
        &mut self,
        job: &Job,
        search: SearchPath,
        changed: &[PathBuf],
    ) -> (Loaded, Vec<PathBuf>) {
        self.assets.forget(changed);
        let found = self.assets.load(&job.content, &job.folder);
        let mut problems = problems_of(&found, job);
        let faults = problems.iter().zip(&found.faults);
        let culprits = faults.filter_map(|(problem, (_, fault))| match &fault.field[..] {
            [Step::Name(list), Step::Index(item), ..]
                if ["emitters", "instances"].contains(&&**list) =>
            {
                Some((problem.clone(), *item))
            }
            _ => None,
        });
        let culprits = culprits.collect();
        let level_file = job.level.as_deref().filter(|_| job.content.effect().is_some());
        let preview_level =
            self.preview_level.load(level_file, changed).unwrap_or_else(|problem| {
                problems.push(problem);
                None
            });
        let level = preview_level.clone().or(found.bundle.level.clone());
        let scenery = Arc::new(Scenery::new(&Bundle { level, ..found.bundle.clone() }));
        let mote_stage::Loaded { bundle, kernels, mut watched, .. } = found;
        watched.extend(job.level.clone());
        let (content, offered) = (Some(job.content.clone()), self.offered.clone());
        let loaded = Loaded {
            content,
            bundle,
            kernels,
            problems,
            culprits,
            preview_level,
            scenery,
            offered,
            search,
            serial: 0,
        };
        (loaded, watched)
    }
}

/// The document's own faults come first. Each has a line only while its file says the same.
fn problems_of(found: &mote_stage::Loaded, job: &Job) -> Vec<Diagnostic> {
    let file = job.file.as_deref().filter(|_| !found.faults.is_empty());
    if let Some(saved) =
        file.and_then(|file| Document::load(file).ok()).filter(|it| it.content == job.content)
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
    use FileKind::*;
    [Picture, Model, VectorField, Effect].iter().any(|kind| kind.is_of(path))
}
