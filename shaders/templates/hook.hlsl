// Swirls particles around the emitter.

// Save this file, and the effect changes at once. A mistake shows in Problems, and the last
// version that worked keeps running.

// Each uniform is a row in the inspector, described by the comment on its line.
cbuffer Params {
    float swirl = 6;                       // @range(-20, 20) @unit(m/s²) How hard particles are pushed around.
    float4 tint = float4(1, 0.6, 0.2, 1);  // Multiplies each particle's colour at birth.
};

// Each particle keeps its own copy of an attribute.
static float eagerness; // @attribute

// Runs once for each particle, after the emitter's own settings.
// `p` has position, velocity, age, lifetime, size, color and id.
void spawn(inout Particle p, Context ctx) {
    eagerness = random_range(0.5, 1.5);
    p.color *= tint;
}

// Runs in each step, after the emitter's forces and before the move. `ctx` has dt and time.
void update(inout Particle p, Context ctx) {
    float3 outward = p.position - emitter_position();
    float3 around = safe_normalize(cross(float3(0, 1, 0), outward));
    p.velocity += around * swirl * eagerness * ctx.dt;

    // Try these:
    //   p.velocity += curl_noise(p.position) * 10 * ctx.dt;
    //   if (p.position.y < 0) kill(p);
    //   debug(length(p.velocity));
}
