//! Loads the files that the document names, off the UI thread, and again whenever one of them changes.

mod loaded;
mod missing;
mod preview_level;
mod relocate;
mod worker;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

pub use loaded::Loaded;
pub use missing::MissingFile;
use mote_assets::KernelState;
use mote_effect::{Canonical, Effect};
use mote_kernel::Kernel;
use worker::{LoadRequest, LoadResult, Message};

use crate::document::Document;
use crate::options::Options;

/// What happened on disk before the loads that were received.
#[derive(Default)]
pub struct DiskChanges {
    pub document_touched: bool,
    pub changed_files: Vec<PathBuf>,
    /// The artist's kernels whose code has not yet run in this editor.
    pub changed_kernels: Vec<PathBuf>,
}

/// Each tab has its own, so that its files stay loaded while another is in front.
pub struct Loader {
    requests: mpsc::Sender<Message>,
    results: mpsc::Receiver<LoadResult>,
    kernel_folder: Option<PathBuf>,
    /// The latest version of each kernel file that has compiled, by its real path.
    compiled: HashMap<PathBuf, Arc<Kernel>>,
    sent: Option<LoadRequest>,
}

impl Loader {
    pub fn start(ctx: &egui::Context, options: &Options) -> Self {
        let kernel_folder = options
            .kernel_folder
            .as_ref()
            .map(|folder| std::path::absolute(folder).unwrap_or(folder.clone()));
        let (requests, results) =
            worker::start(ctx.clone(), options.compiler.clone(), kernel_folder.clone());
        Self { requests, results, kernel_folder, compiled: HashMap::new(), sent: None }
    }

    /// Asks for the files that the document now names, unless it is unchanged. Loaded files are cached.
    pub fn request(
        &mut self,
        document: &Document,
        preview_level: Option<&Path>,
        unsaved_effects: Vec<(PathBuf, Arc<Effect>)>,
    ) {
        let request = LoadRequest {
            content: document.content().clone(),
            folder: document.folder().to_owned(),
            file: document.path().map(Path::to_owned),
            level: preview_level.map(Path::to_owned),
            unsaved_effects,
        };
        if !self.sent.as_ref().is_some_and(|sent| sent.is_same(&request)) {
            self.send(Message::Load(request.clone()));
            self.sent = Some(request);
        }
    }

    fn send(&self, message: Message) {
        if self.requests.send(message).is_err() {
            tracing::error!("the thread that loads files has stopped");
        }
    }

    /// Replaces `current` with whatever has finished loading.
    pub fn receive(&mut self, current: &mut Loaded) -> DiskChanges {
        let mut changes = DiskChanges::default();
        for result in self.results.try_iter() {
            changes.document_touched |= result.document_touched;
            for state in result.loaded.kernels.values() {
                let path = state.path.as_ref().and_then(|path| path.canonical().ok());
                self.compiled.extend(path.zip(state.kernel.clone()));
            }
            let code =
                |loaded: &KernelState| loaded.kernel.as_ref().map(|kernel| kernel.code_hash());
            let changed = result.loaded.kernels.iter().filter(|(name, new)| {
                code(new).is_some() && code(new) != current.kernels.get(*name).and_then(code)
            });
            changes.changed_kernels.extend(changed.filter_map(|(_, new)| new.path.clone()));
            changes.changed_files.extend(result.changed);
            *current = Loaded { serial: current.serial + 1, ..result.loaded };
        }
        changes
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.send(Message::Stop);
    }
}
