//! From a document and its resources to an effect that can be spawned.

mod bvh;
mod cast;
mod colliders;
mod emitter;
mod forces;
mod full;
mod link;
mod program;
mod shape;
mod textures;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

pub use cast::{Cast, Member};
pub use colliders::{Level, LevelError};
pub(crate) use emitter::LoadedEmitter;
pub(crate) use full::FullProgram;
#[cfg(test)]
pub(crate) use full::export_sources;
use glam::{DVec3, Vec3};
use mote_effect::Effect;
use mote_kernel::Kernel;
use program::Program;
pub(crate) use program::Tier;

use crate::{
    clock::{self, Ticks},
    resources::Resources,
};

/// Unused programs are kept up to this number, so that undoing a kernel's edit builds nothing.
const KEPT_PROGRAMS: usize = 32;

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
    #[doc(hidden)]
    #[error("the effect needs a pipeline or a table that is not built yet")]
    NotReady,
}

/// What loading does about a pipeline or a model's tree that is not built yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Haste {
    /// Builds it, which can take long.
    Build,
    /// Fails with [`LoadError::NotReady`].
    Refuse,
}

impl Haste {
    fn once<T>(self, cell: &OnceLock<T>, build: impl FnOnce() -> T) -> Result<&T, LoadError> {
        match self {
            Self::Build => Ok(cell.get_or_init(build)),
            Self::Refuse => cell.get().ok_or(LoadError::NotReady),
        }
    }
}

/// An effect that is ready to be spawned, any number of times. Clones share it.
#[derive(Clone, Debug)]
pub struct LoadedEffect(pub(crate) Arc<Loaded>);

#[derive(Debug, Default)]
pub(crate) struct Loaded {
    pub seed: u32,
    /// A whole number of steps, so that instances spawned together step together.
    pub prewarm: Ticks,
    pub emitters: Vec<Arc<LoadedEmitter>>,
    /// The emitters' indices, with parents before their children.
    pub order: Vec<usize>,
    pub source: Option<crate::engine::Source>,
}

/// Loads effects for one engine, on any thread. Clones share their pipelines.
#[derive(Clone, Debug)]
pub struct Loader {
    device: wgpu::Device,
    queue: wgpu::Queue,
    step_layout: wgpu::BindGroupLayout,
    /// By the hashes of their kernels' code.
    programs: Arc<Mutex<HashMap<Vec<u64>, Arc<Program>>>>,
    full_stages: full::Stages,
    uploads: textures::Uploads,
}

impl Loader {
    pub(crate) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        step_layout: &wgpu::BindGroupLayout,
    ) -> Self {
        Self {
            device: device.clone(),
            step_layout: step_layout.clone(),
            queue: queue.clone(),
            programs: Arc::default(),
            full_stages: Default::default(),
            uploads: Default::default(),
        }
    }

    pub fn load(
        &self,
        effect: &Effect,
        resources: &Resources,
        haste: Haste,
    ) -> Result<LoadedEffect, LoadError> {
        Work { loader: self, resources, haste }.load(effect)
    }

    /// Builds the pipelines that edits to the settings of `effect` could come to need.
    pub fn warm(&self, effect: &LoadedEffect) {
        let own = effect.0.emitters.iter().map(|emitter| emitter.program.clone());
        for program in own.chain([self.program(&[])]) {
            for tier in Tier::ALL {
                program.pipeline(tier).get_or_init(|| self.build(&program, tier));
            }
        }
    }

    fn program(&self, stack: &[Arc<Kernel>]) -> Arc<Program> {
        let mut programs = self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        let key: Vec<_> = stack.iter().map(|kernel| kernel.code_hash()).collect();
        if programs.len() >= KEPT_PROGRAMS && !programs.contains_key(&key) {
            programs.retain(|key, program| key.is_empty() || Arc::strong_count(program) > 1);
        }
        programs.entry(key).or_insert_with(|| Arc::new(Program::new(stack))).clone()
    }

    fn build(&self, program: &Program, tier: Tier) -> Result<wgpu::ComputePipeline, String> {
        program.build(&self.device, &self.step_layout, tier)
    }
}

/// One call of the loader.
struct Work<'a> {
    loader: &'a Loader,
    resources: &'a Resources,
    haste: Haste,
}

impl Work<'_> {
    fn load(&self, effect: &Effect) -> Result<LoadedEffect, LoadError> {
        let lineage = effect.lineage().map_err(|fault| LoadError::Invalid(fault.problem))?;
        let collides = effect.emitters.iter().any(|emitter| emitter.collision.is_some());
        let colliders = colliders::colliders(if collides { &effect.colliders } else { &[] }, self)?;
        let emitter = |index| LoadedEmitter::new((effect, index), &lineage, &colliders, self);
        let emitters = (0..effect.emitters.len()).map(|index| emitter(index).map(Arc::new));
        Ok(LoadedEffect(Arc::new(Loaded {
            seed: effect.seed,
            prewarm: clock::whole_steps(effect.prewarm),
            emitters: emitters.collect::<Result<_, _>>()?,
            order: lineage.order,
            source: None,
        })))
    }
}

fn vector(numbers: [f64; 3]) -> Vec3 {
    DVec3::from(numbers).as_vec3()
}

/// A unit vector, which is up if `numbers` has no direction.
fn direction(numbers: [f64; 3]) -> Vec3 {
    DVec3::from(numbers).normalize_or(DVec3::Y).as_vec3()
}
