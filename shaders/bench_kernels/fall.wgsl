// The gravity and drag of the benchmark's plain scene, as a hook.

var<uniform> gravity: vec3f; // @default(0, -2, 0)
var<uniform> drag: f32;      // @default(0.5)

fn update(p: ptr<function, Particle>, ctx: Context) {
    p.velocity = p.velocity * exp(-drag * ctx.dt) + gravity * ctx.dt;
}
