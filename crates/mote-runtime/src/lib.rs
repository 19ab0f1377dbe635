//! GPU particle effects on a host's wgpu device.

mod draw;
mod pack;
mod resources;
#[doc(hidden)]
pub mod sort;
#[doc(hidden)]
pub mod wiring;

pub use draw::{Channels, DrawOptions, Image, Lighting, Show, View};
pub use pack::{Pack, PackError};

/// What Mote's own editor and commands need. It may change in any release.
#[doc(hidden)]
pub mod authoring {
    pub use crate::resources::{Bundle, Corner, Model, Prepared, Resources, VectorField};
}
