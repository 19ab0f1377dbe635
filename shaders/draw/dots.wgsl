// The leanest shaders, for a queue of untextured, unlit sprites.

struct DotVaryings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) from_center: vec2f,
    // Left packed, since an H200 draws small quads a quarter faster with seven values here than with six or eight.
    @location(2) @interpolate(flat) material_and_sharpness: u32,
}

@vertex
fn dot_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> DotVaryings {
    let quad = instance * QUADS_PER_INSTANCE + vertex / 4u;
    let end = (vertex >> 1u) & 1u;
    let edge = quads[quad].edges[end];
    let corner = vec2f(vec2(vertex & 1u, end)) * 2.0 - 1.0;
    let clip = params.projection * vec4(edge.middle + edge.half_width * corner.x, 1.0);
    return DotVaryings(clip, edge_color(edge), corner, quads[quad].material_and_sharpness);
}

@fragment
fn dot_fragment(in: DotVaryings) -> @location(0) vec4f {
    return in.color * soft_profile(in.from_center * unpack_sharpness(in.material_and_sharpness));
}
