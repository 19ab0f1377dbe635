// A cel-shaded ball of fire that cools into smoke and breaks up. Use it on a sphere, with the Cutout blend.

struct Params {
    fire: Gradient,      // @default((0, 0.45, 0.015, 0.01), (0.35, 1.5, 0.13, 0.01), (0.7, 2.6, 0.75, 0.04), (1, 5, 3.2, 0.8)) From the coolest flame to the hottest.
    heat: Curve,         // @default((0, 1.25), (0.2, 0.85), (0.6, 0)) How much of the ball burns, from birth to death.
    bands: f32,          // @range(2, 8) @default(4) How many flat colours the fire has.
    shadow_color: vec3f, // @default(0.22, 0.2, 0.33) Multiplies the look's colour on the side away from the light.
    to_light: vec3f,     // @range(-1, 1) @default(-0.5, 0.75, 0.45) Where the light comes from.
    lumps: f32,          // @range(0, 1) @default(0.34) How far the billows stand out, as a share of the radius.
    detail: f32,         // @range(0.5, 4) @default(1.25) More makes smaller billows.
    breakup: Curve,      // @default((0.55, 0), (1, 1)) How much is eaten away, from birth to death.
}
var<uniform> params: Params;

// The noise turns over slowly, and differs for each particle.
fn noise_place(outward: vec3f, age: f32) -> vec3f {
    return outward * params.detail + particle_random3(0u) * 40.0 - vec3f(0.0, age * 0.5, 0.0);
}

// From 0 in the creases to about 1 on the billows.
fn billow(outward: vec3f, age: f32) -> f32 {
    let noise = perlin_noise(noise_place(outward, age));
    return sqrt(noise * noise + 0.004) * 1.9;
}

fn billowed(outward: vec3f, age: f32) -> vec3f {
    return outward * (1.0 + params.lumps * (billow(outward, age) - 0.5));
}

fn displace(v: ptr<function, Vertex>) {
    let outward = safe_normalize(v.position - v.center);
    let point = billowed(outward, v.age);
    // Two points close by give the normal of the new surface.
    let side = safe_normalize(cross(outward, vec3f(0.36, 0.48, 0.8))) * 0.12;
    let first = billowed(normalize(outward + side), v.age) - point;
    let second = billowed(normalize(outward + cross(outward, side)), v.age) - point;
    v.normal = safe_normalize(cross(first, second) + outward * 0.012);
    v.position = v.center + point * distance(v.position, v.center);
}

fn shade(s: Surface) -> vec4f {
    let outward = safe_normalize(s.position - s.center);
    let height = billow(outward, s.age);
    let grain = perlin_noise(noise_place(outward, s.age) * 1.7 + 11.0) * 0.6 + 0.5;
    let facing = dot(s.normal, s.to_camera);
    // The outline goes first, so the ball shrinks to scraps and never shows that it is hollow.
    if abs(facing) * 0.62 + grain * 0.38 < sample_curve(params.breakup, s.life) {
        discard;
    }

    let sunward = dot(s.normal * sign(facing), safe_normalize(params.to_light));
    let light = smooth_edge(0.05, sunward) * 0.7 + smooth_edge(0.75, sunward) * 0.3;
    let smoke = s.particle_color.rgb * mix(params.shadow_color, vec3f(1.0), light);

    // The fire draws back from the billows into the creases, and is hottest where it faces the eye.
    let heat = sample_curve(params.heat, s.life) - height * 0.38 - grain * 0.25 + (abs(facing) - 0.6) * 0.4;
    let band = floor(saturate(heat) * params.bands) / (params.bands - 1.0);
    return vec4f(mix(smoke, sample_gradient(params.fire, band).rgb, smooth_edge(0.0, heat)), 1.0);
}
