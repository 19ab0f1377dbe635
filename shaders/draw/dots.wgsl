// The quads, and the leanest way to draw them: untextured dots and nothing else.

const QUADS_PER_INSTANCE = 256u;

@group(0) @binding(0) var<storage> quads: array<Quad>;

struct Dot {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) from_middle: vec2f,
    // Left packed, since an H200 draws small quads a quarter faster with seven values here than with six or eight.
    @location(2) @interpolate(flat) look_and_sharpness: u32,
}

@vertex
fn place_dot(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Dot {
    let quad = instance * QUADS_PER_INSTANCE + vertex / 4u;
    let end = (vertex >> 1u) & 1u;
    let edge = quads[quad].edges[end];
    let corner = vec2f(vec2(vertex & 1u, end)) * 2.0 - 1.0;
    let clip = job.projection * vec4(edge.middle + edge.half_width * corner.x, 1.0);
    return Dot(clip, color_of(edge), corner, quads[quad].look_and_sharpness);
}

@fragment
fn shade_dot(in: Dot) -> @location(0) vec4f {
    return in.color * soft_profile(in.from_middle * sharpness_of(in.look_and_sharpness));
}
