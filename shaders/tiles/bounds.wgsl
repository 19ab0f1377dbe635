// Finds each quad's bounds on screen and in light, and counts the pairs that each level of bins would take.

// The most pixels by which a distorting quad's bounds grow, to take in the pixels that it displaces.
const MAX_DISTORTION_MARGIN = 64.0;

// A quad's corners in clip space, and the largest channel of a mesh's vertex colours.
struct Outline {
    corners: mat4x4f,
    vertex_light: f32,
}

fn sprite_outline(quad: u32) -> Outline {
    let edges = quads[quad].edges;
    let points = mat4x4(
        vec4(edges[0].middle - edges[0].half_width, 1.0),
        vec4(edges[0].middle + edges[0].half_width, 1.0),
        vec4(edges[1].middle - edges[1].half_width, 1.0),
        vec4(edges[1].middle + edges[1].half_width, 1.0),
    );
    return Outline(params.projection * points, 1.0);
}

fn pixel_of(clip: vec4f) -> vec2f {
    let at = homogeneous_pixel(clip);
    return at.xy / max(at.z, 1e-20);
}

// Positive beyond the near plane.
fn past_near_plane(clip: vec4f) -> f32 {
    return select(clip.z, clip.w - clip.z, is_depth_reversed());
}

// The low and high corners, in pixels, of the part of an outline that is beyond the near plane.
fn screen_rectangle(outline: Outline) -> vec4f {
    var corners = outline.corners;
    var low = vec2(1e30);
    var high = vec2(-1e30);
    var is_cut = false;
    for (var corner = 0u; corner < 4u; corner++) {
        if past_near_plane(corners[corner]) >= 0.0 {
            low = min(low, pixel_of(corners[corner]));
            high = max(high, pixel_of(corners[corner]));
        } else {
            is_cut = true;
        }
    }
    for (var pair = 0u; pair < 16u && is_cut; pair++) {
        let ends = vec2(past_near_plane(corners[pair / 4u]), past_near_plane(corners[pair % 4u]));
        if ends.x >= 0.0 && ends.y < 0.0 {
            let crossing = pixel_of(mix(corners[pair / 4u], corners[pair % 4u], ends.x / (ends.x - ends.y)));
            low = min(low, crossing);
            high = max(high, crossing);
        }
    }
    return vec4(low, high);
}

// About how many pixels of the view an outline covers. It is exact for one that is wholly in view.
fn covered_pixels(outline: Outline, rectangle: vec4f) -> u32 {
    let corners = outline.corners;
    let diagonals = mat2x2(pixel_of(corners[3]) - pixel_of(corners[0]), pixel_of(corners[2]) - pixel_of(corners[1]));
    let whole = rectangle.zw - rectangle.xy;
    let seen = max(min(rectangle.zw, params.target_size) - max(rectangle.xy, vec2(0.0)), vec2(0.0));
    return u32(min(seen.x * seen.y * saturate(0.5 * abs(determinant(diagonals)) / max(whole.x * whole.y, 1e-20)) + 0.5, 1.6e7));
}

fn distortion_margin(material: u32, outline: Outline) -> f32 {
    let w = transpose(outline.corners)[3];
    let nearest = max(min(min(w.x, w.y), min(w.z, w.w)), 1e-6);
    return min(abs(materials[material].blend_amount) / (params.pixel_size * nearest) + 1.0, MAX_DISTORTION_MARGIN);
}

// A bound on the factor by which light/surface.wgsl scales a quad's colour.
fn max_incoming_light(quad: u32, material: u32, features: u32) -> f32 {
    var points = 0.0;
    if has_section(SECTION_LIGHTS) {
        if !has_light_tile(material, features) {
            return LARGEST_HALF;
        }
        let side = floor(ideal_tile_side());
        let first = vec2u(tile_origin(quad, side));
        for (var index = 0u; index < u32(side * side); index++) {
            points = max(points, max_channel(textureLoad(light_map, first + vec2(index % u32(side), index / u32(side)), 0).rgb));
        }
    }
    return max_channel(params.ambient * 1.35 + params.sun * 2.0) + 2.25 * points;
}

