// Carries particles on a swirling current, like ink in water.

struct Params {
    speed: f32,     // @range(0, 10) @default(1.2) @unit(m/s) How fast the current flows.
    eddy_size: f32, // @range(0.1, 10) @default(1.5) @unit(m) The width of the largest swirls.
    detail: f32,    // @range(0, 1) @default(0.4) The strength of the smaller swirls within them.
    change: f32,    // @range(0, 2) @default(0.15) @unit(1/s) How quickly the pattern changes.
    drift: vec3f,   // @range(-5, 5) @default(0, 0.6, 0) @unit(m/s) A steady flow under the swirls.
    grip: f32,      // @range(0, 30) @default(8) @unit(1/s) How quickly particles take up the current.
    over_life: Curve, // @default((0, 0.2), (0.25, 1)) Multiplies the swirls over each particle's life.
}
var<uniform> params: Params;

fn update(p: ptr<function, Particle>, ctx: Context) {
    let place = p.position / max(params.eddy_size, 0.001);
    // The two layers slide past each other, so the pattern changes without seeming to scroll.
    let slide = vec3f(0.3, 1.0, 0.2) * params.change * ctx.time;
    let swirl = curl_noise(place - slide) + params.detail * curl_noise(place * 2.7 + slide + 11.5);
    let current = params.drift + swirl * params.speed * sample_curve(params.over_life, life_fraction(p));
    p.velocity = mix(p.velocity, current, damping(params.grip, ctx.dt));
}
