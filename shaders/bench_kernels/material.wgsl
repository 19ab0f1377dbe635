// A production material, in 16 versions of about equal cost. Each bit of `VARIANT` picks between two techniques.

struct Params {
    speed: vec2f, // @default(0.3, 0.5)
    power: f32,   // @default(2)
    edge: vec3f,  // @default(4, 1, 0.2)
    ramp: Gradient,
    burnt: Curve, // @default((0, 0), (1, 0.5))
}
var<uniform> params: Params;
var detail: texture_2d<f32>; // @raw @default("puff")
var repeating: sampler;

fn shade(s: Surface) -> vec4f {
#if VARIANT & 1
    let uv = polar_uv(s.uv);
#else
    let uv = rotate_uv(s.uv, s.age * 40.0);
#endif
    let first = textureSample(detail, repeating, pan(uv, params.speed, s.age));
#if VARIANT & 2
    let noise = perlin_noise(s.position * 3.0 + first.a) * 0.5 + 0.5;
#else
    let noise = textureSample(detail, repeating, pan(uv * 2.0 + first.a * 0.1, -params.speed, s.time)).a;
#endif
#if VARIANT & 4
    let rim = fresnel(s, params.power);
#else
    let rim = 1.0 - depth_fade(s, params.power);
#endif
    let left = noise * first.a - sample_curve(params.burnt, s.life);
#if VARIANT & 8
    let color = sample_gradient(params.ramp, noise).rgb;
#else
    let color = mix(params.edge, hsv_to_rgb(vec3f(noise, 0.6, 1.0)), saturate(left * 8.0));
#endif
    return vec4f(color + rim, smooth_edge(0.0, left)) * s.color;
}
