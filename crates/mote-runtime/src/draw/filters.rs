//! The passes that cover a whole target: distortion, and those around drawing at half resolution.

use wgpu::{BindingResource, BlendState, Color, CompareFunction, LoadOp, TextureFormat};

use super::{
    passes::Passes,
    pipelines::Layouts,
    shaders,
    targets::{DistortionTargets, HalfTargets},
};
use crate::wiring::{self, Raster};

/// The pipelines for one format of picture.
#[derive(Debug)]
pub struct Filters {
    distort: wgpu::RenderPipeline,
    shrink_depth: wgpu::RenderPipeline,
    enlarge: wgpu::RenderPipeline,
}

impl Filters {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, format: TextureFormat) -> Self {
        let distort = &wiring::module(device, "distort", shaders::DISTORT);
        let halved = &wiring::module(device, "half resolution", &shaders::halved());
        let filter = |label, module, groups| Raster {
            label,
            module,
            entries: ["cover", label],
            groups,
            constants: &[],
            format,
            blend: None,
            depth: None,
        };
        let (distorting, halving) = ([&layouts.distort], [&layouts.halved, &layouts.job]);
        let replace = wiring::depth_test(HalfTargets::DEPTH_FORMAT, CompareFunction::Always, true);
        Self {
            distort: filter("distort", distort, &distorting[..]).build(device),
            shrink_depth: Raster {
                format: HalfTargets::COLOR_FORMAT,
                depth: Some(replace),
                ..filter("shrink_depth", halved, &halving)
            }
            .build(device),
            enlarge: Raster {
                blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..filter("enlarge", halved, &halving)
            }
            .build(device),
        }
    }
}

impl Passes<'_> {
    /// Bends the view's picture by the pushes that the distortion queue has summed.
    pub fn distort(&self, encoder: &mut wgpu::CommandEncoder, targets: &DistortionTargets) {
        let copy = targets.picture.texture();
        encoder.copy_texture_to_texture(
            self.view.color.texture().as_image_copy(),
            copy.as_image_copy(),
            copy.size(),
        );
        let resources = [
            BindingResource::TextureView(&targets.pushes),
            BindingResource::TextureView(&targets.picture),
            BindingResource::Sampler(&self.kit.sampler),
        ];
        let group = wiring::group(self.device, "distort", &self.kit.layouts.distort, resources);
        let pass = wiring::render_pass(encoder, "distort", (self.view.color, LoadOp::Load), None);
        wiring::cover(pass, &self.rasters.filters.distort, &[&group]);
    }

    /// Clears the half-resolution picture, and fills its depth in from the scene's.
    pub fn shrink_depth(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        half: &HalfTargets,
        job: &wgpu::BindGroup,
    ) {
        let color = (&half.color, LoadOp::Clear(Color::TRANSPARENT));
        let depth = Some((&half.depth, Some(LoadOp::Clear(0.0))));
        let group = self.halving([&self.kit.no_depth; 2]);
        let pass = wiring::render_pass(encoder, "shrink depth", color, depth);
        wiring::cover(pass, &self.rasters.filters.shrink_depth, &[&group, job]);
    }

    /// Lays the half-resolution picture over the view's.
    pub fn enlarge(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        half: &HalfTargets,
        job: &wgpu::BindGroup,
    ) {
        let group = self.halving([&half.depth, &half.color]);
        let pass = wiring::render_pass(encoder, "enlarge", (self.view.color, LoadOp::Load), None);
        wiring::cover(pass, &self.rasters.filters.enlarge, &[&group, job]);
    }

    fn halving(&self, [depth, color]: [&wgpu::TextureView; 2]) -> wgpu::BindGroup {
        let scene_depth = self.scene_depth.as_ref().unwrap_or(&self.kit.no_depth);
        let resources = [scene_depth, depth, color].map(BindingResource::TextureView);
        wiring::group(self.device, "half resolution", &self.kit.layouts.halved, resources)
    }
}
