// Fills the atlas: `place` copies a picture's cells into tiles, and `halve` makes each mip level.

struct Placing {
    origin: vec2u,
    tile: vec2u,
    grid: vec2u,
    // What a stored integer is divided by, or 0 where the bits are a float's.
    largest: f32,
    decode_srgb: u32,
    premultiply: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> placing: Placing;
@group(0) @binding(1) var picture: texture_2d<u32>;

fn texel(at: vec2u) -> vec4f {
    let stored = textureLoad(picture, at, 0);
    if placing.largest == 0.0 {
        let is_number = (stored & vec4(0x7fffffffu)) <= vec4(0x7f800000u);
        return clamp(select(vec4(0.0), bitcast<vec4f>(stored), is_number), vec4(0.0), vec4(vec3(LARGEST_HALF), 1.0));
    }
    let value = vec4f(stored) / placing.largest;
    let light = select(pow((value.rgb + 0.055) / 1.055, vec3(2.4)), value.rgb / 12.92, value.rgb <= vec3(0.04045));
    let color = select(value.rgb, light, placing.decode_srgb != 0u);
    return vec4(color * select(1.0, value.a, placing.premultiply != 0u), value.a);
}

@fragment
fn place(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = textureDimensions(picture);
    let at = vec2u(pixel.xy) - placing.origin;
    let cell = at / placing.tile;
    // Only texels wholly inside the cell are read, even where the grid does not divide the picture.
    let last = max((cell + 1u) * size / placing.grid, vec2(1u)) - 1u;
    let first = min((cell * size + placing.grid - 1u) / placing.grid, last);
    let source = (vec2f(at) + 0.5) / vec2f(placing.tile * placing.grid) * vec2f(size) - 0.5;
    let inside = clamp(source, vec2f(first), vec2f(last));
    let low = vec2u(inside);
    let high = min(low + 1u, last);
    let share = fract(inside);
    let top = mix(texel(low), texel(vec2(high.x, low.y)), share.x);
    return nearest_half(mix(top, mix(texel(vec2(low.x, high.y)), texel(high), share.x), share.y));
}

@group(0) @binding(0) var finer: texture_2d<f32>;

@fragment
fn halve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2u(pixel.xy) * 2u;
    let top = textureLoad(finer, at, 0) + textureLoad(finer, at + vec2(1u, 0u), 0);
    return nearest_half((top + textureLoad(finer, at + vec2(0u, 1u), 0) + textureLoad(finer, at + 1u, 0)) * 0.25);
}
