//! Packs as assets, and the building of their pipelines on Bevy's task pool.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    platform::collections::HashMap,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use mote_runtime::{LoadError, LoadedScene, Pack, PackLoader};

/// A `.motepack` file: an effect or a scene, with all that it uses.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct MotePack(pub Pack);

#[derive(TypePath)]
pub struct PackAssetLoader;

impl AssetLoader for PackAssetLoader {
    type Asset = MotePack;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<MotePack> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        mote_effect::refuse_lfs_pointer(&bytes)?;
        Ok(MotePack(Pack::from_bytes(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["motepack"]
    }
}

/// A version of a pack that is ready to play.
#[derive(Clone)]
pub struct CompiledPack {
    pub pack: Pack,
    pub scene: LoadedScene,
}

impl CompiledPack {
    pub fn is_of(&self, pack: &Pack) -> bool {
        is_same(&self.pack, pack)
    }
}

fn is_same(first: &Pack, second: &Pack) -> bool {
    std::ptr::eq(first.bundle(), second.bundle())
}

#[derive(Default)]
struct Entry {
    /// The asset as it was last seen.
    seen: Option<Pack>,
    /// Compiles `seen`.
    task: Option<Task<Result<LoadedScene, LoadError>>>,
    /// The last version that compiled.
    compiled: Option<CompiledPack>,
}

/// Every loaded pack, compiled for one engine.
#[derive(Default)]
pub struct CompiledPacks(HashMap<AssetId<MotePack>, Entry>);

impl CompiledPacks {
    pub fn get(&self, id: AssetId<MotePack>) -> Option<&CompiledPack> {
        self.0.get(&id)?.compiled.as_ref()
    }

    /// Starts on each pack that is new or has changed, and takes in those that are done.
    pub fn update(&mut self, loader: &PackLoader, assets: &Assets<MotePack>, server: &AssetServer) {
        self.0.retain(|id, _| assets.contains(*id));
        for (id, MotePack(pack)) in assets.iter() {
            let entry = self.0.entry(id).or_default();
            if !entry.seen.as_ref().is_some_and(|seen| is_same(seen, pack)) {
                entry.seen = Some(pack.clone());
                entry.task = Some(compile(loader.clone(), pack.clone()));
            }
            let Some(outcome) = entry.task.as_mut().and_then(check_ready) else { continue };
            entry.task = None;
            match outcome {
                Ok(scene) => entry.compiled = Some(CompiledPack { pack: pack.clone(), scene }),
                Err(error) => error!("{} cannot be played: {error}", name_of(id, server)),
            }
        }
    }
}

pub fn name_of(id: AssetId<MotePack>, server: &AssetServer) -> String {
    server.get_path(id).map_or_else(|| id.to_string(), |path| path.to_string())
}

fn compile(loader: PackLoader, pack: Pack) -> Task<Result<LoadedScene, LoadError>> {
    let pool = AsyncComputeTaskPool::get();
    pool.spawn(async move {
        let jobs = loader.build_jobs(&pack).into_iter();
        let tasks: Vec<_> = jobs.map(|job| pool.spawn(async move { job() })).collect();
        for task in tasks {
            task.await;
        }
        loader.load_scene(&pack)
    })
}
