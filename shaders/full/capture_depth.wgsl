// Copies a view's depth into the square buffer that full kernels read.

@group(0) @binding(0) var depth: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> copy: array<f32>;

@compute @workgroup_size(8, 8)
fn capture_depth(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let side = groups.x * 8u;
    let texel = (id.xy * 2u + 1u) * textureDimensions(depth) / (side * 2u);
    copy[id.y * side + id.x] = textureLoad(depth, texel, 0).x;
}
