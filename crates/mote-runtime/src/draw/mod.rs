//! From the particle pool to pixels.
//!
//! Compute passes cull each view's particles, sort them once across all emitters, and build a quad
//! for each, so the vertex shader only reads quads in order and one indirect draw covers them all.
//! Small additive particles that nothing covers skip all that, and are painted by a compute pass.

mod appearance;
mod atlas;
mod filters;
mod image;
mod packing;
mod painter;
mod passes;
mod pipelines;
mod plan;
mod records;
mod scratch;
pub(crate) mod shaders;
mod splat;
mod table;
mod targets;
mod view;
mod wardrobe;

pub(crate) use appearance::Appearance;
pub use image::{Channels, Image};
pub(crate) use painter::{Painter, Particles};
pub(crate) use plan::{DrawnRun, Troupe};
pub use view::{DrawOptions, Lighting, Show, View};
