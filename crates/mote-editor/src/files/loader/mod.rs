//! Loads what the effect names, off the UI thread, and again whenever one of those files changes.

mod preview_level;
mod worker;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use mote_effect::{Content, Diagnostic, Effect, Emitter, FileKind, FullKernel, relative_path};
use mote_kernel::{Kernel, Listed, SearchPath};
use mote_runtime::authoring::{Bundle, Model};
use mote_stage::{KernelState, Scenery};

use crate::Options;
use crate::session::Session;
use worker::{Job, Message, Report};

/// The files behind one state of the document.
#[derive(Default)]
pub struct Loaded {
    /// What they were loaded for. Nothing until the document's first load is done.
    pub content: Option<Content>,
    pub bundle: Bundle,
    pub kernels: BTreeMap<String, KernelState>,
    pub problems: Vec<Diagnostic>,
    /// The emitter or instance that a problem is in.
    pub culprits: HashMap<Diagnostic, usize>,
    /// The Stage panel's level. A lone effect plays in it, but is baked without it.
    pub preview_level: Option<Arc<Model>>,
    pub scenery: Arc<Scenery>,
    pub offered: Arc<Offered>,
    pub search: SearchPath,
    /// Changes with each delivery.
    pub serial: u64,
}

/// What the dropdowns list.
#[derive(Default, PartialEq)]
pub struct Offered {
    pub kernels: Vec<Listed>,
    /// The other files in and just under the effect's folder, as the effect would name them.
    pub files: Vec<String>,
}

impl Loaded {
    pub fn is_ready(&self) -> bool {
        self.content.is_some()
    }

    /// An effect that the scene places, by the name that the scene gives it.
    pub fn effect(&self, name: &str) -> Option<&Arc<Effect>> {
        Some(&self.bundle.effects.get(name)?.effect)
    }

    pub fn effects(&self) -> impl Iterator<Item = &Arc<Effect>> {
        self.bundle.effects.values().map(|prepared| &prepared.effect)
    }

    /// The last version of a kernel that compiled.
    pub fn kernel(&self, name: &str) -> Option<&Arc<Kernel>> {
        self.kernels.get(name)?.kernel.as_ref()
    }

    /// A full kernel, as it compiles with these settings' defines.
    pub fn full_kernel(&self, settings: &FullKernel) -> Option<&Arc<Kernel>> {
        self.bundle.lone_effect()?.resources.kernels.get(&settings.compiled_name())
    }

    /// Whether one of the emitter's kernels is missing or broken.
    pub fn troubles(&self, emitter: &Emitter) -> bool {
        let hooks =
            emitter.kernels.iter().map(|it| &it.file).filter(|_| emitter.full_kernel.is_none());
        let files = hooks.chain(emitter.full_kernel.as_ref().map(|it| &it.file));
        let mut kernels = files.filter_map(|file| self.kernels.get(&file.0));
        kernels.any(|loaded| loaded.stale || loaded.kernel.is_none())
    }
}

#[derive(Default)]
pub struct News {
    pub document_touched: bool,
    /// The artist's kernels whose code has not yet run in this editor.
    pub changed_kernels: Vec<PathBuf>,
}

pub struct Loader {
    jobs: mpsc::Sender<Message>,
    reports: mpsc::Receiver<Report>,
    kernel_folder: Option<PathBuf>,
    sent: Option<Job>,
    /// Counts documents, so that what was loaded for the last one is never shown for this one.
    generation: u64,
}

impl Loader {
    pub fn start(ctx: &egui::Context, options: &Options) -> Self {
        let kernel_folder = options
            .kernel_folder
            .as_ref()
            .map(|folder| std::path::absolute(folder).unwrap_or(folder.clone()));
        let (jobs, reports) =
            worker::start(ctx.clone(), options.compiler.clone(), kernel_folder.clone());
        Self { jobs, reports, kernel_folder, sent: None, generation: 0 }
    }

    pub fn begin_document(&mut self, session: &mut Session) {
        self.generation += 1;
        session.loaded = Loaded { serial: session.loaded.serial + 1, ..Loaded::default() };
    }

    /// Asks for the files of the document as it now stands. Those already loaded cost nothing.
    pub fn follow(&mut self, session: &Session) {
        let job = Job {
            generation: self.generation,
            content: session.document.content().clone(),
            folder: session.document.folder().to_owned(),
            file: session.document.path().map(Path::to_owned),
            level: session.view.level.clone(),
        };
        if !self.sent.as_ref().is_some_and(|sent| sent.is_same(&job)) {
            self.send(Message::Load(job.clone()));
            self.sent = Some(job);
        }
    }

    fn send(&self, message: Message) {
        if self.jobs.send(message).is_err() {
            tracing::error!("the thread that loads files has stopped");
        }
    }

    /// Hands the session whatever has finished loading.
    pub fn deliver(&mut self, session: &mut Session) -> News {
        let mut news = News::default();
        for report in self.reports.try_iter().filter(|report| report.generation == self.generation)
        {
            news.document_touched |= report.document_touched;
            let code =
                |loaded: &KernelState| loaded.kernel.as_ref().map(|kernel| kernel.code_hash());
            let changed = report.loaded.kernels.iter().filter(|(name, new)| {
                code(new).is_some() && code(new) != session.loaded.kernels.get(*name).and_then(code)
            });
            news.changed_kernels.extend(changed.filter_map(|(_, new)| new.path.clone()));
            report.changed.iter().for_each(|path| session.library.forget(path));
            session.loaded = Loaded { serial: session.loaded.serial + 1, ..report.loaded };
        }
        news
    }

    /// The effect as it must read in `to`, to use the files that it uses in `from`.
    pub fn moved(&self, content: &Content, from: &Path, to: &Path) -> Content {
        let [old, new] =
            [from, to].map(|folder| SearchPath::new(Some(folder), self.kernel_folder.as_deref()));
        let find = |search: &SearchPath, name: &str| {
            search.find(name, &mut Vec::new())?.on_disk()?.canonicalize().ok()
        };
        // A kernel that was found by looking, as in the kernel folder, needs a path if the look would now fail.
        let mut names = content.file_references().into_iter().map(|reference| reference.name);
        content.moved(from, to).with_files_renamed(|reference| {
            let name = names.next().filter(|_| reference.kind == FileKind::Kernel)?;
            let file = find(&old, &name)?;
            let by_lookup = find(&new, &name).as_ref() == Some(&file);
            Some(if by_lookup { name } else { relative_path(&file, to) })
        })
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.send(Message::Stop);
    }
}
