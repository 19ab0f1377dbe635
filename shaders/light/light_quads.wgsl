// Fills the light map for the quads of one batch. A thread takes a sample.

@group(2) @binding(0) var<storage> quads: array<Quad>;
@group(2) @binding(1) var<storage> work: array<vec4u>;
@group(2) @binding(2) var written_map: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(GROUP_THREADS)
fn light_quads(invocation: Invocation) {
    let side = u32(ideal_tile_side());
    let sample = thread_index(invocation);
    let index = sample / (side * side);
    if index >= params.batch_size || params.first_quad + index >= work[0].x {
        return;
    }
    let material = quads[index].material_and_sharpness & MATERIAL_MASK;
    let features = materials[material].features;
    // The outer samples lie on the quad's edges. A strip is lit along its spine.
    let cell = vec2(sample % side, sample / side % side);
    let texel = vec2u(tile_origin(index, f32(side))) + cell;
    if has(features, FEATURE_LIGHT) && is_opaque_mesh(material, features) && all(cell == vec2(0u)) {
        store_sample(texel, quads[index].edges[0].middle, 0.0);
    }
    if !has(features, FEATURE_LIGHT) || !has_light_tile(material, features) {
        return;
    }
    let at = select(vec2(0.5), vec2f(cell) / f32(max(side - 1u, 1u)), side > 1u);
    let edges = quads[index].edges;
    let half_width = select(mix(edges[0].half_width, edges[1].half_width, at.y), vec3(0.0), has(features, FEATURE_STRIP));
    let position = mix(edges[0].middle, edges[1].middle, at.y) + half_width * (2.0 * at.x - 1.0);
    // A light smaller than the samples' spacing would flicker as it passed between them.
    let spacing = max(2.0 * length(half_width), distance(edges[0].middle, edges[1].middle)) / ideal_tile_side();
    store_sample(texel, position, spacing);
}

fn store_sample(texel: vec2u, position: vec3f, blur: f32) {
    var lighting: PointLighting;
    if has_section(SECTION_LIGHTS) {
        lighting = sum_point_lights(position, vec3(0.0), 0.0, blur);
    }
    var sunlit = 1.0;
    if has_section(SECTION_CASTERS) {
        sunlit = caster_transmittance(position, params.to_sun);
    }
    textureStore(written_map, texel, nearest_half(vec4(lighting.total, sunlit)));
    textureStore(written_map, texel + vec2(LIGHT_MAP_COLUMNS, 0u), nearest_half(vec4(lighting.direction, lighting.nearness)));
}
