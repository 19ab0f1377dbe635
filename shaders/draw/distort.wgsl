// Redraws the picture from a copy of itself, pushed about by the distorting particles.

@group(0) @binding(0) var pushes: texture_2d<f32>;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;

@fragment
fn distort(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let push = textureLoad(pushes, vec2u(pixel.xy), 0).xy;
    if all(push == vec2(0.0)) {
        discard;
    }
    return textureSampleLevel(picture, smooth_sampler, pixel.xy / vec2f(textureDimensions(picture)) - push, 0.0);
}
