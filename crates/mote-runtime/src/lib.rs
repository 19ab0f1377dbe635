//! GPU particle effects on a host's wgpu device.
//!
//! An [`Engine`] simulates and draws any number of [`Instance`]s. All particles stay on the GPU, and
//! nothing here waits for it. Effects come as [`Pack`]s, which `mote pack` writes.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use mote_runtime::{Engine, Level, Pack, Stop, Transform, View, glam::Vec3};
//!
//! # fn game(
//! #     device: wgpu::Device, queue: wgpu::Queue, [color, depth]: [wgpu::TextureView; 2],
//! #     [world_to_camera, projection]: [glam::Mat4; 2], triangles: &[[Vec3; 3]],
//! # ) -> Result<(), Box<dyn std::error::Error>> {
//! let mut engine = Engine::new(&device, &queue);
//! engine.set_level(Some(Level::new(triangles)?));
//! let torch = engine.load(&Pack::from_bytes(&std::fs::read("torch.motepack")?)?)?;
//!
//! let id = engine.spawn(&torch, Transform::at(Vec3::Y));
//! engine.set_parameter(id, "Intensity", 1.5)?;
//! if let Some(instance) = engine.instance_mut(id) {
//!     instance.set_transform(Transform::at(Vec3::new(2.0, 1.0, 0.0)));
//!     instance.trigger("flare");
//!     instance.stop(Stop::Drain);
//! }
//!
//! // Each frame, after the opaque pass:
//! let mut encoder = device.create_command_encoder(&Default::default());
//! engine.advance(Duration::from_millis(16));
//! engine.simulate(&mut encoder);
//! engine.draw(&mut encoder, &View::new(&color, &depth, world_to_camera, projection));
//! queue.submit([encoder.finish()]);
//! # Ok(())
//! # }
//! ```

// Each module depends only on those before it here: clock, transform, trigger, gpu_util, timer, sort, gpu, records, resources,
// pack, draw, compile, sim, api.
mod api;
mod clock;
mod compile;
mod draw;
mod gpu;
#[doc(hidden)]
pub mod gpu_util;
#[doc(hidden)]
pub mod once_map;
mod pack;
mod records;
mod resources;
#[cfg(test)]
mod shader_tests;
mod sim;
mod sort;
mod timer;
mod transform;
mod trigger;

pub use api::{Engine, PackLoader, ParameterError, ParameterValue, Shortage};
pub use compile::{ColliderShape, Level, LevelError, LoadError, LoadedEffect, LoadedScene};
pub use draw::{
    DrawOptions, DrawPath, DrawShortage, FluidField, FluidSlice, Lighting, PointLight, Show, View,
};
pub use glam;
pub use gpu::BuildJob;
pub use pack::{Pack, PackError};
pub use resources::rig::{ActorPose, NodeTransform, Rig};
pub use sim::{Budget, ColliderId, EmitterStats, Instance, InstanceId, PoolStats, PoseError, Stop};
pub use transform::Transform;
pub use trigger::TriggerPayload;
pub use wgpu;

/// What Mote's own editor and commands need. It may change in any release.
#[doc(hidden)]
pub mod authoring {
    pub use crate::api::PackPlayer;
    pub use crate::sim::TextureSnapshot;
    pub use crate::{
        api::{EngineExt, InstanceExt, ScenePlayer},
        clock::step_at,
        compile::{BuildPolicy, EffectCompiler, SceneInstance},
        draw::{LightGrid, SampleCounter, SampleCounts},
        resources::rig::{
            Channel, ChannelTarget, Clip, Displacement, Influence, Interpolation, Joint,
            MorphTarget, RigData, RigNode,
        },
        resources::{Bundle, Channels, EffectBundle, Image, Model, Resources, VectorField, Vertex},
        resources::{LazyImage, ModelPart, SurfaceMaterial, spline_spans},
        sim::{Checkpoint, Particle, Path, PosedActors, ShownActor, Snapshot},
        sim::{FluidCells, FluidSnapshot, SmokeSummary},
        timer::{Timer, Timings},
    };
}
