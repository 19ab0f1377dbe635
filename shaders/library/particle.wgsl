// A particle's life and surroundings. Only hook kernels have these.

/// Ends the particle's life in this step.
fn kill(p: ptr<function, Particle>) {
    p.age = max(p.age, p.lifetime);
}

/// How far through its life the particle is, from 0 to 1.
fn life_fraction(p: ptr<function, Particle>) -> f32 {
    return saturate(p.age / max(p.lifetime, 1e-20));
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
