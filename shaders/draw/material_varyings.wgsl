// What passes from vertices to pixels, in a shader variant with material kernels.
//
// What texture coordinates are usually made of comes this way, and not from a storage buffer. That spares
// each pixel some loads. And Mesa 22's software driver reads zeros from such a buffer in the helper pixels
// beside a triangle, which would spoil a kernel's derivatives along every edge.

// plain_varyings.wgsl describes all but the last three, which are a `MaterialHeader`.
struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) indices: vec3u,
    @location(1) color: vec4f,
    @location(2) coordinates: vec4f,
    @location(3) position_and_along: vec4f,
    @location(4) normal: vec3f,
    @location(5) vertex_color: vec4f,
    @location(6) @interpolate(flat) numbers: vec4u,
    @location(7) @interpolate(flat) clocks: vec4f,
    @location(8) @interpolate(flat) color_length_emitter: vec4u,
}

// A quad's material, and the particle at its first edge.
struct MaterialHeader {
    // The material's first row of data and its kernel, the particle's id and its emitter's seed.
    numbers: vec4u,
    // Age, lifetime, the fraction of life, and the effect's time.
    clocks: vec4f,
    // Its straight colour in half floats, the bits of a strip's segment length, and its emitter's index.
    color_length_emitter: vec4u,
}

var<private> header: MaterialHeader;

// From the extras that material_inputs.wgsl wrote.
fn load_header(quad: u32, features: u32) {
    if has(features, FEATURE_KERNEL) {
        let material = &materials[quads[quad].material_and_sharpness & MATERIAL_MASK];
        let first = first_material_extra_of(quad);
        let particle = work[first];
        let rest = work[first + 3u];
        let emitter = &emitters[rest.z];
        let time = (f32(emitter.step) - emitter.look_back) * STEP_SECONDS;
        header.numbers = vec4(material.first_data_row, material.kernel, particle.y, emitter.seed);
        header.clocks = vec4(bitcast<vec3f>(vec3(particle.zw, rest.x)), time);
        header.color_length_emitter = vec4(work[first + 2u].xy, 0u, rest.z);
    }
    if has(features, FEATURE_STRIP) {
        header.color_length_emitter.z = work[first_extra_of(quad) + 2u].z;
    }
}

// The header must have been loaded: by `displaced` for a vertex, or by `load_round_header` in a tile.
fn write_material_varyings(out: ptr<function, Varyings>) {
    out.numbers = header.numbers;
    out.clocks = header.clocks;
    out.color_length_emitter = header.color_length_emitter;
}

fn read_material_varyings(in: Varyings) {
    header = MaterialHeader(in.numbers, in.clocks, in.color_length_emitter);
}

fn strip_segment_length(in: Varyings) -> f32 {
    return bitcast<f32>(in.color_length_emitter.z);
}
