//! Plays a pack as one object, whether it holds an effect or a scene. The browser and Bevy hosts are built on this.

use super::{
    engine::Engine,
    parameters::{ParameterError, ParameterValue},
    scene_player::ScenePlayer,
};
use crate::{
    compile::{LoadedScene, SceneInstance},
    sim::{Instance, InstanceId, Stop},
    transform::Transform,
};

/// The instances of one pack, under one transform. What the host has set outlives a reload and a restart.
#[derive(Clone, Debug)]
pub struct PackPlayer {
    scene: ScenePlayer,
    transform: Transform,
    seed: u32,
    is_visible: bool,
    stop: Option<Stop>,
    parameters: Vec<(String, ParameterValue)>,
}

impl PackPlayer {
    /// Seed 0 gives the particles that the editor shows.
    pub fn start(
        engine: &mut Engine,
        scene: &LoadedScene,
        transform: Transform,
        seed: u32,
    ) -> Self {
        let mut player = Self {
            scene: ScenePlayer::start(engine, &LoadedScene::default()),
            transform,
            seed,
            is_visible: true,
            stop: None,
            parameters: Vec::new(),
        };
        player.reload(engine, scene);
        player
    }

    /// Plays on as `scene`. Emitters that both versions have keep their particles.
    pub fn reload(&mut self, engine: &mut Engine, scene: &LoadedScene) {
        let first_seed = self.seed.wrapping_mul(scene.instances.len() as u32);
        for position in self.scene.set_scene(engine, scene) {
            let Some(instance) = engine.instance_mut(self.ids()[position]) else { continue };
            instance.set_seed(scene.instances[position].seed.wrapping_add(first_seed));
            instance.set_visible(self.is_visible);
            self.stop.into_iter().for_each(|how| instance.stop(how));
        }
        self.set_transform(engine, self.transform);
        for (name, value) in &self.parameters {
            // The new version may have dropped the parameter, and a later one may bring it back.
            self.apply_parameter(engine, name, *value).ok();
        }
    }

    /// Drops its particles, and plays from the beginning.
    pub fn restart(&mut self, engine: &mut Engine) {
        let scene = self.scene.scene().clone();
        let empty = ScenePlayer::start(engine, &LoadedScene::default());
        std::mem::replace(&mut self.scene, empty).stop(engine);
        self.stop = None;
        self.reload(engine, &scene);
    }

    /// Removes its instances from the engine, and its scene's level if it has one.
    pub fn remove(mut self, engine: &mut Engine) {
        self.scene.set_scene(engine, &LoadedScene::default());
    }

    /// One for an effect, and one for each instance of a scene.
    pub fn ids(&self) -> &[InstanceId] {
        self.scene.ids()
    }

    /// [`Instance::set_transform`]. A scene's level stays where it is.
    pub fn set_transform(&mut self, engine: &mut Engine, transform: Transform) {
        self.place(engine, transform, false);
    }

    /// [`Instance::teleport`].
    pub fn teleport(&mut self, engine: &mut Engine, transform: Transform) {
        self.place(engine, transform, true);
    }

    /// Sets a parameter in each instance that has it. `INSTANCE.NAME` sets it in one instance of a scene.
    pub fn set_parameter(
        &mut self,
        engine: &mut Engine,
        name: &str,
        value: ParameterValue,
    ) -> Result<(), ParameterError> {
        let outcome = self.apply_parameter(engine, name, value);
        if matches!(outcome, Ok(()) | Err(ParameterError::Unknown(_))) {
            // They are applied again in the order in which they were last set.
            let known = self.parameters.iter().position(|(known, _)| known == name);
            let name = known.map_or_else(|| name.to_owned(), |it| self.parameters.remove(it).0);
            self.parameters.push((name, value));
        }
        outcome
    }

    /// [`Instance::set_visible`].
    pub fn set_visible(&mut self, engine: &mut Engine, is_visible: bool) {
        // Touching an instance wakes it, so one that sleeps is left alone unless this is a change.
        if std::mem::replace(&mut self.is_visible, is_visible) != is_visible {
            self.for_each(engine, |instance| instance.set_visible(is_visible));
        }
    }

    /// [`Instance::stop`].
    pub fn stop(&mut self, engine: &mut Engine, how: Stop) {
        self.stop = Some(how);
        self.for_each(engine, |instance| instance.stop(how));
    }

    /// Calls `change` on each of its instances.
    pub fn for_each(&self, engine: &mut Engine, mut change: impl FnMut(&mut Instance)) {
        self.ids().iter().for_each(|id| engine.instance_mut(*id).into_iter().for_each(&mut change));
    }

    /// [`Instance::is_finished`], for all its instances.
    pub fn is_finished(&self, engine: &Engine) -> bool {
        self.instances(engine).all(Instance::is_finished)
    }

    /// Its living particles, as of a frame or two ago.
    pub fn alive(&self, engine: &Engine) -> u64 {
        self.instances(engine).flat_map(Instance::emitters).map(|(_, stats)| stats.alive).sum()
    }

    fn instances<'a>(&'a self, engine: &'a Engine) -> impl Iterator<Item = &'a Instance> {
        self.ids().iter().filter_map(|id| engine.instance(*id))
    }

    pub(super) fn placed(&self) -> &[SceneInstance] {
        self.scene.placed()
    }

    fn place(&mut self, engine: &mut Engine, to: Transform, teleports: bool) {
        self.transform = to.usable().unwrap_or(self.transform);
        for (placed, id) in self.placed().iter().zip(self.ids()) {
            let Some(instance) = engine.instance_mut(*id) else { continue };
            let keyed = placed.effect.timeline.as_ref().and_then(|it| it.motion.as_ref());
            let at_rest = keyed.map_or(placed.transform, |it| it.at(it.end_time + 1.0));
            instance.place_within(self.transform, at_rest, teleports);
        }
    }

    fn apply_parameter(
        &self,
        engine: &mut Engine,
        name: &str,
        value: ParameterValue,
    ) -> Result<(), ParameterError> {
        let (mut is_applied, mut unknown) = (false, None);
        for (placed, id) in self.scene.placed().iter().zip(self.ids()) {
            let instance = &self.scene.scene().document.instances[placed.index].name;
            let own_name = name.strip_prefix(instance).and_then(|rest| rest.strip_prefix('.'));
            match engine.set_parameter(*id, own_name.unwrap_or(name), value) {
                Err(error @ ParameterError::Unknown(_)) => unknown = unknown.or(Some(error)),
                outcome => is_applied = outcome.map(|()| true)?,
            }
        }
        if is_applied { Ok(()) } else { Err(unknown.unwrap_or(ParameterError::NoInstance)) }
    }
}
