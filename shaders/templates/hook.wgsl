// Swirls particles around the emitter.

// Save this file, and the effect changes at once. A mistake shows in Problems, and the last
// version that worked keeps running.

// Each uniform is a row in the inspector, described by the comment on its line.
struct Params {
    swirl: f32,  // @range(-20, 20) @default(6) @unit(m/s²) How hard particles are pushed around.
    tint: vec4f, // @default(1, 0.6, 0.2, 1) Multiplies each particle's colour at birth.
}
var<uniform> params: Params;

// Each particle keeps its own copy of an attribute.
var<private> eagerness: f32; // @attribute

// Runs once for each particle, after the emitter's own settings.
// `p` has position, velocity, age, lifetime, size, color and id.
fn spawn(p: ptr<function, Particle>, ctx: Context) {
    eagerness = random_range(0.5, 1.5);
    p.color *= params.tint;
}

// Runs in each step, after the emitter's forces and before the move. `ctx` has dt and time.
fn update(p: ptr<function, Particle>, ctx: Context) {
    let outward = p.position - emitter_position();
    let around = safe_normalize(cross(vec3f(0.0, 1.0, 0.0), outward));
    p.velocity += around * params.swirl * eagerness * ctx.dt;

    // Try these:
    //   p.velocity += curl_noise(p.position) * 10.0 * ctx.dt;
    //   if p.position.y < 0.0 { kill(p); }
    //   debug(length(p.velocity));
}
