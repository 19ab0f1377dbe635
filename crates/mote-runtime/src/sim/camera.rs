//! The view that full kernels see: the last one that was drawn, unless one is pinned.

use glam::Mat4;
use mote_kernel::full::{DEPTH_SIDE, GUARD_ELEMENTS};

use crate::{compile::SharedPipelines, gpu_util};

#[derive(Debug, Default)]
pub(crate) struct KernelCamera {
    pub world_to_camera: Mat4,
    pub projection: Mat4,
    /// Whether it stays as it is when a view is drawn.
    pub is_pinned: bool,
    /// Made when a kernel first reads it, or when a view is pinned.
    depth: Option<wgpu::Buffer>,
}

impl KernelCamera {
    pub fn depth(&mut self, device: &wgpu::Device) -> &wgpu::Buffer {
        let bytes = u64::from(DEPTH_SIDE * DEPTH_SIDE + GUARD_ELEMENTS) * 4;
        let create =
            || gpu_util::buffer(device, "kernel depth", bytes, wgpu::BufferUsages::STORAGE);
        self.depth.get_or_insert_with(create)
    }

    pub fn reads_depth(&self) -> bool {
        self.depth.is_some()
    }

    /// Copies a view's depth, if a kernel reads it and a shader may.
    pub fn capture_depth(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &SharedPipelines,
        texture: &wgpu::Texture,
    ) {
        let is_readable = texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING);
        let Some(copy) = self.depth.as_ref().filter(|_| is_readable) else { return };
        let aspect = wgpu::TextureAspect::DepthOnly;
        let view =
            texture.create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() });
        let stage = &pipelines.script().capture_depth;
        let resources = [wgpu::BindingResource::TextureView(&view), copy.as_entire_binding()];
        let mut pass = gpu_util::compute_pass(encoder, stage.label);
        pass.set_pipeline(&stage.pipeline);
        pass.set_bind_group(
            0,
            &gpu_util::group(device, stage.label, &stage.layout, resources),
            &[],
        );
        pass.dispatch_workgroups(DEPTH_SIDE / 8, DEPTH_SIDE / 8, 1);
    }

    /// The matrices of `StepValues::camera`, and the camera's position, for a simulation space.
    pub(super) fn inputs(&self, space_to_world: Mat4) -> ([[[f32; 4]; 4]; 5], [f32; 3]) {
        let (view, projection) = (self.world_to_camera * space_to_world, self.projection);
        let both = projection * view;
        let all = [view, projection, both, projection.inverse_or_zero(), both.inverse_or_zero()];
        (all.map(|it| it.to_cols_array_2d()), view.inverse_or_zero().w_axis.truncate().into())
    }
}
