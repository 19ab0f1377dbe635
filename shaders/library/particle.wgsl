// A particle's life and surroundings. Only hook kernels have these.

/// Ends the particle's life in this step.
fn kill(p: ptr<function, Particle>) {
    p.age = max(p.age, p.lifetime);
}

/// How far through its life the particle is, from 0 to 1.
fn life_fraction(p: ptr<function, Particle>) -> f32 {
    return host_life_fraction(p.age, p.lifetime);
}

/// Turns the particle by these degrees about X, then Y, then Z. They add to the look's `rotation_by_axis`.
fn set_rotation(p: ptr<function, Particle>, angles: vec3f) {
    host_set_rotation_and_frame(vec4f(angles, host_rotation_and_frame().w));
}

/// The degrees that `set_rotation` last gave it. They start at 0.
fn get_rotation(p: ptr<function, Particle>) -> vec3f {
    return host_rotation_and_frame().xyz;
}

/// Multiplies the particle's size along each of its own axes.
fn set_scale(p: ptr<function, Particle>, scale: vec3f) {
    host_set_scale(scale);
}

/// The factors that `set_scale` last gave it. They start at 1.
fn get_scale(p: ptr<function, Particle>) -> vec3f {
    return host_scale();
}

/// Shows this flipbook frame, counted from 0 and wrapping round. A negative one hands the choice back to the look.
fn set_frame(p: ptr<function, Particle>, frame: f32) {
    host_set_rotation_and_frame(vec4f(host_rotation_and_frame().xyz, frame));
}

/// The frame that `set_frame` last gave it. It starts at -1.
fn get_frame(p: ptr<function, Particle>) -> f32 {
    return host_rotation_and_frame().w;
}

/// Another particle of this emitter nearby, as it was before this step.
struct Neighbor {
    found: bool,
    position: vec3f,
    velocity: vec3f,
}

/// Starts a walk over the particle's neighbours. `found` is false if it has none.
fn first_neighbor() -> Neighbor {
    host_neighbors_restart();
    return next_neighbor();
}

/// The next neighbour of the walk. `found` is false after the last.
fn next_neighbor() -> Neighbor {
    if host_neighbors_next() {
        return Neighbor(true, host_neighbor_position(), host_neighbor_velocity());
    }
    return Neighbor();
}
