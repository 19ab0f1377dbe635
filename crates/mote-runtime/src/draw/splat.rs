//! The compute path: small additive sprites are summed in a buffer, which is then added to the colour target.

use wgpu::{BindGroup, CommandEncoder};

use super::{
    context::{PassContext, bind},
    records::THREADS,
    targets::SplatTargets,
    variants::{ComputeKey, QueueVariant},
};
use crate::gpu_util::compute_pass;

pub fn clear(encoder: &mut CommandEncoder, targets: &SplatTargets) {
    encoder.clear_buffer(&targets.buffer, 0, Some(SplatTargets::header_bytes(targets.size)));
}

/// Draws the items that it can. `quads_group` has the parameters that the rest are built with, which
/// at half resolution differ from those in `view_group`.
pub fn draw(
    context: &PassContext<'_>,
    encoder: &mut CommandEncoder,
    (variant, items): (&QueueVariant, u32),
    targets: &SplatTargets,
    [view_group, quads_group]: [&BindGroup; 2],
) {
    let layout = &context.pipelines.layouts.work;
    let work = context.buffer_group("splat", layout, [&context.scratch.work]);
    let mut pass = compute_pass(encoder, "splat");
    for (key, common) in [(variant.map_occluders, quads_group), (variant.splat, view_group)] {
        if let Some(key) = key {
            bind(&mut pass, [&context.particles, common, &work, &targets.group]);
            context.dispatch(&mut pass, key, items.div_ceil(THREADS));
        }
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
