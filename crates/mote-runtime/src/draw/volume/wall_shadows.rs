//! Shades a fluid from the sun by the walls that its solver has found.

use glam::UVec3;
use wgpu::{BindingResource, BufferUsages, Device, ShaderStages, TextureView};

use super::{
    ListedVolume,
    cache::VolumeCache,
    records::{TEXELS_PER_GROUP, WallShadows},
};
use crate::{
    draw::layouts::STORED_FORMAT,
    gpu_util::{self, BindingKind, files},
};

const FILES: &[&str] = files!["fluid/wall_word", "volume/wall_shadows"];

/// It is built when the first fluid in a level is drawn.
#[derive(Debug)]
pub struct WallShadowPass {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
}

impl WallShadowPass {
    pub const LABEL: &str = "cast wall shadows";

    pub fn new(device: &Device) -> Self {
        use BindingKind::{Read, Uniform, Volume, WrittenVolume};
        let slots = [Uniform, Read, Volume, Volume, WrittenVolume(STORED_FORMAT)];
        let layout = gpu_util::layout(device, Self::LABEL, ShaderStages::COMPUTE, &slots);
        let module = gpu_util::module(device, Self::LABEL, FILES);
        let pipeline =
            gpu_util::compute(device, "draw", &module, "cast_wall_shadows", &[&layout], &[]);
        Self { layout, pipeline }
    }

    /// Writes the cache's lighting to `shadowed`, less the sunlight that walls stop.
    pub fn record(
        &self,
        device: &Device,
        encoder: &mut wgpu::CommandEncoder,
        (ListedVolume { item, uniforms, .. }, cache): (&ListedVolume, &VolumeCache),
        shadowed: &TextureView,
    ) {
        let shadows = WallShadows {
            to_sun: uniforms.to_sun,
            lighting_cells: uniforms.lighting_cells,
            size: item.size(),
            brick_cells: 2.0 * uniforms.medium_cells,
            unused: UVec3::ZERO,
            closed_sides: item.closed_sides,
        };
        let bytes = bytemuck::bytes_of(&shadows);
        let shadows = gpu_util::filled_buffer(device, Self::LABEL, bytes, BufferUsages::UNIFORM);
        let buffers = [&shadows, &item.walls].map(wgpu::Buffer::as_entire_binding);
        let textures = [&cache.bricks, &cache.lighting, shadowed].map(BindingResource::TextureView);
        let group =
            gpu_util::group(device, Self::LABEL, &self.layout, buffers.into_iter().chain(textures));
        let groups = item.lighting_size().map(|it| it.div_ceil(TEXELS_PER_GROUP));
        let mut pass = gpu_util::compute_pass(encoder, Self::LABEL);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(groups.x, groups.y, groups.z);
    }
}
