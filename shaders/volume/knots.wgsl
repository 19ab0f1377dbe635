// Builds a pixel's function of fog.wgsl from stretches of gas, which come from front to back.
//
// A knot is added wherever the gas begins, ends or has changed the pixel by enough. With too many, the
// one that bends the function least is dropped, as in adaptive transparency.

@group(2) @binding(0) var written_layers: texture_storage_2d_array<rgba32uint, write>;

const KNOT_CHANGE = 0.08;

// One more than are stored, and room for a new one.
var<private> knot_depths: array<f32, VOLUME_KNOTS + 2u>;
var<private> knot_colors: array<vec4f, VOLUME_KNOTS + 2u>;
var<private> knot_strengths: array<f32, VOLUME_KNOTS + 2u>;
var<private> knot_count: u32;
var<private> last_knot_strength: f32;
// All the gas so far, premultiplied, and the depth at which it ends.
var<private> total: vec4f;
var<private> total_depth: f32;

// The fluids that were marched before this one: where they begin and end, and how far they are merged in.
var<private> others_span: vec2f;
var<private> others_merged: vec4f;

// How much a colour shows, on a scale that levels off as tone mapping does.
fn strength_of(color: vec4f) -> f32 {
    let light = dot(abs(color.rgb), vec3(0.5));
    return color.a + light / (1.0 + light);
}

fn push_knot(depth: f32) {
    last_knot_strength = strength_of(total);
    knot_depths[knot_count] = depth;
    knot_colors[knot_count] = total;
    knot_strengths[knot_count] = last_knot_strength;
    knot_count++;
    if knot_count <= VOLUME_KNOTS + 1u {
        return;
    }
    var dropped = 1u;
    var least = 1e30;
    for (var knot = 1u; knot <= VOLUME_KNOTS; knot++) {
        let before = vec2(knot_depths[knot - 1u], knot_strengths[knot - 1u]);
        let own = vec2(knot_depths[knot], knot_strengths[knot]);
        let after = vec2(knot_depths[knot + 1u], knot_strengths[knot + 1u]);
        let area = abs(determinant(mat2x2(own - before, after - before)));
        dropped = select(dropped, knot, area < least);
        least = min(least, area);
    }
    for (var knot = dropped; knot <= VOLUME_KNOTS; knot++) {
        knot_depths[knot] = knot_depths[knot + 1u];
        knot_colors[knot] = knot_colors[knot + 1u];
        knot_strengths[knot] = knot_strengths[knot + 1u];
    }
    knot_count--;
}

// `color` is that of the stretch alone, premultiplied.
fn add_stretch(near: f32, far: f32, color: vec4f) {
    let follows_gap = knot_count == 0u || near - total_depth > 4.0 * (far - near);
    if follows_gap {
        if knot_count > 0u && strength_of(total) != last_knot_strength {
            push_knot(total_depth);
        }
        push_knot(near);
    }
    total += color * (1.0 - total.a);
    total_depth = far;
    if abs(strength_of(total) - last_knot_strength) > KNOT_CHANGE {
        push_knot(far);
    }
}

fn begin_knots(pixel: vec2u) {
    others_span = vec2(1e30);
    if volume.has_others != 0u {
        let header = textureLoad(volume_layers, pixel, 0, 0);
        if has_volumes(header) {
            others_span = bitcast<f32>(header.x) + vec2(0.0, unpack2x16float(header.w).y);
        }
    }
}

// Adds the earlier fluids as far as `depth`, with a stretch for each of their knots on the way.
fn merge_others(pixel: vec2u, depth: f32) {
    let end = min(depth, others_span.y);
    if end <= others_span.x {
        return;
    }
    let header = textureLoad(volume_layers, pixel, 0, 0);
    for (var knot = 0u; knot < VOLUME_KNOTS && others_span.x < end; knot++) {
        let far = min(bitcast<f32>(header.x) + unpack2x16float(header[1u + knot / 2u])[knot % 2u], end);
        if far > others_span.x {
            let reached = volumes_in_front(pixel, far);
            add_stretch(max(others_span.x, min(total_depth, far)), far, (reached - others_merged) / max(1.0 - others_merged.a, 1e-3));
            others_merged = reached;
            others_span.x = far;
        }
    }
}

fn packed_knot(knot: u32) -> vec2u {
    let color = nearest_half(knot_colors[min(knot + 1u, knot_count - 1u)]);
    return vec2(pack2x16float(color.rg), pack2x16float(color.ba));
}

fn knot_distance(knot: u32) -> f32 {
    return clamp(knot_depths[min(knot + 1u, knot_count - 1u)] - knot_depths[0], 1e-4, LARGEST_HALF);
}

fn end_knots(pixel: vec2u) {
    if knot_count == 0u {
        if volume.has_others == 0u {
            textureStore(written_layers, pixel, 0, vec4(0u));
        }
        return;
    }
    merge_others(pixel, 1e29);
    if any(total != knot_colors[knot_count - 1u]) {
        push_knot(total_depth);
    }
    var header = vec4(bitcast<u32>(knot_depths[0]));
    for (var pair = 0u; pair < VOLUME_KNOTS / 2u; pair++) {
        header[1u + pair] = pack2x16float(vec2(knot_distance(2u * pair), knot_distance(2u * pair + 1u)));
        textureStore(written_layers, pixel, 1u + pair, vec4(packed_knot(2u * pair), packed_knot(2u * pair + 1u)));
    }
    textureStore(written_layers, pixel, 0, header);
}
