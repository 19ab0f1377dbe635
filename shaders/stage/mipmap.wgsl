// Draws one mip level of a level's texture from the one above it.

@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

@fragment
fn halve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = max(textureDimensions(larger) / 2u, vec2(1u));
    return textureSampleLevel(larger, smooth_sampler, pixel.xy / vec2f(size), 0.0);
}
