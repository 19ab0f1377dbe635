//! The compiler's shared state, and how it deals with work that takes long.

use std::{
    cell::RefCell,
    collections::HashSet,
    sync::{Arc, OnceLock},
};

use super::{
    cache::SharedCache,
    hook_program::HookProgram,
    pipelines::{BuiltStage, SharedPipelines},
};
use crate::{
    draw::PipelineCache,
    gpu::BuildJob,
    resources::{Image, Resources, VectorField, rig::SkinMasks},
};

/// Unused programs are kept up to these numbers, so that undoing an edit to a kernel builds nothing.
const KEPT_HOOK_PROGRAMS: usize = 32;
const KEPT_FULL_STAGES: usize = 256;
const KEPT_FIELDS: usize = 4;
const KEPT_IMAGES: usize = 64;
const KEPT_MASKS: usize = 8;

/// Why an effect cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The document contradicts itself.
    #[error("{0}")]
    Invalid(String),
    /// The graphics driver cannot build an emitter's kernels.
    #[error("the GPU refused the kernels of emitter {emitter:?}: {cause}")]
    Refused {
        /// The emitter's name.
        emitter: String,
        /// What the driver said.
        cause: String,
    },
    /// A fluid has more cells than the device can hold.
    #[error(
        "fluid {fluid:?} has {} × {} × {} cells, too many for this GPU; a resolution of {resolution} would fit",
        cells[0], cells[1], cells[2]
    )]
    FluidTooLarge {
        /// The fluid's name.
        fluid: String,
        /// Its cells along each axis.
        cells: [u32; 3],
        /// The highest resolution at which its box fits.
        resolution: u32,
    },
    #[doc(hidden)]
    #[error("the effect needs a pipeline or a table that is not built yet")]
    NotReady,
}

/// What compiling does about a pipeline, BVH or texture that is not built yet.
pub enum BuildPolicy {
    /// Builds it on this thread, which can take long.
    Now,
    /// Lists it as a job, and fails with [`LoadError::NotReady`].
    Defer(RefCell<DeferredBuilds>),
}

#[derive(Default)]
pub struct DeferredBuilds {
    jobs: Vec<BuildJob>,
    /// The addresses of the cells that those jobs fill.
    cells: HashSet<usize>,
}

impl BuildPolicy {
    pub fn defer() -> Self {
        Self::Defer(RefCell::default())
    }

    /// What must be built before compiling can get further.
    pub fn into_jobs(self) -> Vec<BuildJob> {
        match self {
            Self::Now => Vec::new(),
            Self::Defer(deferred) => deferred.into_inner().jobs,
        }
    }

    /// The value in one of `owner`'s cells, which `build` makes if it is empty.
    pub(super) fn require<O: Send + Sync + 'static, T: Clone>(
        &self,
        owner: &Arc<O>,
        cell: impl Fn(&O) -> &OnceLock<T> + Send + 'static,
        build: impl FnOnce(&O) -> T + Send + 'static,
    ) -> Result<T, LoadError> {
        match (cell(owner).get(), self) {
            (Some(built), _) => Ok(built.clone()),
            (None, Self::Now) => Ok(cell(owner).get_or_init(|| build(owner)).clone()),
            (None, Self::Defer(deferred)) => {
                let (mut deferred, owner) = (deferred.borrow_mut(), owner.clone());
                if deferred.cells.insert(std::ptr::from_ref(cell(&owner)).addr()) {
                    deferred.jobs.push(Box::new(move || {
                        cell(&owner).get_or_init(|| build(&owner));
                    }));
                }
                Err(LoadError::NotReady)
            }
        }
    }

    /// For work whose result the compiled effect does not hold.
    pub(super) fn run(&self, jobs: Vec<BuildJob>) -> Result<(), LoadError> {
        match self {
            Self::Now => jobs.into_iter().for_each(|job| job()),
            Self::Defer(deferred) if !jobs.is_empty() => {
                deferred.borrow_mut().jobs.extend(jobs);
                return Err(LoadError::NotReady);
            }
            Self::Defer(_) => {}
        }
        Ok(())
    }
}

/// A texture that kernels sample, as colour and as raw numbers, and the same two as volumes.
pub(super) type SampledTexture = [OnceLock<wgpu::TextureView>; 4];

/// Compiles effects for one engine, on any thread. Clones share what has been built.
#[derive(Clone, Debug)]
pub struct EffectCompiler(pub(super) Arc<CompilerState>);

#[derive(Debug)]
pub(super) struct CompilerState {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub shared: Arc<SharedPipelines>,
    pub drawing: Arc<PipelineCache>,
    /// By the hashes of their kernels' code.
    pub hook_programs: SharedCache<Vec<u64>, HookProgram>,
    /// By their WGSL.
    pub full_stages: SharedCache<String, OnceLock<BuiltStage>>,
    /// Vector fields as 3D textures, by their addresses.
    pub kernel_fields: SharedCache<usize, OnceLock<(Arc<VectorField>, wgpu::TextureView)>>,
    /// What stands for kernels' writable textures in looks.
    pub kernel_images: SharedCache<u64, Option<Image>>,
    /// By the addresses of their rigs and textures, and their settings.
    pub skin_masks: SharedCache<String, SkinMasks>,
    /// The most recently used come first.
    pub kernel_textures: std::sync::Mutex<Vec<(Image, Arc<SampledTexture>)>>,
}

impl EffectCompiler {
    pub(crate) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        shared: Arc<SharedPipelines>,
        drawing: Arc<PipelineCache>,
    ) -> Self {
        Self(Arc::new(CompilerState {
            device: device.clone(),
            queue: queue.clone(),
            shared,
            drawing,
            hook_programs: SharedCache::new(KEPT_HOOK_PROGRAMS),
            full_stages: SharedCache::new(KEPT_FULL_STAGES),
            kernel_fields: SharedCache::new(KEPT_FIELDS),
            kernel_images: SharedCache::new(KEPT_IMAGES),
            skin_masks: SharedCache::new(KEPT_MASKS),
            kernel_textures: Default::default(),
        }))
    }
}

/// What compiling one effect needs.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub compiler: &'a CompilerState,
    pub resources: &'a Resources,
    pub policy: &'a BuildPolicy,
}

/// Like `collect`, but it runs every item after an error too, so that all deferred builds are listed at once.
pub(super) fn collect_all<T>(
    results: impl Iterator<Item = Result<T, LoadError>>,
) -> Result<Vec<T>, LoadError> {
    results.collect::<Vec<_>>().into_iter().collect()
}
