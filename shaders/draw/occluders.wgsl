// The occluder map: for each part of the view, the highest sort key of any particle that covers it.
//
// Splats are added over all the sorted quads, which is right only for those that no later quad covers.

// `at` runs from 0 to 1 over the view.
fn occluder_cell(level: u32, at: vec2f) -> vec2u {
    return min(vec2u(saturate(at) * f32(1u << level)), vec2((1u << level) - 1u));
}

fn occluder_word(level: u32, cell: vec2u) -> u32 {
    return FIRST_OCCLUDER + ((1u << (2u * level)) - 1u) / 3u + (cell.y << level) + cell.x;
}

// The corners of a rectangle that holds the centre of every splat that could touch the primitive.
fn occluder_bounds(primitive: Primitive, form: u32) -> vec4f {
    if HAS_MESHES && primitive.radius >= UNBOUNDED_RADIUS {
        return vec4(0.0, 0.0, 1.0, 1.0);
    }
    var edges = primitive.quad.edges;
    var low = vec2(1e9);
    var high = vec2(-1e9);
    // A mesh or a decal is inside one box, and a strip's segment between a box at each end.
    let corners = select(select(4u, 16u, form >= FORM_RIBBON), 8u, form >= FORM_MESH);
    for (var corner = 0u; corner < corners; corner++) {
        let signs = vec3f(vec3(corner, corner >> 1u, corner >> 2u) & vec3(1u)) * 2.0 - 1.0;
        let edge = edges[select(corner >> 1u, corner >> 3u, form >= FORM_RIBBON)];
        var point = edge.middle + edge.half_width * signs.x;
        if form >= FORM_RIBBON {
            point = edge.middle + signs * select(max(edges[0].half_width.x, edges[1].half_width.x), primitive.radius, form >= FORM_MESH);
        }
        let clip = params.projection * vec4(point, 1.0);
        if clip.w < 1e-6 {
            return vec4(0.0, 0.0, 1.0, 1.0);
        }
        let at = clip.xy / clip.w * vec2(0.5, -0.5) + 0.5;
        low = min(low, at);
        high = max(high, at);
    }
    let margin = (params.splat_pixels + 2.0) / params.target_size;
    return saturate(vec4(low - margin, high + margin));
}

@compute @workgroup_size(THREADS)
fn map_occluders(invocation: Invocation) {
    let item = thread_index(invocation);
    let drawable = load_drawable(find_drawable(item / CLUSTER_ITEMS));
    if item / CLUSTER_ITEMS >= params.cluster_count || materials[drawable.material].blend == BLEND_ADDITIVE {
        return;
    }
    let primitive = item_primitive(drawable, locate_item(drawable, item));
    if !is_in_frustum(primitive) {
        return;
    }
    // It is written to the finest level in which it spans only a few cells.
    let bounds = occluder_bounds(primitive, materials[drawable.material].form);
    let span = max(bounds.z - bounds.x, bounds.w - bounds.y);
    let level = min(u32(log2(6.0 / max(span, 1e-6))), OCCLUDER_LEVELS - 1u);
    let first = occluder_cell(level, bounds.xy);
    let last = occluder_cell(level, bounds.zw);
    let key = sort_key(drawable, primitive);
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            store_max(occluder_word(level, vec2(x, y)), key);
        }
    }
}

fn is_occluded(at: vec2f, key: u32) -> bool {
    var highest = 0u;
    for (var level = 0u; level < OCCLUDER_LEVELS; level++) {
        highest = max(highest, atomicLoad(&splat_buffer[occluder_word(level, occluder_cell(level, at))]));
    }
    return highest >= key;
}
