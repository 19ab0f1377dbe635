//! Splats: small additive sprites are summed in a buffer, which is then added to the colour target.

use wgpu::{BindGroup, BindingResource, CommandEncoder};

use super::{
    context::{PassContext, bind},
    pipelines::PipelineCache,
    records::THREADS,
    targets::SplatTargets,
    variants::{ComputeKey, QueueVariant},
};
use crate::gpu_util::{self, compute_pass};

pub fn clear(encoder: &mut CommandEncoder, targets: &SplatTargets) {
    encoder.clear_buffer(&targets.buffer, 0, Some(SplatTargets::header_bytes(targets.size)));
}

/// Draws the items that it can.
pub fn draw(
    context: &PassContext<'_>,
    encoder: &mut CommandEncoder,
    (variant, items): (&QueueVariant, u32),
    targets: &SplatTargets,
    common: &BindGroup,
) {
    let PipelineCache { device, layouts, .. } = context.pipelines;
    let map = context.distortion_map.unwrap_or(&context.shared.dummy_texture);
    let inputs = [context.scratch.work.as_entire_binding(), BindingResource::TextureView(map)];
    let inputs = gpu_util::group(device, "splat", &layouts.splat_inputs, inputs);
    let mut pass = compute_pass(encoder, "splat");
    bind(&mut pass, [&context.particles, common, &inputs, &targets.group]);
    for key in [variant.map_occluders, variant.splat].into_iter().flatten() {
        context.dispatch(&mut pass, key, items.div_ceil(THREADS));
    }
}

/// Adds the sums to the view's colour target, and zeroes them.
pub fn resolve(
    context: &PassContext<'_>,
    encoder: &mut CommandEncoder,
    targets: &SplatTargets,
    view_group: &BindGroup,
) {
    let [columns, rows] = SplatTargets::tile_counts(targets.size);
    let mut pass = compute_pass(encoder, "resolve splats");
    for (key, from_and_to) in [
        (ComputeKey::CopyTiles, [context.view.color, &targets.color_copy]),
        (ComputeKey::ResolveSplats, [&targets.color_copy, context.view.color]),
    ] {
        let layout = &context.pipelines.layouts.resolve_splats;
        let textures = context.texture_group("resolve splats", layout, from_and_to);
        bind(&mut pass, [&context.shared.empty_group, view_group, &textures, &targets.group]);
        pass.set_pipeline(&context.pipelines.compute(key));
        pass.dispatch_workgroups(columns, rows, 1);
    }
}
