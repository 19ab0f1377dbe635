// Pushes particles up, harder the lower they are.
float lift = 3; // @range(0, 10)

void update(inout Particle p, Context ctx) {
    p.velocity.y += lift / (1 + p.position.y * p.position.y) * ctx.dt;
}
