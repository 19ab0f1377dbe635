//! Draws into multisampled targets.
//!
//! Opaque particles are rasterised straight into them. Blended ones are drawn into single-sample copies, which
//! tiles and splats can use, and composited back. `shaders/draw/multisample.wgsl` keeps the scene's edges smooth.

use wgpu::{BindingResource, Color, CommandEncoder, LoadOp, TextureView};

use super::{
    context::PassContext, pipelines::PipelineCache, targets::ResolvedTargets, variants::RenderKey,
    view::View,
};
use crate::gpu_util;

impl ResolvedTargets {
    /// `host` with these targets in place of its own.
    pub fn view<'a>(&'a self, host: &View<'a>) -> View<'a> {
        View { color: &self.color, depth: &self.depth, resolve_target: None, ..*host }
    }

    /// Fills these targets from the host's.
    pub fn fill(&self, pipelines: &PipelineCache, encoder: &mut CommandEncoder, host: &View<'_>) {
        resolve(encoder, host.color, &self.background);
        let samples = depth_samples(host);
        let textures = [&samples, &self.background].map(BindingResource::TextureView);
        let layout = &pipelines.layouts.resolve_samples;
        let group = gpu_util::group(&pipelines.device, "resolve samples", layout, textures);
        let color = (&self.color, LoadOp::Clear(Color::TRANSPARENT));
        let depth = Some((&self.depth, Some(LoadOp::Clear(0.0))));
        let pass = gpu_util::render_pass(encoder, "resolve samples", color, depth);
        gpu_util::cover(pass, &pipelines.render(RenderKey::ResolveSamples), &[&group]);
    }

    /// Blends what was drawn since [`Self::fill`] into the host's samples. `displacements` is any distortion that was applied.
    pub fn composite(
        &self,
        context: &PassContext<'_>,
        encoder: &mut CommandEncoder,
        host: &View<'_>,
        displacements: Option<&TextureView>,
    ) {
        let displacements = displacements.unwrap_or(&context.shared.dummy_texture);
        let textures = [&depth_samples(host), &self.background, &self.color, displacements];
        let layout = &context.pipelines.layouts.composite_samples;
        let group = context.texture_group("composite samples", layout, textures);
        let target = host.color.texture();
        let key = RenderKey::CompositeSamples(target.format(), target.sample_count());
        let mut pass =
            gpu_util::render_pass(encoder, "composite samples", (host.color, LoadOp::Load), None);
        pass.set_pipeline(&context.pipelines.render(key));
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..2);
    }
}

/// Writes the mean of each pixel's samples to `target`.
pub fn resolve(encoder: &mut CommandEncoder, samples: &TextureView, target: &TextureView) {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("resolve colour"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: samples,
            depth_slice: None,
            resolve_target: Some(target),
            ops: wgpu::Operations { load: LoadOp::Load, store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    });
}

fn depth_samples(host: &View<'_>) -> TextureView {
    host.depth.texture().create_view(&wgpu::TextureViewDescriptor {
        label: Some("depth samples"),
        aspect: wgpu::TextureAspect::DepthOnly,
        ..Default::default()
    })
}
