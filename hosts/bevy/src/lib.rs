//! Mote's GPU particle effects in Bevy.
//!
//! Add [`MotePlugin`], and give an entity a [`MoteEffect`] with the handle of a file that `mote pack` wrote.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use bevy_mote::*;
//! fn light_fire(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((MoteEffect(assets.load("campfire.motepack")), Transform::from_xyz(0.0, 0.0, -5.0)));
//! }
//! App::new().add_plugins((DefaultPlugins, MotePlugin::default())).add_systems(Startup, light_fire).run();
//! ```

mod actors;
mod colliders;
mod convert;
mod draw;
mod effect;
mod level;
mod lights;
mod pack;
mod runtime;
mod viewport;

use bevy::{
    camera::visibility::VisibilitySystems,
    core_pipeline::{Core3d, Core3dSystems, core_3d::main_transparent_pass_3d},
    prelude::*,
    render::{Render, RenderApp, RenderStartup, RenderSystems},
};
pub use colliders::MovingCollider;
pub use convert::IntoParameter;
pub use effect::{DespawnWhenFinished, Hit, MoteEffect, MoteFinished, MotePlayer};
pub use level::MoteCollider;
pub use lights::ParticleLight;
pub use mote_runtime::{Budget, ColliderShape, Pack, Stop};
pub use pack::MotePack;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;

/// Simulates every [`MoteEffect`], and draws them for each 3D camera. Add it after `DefaultPlugins`.
#[derive(Clone, Debug, Resource)]
pub struct MotePlugin {
    /// The cap on the memory of all particles.
    pub budget: Budget,
    /// How many of the particles' own lights become [`ParticleLight`]s. Those that are brightest at the camera do.
    pub max_lights: usize,
}

impl Default for MotePlugin {
    fn default() -> Self {
        Self { budget: Budget::default(), max_lights: 32 }
    }
}

impl Plugin for MotePlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<MotePack>()
            .register_asset_loader(pack::PackAssetLoader)
            .init_resource::<level::LevelBuilder>()
            .init_resource::<lights::LatestLights>()
            .add_systems(PreUpdate, effect::announce_finished)
            .add_systems(
                PostUpdate,
                (
                    lights::place_particle_lights
                        .before(TransformSystems::Propagate)
                        .before(VisibilitySystems::VisibilityPropagate),
                    level::build_level.after(TransformSystems::Propagate),
                ),
            );
        let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
        render_app
            .insert_resource(self.clone())
            .add_systems(RenderStartup, runtime::start)
            .add_systems(ExtractSchedule, runtime::extract)
            .add_systems(
                Render,
                (
                    draw::make_depth_readable.in_set(RenderSystems::PrepareViews),
                    draw::simulate.in_set(RenderSystems::PrepareResources),
                ),
            )
            .add_systems(
                Core3d,
                draw::draw.after(main_transparent_pass_3d).in_set(Core3dSystems::MainPass),
            );
    }
}
