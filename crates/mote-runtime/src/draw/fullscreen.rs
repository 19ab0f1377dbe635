//! Applies rasterised distortion, in a pass over the whole colour target.

use wgpu::{BindingResource, Color, CommandEncoder, LoadOp, TextureUsages};

use super::{
    context::PassContext,
    pipelines::PipelineCache,
    targets::{DistortionTargets, copy_texture},
    variants::RenderKey,
};
use crate::gpu_util;

/// Displaces the view's image by what the distortion queue has summed.
pub fn distort(
    context: &PassContext<'_>,
    encoder: &mut CommandEncoder,
    targets: &DistortionTargets,
) {
    let (pipelines @ PipelineCache { device, layouts, .. }, color) =
        (context.pipelines, context.view.color);
    let format = color.texture().format();
    if color.texture().usage().contains(TextureUsages::COPY_SRC) {
        copy_texture(encoder, color.texture(), targets.color_copy.texture());
    } else {
        let group = context.texture_group("copy colour", &layouts.one_texture, [color]);
        let copy = (&targets.color_copy, LoadOp::Clear(Color::TRANSPARENT));
        let pass = gpu_util::render_pass(encoder, "copy colour", copy, None);
        gpu_util::cover(pass, &pipelines.render(RenderKey::CopyColor(format)), &[&group]);
    }
    let resources = [
        BindingResource::TextureView(&targets.displacements),
        BindingResource::TextureView(&targets.color_copy),
        BindingResource::Sampler(&context.shared.sampler),
    ];
    let group = gpu_util::group(device, "distort", &layouts.distort, resources);
    let pass = gpu_util::render_pass(encoder, "distort", (color, LoadOp::Load), None);
    gpu_util::cover(pass, &pipelines.render(RenderKey::Distort(format)), &[&group]);
}
