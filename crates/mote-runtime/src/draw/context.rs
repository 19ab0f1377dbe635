//! What all the passes of one view share, and the helpers that they are recorded with.

use wgpu::{BindGroup, BindingResource, TextureView};

use super::{
    material_cache::MaterialCache,
    pipelines::PipelineCache,
    records::{DrawParams, QUADS_PER_INSTANCE},
    scratch::{PARAMS_STRIDE, Scratch},
    variants::ComputeKey,
    view::View,
};
use crate::{gpu_util, timer::Timer};

/// The simulation's buffers, as `shaders/pool/particle.wgsl` reads them.
#[derive(Debug, Clone)]
pub(crate) struct ParticleBuffers<'a> {
    pub pool: BindingResource<'a>,
    pub pages: BindingResource<'a>,
    pub emitters: BindingResource<'a>,
    pub heap: BindingResource<'a>,
    /// Here only if some look draws an actor.
    pub posed_vertices: Option<&'a TextureView>,
}

/// GPU resources that live as long as the renderer.
#[derive(Debug)]
pub struct SharedResources {
    pub sampler: wgpu::Sampler,
    /// Two triangles for each quad of an instance.
    pub indices: wgpu::Buffer,
    /// Fills a binding that a pass has no texture for.
    pub dummy_texture: TextureView,
    pub dummy_integers: TextureView,
    pub dummy_layers: TextureView,
    pub empty_group: BindGroup,
}

impl SharedResources {
    pub fn new(PipelineCache { device, layouts, .. }: &PipelineCache) -> Self {
        let quad = |quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner);
        let indices: Vec<_> = (0..QUADS_PER_INSTANCE as u16).flat_map(quad).collect();
        let (indices, index_usage) = (bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX);
        let (format, usage) = (wgpu::TextureFormat::R16Float, wgpu::TextureUsages::TEXTURE_BINDING);
        Self {
            sampler: gpu_util::smooth_sampler(device, "particles"),
            indices: gpu_util::filled_buffer(device, "quad indices", indices, index_usage),
            dummy_texture: gpu_util::texture(device, "dummy", [1, 1], format, usage),
            dummy_integers: gpu_util::texture(
                device,
                "dummy",
                [1, 1],
                wgpu::TextureFormat::R32Uint,
                usage,
            ),
            dummy_layers: gpu_util::texture_array(
                device,
                "dummy",
                [1, 1],
                1,
                wgpu::TextureFormat::R32Uint,
                usage,
            ),
            empty_group: gpu_util::group(device, "empty", &layouts.empty, []),
        }
    }
}

pub struct PassContext<'a> {
    pub pipelines: &'a PipelineCache,
    pub shared: &'a SharedResources,
    pub materials: &'a MaterialCache,
    pub scratch: &'a Scratch,
    pub view: &'a View<'a>,
    pub particles: BindGroup,
    pub posed_vertices: Option<&'a TextureView>,
    /// Here only if some queue has material kernels.
    pub material_kernels: Option<BindGroup>,
    /// The host's own matrix. That of `view` takes positions relative to a point near the camera.
    pub world_to_camera: glam::Mat4,
    /// A bit for each section of `light_grid` that is filled. With none, both textures are absent.
    pub light_sections: u32,
    pub light_grid: Option<TextureView>,
    pub light_map: Option<TextureView>,
    /// Here only if tiles draw the view's distortion.
    pub distortion_map: Option<&'a TextureView>,
    /// Here only if fluids are on screen.
    pub volume_layers: Option<&'a TextureView>,
    pub counts_samples: bool,
    pub timer: Option<&'a Timer>,
}

impl PassContext<'_> {
    pub fn timed(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        label: &'static str,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
    ) {
        Timer::measure(self.timer, encoder, label, record);
    }

    /// Group 1, with the `index`th parameters of the scratch buffer.
    pub fn common_group(&self, index: u32, depth: Option<&TextureView>) -> BindGroup {
        self.common_group_with(index, depth, self.light_map.as_ref())
    }

    /// Lets the pass that writes the light map leave it out.
    pub fn common_group_with(
        &self,
        index: u32,
        depth: Option<&TextureView>,
        light_map: Option<&TextureView>,
    ) -> BindGroup {
        self.common_group_over(index, depth, [light_map, self.volume_layers])
    }

    /// Lets the pass that writes the fluids' layers bind others.
    pub fn common_group_over(
        &self,
        index: u32,
        depth: Option<&TextureView>,
        [light_map, volume_layers]: [Option<&TextureView>; 2],
    ) -> BindGroup {
        let MaterialCache { buffer, curves, meshes, atlas, .. } = self.materials;
        let resources = [
            BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.scratch.params,
                offset: u64::from(index) * PARAMS_STRIDE,
                size: wgpu::BufferSize::new(size_of::<DrawParams>() as u64),
            }),
            buffer.as_entire_binding(),
            BindingResource::TextureView(&curves.view),
            BindingResource::TextureView(&meshes.view),
            BindingResource::TextureView(&atlas.view),
            BindingResource::Sampler(&self.shared.sampler),
            BindingResource::TextureView(depth.unwrap_or(&self.shared.dummy_texture)),
            BindingResource::TextureView(
                self.light_grid.as_ref().unwrap_or(&self.shared.dummy_integers),
            ),
            BindingResource::TextureView(light_map.unwrap_or(&self.shared.dummy_texture)),
            BindingResource::TextureView(
                self.posed_vertices.unwrap_or(&self.shared.dummy_integers),
            ),
            BindingResource::TextureView(volume_layers.unwrap_or(&self.shared.dummy_layers)),
        ];
        let PipelineCache { device, layouts, .. } = self.pipelines;
        gpu_util::group(device, "draw common", &layouts.common, resources)
    }

    pub fn buffer_group<const N: usize>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        buffers: [&wgpu::Buffer; N],
    ) -> BindGroup {
        let resources = buffers.map(wgpu::Buffer::as_entire_binding);
        gpu_util::group(&self.pipelines.device, label, layout, resources)
    }

    pub fn texture_group<const N: usize>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        textures: [&TextureView; N],
    ) -> BindGroup {
        let resources = textures.map(BindingResource::TextureView);
        gpu_util::group(&self.pipelines.device, label, layout, resources)
    }

    /// Folds into two dimensions past the limit on one, which may add a few idle workgroups.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, key: ComputeKey, groups: u32) {
        let rows = groups.div_ceil(u16::MAX.into());
        pass.set_pipeline(&self.pipelines.compute(key));
        pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
    }
}

/// Sets bind groups from 0 up.
pub fn bind<const N: usize>(pass: &mut wgpu::ComputePass<'_>, groups: [&BindGroup; N]) {
    for (group, index) in groups.into_iter().zip(0..) {
        pass.set_bind_group(index, group, &[]);
    }
}
