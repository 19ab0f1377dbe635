// Gives birth on an upright ring, and draws the particles in spiral strands down a throat behind it.

#include "include/ring.wgsl"

struct Params {
    radius: f32,     // @range(0.1, 10) @default(1.5) @unit(m) The ring's radius.
    thickness: f32,  // @range(0, 1) @default(0.015) @unit(m) How far from the ring particles are born.
    spin: f32,       // @range(-2, 2) @default(0.22) @unit(turns/s) The orbit at the ring. It quickens further in.
    pull: f32,       // @range(0, 5) @default(1.3) @unit(m/s) How fast the most eager particles fall inward.
    depth: f32,      // @range(0, 10) @default(1) @unit(m) How far back the throat reaches.
    turbulence: f32, // @range(0, 3) @default(0.3) @unit(m/s) Eddies that fray the strands.
    strands: f32,    // @range(0, 1) @default(0.85) How much of the light gathers in strands.
    threads: u32,    // @range(1, 2000) @default(260) How many places on the ring give birth.
    // From the ring to the middle. It multiplies the look's colour.
    // @default((0, 1, 0.42, 0.1), (0.1, 1, 0.2, 0.05), (0.3, 0.7, 0.08, 0.8), (0.65, 0.1, 0.3, 1.6))
    colors: Gradient,
}
var<uniform> params: Params;

var<private> eagerness: f32; // @attribute The particle's share of the pull.
var<private> glow: vec4f;    // @attribute Its colour before the gradient.

fn spawn(p: ptr<function, Particle>, ctx: Context) {
    // Particles that leave one place at one pace draw a thread. The places creep round the ring.
    let count = f32(max(params.threads, 1u));
    let thread = floor(random() * count);
    let turns = thread / count + 0.3 * params.spin * ctx.time;
    let scatter = random_direction();
    p.position = from_emitter(ring_point(turns, params.radius) + scatter * params.thickness * random());
    p.velocity = vec3f(0.0);

    // Most stay near the ring, which keeps it bright.
    let luck = fract(thread * 0.618034) + 0.02 * random();
    eagerness = luck * luck;

    // Bright stretches of the ring drift slowly, and the orbit winds what leaves them into strands.
    let streak = perlin_noise(ring_point(turns - 0.1 * params.spin * ctx.time, 2.5) + vec3f(0.0, 0.0, 0.4 * ctx.time));
    let brightness = mix(1.0, 4.0 * smoothstep(0.0, 0.7, streak), params.strands);
    glow = vec4f(p.color.rgb * brightness, p.color.a);
}

fn update(p: ptr<function, Particle>, ctx: Context) {
    let place = to_emitter(p.position);
    let inside = saturate(1.0 - length(place.xy) / max(params.radius, 0.01));

    var flow = spiral_velocity(place, params.spin / (1.0 - 0.85 * inside), params.pull * eagerness, ctx.dt);
    flow.z = 4.0 * (-params.depth * inside * inside - place.z);
    flow += params.turbulence * curl_noise(place * 2.2 + vec3f(0.0, 0.0, 0.5 * ctx.time));
    p.velocity = from_emitter_vector(flow);

    p.color = glow * sample_gradient(params.colors, inside);
    p.color.a *= 1.0 - smoothstep(0.6, 0.95, inside);
    if inside > 0.95 {
        kill(p);
    }
}
