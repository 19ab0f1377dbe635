//! What the editor and the commands share: the device, assets, camera, stage and capture.

mod camera;
mod gpu;

pub use camera::Camera;
pub use gpu::{Gpu, GpuError};
