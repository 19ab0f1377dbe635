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

/// What a trigger carried, in simulation space. What it left out is the emitter's position, the emitter's up, and white.
struct Trigger {
    fired: bool,
    position: vec3f,
    normal: vec3f,
    color: vec4f,
}

/// In `spawn`, the trigger that gave this birth. `fired` is false for any other birth, and in `update`.
fn birth_trigger() -> Trigger {
    if host_is_triggered() {
        return Trigger(true, host_trigger_position(), host_trigger_normal(), host_trigger_color());
    }
    return Trigger(false, emitter_position(), normalize(host_emitter_transform()[1]), vec4f(1.0));
}

/// The point at a fraction of the length of the emitter's path, from 0 to 1, in simulation space.
fn path_position(fraction: f32) -> vec3f {
    return from_emitter(host_path_position(fraction));
}

/// The unit vector along the path there.
fn path_direction(fraction: f32) -> vec3f {
    return normalize(from_emitter_vector(host_path_direction(fraction)));
}

/// The path's length in simulation space, or 0 if the emitter has none.
fn path_length() -> f32 {
    return host_path_length() * length(host_emitter_transform()[0]);
}

/// The texture coordinates of the particle's spot on its `Skin`. Zero with any other shape.
fn skin_uv() -> vec2f {
    return host_skin_uv();
}

/// Where that spot is in the model's rest pose, as a material's `rest_position` is.
fn skin_rest_position() -> vec3f {
    return host_skin_rest_position();
}

/// The way that spot now faces, in simulation space.
fn skin_normal() -> vec3f {
    return host_skin_normal();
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
