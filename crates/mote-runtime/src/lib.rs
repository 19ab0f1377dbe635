//! GPU particle effects on a host's wgpu device.
//!
//! An [`Engine`] simulates and draws any number of [`Instance`]s. All particles stay on the GPU, and
//! nothing here waits for it.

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
#[doc(hidden)]
pub mod sort;
mod step;
mod timer;
mod transform;
#[doc(hidden)]
pub mod wiring;

pub use draw::{Channels, DrawOptions, Image, Lighting, Show, View};
pub use engine::{Engine, PoolStats};
pub use glam;
pub use instance::{EmitterStats, Instance, InstanceId, Stop};
pub use loading::{Level, LoadError, LoadedEffect};
pub use memory::Budget;
pub use pack::{Pack, PackError};
pub use transform::Transform;
pub use wgpu;

/// What Mote's own editor and commands need. It may change in any release.
#[doc(hidden)]
pub mod authoring {
    pub use crate::{
        clock::step_at,
        engine::{Checkpoint, Particle, Snapshot},
        instance::Path,
        loading::{Cast, Haste, Loader, Member},
        resources::{Bundle, Corner, Model, Prepared, Resources, VectorField},
        timer::{Timer, Timings},
    };
}
