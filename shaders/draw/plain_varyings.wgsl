// What passes from vertices to pixels, in a shader variant with no material kernels.

// Only geometry is interpolated. The fragment shader reads the rest through the two indices.
struct Varyings {
    @builtin(position) clip: vec4f,
    // The quad's index, its `material_and_sharpness`, and the material's features.
    @location(0) @interpolate(flat) indices: vec3u,
    // The view of motion puts a velocity in rgb, and the views of geometry put `edge_distances` here.
    @location(1) color: vec4f,
    // A UV in xy. On a strip, yzw are the distance across the spine, the half width and the distance
    // along the segment: `strip_uv` turns them into v.
    @location(2) coordinates: vec4f,
    @location(3) position_and_along: vec4f,
    @location(4) normal: vec3f,
    @location(5) vertex_color: vec4f,
}

fn write_material_varyings(out: ptr<function, Varyings>) {}

fn read_material_varyings(in: Varyings) {}

fn strip_segment_length(in: Varyings) -> f32 {
    return bitcast<f32>(work[first_extra_of(in.indices.x) + 2u].z);
}

fn displaced(quad: u32, features: u32, end: u32, vertex: Vertex) -> Vertex {
    return vertex;
}
