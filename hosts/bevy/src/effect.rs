//! The components of an entity that plays an effect.

use std::borrow::Cow;

use bevy::prelude::*;
use mote_runtime::{ParameterValue, Stop, TriggerPayload};

use crate::{IntoParameter, MotePack, convert};

/// Plays a pack at this entity's transform. It heeds `Visibility` and `RenderLayers`, and ends with the entity.
///
/// It starts once the pack has loaded and its pipelines are built. When the asset changes, its particles play on as the new version's.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut, Reflect)]
#[reflect(Component, Clone, Default)]
#[require(Transform, Visibility, MotePlayer)]
pub struct MoteEffect(pub Handle<MotePack>);

/// Where a trigger happens, and its colour. With it, one effect serves every hit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hit {
    /// In the world. Without it, each emitter bursts where it stands.
    pub position: Option<Vec3>,
    /// The way that the surface faces there.
    pub normal: Option<Vec3>,
    /// It tints the emitters that have `take_color`.
    pub color: Option<Color>,
}

/// What a system has asked of an effect, in the order of asking.
#[derive(Clone, Debug)]
pub(crate) enum Request {
    Trigger(Cow<'static, str>, TriggerPayload),
    UnbindActor(Cow<'static, str>),
    Stop(Stop),
    Restart,
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: Cow<'static, str>,
    pub value: ParameterValue,
    /// Whether the engine has yet to be given it.
    pub is_new: bool,
}

/// What the engine last said of an effect.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Status {
    pub has_started: bool,
    pub is_finished: bool,
    pub alive: u64,
}

/// Controls this entity's [`MoteEffect`]. Calls that come before the effect has started wait for it.
///
/// A name that the pack lacks, or a value of the wrong type, is logged once.
#[derive(Component, Clone, Debug, Default)]
pub struct MotePlayer {
    pub(crate) seed: Option<u32>,
    pub(crate) priority: Option<i32>,
    pub(crate) parameters: Vec<Parameter>,
    /// Each bound actor's name, and the root of its skeleton.
    pub(crate) actors: Vec<(Cow<'static, str>, Entity)>,
    pub(crate) requests: Vec<Request>,
    pub(crate) teleports: bool,
    pub(crate) status: Status,
    was_finished: bool,
}

impl MotePlayer {
    /// Decides its random choices. Seed 0 is what the editor shows. Without this, each effect gets its own.
    pub fn with_seed(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// When the budget is spent, the effects with the highest priority get their particles first. The default is 0.
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority: Some(priority), ..self }
    }

    /// [`Self::set_parameter`], for spawning.
    pub fn with_parameter(
        mut self,
        name: impl Into<Cow<'static, str>>,
        value: impl IntoParameter,
    ) -> Self {
        self.set_parameter(name, value);
        self
    }

    /// The value is held within the parameter's range, and outlives a reload. It is cheap enough for every frame.
    pub fn set_parameter(&mut self, name: impl Into<Cow<'static, str>>, value: impl IntoParameter) {
        let (name, value) = (name.into(), value.into_parameter());
        self.parameters.retain(|it| it.name != name);
        self.parameters.push(Parameter { name, value, is_new: true });
    }

    /// Fires the effect's `OnTrigger` bursts of this name, where the entity stands at the end of this frame.
    pub fn trigger(&mut self, name: impl Into<Cow<'static, str>>) {
        self.trigger_with(name, Hit::default());
    }

    /// Like [`Self::trigger`], at a hit. Any number may be fired in one frame.
    pub fn trigger_with(&mut self, name: impl Into<Cow<'static, str>>, hit: Hit) {
        let mut payload = TriggerPayload::default();
        (payload.position, payload.normal) =
            (hit.position.map(convert::vec3), hit.normal.map(convert::vec3));
        payload.color = hit.color.map(|it| it.to_linear().to_f32_array().into());
        self.request(Request::Trigger(name.into(), payload));
    }

    /// [`Self::bind_actor`], for spawning.
    pub fn with_actor(mut self, name: impl Into<Cow<'static, str>>, root: Entity) -> Self {
        self.bind_actor(name, root);
        self
    }

    /// Has an actor follow a skinned mesh in place of its clip. Its nodes are matched by `Name` with the
    /// entities at and under `root`, which is usually the root of a scene from the same glTF file.
    pub fn bind_actor(&mut self, name: impl Into<Cow<'static, str>>, root: Entity) {
        let name = name.into();
        self.actors.retain(|(bound, _)| *bound != name);
        self.actors.push((name, root));
    }

    /// Hands an actor back to its clip.
    pub fn unbind_actor(&mut self, name: &str) {
        if let Some(index) = self.actors.iter().position(|(bound, _)| bound == name) {
            let (name, _) = self.actors.remove(index);
            self.request(Request::UnbindActor(name));
        }
    }

    /// Ends its emission, until [`Self::restart`].
    pub fn stop(&mut self, how: Stop) {
        self.request(Request::Stop(how));
    }

    /// Drops its particles, and plays from the beginning.
    pub fn restart(&mut self) {
        self.requests.clear();
        self.request(Request::Restart);
    }

    /// Has this frame's change of transform leave no streak of births.
    pub fn teleport(&mut self) {
        self.teleports = true;
    }

    /// Whether its pack is ready, and it has begun.
    pub fn has_started(&self) -> bool {
        self.status.has_started
    }

    /// Whether its particles are gone and it will have no more.
    pub fn is_finished(&self) -> bool {
        self.status.is_finished
    }

    /// Its living particles, as of a few frames ago.
    pub fn alive(&self) -> u64 {
        self.status.alive
    }

    fn request(&mut self, request: Request) {
        // An effect whose pack never loads must not collect requests without end.
        const MAX_WAITING: usize = 1024;
        if !self.status.has_started && self.requests.len() >= MAX_WAITING {
            self.requests.remove(0);
        }
        self.status.is_finished &= !matches!(request, Request::Restart);
        self.requests.push(request);
    }
}

/// Triggered on an entity when its effect [has finished](MotePlayer::is_finished).
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct MoteFinished {
    /// The entity with the [`MoteEffect`].
    pub entity: Entity,
}

/// Despawns this entity once its effect has finished.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Default)]
pub struct DespawnWhenFinished;

pub(crate) fn announce_finished(
    mut commands: Commands,
    mut players: Query<(Entity, &mut MotePlayer, Has<DespawnWhenFinished>)>,
) {
    for (entity, mut player, despawns) in &mut players {
        let is_finished = player.is_finished();
        let was_finished =
            std::mem::replace(&mut player.bypass_change_detection().was_finished, is_finished);
        if is_finished && !was_finished {
            commands.trigger(MoteFinished { entity });
        }
        if is_finished && despawns {
            commands.entity(entity).try_despawn();
        }
    }
}
