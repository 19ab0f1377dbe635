// Gathers particles onto a shape around the emitter, where they drift along its surface.

cbuffer Params {
    int shape = 0;      // @choices(Sphere, Ring, Box) What the particles settle on.
    float radius = 1.5; // @range(0.1, 10) @unit(m) How far the shape reaches from the emitter.
    float grip = 5;     // @range(0, 30) @unit(1/s) How quickly they close in.
    float drift = 0.6;  // @range(0, 5) @unit(m/s) How fast they wander over it.
    // Multiplies the grip, from birth to death.
    // @default((0, 0), (0.3, 1), (0.85, 1), (1, 0))
    Curve grip_over_life;
};

// Negative inside the shape.
float distance_to_shape(float3 place) {
    switch (shape) {
        case 1:
            return length(float2(length(place.xz) - 0.75 * radius, place.y)) - 0.25 * radius;
        case 2: {
            float3 past = abs(place) - 0.9 * radius;
            return length(max(past, 0)) + min(max(past.x, max(past.y, past.z)), 0) - 0.1 * radius;
        }
        default:
            return length(place) - radius;
    }
}

void update(inout Particle p, Context ctx) {
    float3 place = to_emitter(p.position);
    float away = distance_to_shape(place);
    const float2 nudge = float2(0.002, 0);
    float3 normal = safe_normalize(float3(
        distance_to_shape(place + nudge.xyy),
        distance_to_shape(place + nudge.yxy),
        distance_to_shape(place + nudge.yyx)) - away);

    // A flow across the noise's slope and the normal stays on the surface.
    float3 wander = cross(normal, perlin_noise3(place * 1.5 / radius + 0.2 * ctx.time));
    float hold = grip * sample_curve(grip_over_life, life_fraction(p));
    float3 goal = 2 * drift * wander - normal * away * hold;
    p.velocity = lerp(p.velocity, from_emitter_vector(goal), damping(4 * hold, ctx.dt));
}
