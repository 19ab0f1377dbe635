// The passes around drawing at half resolution: `shrink_depth` before it and `enlarge` after.

// Depths that differ by this share of their distance start to count as different surfaces.
const SAME_SURFACE = 0.05;

@group(0) @binding(0) var scene_depth: texture_2d<f32>;
@group(0) @binding(1) var half_depth: texture_2d<f32>;
@group(0) @binding(2) var half_color: texture_2d<f32>;

struct Cleared {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Neighbours take the least and the greatest depth in turn, so both sides of every edge are drawn for.
@fragment
fn shrink_depth(@builtin(position) pixel: vec4f) -> Cleared {
    let at = vec2u(pixel.xy);
    let last = textureDimensions(scene_depth) - 1u;
    // An odd side is a little less than twice its half.
    let first = vec2u(pixel.xy * job.size / ceil(job.size * 0.5) - 0.5);
    var range = vec2(1.0, 0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let depth = textureLoad(scene_depth, min(first + vec2(corner & 1u, corner >> 1u), last), 0).r;
        range = vec2(min(range.x, depth), max(range.y, depth));
    }
    return Cleared(vec4(0.0), select(range.x, range.y, (at.x + at.y) % 2u == 0u));
}

// Blends the four nearest samples, less those that were drawn against another surface.
@fragment
fn enlarge(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(half_color));
    let at = pixel.xy * size / vec2f(textureDimensions(scene_depth)) - 0.5;
    let z = z_of(textureLoad(scene_depth, vec2u(pixel.xy), 0).r);
    var sum = vec4(0.0);
    var total = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let place = clamp(floor(at), vec2(0.0), max(size - 2.0, vec2(0.0))) + vec2f(vec2(corner & 1u, corner >> 1u));
        let texel = vec2u(min(place, size - 1.0));
        let other = z_of(textureLoad(half_depth, texel, 0).r);
        let apart = min(abs(other - z) / (SAME_SURFACE * min(abs(other), abs(z)) + 1e-4), 1e3);
        let nearness = max(1.0 - abs(at - place), vec2(0.01));
        let weight = nearness.x * nearness.y / (1.0 + apart * apart * apart);
        sum += min(textureLoad(half_color, texel, 0), vec4(LARGEST_HALF)) * weight;
        total += weight;
    }
    return nearest_half(sum / total);
}
