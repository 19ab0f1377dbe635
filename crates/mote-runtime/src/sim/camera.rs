//! The view that full kernels see: the last one that was drawn, unless one is pinned.

use glam::{Mat4, Vec3, Vec4};
use mote_effect::{DepthConvention, Handedness};
use mote_kernel::full::{CameraValues, DEPTH_SIDE, ExecutionPlan, GUARD_ELEMENTS};

use crate::{compile::SharedPipelines, gpu_util};

/// What kernels are told of a far plane that is at infinity, in metres.
const FARTHEST: f32 = 1e5;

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

    /// The camera as a kernel with this simulation space and plan sees it.
    pub(super) fn inputs(&self, space_to_world: Mat4, plan: &ExecutionPlan) -> CameraValues {
        let (mut view, mut projection) = (self.world_to_camera * space_to_world, self.projection);
        let unproject = projection.inverse_or_zero();
        let reciprocal_at = |depth: f32| {
            let point = unproject * Vec4::new(0.0, 0.0, depth, 1.0);
            // An orthographic camera may have a plane at its own position.
            (point.w / -point.z).clamp(1.0 / FARTHEST, FARTHEST)
        };
        let (of_near, of_far) = (reciprocal_at(1.0), reciprocal_at(0.0));
        let mut depth_to_reciprocal = [of_near - of_far, of_far];
        let mirror = Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
        if plan.handedness == Handedness::Left {
            (view, projection) = (mirror * view, projection * mirror);
        }
        if plan.depth == DepthConvention::Standard {
            // In clip space, z becomes w - z.
            projection = Mat4::from_translation(Vec3::Z) * mirror * projection;
            depth_to_reciprocal = [of_far - of_near, of_near];
        }
        let forward = [view, projection, projection * view].map(|it| it.as_dmat4());
        // With standard depth, single precision would lose most digits of an inverse.
        let inverse = forward.map(|it| it.inverse_or_zero());
        let all = [forward, inverse].concat();
        CameraValues {
            matrices: std::array::from_fn(|index| all[index].as_mat4().to_cols_array_2d()),
            position: inverse[0].w_axis.truncate().as_vec3().into(),
            near: of_near.recip(),
            far: of_far.recip(),
            depth_to_reciprocal,
        }
    }
}
