// Copies a view's depth into the square buffer that full kernels read.

@group(0) @binding(0) var depth: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> copy: array<f32>;

fn depth_at(texel: vec2i) -> f32 {
    return textureLoad(depth, clamp(texel, vec2i(0), vec2i(textureDimensions(depth)) - 1), 0).x;
}

/// The gentler of the two slopes beside a texel, so that none reaches across a silhouette.
fn slope(texel: vec2i, axis: vec2i) -> f32 {
    let here = depth_at(texel);
    let before = here - depth_at(texel - axis);
    let after = depth_at(texel + axis) - here;
    return select(after, before, abs(before) < abs(after));
}

/// Depth is linear across a flat surface's image, so following its slope resamples it without the
/// steps that would spoil the normals which kernels work out from neighbouring texels.
@compute @workgroup_size(8, 8)
fn capture_depth(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let side = groups.x * 8u;
    let at = (vec2f(id.xy) + 0.5) * vec2f(textureDimensions(depth)) / f32(side);
    let texel = vec2i(at);
    let slopes = vec2f(slope(texel, vec2i(1, 0)), slope(texel, vec2i(0, 1)));
    copy[id.y * side + id.x] = saturate(depth_at(texel) + dot(slopes, fract(at) - 0.5));
}
