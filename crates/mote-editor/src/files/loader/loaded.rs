//! The result of loading the files that a document names.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use mote_assets::KernelState;
use mote_effect::{Content, Diagnostic, Effect, Emitter, FullKernel, Material};
use mote_kernel::{Kernel, ListedKernel, SearchPath};
use mote_runtime::authoring::{Bundle, Model};
use mote_stage::Scenery;

use super::missing::MissingFile;

/// The loaded files of one version of the document.
#[derive(Default)]
pub struct Loaded {
    /// The content that they were loaded for. `None` until the document's first load is done.
    pub content: Option<Content>,
    pub bundle: Bundle,
    pub kernels: BTreeMap<String, KernelState>,
    pub problems: Vec<Diagnostic>,
    /// The emitter or instance that a problem is in.
    pub problem_items: HashMap<Diagnostic, usize>,
    pub missing: Vec<MissingFile>,
    /// The Stage panel's level. A lone effect plays in it, but is baked without it.
    pub preview_level: Option<Arc<Model>>,
    pub scenery: Arc<Scenery>,
    pub available: Arc<AvailableFiles>,
    pub search: SearchPath,
    /// Counts the document's loads.
    pub serial: u64,
}

/// The files that the inspector offers.
#[derive(Default, PartialEq)]
pub struct AvailableFiles {
    pub kernels: Vec<ListedKernel>,
    /// The other files in and just under the document's folder, as the document would name them.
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

    /// The model of one of the effect's actors.
    pub fn rig(&self, actor: &mote_effect::Actor) -> Option<&Arc<mote_runtime::Rig>> {
        self.bundle.lone_effect()?.resources.rigs.get(&*actor.file)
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
    pub fn has_broken_kernel(&self, emitter: &Emitter) -> bool {
        let hooks =
            emitter.kernels.iter().map(|it| &it.file).filter(|_| emitter.full_kernel.is_none());
        let materials = emitter.materials().filter_map(|(_, material)| match material {
            Material::Kernel { file, .. } => Some(file),
            _ => None,
        });
        let files = hooks.chain(emitter.full_kernel.as_ref().map(|it| &it.file)).chain(materials);
        let mut kernels = files.filter_map(|file| self.kernels.get(&file.0));
        kernels.any(|loaded| loaded.stale || loaded.kernel.is_none())
    }
}
