//! The textures that drawing derives from one fluid.

use glam::UVec3;
use wgpu::{BufferUsages, TextureUsages, TextureView};

use super::{
    item::VolumeItem,
    records::{RAMP_TEXELS, VOLUME_SOURCES, Volume},
};
use crate::{
    draw::{layouts::STORED_FORMAT, records::LightSource},
    gpu_util,
};

/// The medium's size is a multiple of its last level's texel, so that every level halves the one before exactly.
const MEDIUM_LEVELS: u32 = 5;

#[derive(Debug)]
pub struct VolumeCache {
    pub uniforms: wgpu::Buffer,
    pub ramp: TextureView,
    pub medium: TextureView,
    pub medium_levels: Vec<TextureView>,
    pub bricks: TextureView,
    pub glow: TextureView,
    pub lighting: TextureView,
    /// The lighting with the walls' shadows, while they cast any.
    pub shadowed_lighting: Option<TextureView>,
    /// Its lights, and then its shadow casters.
    pub sources: wgpu::Buffer,
    /// The revision of the gas that all but the lighting and the sources were built for.
    pub revision: Option<u64>,
    pub idle_draws: u32,
}

impl VolumeCache {
    pub fn new(device: &wgpu::Device, item: &VolumeItem) -> Self {
        let volume = |label, size: UVec3, levels| {
            gpu_util::volume(device, label, size.into(), STORED_FORMAT, levels)
        };
        let medium_size = item
            .size()
            .map(|it| it.div_ceil(item.medium_cells()).next_multiple_of(1 << (MEDIUM_LEVELS - 1)));
        let medium = volume("medium", medium_size, MEDIUM_LEVELS);
        let level = |base_mip_level| {
            let one = wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            };
            medium.texture().create_view(&one)
        };
        let sampled = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let source_bytes = 2 * u64::from(VOLUME_SOURCES) * size_of::<LightSource>() as u64;
        let (uniform, stored) = (
            BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        );
        Self {
            uniforms: gpu_util::buffer(device, "volume", size_of::<Volume>() as u64, uniform),
            ramp: gpu_util::texture(device, "flame ramp", [RAMP_TEXELS, 1], STORED_FORMAT, sampled),
            medium_levels: (0..MEDIUM_LEVELS).map(level).collect(),
            medium,
            bricks: volume("bricks", medium_size / 2, 1),
            glow: volume("glow", medium_size, 1),
            lighting: volume("volume lighting", item.lighting_size(), 1),
            shadowed_lighting: None,
            sources: gpu_util::buffer(device, "volume sources", source_bytes, stored),
            revision: None,
            idle_draws: 0,
        }
    }

    /// Makes or frees the shadowed lighting, since a game may set a level while a fluid runs.
    pub fn match_wall_shadows(&mut self, device: &wgpu::Device, item: &VolumeItem) {
        let size = item.lighting_size().into();
        let create = || gpu_util::volume(device, "shadowed lighting", size, STORED_FORMAT, 1);
        let kept = self.shadowed_lighting.take();
        self.shadowed_lighting = item.walls_cast_shadows.then(|| kept.unwrap_or_else(create));
    }
}
