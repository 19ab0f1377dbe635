//! The renderer: from the particle pool to pixels.
//!
//! Compute passes cull each view's particles, sort them once across all emitters, and build a quad
//! for each. The quads are then binned into screen tiles and blended by compute, or else rasterised.
//! Small additive particles that nothing covers skip all that, and are splatted by a compute pass.

mod actor_look;
mod atlas;
mod atlas_layout;
mod context;
mod curves;
mod fullscreen;
mod interner;
mod layouts;
mod light;
mod material;
mod material_axes;
mod material_beam;
mod material_cache;
mod material_data;
mod material_kernel;
mod material_pipelines;
mod meshes;
mod multisample;
mod pipeline_builder;
mod pipelines;
mod quad_passes;
mod queue_list;
mod queue_needs;
mod records;
mod renderer;
mod sample_counter;
mod scratch;
pub(crate) mod shaders;
mod shortage;
mod splat;
mod standard_material;
mod targets;
#[cfg(test)]
mod tests;
mod texture_source;
mod tile_buffers;
mod tile_passes;
mod variants;
mod view;
mod view_passes;
mod view_setup;
mod volume;

pub(crate) use context::ParticleBuffers;
pub(crate) use material::CompiledLook;
pub(crate) use pipelines::PipelineCache;
pub(crate) use records::DATA_TEXTURE_WIDTH;
pub(crate) use renderer::{DrawList, Renderer};
pub use sample_counter::{SampleCounter, SampleCounts};
pub use shortage::DrawShortage;
#[cfg(test)]
pub(crate) use standard_material::KERNEL as STANDARD_KERNEL;
pub use view::{
    DrawOptions, DrawPath, FluidField, FluidSlice, LightGrid, Lighting, PointLight, Show, View,
};
pub(crate) use volume::{VolumeItem, VolumeLook};
