// Arranges particles as a turning spiral galaxy, with a warm core and blue arms.
//
// Each star follows an ellipse that is turned a little more than the one inside it. The arms are
// where the ellipses crowd, so they never wind up.

struct Params {
    radius: f32,     // @range(0.5, 20) @default(3) @unit(m) The size of the disc.
    arms: u32,       // @range(1, 8) @default(2) How many arms it has.
    winding: f32,    // @range(-1080, 1080) @default(620) @unit(°) How far the arms wrap around.
    contrast: f32,   // @range(0, 0.4) @default(0.2) How sharply the arms stand out.
    thickness: f32,  // @range(0, 0.3) @default(0.025) The disc's depth, as a share of its radius.
    speed: f32,      // @range(-5, 5) @default(0.5) @unit(m/s) How fast the stars orbit.
    colors: Gradient, // @default((0, 1, 0.62, 0.3), (0.22, 0.9, 0.45, 0.4), (0.5, 0.25, 0.4, 1), (1, 0.15, 0.3, 1)) From the core to the rim.
}
var<uniform> params: Params;

var<private> orbit: f32;  // @attribute The star's distance from the core, as a share of the radius.
var<private> angle: f32;  // @attribute
var<private> height: f32; // @attribute

fn star_position() -> vec3f {
    let wave = cos(f32(params.arms) * (angle - radians(params.winding) * orbit * 0.5));
    let distance = orbit * (1.0 + params.contrast * smoothstep(0.0, 0.2, orbit) * wave);
    return from_emitter(params.radius * vec3f(cos(angle) * distance, height * params.thickness, sin(angle) * distance));
}

fn spawn(p: ptr<function, Particle>, ctx: Context) {
    orbit = 0.5 * length(vec2f(random_normal(), random_normal())) * mix(0.25, 1.0, sqrt(random()));
    angle = TAU * random();
    height = random_normal() * (1.0 + 2.0 * exp(-40.0 * orbit * orbit));
    p.position = star_position();
    p.color *= sample_gradient(params.colors, orbit + 0.08 * random_normal());
    // A few stars outshine all the others.
    p.size *= 1.0 + 2.0 * pow(random(), 60.0);
}

fn update(p: ptr<function, Particle>, ctx: Context) {
    angle -= params.speed * ctx.dt / max(params.radius * (orbit + 0.1), 0.001);
    p.velocity = (star_position() - p.position) / max(ctx.dt, 1e-4);
}
