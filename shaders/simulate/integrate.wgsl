// A particle's motion through one step, in simulation space.

/// What forces read and write. Each stage in forces.wgsl says which members are its own.
struct ForceState {
    emitter: u32,
    /// The emitter's pose.
    space: Pose,
    /// In seconds.
    dt: f32,
    time: f32,
    /// From 0 at birth to 1 at death.
    life: f32,
    /// The particle's speed over life.
    speed_scale: f32,
    position: vec3f,
    velocity: vec3f,
    acceleration: vec3f,
    drag: f32,
    /// See `Motion`.
    correction: vec3f,
    displacement: vec3f,
    /// The fraction of `displacement` at which the particle dies. Above 1 it lives.
    killed_at: f32,
}

struct Motion {
    /// At the end of the time.
    velocity: vec3f,
    /// What must be added to that velocity times the time, to give the true displacement.
    correction: vec3f,
}

/// The move that a particle would make with no collider in its way.
struct FreeMove {
    displacement: vec3f,
    acceleration: vec3f,
    drag: f32,
    /// The part of the displacement that pushes it out of other particles, and changes no velocity.
    separation: vec3f,
    /// The velocity's whole change, and the part of it that kernels, constraints and neighbours made.
    velocity_change: vec3f,
    impulse: vec3f,
    /// The fraction of the substep that it lives through.
    lived: f32,
    speed_scale: f32,
}

const NO_NEIGHBORS = 0xffffffffu;

/// Solves dv/dt = acceleration - drag * v exactly, over `dt` seconds.
fn integrate(velocity: vec3f, acceleration: vec3f, drag: f32, dt: f32) -> Motion {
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
    return Motion(velocity * kept + acceleration * (first * dt), correction);
}

/// `position + displacement`. Far from the anchor, rounding to nearest would err the same way in every
/// step, and freeze a slow particle. There the sum is dithered by a low-discrepancy sequence instead.
fn add_unbiased(position: vec3f, displacement: vec3f, step: u32) -> vec3f {
    if all(abs(position) < vec3f(64.0)) {
        return position + displacement;
    }
    let last_place = bitcast<vec3f>(bitcast<vec3u>(position) & vec3u(0x7f800000u)) / 8388608.0;
    let dither = f32((step * 0x9e3779b9u) >> 8u) / 16777216.0 - 0.5;
    // The bit operations keep a compiler from adding the dither last, when it would be lost.
    let moving = select(vec3u(0u), vec3u(0xffffffffu), displacement != vec3f(0.0));
    return position + bitcast<vec3f>(bitcast<vec3u>(displacement + last_place * dither) & moving);
}
