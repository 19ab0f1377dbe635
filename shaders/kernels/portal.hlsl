// Gives birth on an upright ring, and draws the particles in spiral strands down a throat behind it.

#include "include/ring.hlsli"

cbuffer Params {
    float radius = 1.5;      // @range(0.1, 10) @unit(m) The ring's radius.
    float thickness = 0.015; // @range(0, 1) @unit(m) How far from the ring particles are born.
    float spin = 0.22;       // @range(-2, 2) @unit(turns/s) The orbit at the ring. It quickens further in.
    float pull = 1.3;        // @range(0, 5) @unit(m/s) How fast the most eager particles fall inward.
    float depth = 1;         // @range(0, 10) @unit(m) How far back the throat reaches.
    float turbulence = 0.3;  // @range(0, 3) @unit(m/s) Eddies that fray the strands.
    float strands = 0.85;    // @range(0, 1) How much of the light gathers in strands.
    uint threads = 260;      // @range(1, 2000) How many places on the ring give birth.
    // From the ring to the middle. It multiplies the look's colour.
    // @default((0, 1, 0.42, 0.1), (0.1, 1, 0.2, 0.05), (0.3, 0.7, 0.08, 0.8), (0.65, 0.1, 0.3, 1.6))
    Gradient colors;
};

static float eagerness; // @attribute The particle's share of the pull.
static float4 glow;     // @attribute Its colour before the gradient.

void spawn(inout Particle p, Context ctx) {
    // Particles that leave one place at one pace draw a thread. The places creep round the ring.
    float count = max(threads, 1u);
    float thread = floor(random() * count);
    float turns = thread / count + 0.3 * spin * ctx.time;
    float3 scatter = random_direction();
    p.position = from_emitter(ring_point(turns, radius) + scatter * thickness * random());
    p.velocity = 0;

    // Most stay near the ring, which keeps it bright.
    float luck = frac(thread * 0.618034) + 0.02 * random();
    eagerness = luck * luck;

    // Bright stretches of the ring drift slowly, and the orbit winds what leaves them into strands.
    float streak = perlin_noise(ring_point(turns - 0.1 * spin * ctx.time, 2.5) + float3(0, 0, 0.4 * ctx.time));
    float brightness = lerp(1, 4 * smoothstep(0, 0.7, streak), strands);
    glow = float4(p.color.rgb * brightness, p.color.a);
}

void update(inout Particle p, Context ctx) {
    float3 place = to_emitter(p.position);
    float inside = saturate(1 - length(place.xy) / max(radius, 0.01));

    float3 flow = spiral_velocity(place, spin / (1 - 0.85 * inside), pull * eagerness, ctx.dt);
    flow.z = 4 * (-depth * inside * inside - place.z);
    flow += turbulence * curl_noise(place * 2.2 + float3(0, 0, 0.5 * ctx.time));
    p.velocity = from_emitter_vector(flow);

    p.color = glow * sample_gradient(colors, inside);
    p.color.a *= 1 - smoothstep(0.6, 0.95, inside);
    if (inside > 0.95) kill(p);
}