// A bound on the light of one of a quad's pixels. For a quad that covers, it is the light at full opacity.
fn light_bound(quad: u32, material: u32, outline: Outline) -> f32 {
    let features = materials[material].features;
    let colors = array(edge_color(quads[quad].edges[0]), edge_color(quads[quad].edges[1]));
    var light = vec2(max_channel(colors[0].rgb), max_channel(colors[1].rgb));
    if materials[material].blend == BLEND_ALPHA || has(features, FEATURE_MULTIPLY) {
        light /= max(vec2(colors[0].a, colors[1].a), vec2(1e-7));
    }
    var most = max(light.x, light.y) * outline.vertex_light;
    if has(features, FEATURE_LIGHT) {
        most = most * max(max_incoming_light(quad, material, features), 1.0) + max_channel(materials[material].six_way_emission);
    }
    let is_unknown = has(features, FEATURE_KERNEL) || has(materials[material].options, OPTION_HDR_TEXTURE);
    let amplifies = has(features, FEATURE_MULTIPLY) && most > 1.001;
    return select(min(most, LARGEST_HALF), LARGEST_HALF, is_unknown || amplifies);
}

// Each level's extra pairs, then the covered pixels.
var<workgroup> group_sums: array<atomic<u32>, BIN_LEVELS + 1u>;

// A thread takes a quad. With `is_binned` false, it only counts the samples that the rasteriser will shade.
fn visit_quads(group: u32, thread: u32, is_binned: bool) {
    if group * THREADS >= batch_quad_count() {
        return;
    }
    if thread <= BIN_LEVELS {
        atomicStore(&group_sums[thread], 0u);
    }
    workgroupBarrier();
    let quad = group * THREADS + thread;
    if quad < batch_quad_count() {
        let material = quads[quad].material_and_sharpness & MATERIAL_MASK;
        let features = features_of(quad);
        var outline = sprite_outline(quad);
        if has_corners(features) {
            outline = triangles_outline(quad, features, is_binned);
        }
        let rectangle = screen_rectangle(outline);
        if has(params.tile_flags, TILES_COUNT_SAMPLES) {
            atomicAdd(&group_sums[BIN_LEVELS], covered_pixels(outline, rectangle));
        }
        if is_binned {
            let bounds = quad_bounds(quad, material, outline, rectangle);
            store_bounds(quad, bounds);
            for (var level = params.first_bin_level; any(bin_span(bounds, level) > vec2(1u)); level++) {
                atomicAdd(&group_sums[level], bin_span(bounds, level).x * bin_span(bounds, level).y - 1u);
            }
        }
    }
    workgroupBarrier();
    if thread == BIN_LEVELS {
        count_samples(select(SAMPLES_RASTERISED, SAMPLES_COVERED_IN_TILES, is_binned), atomicLoad(&group_sums[thread]));
    } else if thread < BIN_LEVELS && is_binned {
        let extra = atomicLoad(&group_sums[thread]);
        binning.groups[group][thread] = extra;
        if extra > 0u && atomicAdd(&binning.extra_pairs[thread], extra) + extra >= SATURATED {
            atomicStore(&binning.extra_pairs[thread], SATURATED);
        }
    }
}

fn quad_bounds(quad: u32, material: u32, outline: Outline, rectangle: vec4f) -> QuadBounds {
    let blend = materials[material].blend;
    // The least margin allows for rounding.
    let margin = select(0.01, distortion_margin(material, outline), blend == BLEND_DISTORTION);
    let first = ceil(max(rectangle.xy - margin - 0.5, vec2(0.0)));
    let last = floor(min(rectangle.zw + margin - 0.5, params.target_size - 1.0));
    if !all(first <= last) {
        return QuadBounds(vec2(1u), vec2(0u), 0u, false);
    }
    let light = u32(ceil(light_bound(quad, material, outline) * BIN_LIGHT_UNITS));
    return QuadBounds(vec2u(first), vec2u(last), light, blend == BLEND_ADDITIVE || blend == BLEND_PREMULTIPLIED);
}

@compute @workgroup_size(THREADS)
fn bound_quads(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    visit_quads(group.x, thread, true);
}

@compute @workgroup_size(THREADS)
fn measure_quads(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    visit_quads(group.x, thread, false);
}
