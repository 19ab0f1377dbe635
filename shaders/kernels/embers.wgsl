// Makes particles glow like embers: they rise while hot, flutter, flicker, and redden as they cool.

struct Params {
    temperature: f32, // @range(1000, 6000) @default(2700) @unit(K) How hot the hottest embers start.
    cooling: f32,     // @range(0, 3) @default(0.35) @unit(1/s) How quickly they lose their heat.
    brightness: f32,  // @range(0, 40) @default(8) Of an ember at its hottest.
    flicker: f32,     // @range(0, 1) @default(0.6) How much the glow pulses.
    buoyancy: f32,    // @range(0, 20) @default(3) @unit(m/s²) How hard the heat lifts them.
    flutter: f32,     // @range(0, 20) @default(5) @unit(m/s²) How hard the air tosses them about.
    drag: f32,        // @range(0, 10) @default(1.6) @unit(1/s) How quickly the air slows them.
}
var<uniform> params: Params;

var<private> heat: f32; // @attribute From 1 at the hottest to 0 when cold.

fn spawn(p: ptr<function, Particle>, ctx: Context) {
    heat = random_range(0.65, 1.0);
}

fn update(p: ptr<function, Particle>, ctx: Context) {
    heat *= exp(-params.cooling * mix(0.5, 1.5, particle_random(0u)) * ctx.dt);

    // Neighbours share the gusts, and each ember tumbles in its own way.
    let gust = curl_noise(p.position * 0.9 - vec3f(0.0, 0.8 * ctx.time, 0.0));
    let tumble = perlin_noise3(particle_random3(1u) * 100.0 + vec3f(3.0 * p.age, 0.0, 0.0));
    p.velocity += (vec3f(0.0, params.buoyancy * heat, 0.0) + params.flutter * (0.6 * gust + tumble)) * ctx.dt;
    p.velocity *= exp(-params.drag * ctx.dt);

    let glow = heat * heat * heat * max(1.0 + 2.0 * params.flicker * tumble.x, 0.0);
    p.color = vec4f(blackbody(mix(800.0, params.temperature, heat)) * params.brightness * glow, p.color.a);
}
