//! Plays a scene in an engine. Games, the editor and the commands all spawn their scenes here.

use std::collections::HashMap;

use super::engine::Engine;
use crate::{
    clock::{self, Ticks},
    compile::{LoadedScene, SceneInstance},
    sim::InstanceId,
};

/// Spawns a scene's instances in an engine, and keeps them in step with edits to the scene.
#[derive(Clone, Debug, Default)]
pub struct ScenePlayer {
    scene: LoadedScene,
    /// One for each of the scene's instances.
    ids: Vec<InstanceId>,
    /// The engine's time when the scene's clock stood at 0.
    origin: Ticks,
}

impl ScenePlayer {
    /// Starts `scene` at the engine's present time. Its level, if it has one, replaces the engine's.
    pub fn start(engine: &mut Engine, scene: &LoadedScene) -> Self {
        let mut player = Self { origin: engine.simulation.now(), ..Self::default() };
        player.set_scene(engine, scene);
        player
    }

    /// Removes its instances from the engine.
    pub fn stop(self, engine: &mut Engine) {
        self.ids.into_iter().for_each(|id| engine.remove(id));
    }

    /// Plays on as `scene`. An instance keeps its particles if `scene` has one with its file, seed and
    /// start. Returns the positions in [`ScenePlayer::ids`] of those that are new.
    pub fn set_scene(&mut self, engine: &mut Engine, scene: &LoadedScene) -> Vec<usize> {
        if scene.level.is_some() || self.scene.level.is_some() {
            engine.set_level(scene.level.clone());
        }
        let old_scene = std::mem::replace(&mut self.scene, scene.clone());
        let mut old = HashMap::<_, Vec<_>>::new();
        for (placed, id) in old_scene.instances.iter().zip(std::mem::take(&mut self.ids)).rev() {
            old.entry(identity(placed)).or_default().push((placed, id));
        }
        let mut spawned = Vec::new();
        for placed in scene.instances.iter() {
            let kept = old.get_mut(&identity(placed)).and_then(Vec::pop);
            let id =
                kept.and_then(|(was, id)| update(engine, id, was, placed)).unwrap_or_else(|| {
                    spawned.push(self.ids.len());
                    spawn(engine, placed, self.origin)
                });
            self.ids.push(id);
        }
        let mut gone: Vec<_> = old.into_values().flatten().map(|(_, id)| id).collect();
        gone.sort_unstable();
        gone.into_iter().for_each(|id| engine.remove(id));
        spawned
    }

    pub fn scene(&self) -> &LoadedScene {
        &self.scene
    }

    /// The scene's instances that play, in its order.
    pub fn placed(&self) -> &[SceneInstance] {
        &self.scene.instances
    }

    /// One for each of [`ScenePlayer::placed`].
    pub fn ids(&self) -> &[InstanceId] {
        &self.ids
    }
}

fn identity(placed: &SceneInstance) -> (&str, u32, u64) {
    (&placed.file, placed.seed, placed.start.to_bits())
}

fn spawn(engine: &mut Engine, placed: &SceneInstance, origin: Ticks) -> InstanceId {
    let id = engine.spawn(&placed.effect, placed.transform);
    if let Some(instance) = engine.instance_mut(id) {
        instance.set_origin(origin.saturating_add(clock::whole_steps(placed.start)));
        instance.set_seed(placed.seed);
        instance.set_priority(placed.priority);
    }
    id
}

/// Applies what has changed from `was` to `placed`. `None` if the instance has been removed.
fn update(
    engine: &mut Engine,
    id: InstanceId,
    was: &SceneInstance,
    placed: &SceneInstance,
) -> Option<InstanceId> {
    engine.instance(id)?;
    let [old_motion, motion] =
        [was, placed].map(|it| it.effect.timeline.as_ref().and_then(|it| it.motion.as_ref()));
    // A teleport ends keyed motion, so it comes before the effect, which starts that again.
    if was.transform != placed.transform || old_motion != motion {
        engine.instance_mut(id)?.teleport(placed.transform);
    }
    if !was.effect.is_same(&placed.effect) {
        engine.instance_mut(id)?.set_effect(&placed.effect);
    }
    if was.priority != placed.priority {
        engine.instance_mut(id)?.set_priority(placed.priority);
    }
    Some(id)
}

impl Engine {
    /// Starts every instance of a scene, and gives each with its name, in the scene's order.
    /// The scene's level, if it has one, replaces the engine's. The host draws the level itself.
    pub fn spawn_scene(&mut self, scene: &LoadedScene) -> Vec<(String, InstanceId)> {
        let names = scene
            .instances
            .iter()
            .map(|placed| scene.document.instances[placed.index].name.clone());
        names.zip(ScenePlayer::start(self, scene).ids).collect()
    }
}
