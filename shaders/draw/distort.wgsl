// Redraws the colour target from a copy of itself, displaced by the distorting particles.

@group(0) @binding(0) var displacements: texture_2d<f32>;
@group(0) @binding(1) var color_copy: texture_2d<f32>;
@group(0) @binding(2) var linear_sampler: sampler;

@fragment
fn distort(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let displacement = textureLoad(displacements, vec2u(pixel.xy), 0).xy;
    if all(displacement == vec2(0.0)) {
        discard;
    }
    return textureSampleLevel(color_copy, linear_sampler, pixel.xy / vec2f(textureDimensions(color_copy)) - displacement, 0.0);
}

@group(0) @binding(0) var color_target: texture_2d<f32>;

// Makes the copy where the colour target can be sampled but not copied from.
@fragment
fn copy_color(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(color_target, vec2u(pixel.xy), 0);
}
