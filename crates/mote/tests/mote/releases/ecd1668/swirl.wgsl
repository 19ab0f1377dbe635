// Turns the velocity about the emitter's axis, and grows particles with their height in the world.
struct Params {
    turn: f32, // @default(2)
}
var<uniform> params: Params;

fn update(p: ptr<function, Particle>, ctx: Context) {
    let local = to_emitter(p.position);
    p.velocity += from_emitter_vector(vec3f(-local.z, 0.0, local.x)) * params.turn * ctx.dt;
    p.size = 0.05 + 0.01 * p.position.y;
}
