// The passes around drawing at half resolution: `downsample_depth` before it and `upsample` after.

// Depths that differ by this fraction of their distance start to count as different surfaces.
const SAME_SURFACE = 0.05;

@group(0) @binding(0) var half_depth: texture_2d<f32>;
@group(0) @binding(1) var half_color: texture_2d<f32>;

struct ColorAndDepth {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Pixels take the least and the greatest depth in a chequerboard, so each side of an edge has samples.
@fragment
fn downsample_depth(@builtin(position) pixel: vec4f) -> ColorAndDepth {
    let at = vec2u(pixel.xy);
    let last = textureDimensions(scene_depth) - 1u;
    // An odd side is a little less than twice its half.
    let first = vec2u(pixel.xy * params.target_size / ceil(params.target_size * 0.5) - 0.5);
    var range = vec2(1.0, 0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let depth = textureLoad(scene_depth, min(first + vec2(corner & 1u, corner >> 1u), last), 0).r;
        range = vec2(min(range.x, depth), max(range.y, depth));
    }
    return ColorAndDepth(vec4(0.0), select(range.x, range.y, (at.x + at.y) % 2u == 0u));
}

// A bilateral filter: it blends the four nearest samples, but not those drawn against another surface.
@fragment
fn upsample(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(half_color));
    let at = pixel.xy * size / vec2f(textureDimensions(scene_depth)) - 0.5;
    let z = view_z(textureLoad(scene_depth, vec2u(pixel.xy), 0).r);
    var sum = vec4(0.0);
    var total = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let corner_texel = clamp(floor(at), vec2(0.0), max(size - 2.0, vec2(0.0))) + vec2f(vec2(corner & 1u, corner >> 1u));
        let texel = vec2u(min(corner_texel, size - 1.0));
        let other = view_z(textureLoad(half_depth, texel, 0).r);
        let apart = min(abs(other - z) / (SAME_SURFACE * min(abs(other), abs(z)) + 1e-4), 1e3);
        let nearness = max(1.0 - abs(at - corner_texel), vec2(0.01));
        let weight = nearness.x * nearness.y / (1.0 + apart * apart * apart);
        sum += min(textureLoad(half_color, texel, 0), vec4(LARGEST_HALF)) * weight;
        total += weight;
    }
    return nearest_half(sum / total);
}
