// The exact motion under a steady acceleration and a steady drag.

/// All that acts on a particle in one step, in simulation space.
struct Push {
    acceleration: vec3f,
    drag: f32,
    /// Moves it without changing its velocity.
    shove: vec3f,
}

struct Flight {
    /// At the end of the time.
    velocity: vec3f,
    /// What must be added to that velocity times the time, to give the way really covered.
    correction: vec3f,
}

/// A step's move before any collision, in simulation space.
struct Stride {
    way: vec3f,
    push: Push,
    /// The velocity's whole change, and the part of it that kernels, limits and neighbours made.
    change: vec3f,
    kick: vec3f,
    /// In the world, and zero but for a newborn child.
    from_parent: vec3f,
    /// The particle's share of the step, and the fraction of that which it lives.
    steps: f32,
    lived: f32,
    /// Its speed over life.
    pace: f32,
    /// At the end of the step, in steps.
    age: f32,
}

/// Solves dv/dt = acceleration - drag * v over `dt` seconds.
fn fly(velocity: vec3f, acceleration: vec3f, drag: f32, dt: f32) -> Flight {
    let decay = drag * dt;
    // `first` is (1 - e^-x) / x and `second` is (1 - first) / x. Both cancel badly for a small x.
    var second = 1.0 / 2.0 - decay * (1.0 / 6.0 - decay * (1.0 / 24.0 - decay * (1.0 / 120.0 - decay / 720.0)));
    var first = 1.0 - decay * second;
    var kept = 1.0 - decay * first;
    if decay > 0.25 {
        kept = exp(-decay);
        first = (1.0 - kept) / decay;
        second = (1.0 - first) / decay;
    }
    let correction = (velocity * (first - kept) + acceleration * (dt * (second - first))) * dt;
    return Flight(velocity * kept + acceleration * (first * dt), correction);
}
