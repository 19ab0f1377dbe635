//! The engine, which lives in the render world, and its exchange with the main world in each frame.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity::EntityHashMap, query::QueryData},
    platform::{cell::SyncCell, collections::HashSet},
    prelude::*,
    render::{
        MainWorld,
        renderer::{RenderDevice, RenderQueue},
    },
};
use mote_runtime::{
    Engine,
    authoring::{EngineExt, PackPlayer},
};

use crate::{
    MoteEffect, MotePack, MotePlayer, MotePlugin,
    actors::Skeletons,
    colliders::{self, AddedColliders},
    convert,
    effect::{Request, Status},
    level::{LevelBuilder, LevelVersion},
    lights::{self, SceneLights},
    pack::{self, CompiledPack, CompiledPacks},
    viewport::ViewportMasks,
};

/// A render-world resource. Only one system at a time uses it, so it need not be `Sync`.
#[derive(Resource)]
pub struct SharedRuntime(pub SyncCell<Runtime>);

pub struct Runtime {
    pub engine: Engine,
    /// By their entities in the main world.
    pub playing: EntityHashMap<Playing>,
    pub lights: SceneLights,
    pub masks: ViewportMasks,
    /// Pipelines are built for the last view that was drawn, so compiling waits for the first frame.
    pub has_rendered: bool,
    packs: CompiledPacks,
    level: LevelVersion,
    colliders: AddedColliders,
    spawned: u32,
    logged: HashSet<String>,
}

pub struct Playing {
    pub player: PackPlayer,
    pub is_visible: bool,
    pub layers: RenderLayers,
    asset: AssetId<MotePack>,
    compiled: CompiledPack,
    transform: GlobalTransform,
}

/// Runs again for each new device. Every effect then starts over.
pub fn start(
    mut commands: Commands,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    settings: Res<MotePlugin>,
) {
    let mut engine = Engine::new(device.wgpu_device(), &queue);
    engine.set_budget(settings.budget);
    commands.insert_resource(SharedRuntime(SyncCell::new(Runtime {
        engine,
        playing: default(),
        lights: SceneLights::new(settings.max_lights),
        masks: default(),
        has_rendered: false,
        packs: default(),
        level: default(),
        colliders: default(),
        spawned: 0,
        logged: default(),
    })));
}

/// The exchange goes both ways, so it runs as systems of the main world.
pub fn extract(mut world: ResMut<MainWorld>, runtime: Option<ResMut<SharedRuntime>>) -> Result {
    let Some(mut runtime) = runtime else { return Ok(()) };
    let runtime = runtime.0.get();
    world.run_system_cached_with(sync_world, &mut *runtime)?;
    world.run_system_cached_with(sync_effects, &mut *runtime)?;
    world.run_system_cached_with(
        colliders::sync_colliders,
        (&mut runtime.engine, &mut runtime.colliders),
    )?;
    world.run_system_cached_with(lights::exchange, &mut runtime.lights)?;
    Ok(())
}

fn sync_world(
    InMut(runtime): InMut<Runtime>,
    time: Res<Time>,
    (assets, server): (Res<Assets<MotePack>>, Res<AssetServer>),
    level: Res<LevelBuilder>,
    cameras: Query<(&Camera, &GlobalTransform), With<Camera3d>>,
) {
    let Runtime { engine, packs, .. } = runtime;
    engine.advance(time.delta());
    if runtime.has_rendered {
        packs.update(&engine.pack_loader(), &assets, &server);
    }
    if std::mem::replace(&mut runtime.level, level.version) != level.version {
        engine.set_level(level.level.clone());
    }
    // What is far from one camera may be near another, so several cameras thin nothing out.
    let mut eyes =
        cameras.iter().filter(|(camera, _)| camera.is_active).map(|(_, it)| it.translation());
    let only_eye = eyes.next().filter(|_| eyes.next().is_none());
    engine.set_viewer(only_eye.map(convert::vec3));
}

#[derive(QueryData)]
#[query_data(mutable)]
struct EffectEntity {
    entity: Entity,
    effect: &'static MoteEffect,
    controls: &'static mut MotePlayer,
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
}

