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

mod clock;
mod draw;
mod engine;
mod full;
mod instance;
mod loading;
mod memory;
mod pack;
mod records;
mod resources;
#[cfg(test)]
mod shader_tests;
mod sort;
mod step;
mod timer;
mod transform;
#[doc(hidden)]
pub mod wiring;

use draw::{Channels, Image};
pub use draw::{DrawOptions, DrawShortage, Lighting, Show, View};
pub use engine::{
    Engine, LoadedScene, PackLoader, ParameterError, ParameterValue, PoolStats, Shortage,
};
pub use glam;
pub use instance::{EmitterStats, Instance, InstanceId, Stop};
pub use loading::{Level, LevelError, LoadError, LoadedEffect};
pub use memory::Budget;
pub use pack::{Pack, PackError};
pub use transform::Transform;
pub use wgpu;

/// What Mote's own editor and commands need. It may change in any release.
#[doc(hidden)]
pub mod authoring {
    pub use crate::{
        clock::step_at,
        draw::{Channels, Image},
        engine::{Checkpoint, Particle, Snapshot},
        instance::Path,
        loading::{Cast, Haste, Loader, Member},
        resources::{Bundle, Model, Prepared, Resources, VectorField, Vertex},
        timer::{Timer, Timings},
    };
}
