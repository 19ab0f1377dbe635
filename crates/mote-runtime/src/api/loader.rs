//! Loads packs for an engine.

use super::engine::Engine;
use crate::{
    compile::{BuildPolicy, EffectCompiler, LoadError, LoadedEffect, LoadedScene},
    gpu::BuildJob,
    pack::Pack,
};

/// Loads packs for one engine, on any thread. Clones share their pipelines with it.
#[derive(Clone, Debug)]
pub struct PackLoader(EffectCompiler);

impl PackLoader {
    /// Builds the pipelines of a packed effect, which can then be [spawned](Engine::spawn) any number of times.
    /// That can take some seconds, unless its [jobs](Self::build_jobs) have been run.
    pub fn load(&self, pack: &Pack) -> Result<LoadedEffect, LoadError> {
        let is_scene =
            || LoadError::Invalid("the pack holds a scene, which `load_scene` takes".into());
        pack.bundle().lone_effect().ok_or_else(is_scene)?;
        Ok(self.load_scene(pack)?.instances.first().ok_or_else(is_scene)?.effect.clone())
    }

    /// Builds all of a packed scene. A packed effect counts as a scene of one instance.
    pub fn load_scene(&self, pack: &Pack) -> Result<LoadedScene, LoadError> {
        self.0.compile_scene(pack.bundle(), &LoadedScene::default(), &BuildPolicy::Now)
    }

    /// The pipelines, BVHs and textures that loading `pack` would have to build, as a job each.
    ///
    /// Run them on a thread pool, or a few in each frame, and loading then has little left to do.
    pub fn build_jobs(&self, pack: &Pack) -> Vec<BuildJob> {
        let policy = BuildPolicy::defer();
        // Loading reports whatever is wrong with the pack.
        self.0.compile_scene(pack.bundle(), &LoadedScene::default(), &policy).ok();
        policy.into_jobs()
    }
}

impl Engine {
    /// What loads packs without holding up a frame: send it to another thread.
    pub fn pack_loader(&self) -> PackLoader {
        PackLoader(self.compiler.clone())
    }

    /// [`PackLoader::load`], on this thread.
    pub fn load(&self, pack: &Pack) -> Result<LoadedEffect, LoadError> {
        self.pack_loader().load(pack)
    }

    /// [`PackLoader::load_scene`], on this thread.
    pub fn load_scene(&self, pack: &Pack) -> Result<LoadedScene, LoadError> {
        self.pack_loader().load_scene(pack)
    }
}