fn sync_effects(
    InMut(runtime): InMut<Runtime>,
    mut effects: Query<EffectEntity>,
    skeletons: Skeletons,
    server: Res<AssetServer>,
) {
    let Runtime { engine, playing, packs, spawned, logged, .. } = runtime;
    let has_ended = |entity: &Entity, it: &mut Playing| {
        !effects.get(*entity).is_ok_and(|now| now.effect.id() == it.asset)
    };
    for (_, ended) in playing.extract_if(has_ended) {
        ended.player.remove(engine);
    }
    for EffectEntityItem { entity, effect, mut controls, transform, visibility, layers } in
        &mut effects
    {
        let (controls, asset) = (controls.bypass_change_detection(), effect.id());
        let Some(compiled) = packs.get(asset) else {
            playing.remove(&entity).into_iter().for_each(|it| it.player.remove(engine));
            controls.status = Status::default();
            continue;
        };
        let mut has_new_instances = false;
        let it = playing.entry(entity).or_insert_with(|| {
            let seed = controls.seed.unwrap_or(*spawned);
            (*spawned, has_new_instances) = (spawned.wrapping_add(1), true);
            controls.parameters.iter_mut().for_each(|it| it.is_new = true);
            Playing {
                player: PackPlayer::start(
                    engine,
                    &compiled.scene,
                    convert::transform(transform),
                    seed,
                ),
                is_visible: true,
                layers: default(),
                asset,
                compiled: compiled.clone(),
                transform: *transform,
            }
        });
        if !it.compiled.is_of(&compiled.pack) {
            it.player.reload(engine, &compiled.scene);
            (it.compiled, has_new_instances) = (compiled.clone(), true);
        }
        it.is_visible = visibility.get();
        it.layers.clone_from(layers.unwrap_or_default());
        // Moving an instance wakes it, so one that stands still is left alone.
        let has_moved = std::mem::replace(&mut it.transform, *transform) != *transform;
        if std::mem::take(&mut controls.teleports) {
            it.player.teleport(engine, convert::transform(transform));
        } else if has_moved {
            it.player.set_transform(engine, convert::transform(transform));
        }
        has_new_instances |= controls.requests.iter().any(|it| matches!(it, Request::Restart));
        let mut problems = it.obey(engine, controls);
        for (actor, root) in &controls.actors {
            problems.extend(
                skeletons.pose(&it.player, engine, actor, *root).err().map(|it| it.to_string()),
            );
        }
        for problem in problems {
            let message = format!("{}: {problem}", pack::name_of(asset, &server));
            if logged.insert(message.clone()) {
                warn!("{message}");
            }
        }
        if let Some(priority) = controls.priority.filter(|_| has_new_instances) {
            it.player.for_each(engine, |instance| instance.set_priority(priority));
        }
        let (is_finished, alive) = (it.player.is_finished(engine), it.player.alive(engine));
        controls.status = Status { has_started: true, is_finished, alive };
    }
}

impl Playing {
    /// Carries out what has been asked since the last frame, and returns what was wrong with it.
    fn obey(&mut self, engine: &mut Engine, controls: &mut MotePlayer) -> Vec<String> {
        let mut problems = Vec::new();
        for parameter in controls.parameters.iter_mut().filter(|it| it.is_new) {
            parameter.is_new = false;
            let outcome = self.player.set_parameter(engine, &parameter.name, parameter.value);
            problems.extend(outcome.err().map(|error| error.to_string()));
        }
        for request in controls.requests.drain(..) {
            match request {
                Request::Trigger(name, payload) => {
                    let known = self.compiled.pack.triggers();
                    if known.contains(&&*name) {
                        self.player
                            .for_each(engine, |instance| instance.trigger_with(&name, payload));
                    } else {
                        problems.push(format!("no trigger is named {name:?}; there are {known:?}"));
                    }
                }
                Request::UnbindActor(name) => {
                    self.player.for_each(engine, |it| it.clear_pose(&name))
                }
                Request::Stop(how) => self.player.stop(engine, how),
                Request::Restart => self.player.restart(engine),
            }
        }
        problems
    }
}
