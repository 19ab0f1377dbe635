//! The bind group layouts and texture formats that the renderer's pipelines and passes agree on.

use wgpu::{BindGroupLayout, Features, ShaderStages, TextureFormat};

use crate::gpu_util::{self, BindingKind};

/// Linear and premultiplied, so that filtering is right and bright EXRs stay bright.
pub const ATLAS_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// The only colour format that splats can be resolved into.
pub const SPLAT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub const DISPLACEMENT_FORMAT: TextureFormat = TextureFormat::Rg16Float;
pub const LIGHT_GRID_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
pub const LIGHT_MAP_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub const HALF_COLOR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub const HALF_DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

#[derive(Debug)]
pub struct Layouts {
    pub particles: BindGroupLayout,
    /// Takes the place of `particles` where their four buffers would exceed the limit of eight.
    pub empty: BindGroupLayout,
    /// Group 1 of nearly every pass, as `shaders/draw/records.wgsl` declares it.
    pub common: BindGroupLayout,
    pub work: BindGroupLayout,
    /// The work buffer, and the sort keys or the quads.
    pub work_and_output: BindGroupLayout,
    pub compact: BindGroupLayout,
    pub quads: BindGroupLayout,
    /// Group 2 of a pipeline with material kernels: their data, the pool and the emitters.
    pub material_kernels: BindGroupLayout,
    pub splat_buffer: BindGroupLayout,
    pub resolve_splats: BindGroupLayout,
    pub gather_lights: BindGroupLayout,
    pub cluster_lights: BindGroupLayout,
    pub light_quads: BindGroupLayout,
    pub distort: BindGroupLayout,
    pub half_resolution: BindGroupLayout,
    pub one_texture: BindGroupLayout,
    pub atlas_copy: BindGroupLayout,
    /// Whether a splat takes one 64-bit atomic a pixel, or three of 32 bits.
    pub wide_atomics: bool,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        use BindingKind::*;
        let layout =
            |label, stages, slots: &[BindingKind]| gpu_util::layout(device, label, stages, slots);
        let (compute, raster) = (ShaderStages::COMPUTE, ShaderStages::VERTEX_FRAGMENT);
        let wide_atomics = device
            .features()
            .contains(Features::SHADER_INT64 | Features::SHADER_INT64_ATOMIC_ALL_OPS)
            && device.limits().max_storage_buffers_per_shader_stage > 8;
        let common =
            [Uniform, Read, Texels, Integers, TextureArray, Sampler, Texels, Integers, Texture];
        let sums: &[BindingKind] = if wide_atomics { &[Write, Write] } else { &[Write] };
        Self {
            particles: layout("drawn particles", compute, &[Read; 4]),
            empty: layout("empty", compute, &[]),
            common: layout("draw common", compute | raster, &common),
            work: layout("draw work", compute, &[Write]),
            work_and_output: layout("draw work and output", compute, &[Write, Write]),
            compact: layout("compact", compute, &[Write, Read, Write, Write]),
            quads: layout("quads", raster, &[Read, Read]),
            material_kernels: layout("material kernels", raster, &[Integers, Read, Read]),
            splat_buffer: layout("splat buffer", compute, sums),
            resolve_splats: layout("resolve splats", compute, &[Texels, Written(SPLAT_FORMAT)]),
            gather_lights: layout("gather lights", compute, &[Write; 3]),
            cluster_lights: layout("cluster lights", compute, &[Read, Written(LIGHT_GRID_FORMAT)]),
            light_quads: layout("light quads", compute, &[Read, Read, Written(LIGHT_MAP_FORMAT)]),
            distort: layout("distort", raster, &[Texels, Texture, Sampler]),
            half_resolution: layout("half resolution", raster, &[Texels; 2]),
            one_texture: layout("one texture", raster, &[Texels]),
            atlas_copy: layout("atlas copy", raster, &[Uniform, Integers]),
            wide_atomics,
        }
    }
}
