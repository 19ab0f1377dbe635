//! The render targets of one view.

use std::sync::OnceLock;

use mote_runtime::gpu_util::{self, BindingKind};
use wgpu::{BindingResource, BufferUsages, ShaderStages, TextureUsages};

use super::settings::StageUniforms;
use crate::Gpu;

/// Bloom stops halving at about this height, so a glow covers the same share of a view of any size.
const MIN_BLOOM_HEIGHT: u32 = 6;

/// The layouts that a frame's bind groups and the stage's pipelines agree on.
pub(super) struct StageLayouts {
    pub uniforms: wgpu::BindGroupLayout,
    pub source: wgpu::BindGroupLayout,
}

impl StageLayouts {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            uniforms: gpu_util::layout(
                device,
                "stage uniforms",
                ShaderStages::VERTEX_FRAGMENT,
                &[BindingKind::Uniform],
            ),
            source: gpu_util::layout(
                device,
                "stage source",
                ShaderStages::FRAGMENT,
                &[BindingKind::Texture, BindingKind::Sampler],
            ),
        }
    }
}

/// A texture that one pass draws and another samples.
#[derive(Debug)]
pub(super) struct RenderTarget {
    pub view: wgpu::TextureView,
    pub source: wgpu::BindGroup,
}

/// Where the scenery is drawn with anti-aliasing.
#[derive(Debug)]
pub(super) struct MultisampledTargets {
    pub color: wgpu::TextureView,
    pub depth: wgpu::TextureView,
}

impl MultisampledTargets {
    pub const SAMPLES: u32 = 4;
    /// A larger frame would take over half a gigabyte more, and its pixels are too small to need it.
    const MAX_PIXELS: u64 = 12 << 20;
}

/// The render targets of one view. Each view in one submission needs its own.
#[derive(Debug)]
pub struct Frame {
    pub(super) uniforms: wgpu::Buffer,
    pub(super) uniform_group: wgpu::BindGroup,
    pub(super) color: RenderTarget,
    pub(super) depth: wgpu::TextureView,
    /// Bloom's levels, from half size down. There is always one.
    pub(super) bloom: Vec<RenderTarget>,
    multisampled: OnceLock<MultisampledTargets>,
    output: wgpu::TextureView,
}

impl Frame {
    pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
    pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
    /// Holds sRGB values in a format that does not decode them, as egui wants.
    pub const OUTPUT_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// The longest side that a frame can have.
    pub fn max_side(gpu: &Gpu) -> u32 {
        gpu.device.limits().max_texture_dimension_2d
    }

    /// Makes targets of `size`, with each side held between 1 and [`Frame::max_side`].
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let device = &gpu.device;
        let size = Self::fit(gpu, size);
        let layouts = StageLayouts::new(device);
        let sampler = gpu_util::smooth_sampler(device, "stage");
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let copied = usage | TextureUsages::COPY_SRC;
        let render_target = |label, size, usage| {
            let view = gpu_util::texture(device, label, size, Self::COLOR_FORMAT, usage);
            let resources =
                [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)];
            RenderTarget {
                source: gpu_util::group(device, label, &layouts.source, resources),
                view,
            }
        };
        let levels = (size[1] / MIN_BLOOM_HEIGHT).max(2).ilog2();
        let uniform_usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let uniforms = gpu_util::buffer(
            device,
            "stage uniforms",
            size_of::<StageUniforms>() as u64,
            uniform_usage,
        );
        Self {
            uniform_group: gpu_util::group(
                device,
                "stage uniforms",
                &layouts.uniforms,
                [uniforms.as_entire_binding()],
            ),
            uniforms,
            color: render_target("stage colour", size, copied | TextureUsages::STORAGE_BINDING),
            depth: gpu_util::texture(device, "stage depth", size, Self::DEPTH_FORMAT, usage),
            bloom: (1..=levels)
                .map(|level| {
                    render_target("stage bloom", size.map(|side| side.div_ceil(1 << level)), usage)
                })
                .collect(),
            multisampled: OnceLock::new(),
            output: gpu_util::texture(device, "stage output", size, Self::OUTPUT_FORMAT, copied),
        }
    }

    /// Makes new targets if `size` differs, and says whether it did: [`Frame::output`] is then new too.
    pub fn resize(&mut self, gpu: &Gpu, size: [u32; 2]) -> bool {
        let differs = Self::fit(gpu, size) != self.size();
        if differs {
            *self = Self::new(gpu, size);
        }
        differs
    }

    pub fn size(&self) -> [u32; 2] {
        [self.output.texture().width(), self.output.texture().height()]
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        let [width, height] = self.size();
        width as f32 / height as f32
    }

    /// The finished image, in [`Frame::OUTPUT_FORMAT`].
    pub fn output(&self) -> &wgpu::TextureView {
        &self.output
    }

    /// Made on first use. `None` for a huge frame.
    pub(super) fn multisampled(&self, gpu: &Gpu) -> Option<&MultisampledTargets> {
        let size = self.output.texture().size();
        let target = |format| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("multisampled stage"),
                size,
                mip_level_count: 1,
                sample_count: MultisampledTargets::SAMPLES,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        let create = || MultisampledTargets {
            color: target(Self::COLOR_FORMAT),
            depth: target(Self::DEPTH_FORMAT),
        };
        let fits =
            u64::from(size.width) * u64::from(size.height) <= MultisampledTargets::MAX_PIXELS;
        fits.then(|| self.multisampled.get_or_init(create))
    }

    fn fit(gpu: &Gpu, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| side.clamp(1, Self::max_side(gpu)))
    }
}
