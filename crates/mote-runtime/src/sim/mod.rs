//! The simulation: instances and their emitters on the CPU, and the passes that step their particles.
//!
//! In each step every emitter's [`Simulator`](simulator::Simulator) schedules its births, takes pages
//! from the pool and joins the [`StepPlan`](plan::StepPlan). The plan becomes a list of compute passes,
//! and the counters that those leave come back some frames later as a readback.

mod actors;
mod camera;
mod density;
mod emitter;
mod fluid;
mod full_kernel;
mod gpu_state;
mod instance;
mod kernel_texture;
mod motion;
mod passes;
mod plan;
mod pool;
mod pooled;
mod readback;
mod simulation;
mod simulator;
mod store;

pub use emitter::EmitterStats;
pub use fluid::{FluidCells, FluidSnapshot, SmokeSummary};
pub use instance::{Instance, PoseError, Stop};
pub use kernel_texture::TextureSnapshot;
pub use motion::Path;
pub use pool::Budget;
pub use simulation::{
    Checkpoint, ColliderId, Particle, PoolStats, PosedActors, ShownActor, Snapshot,
};
pub(crate) use simulation::{Overflow, Simulation};
pub use store::InstanceId;
