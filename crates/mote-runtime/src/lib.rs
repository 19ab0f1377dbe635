//! GPU particle effects on a host's wgpu device.

mod draw;
#[doc(hidden)]
pub mod sort;
#[doc(hidden)]
pub mod wiring;

pub use draw::{Channels, Image, Lighting, View};
