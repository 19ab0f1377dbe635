// Fills the light map for the quads of one batch. A thread takes a sample.
//
// Loading a source from the grid's texture costs more than summing it. So a workgroup loads
// the sources of each column of the masks together, and its threads read them from workgroup memory.

@group(2) @binding(0) var<storage> quads: array<Quad>;
@group(2) @binding(1) var<storage> work: array<vec4u>;
@group(2) @binding(2) var written_map: texture_storage_2d<rgba16float, write>;

var<workgroup> column_places: array<vec4f, MASK_BITS>;
var<workgroup> column_lights: array<vec4f, MASK_BITS>;
// The numbers of lights and of casters, or zeros if no thread has a sample.
var<workgroup> source_counts: vec2u;

struct LightSample {
    is_used: bool,
    texel: vec2u,
    position: vec3f,
    // The least radius that a light counts as having.
    blur: f32,
}

fn light_sample(sample: u32) -> LightSample {
    let side = u32(ideal_tile_side());
    let index = sample / (side * side);
    if index >= params.batch_size || params.first_quad + index >= work[0].x {
        return LightSample();
    }
    let material = quads[index].material_and_sharpness & MATERIAL_MASK;
    let features = materials[material].features;
    // The outer samples lie on the quad's edges. A strip is lit along its spine.
    let cell = vec2(sample % side, sample / side % side);
    let texel = vec2u(tile_origin(index, f32(side))) + cell;
    let edges = quads[index].edges;
    if !has_light_tile(material, features) {
        let is_used = has(features, FEATURE_LIGHT) && is_opaque_mesh(material, features) && all(cell == vec2(0u));
        return LightSample(is_used, texel, edges[0].middle, 0.0);
    }
    let at = select(vec2(0.5), vec2f(cell) / f32(max(side - 1u, 1u)), side > 1u);
    let half_width = select(mix(edges[0].half_width, edges[1].half_width, at.y), vec3(0.0), has(features, FEATURE_STRIP));
    let position = mix(edges[0].middle, edges[1].middle, at.y) + half_width * (2.0 * at.x - 1.0);
    // A light smaller than the samples' spacing would flicker as it passed between them.
    let spacing = max(2.0 * length(half_width), distance(edges[0].middle, edges[1].middle)) / ideal_tile_side();
    return LightSample(has(features, FEATURE_LIGHT), texel, position, spacing);
}

// Loads the sources from `first` on, and returns the mask of those that may reach `point`.
fn load_column(section: u32, first: u32, count: u32, thread: u32, is_used: bool, point: vec3f) -> vec4u {
    var mask = vec4(0u);
    if is_used {
        mask = cluster_mask(cluster_rows(section, point), first / MASK_BITS);
    }
    workgroupBarrier();
    if thread < min(MASK_BITS, count - first) {
        let source = load_source(section, first + thread);
        column_places[thread] = vec4(source.position, source.range);
        column_lights[thread] = vec4(source.color, source.radius);
    }
    workgroupBarrier();
    return mask;
}

fn column_source(bit: u32) -> LightSource {
    let place = column_places[bit];
    let light = column_lights[bit];
    return LightSource(place.xyz, place.w, light.xyz, light.w);
}

@compute @workgroup_size(GROUP_THREADS)
fn light_quads(invocation: Invocation) {
    let sample = light_sample(thread_index(invocation));
    if invocation.local == 0u {
        source_counts = vec2(0u);
    }
    workgroupBarrier();
    if sample.is_used {
        let has_sections = vec2(has_section(SECTION_LIGHTS), has_section(SECTION_CASTERS));
        source_counts = select(vec2(0u), vec2(source_count(SECTION_LIGHTS), source_count(SECTION_CASTERS)), has_sections);
    }
    let counts = workgroupUniformLoad(&source_counts);

    var sum: PointLighting;
    for (var first = 0u; first < counts.x; first += MASK_BITS) {
        var mask = load_column(SECTION_LIGHTS, first, counts.x, invocation.local, sample.is_used, sample.position);
        for (var word = 0u; word < MASK_BITS; word += 32u) {
            for (var bits = mask.x; bits != 0u; bits &= bits - 1u) {
                add_point_light(&sum, column_source(word + firstTrailingBit(bits)), sample.position, sample.blur);
            }
            mask = mask.yzwx;
        }
    }
    let point = in_sun_space(sample.position, params.to_sun);
    var optical_depth = 0.0;
    for (var first = 0u; first < counts.y; first += MASK_BITS) {
        var mask = load_column(SECTION_CASTERS, first, counts.y, invocation.local, sample.is_used, point);
        for (var word = 0u; word < MASK_BITS; word += 32u) {
            for (var bits = mask.x; bits != 0u; bits &= bits - 1u) {
                optical_depth += caster_depth(column_source(word + firstTrailingBit(bits)), point);
            }
            mask = mask.yzwx;
        }
    }
    if sample.is_used {
        let lighting = averaged_lighting(sum);
        textureStore(written_map, sample.texel, nearest_half(vec4(lighting.total, exp(-optical_depth))));
        textureStore(written_map, sample.texel + vec2(LIGHT_MAP_COLUMNS, 0u), nearest_half(vec4(lighting.direction, lighting.nearness)));
    }
}
