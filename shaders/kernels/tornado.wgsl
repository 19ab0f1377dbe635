// Whirls particles up a funnel that bends and sways above the emitter.

struct Params {
    height: f32,      // @range(0.5, 20) @default(4) @unit(m) Where the funnel is at its widest.
    foot_radius: f32, // @range(0, 3) @default(0.12) @unit(m) The funnel's radius on the ground.
    top_radius: f32,  // @range(0, 10) @default(1.5) @unit(m) Its radius at the top.
    spin: f32,        // @range(-20, 20) @default(5) @unit(m/s) The speed around the funnel.
    lift: f32,        // @range(0, 10) @default(1.4) @unit(m/s) The speed up the funnel.
    sway: f32,        // @range(0, 3) @default(0.6) @unit(m) How far the funnel wanders.
    roughness: f32,   // @range(0, 5) @default(0.9) @unit(m/s) Gusts that tear the wall into wisps.
    grip: f32,        // @range(0, 30) @default(12) @unit(1/s) How quickly particles take up the wind.
}
var<uniform> params: Params;

// The middle of the funnel at a height.
fn spine(height: f32, time: f32) -> vec3f {
    let bend = perlin_noise3(vec3f(1.2 * height / max(params.height, 0.01) - 0.4 * time, 0.37, 0.15 * time));
    return vec3f(bend.x * params.sway, height, bend.z * params.sway);
}

fn update(p: ptr<function, Particle>, ctx: Context) {
    let place = to_emitter(p.position);
    let offset = place - spine(place.y, ctx.time);
    let outward = safe_normalize(offset);

    // Each particle keeps to a shell of its own, so the wall has depth.
    let rise = max(place.y, 0.0) / max(params.height, 0.01);
    let shell = mix(params.foot_radius, params.top_radius, rise * rise) * mix(0.6, 1.15, particle_random(0u));
    let radius = max(length(offset), 0.02);

    // Aiming at the next point of the circle, not along its tangent, keeps fast particles from flying out.
    let turn = degrees(params.spin / max(radius, 0.3) * ctx.dt);
    let goal = rotate_around(outward, vec3f(0.0, 1.0, 0.0), turn) * mix(radius, shell, damping(6.0, ctx.dt));
    var wind = (goal - offset) / max(ctx.dt, 1e-4);
    wind.y += params.lift * mix(0.7, 1.3, particle_random(1u));
    wind += params.roughness * curl_noise(place * 1.3 - vec3f(0.0, ctx.time, 0.0));

    p.velocity = mix(p.velocity, from_emitter_vector(wind), damping(params.grip, ctx.dt));
}
