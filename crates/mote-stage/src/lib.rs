//! The device, the camera, and what is drawn around the particles: backdrop, scenery and post-processing.
//!
//! This crate is internal to Mote and may change in any release. Programs use `mote-runtime`.

mod camera;
mod gpu;
mod stage;

pub use camera::Camera;
pub use gpu::{Gpu, GpuError};
pub use mote_effect::ToneMap;
pub use stage::{Background, Frame, Scenery, SceneryHit, Stage, StageSettings};
