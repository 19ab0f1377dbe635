// Fills the atlas: `copy_texture` resamples a texture's cells into it, and `downsample` makes each mip level.

struct AtlasCopy {
    origin: vec2u,
    cell_size: vec2u,
    grid: vec2u,
    // What a stored integer is divided by, or 0 where the bits are a float's.
    max_value: f32,
    decode_srgb: u32,
    premultiply: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> copy: AtlasCopy;
@group(0) @binding(1) var source: texture_2d<u32>;

fn decoded_texel(at: vec2u) -> vec4f {
    let stored = textureLoad(source, at, 0);
    if copy.max_value == 0.0 {
        let is_number = (stored & vec4(0x7fffffffu)) <= vec4(0x7f800000u);
        return clamp(select(vec4(0.0), bitcast<vec4f>(stored), is_number), vec4(0.0), vec4(vec3(LARGEST_HALF), 1.0));
    }
    let value = vec4f(stored) / copy.max_value;
    let light = select(pow((value.rgb + 0.055) / 1.055, vec3(2.4)), value.rgb / 12.92, value.rgb <= vec3(0.04045));
    let color = select(value.rgb, light, copy.decode_srgb != 0u);
    return vec4(color * select(1.0, value.a, copy.premultiply != 0u), value.a);
}

// Reads only the texels from `first` to `last`.
fn bilinear(at: vec2f, first: vec2u, last: vec2u) -> vec4f {
    let inside = clamp(at - 0.5, vec2f(first), vec2f(last));
    let low = vec2u(inside);
    let high = min(low + 1u, last);
    let weight = fract(inside);
    let top = mix(decoded_texel(low), decoded_texel(vec2(high.x, low.y)), weight.x);
    return mix(top, mix(decoded_texel(vec2(low.x, high.y)), decoded_texel(high), weight.x), weight.y);
}

@fragment
fn copy_texture(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = textureDimensions(source);
    let at = vec2u(pixel.xy) - copy.origin;
    let cell = at / copy.cell_size;
    // Only texels wholly inside the cell are read, even where the grid does not divide the texture.
    let last = max((cell + 1u) * size / copy.grid, vec2(1u)) - 1u;
    let first = min((cell * size + copy.grid - 1u) / copy.grid, last);
    // A texture that shrinks to less than half takes several taps, so that it does not alias.
    let scale = vec2f(size) / vec2f(copy.cell_size * copy.grid);
    let taps = vec2u(clamp(ceil(scale * 0.5), vec2(1.0), vec2(16.0)));
    var sum = vec4(0.0);
    for (var tap = 0u; tap < taps.x * taps.y; tap++) {
        let within = (vec2f(vec2(tap % taps.x, tap / taps.x)) + 0.5) / vec2f(taps);
        sum += bilinear((vec2f(at) + within) * scale, first, last);
    }
    return nearest_half(sum / f32(taps.x * taps.y));
}

@group(0) @binding(0) var finer: texture_2d<f32>;

@fragment
fn downsample(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2u(pixel.xy) * 2u;
    let top = textureLoad(finer, at, 0) + textureLoad(finer, at + vec2(1u, 0u), 0);
    return nearest_half((top + textureLoad(finer, at + vec2(0u, 1u), 0) + textureLoad(finer, at + 1u, 0)) * 0.25);
}
