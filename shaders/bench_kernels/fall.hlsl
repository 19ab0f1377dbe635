// The gravity and drag of the benchmark's plain scene, as a hook.

float3 gravity = float3(0, -2, 0);
float drag = 0.5;

void update(inout Particle p, Context ctx) {
    p.velocity = p.velocity * exp(-drag * ctx.dt) + gravity * ctx.dt;
}
