//! The passes that cover a whole target: distortion, and those around drawing at half resolution.

use wgpu::{BindGroup, BindingResource, Color, CommandEncoder, LoadOp, TextureUsages};

use super::{
    context::PassContext,
    pipelines::PipelineCache,
    targets::{DistortionTargets, HalfTargets, copy_texture},
    variants::RenderKey,
};
use crate::gpu_util;

/// Displaces the view's picture by what the distortion queue has summed.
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

/// Clears the half-resolution colour target, and fills its depth buffer from the scene's.
pub fn downsample_depth(
    context: &PassContext<'_>,
    encoder: &mut CommandEncoder,
    half: &HalfTargets,
    view_group: &BindGroup,
) {
    let (label, layout) = ("downsample depth", &context.pipelines.layouts.half_resolution);
    let group = context.texture_group(label, layout, [&context.shared.dummy_texture; 2]);
    let color = (&half.color, LoadOp::Clear(Color::TRANSPARENT));
    let depth = Some((&half.depth, Some(LoadOp::Clear(0.0))));
    let pipeline = context.pipelines.render(RenderKey::DownsampleDepth);
    let pass = gpu_util::render_pass(encoder, label, color, depth);
    gpu_util::cover(pass, &pipeline, &[&group, view_group]);
}

/// Blends the half-resolution picture over the view's.
pub fn upsample(
    context: &PassContext<'_>,
    encoder: &mut CommandEncoder,
    half: &HalfTargets,
    view_group: &BindGroup,
) {
    let (color, layout) = (context.view.color, &context.pipelines.layouts.half_resolution);
    let group = context.texture_group("upsample", layout, [&half.depth, &half.color]);
    let pipeline = context.pipelines.render(RenderKey::Upsample(color.texture().format()));
    let pass = gpu_util::render_pass(encoder, "upsample", (color, LoadOp::Load), None);
    gpu_util::cover(pass, &pipeline, &[&group, view_group]);
}
