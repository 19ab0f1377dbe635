// Puts particles inside fluids. The march leaves, for each pixel, how much the fluids add and hide from
// the camera up to any depth, and all of that is put over the scene first. A particle is then fogged
// by what is in front of it, and blended as usual, which is exact in any order of quads.
//
// That function of depth is piecewise linear, with `VOLUME_KNOTS` knots after the one where it leaves 0.
// Layer 0 of `volume_layers` has that first depth, and the others' distances from it as half floats.
// Each further layer has two knots' premultiplied colours.

const VOLUME_KNOTS = 6u;

fn volume_knot(pixel: vec2u, knot: u32) -> vec4f {
    let words = textureLoad(volume_layers, pixel, 1u + knot / 2u, 0);
    let pair = select(words.xy, words.zw, knot % 2u == 1u);
    return vec4(unpack2x16float(pair.x), unpack2x16float(pair.y));
}

fn has_volumes(header: vec4u) -> bool {
    return header.w != 0u;
}

// The fluids between the camera and a depth, premultiplied.
fn volumes_in_front(pixel: vec2u, depth: f32) -> vec4f {
    let header = textureLoad(volume_layers, pixel, 0, 0);
    let within = depth - bitcast<f32>(header.x);
    if !has_volumes(header) || within <= 0.0 {
        return vec4(0.0);
    }
    let first = vec3(unpack2x16float(header.y), unpack2x16float(header.z).x);
    let second = vec3(unpack2x16float(header.z).y, unpack2x16float(header.w));
    if within >= second.z {
        return volume_knot(pixel, VOLUME_KNOTS - 1u);
    }
    let passed = array(first <= vec3(within), second <= vec3(within));
    let before = max(select(vec3(0.0), first, passed[0]), select(vec3(0.0), second, passed[1]));
    let after = min(select(first, second.zzz, passed[0]), select(second, second.zzz, passed[1]));
    let start = max(before.x, max(before.y, before.z));
    let end = min(after.x, min(after.y, after.z));
    let next = dot(vec3u(passed[0]) + vec3u(passed[1]), vec3(1u));
    let earlier = volume_knot(pixel, max(next, 1u) - 1u) * f32(next > 0u);
    return mix(earlier, volume_knot(pixel, next), (within - start) / (end - start));
}
