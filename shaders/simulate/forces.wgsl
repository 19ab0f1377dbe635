// One function for each force of mote-effect's force.rs, but for `Fluid`, which is in shaders/fluid/carry.wgsl.
//
// mote-runtime's compile/force_layout.rs generates a struct for each from its declaration, and the loops
// `accelerate`, `constrain` and `cull`. The prefix of a function's name puts it in one of those stages.
// In a struct, a curve is already sampled, `axis` has length 1, `rotation` is a quaternion, and an
// optional number that is absent is huge. Positions and axes are in the emitter's own space.

fn local_position(state: ptr<function, ForceState>) -> vec3f {
    return point_from_world(state.space, state.position);
}

fn add_local_acceleration(state: ptr<function, ForceState>, acceleration: vec3f) {
    state.acceleration += vector_to_world(state.space, acceleration);
}

/// Full strength at the centre, and none from `range` outward.
fn falloff(offset: vec3f, range: f32) -> f32 {
    return saturate(1.0 - length(offset) / max(range, 1e-9));
}

/// The direction of `offset`, fading to nothing within `core` so that the centre is calm.
fn softened(offset: vec3f, core: f32) -> vec3f {
    return offset * inverseSqrt(max(dot(offset, offset), core * core + 1e-20));
}

// The first stage adds to `acceleration` and `drag`. `position` is that of the middle of the step,
// and `velocity` that of its start.

fn accelerate_gravity(force: GravityForce, state: ptr<function, ForceState>) {
    state.acceleration += world_axes_in_simulation_space(state.emitter, force.acceleration) * force.over_life;
}

fn accelerate_drag(force: DragForce, state: ptr<function, ForceState>) {
    state.drag += force.rate * max(force.over_life, 0.0);
}

fn accelerate_wind(force: WindForce, state: ptr<function, ForceState>) {
    let drag = force.rate * max(force.over_life, 0.0);
    state.acceleration += world_axes_in_simulation_space(state.emitter, force.velocity) * drag;
    state.drag += drag;
}

/// Where the first octave of a noise is sampled. An instance's emitters share one flow, which no other instance has.
fn noise_position(state: ptr<function, ForceState>, scroll: vec3f, size: f32) -> vec3f {
    let seed = emitters[state.emitter].instance_seed;
    let offset = vec3f(keyed_random(seed, 0u), keyed_random(seed, 1u), keyed_random(seed, 2u)) * 64.0;
    let unscaled = (state.position + host_origin()) / state.space.scale;
    return (unscaled - scroll * state.time) / size + offset;
}

fn accelerate_curl_noise(force: CurlNoiseForce, state: ptr<function, ForceState>) {
    var at = noise_position(state, force.scroll, force.size);
    var weight = force.strength * force.over_life * state.space.scale;
    for (var octave = 0u; octave < force.octaves; octave++) {
        state.acceleration += curl_noise(at) * weight;
        at = at * 2.0 + 17.3;
        weight *= force.roughness;
    }
}

fn accelerate_noise(force: NoiseForce, state: ptr<function, ForceState>) {
    var at = noise_position(state, force.scroll, force.size);
    var weight = force.strength * force.over_life * state.space.scale;
    for (var octave = 0u; octave < force.octaves; octave++) {
        state.acceleration += perlin_noise3(at) * weight;
        at = at * 2.0 + 17.3;
        weight *= force.roughness;
    }
}

fn accelerate_attractor(force: AttractorForce, state: ptr<function, ForceState>) {
    let inward = force.position - local_position(state);
    let strength = force.strength * force.over_life * falloff(inward, force.range);
    add_local_acceleration(state, softened(inward, force.core) * strength);
}

fn accelerate_spring(force: SpringForce, state: ptr<function, ForceState>) {
    let offset = local_position(state) - force.position;
    let outward = direction_or(offset, vec3f(0.0, 1.0, 0.0));
    let speed = dot(vector_from_world(state.space, state.velocity), outward);
    // Both terms level off at what stops a particle within a step or two, so that no setting is unstable.
    let dt = max(state.dt, 1e-4);
    let decay = force.damping * max(force.over_life, 0.0) * dt;
    let stiffness = force.stiffness * max(force.over_life, 0.0);
    let pull = stiffness * (force.radius - length(offset)) / (1.0 + 0.5 * decay + stiffness * dt * dt);
    add_local_acceleration(state, outward * (pull - speed * (1.0 - exp(-decay)) / dt));
}

fn accelerate_vortex(force: VortexForce, state: ptr<function, ForceState>) {
    let offset = local_position(state) - force.position;
    let radial = offset - force.axis * dot(offset, force.axis);
    let outward = softened(radial, force.core);
    let full = cross(force.axis, outward) * force.strength - outward * force.pull;
    add_local_acceleration(state, full * (force.over_life * falloff(radial, force.range)));
}

/// Blends the eight vectors around a point of the unit cube. The heap has the field's resolution, its
/// lowest and highest corner, and then a vector for the centre of each cell, X fastest.
fn sample_field(field: u32, unit: vec3f) -> vec3f {
    let resolution = heap[field].xyz;
    let at = clamp(unit * vec3f(resolution) - 0.5, vec3f(0.0), vec3f(resolution - 1u));
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let side = (vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
        let cell = min(vec3u(at) + side, resolution - 1u);
        let weights = mix(1.0 - fract(at), fract(at), vec3f(side));
        let vector = heap_values(field + 3u + cell.x + resolution.x * (cell.y + resolution.y * cell.z));
        sum += vector.xyz * (weights.x * weights.y * weights.z);
    }
    return sum;
}

fn accelerate_vector_field(force: VectorFieldForce, state: ptr<function, ForceState>) {
    let upright = unrotate_by(force.rotation, local_position(state) - force.position) / force.scale;
    let low = heap_values(force.file + 1u).xyz;
    let unit = (select(upright, upright.xzy, force.z_up) - low) / (heap_values(force.file + 2u).xyz - low);
    if force.file == 0u || any(unit < vec3f(0.0)) || any(unit > vec3f(1.0)) {
        return;
    }
    let sampled = sample_field(force.file, unit);
    let vector = rotate_by(force.rotation, select(sampled, sampled.xzy, force.z_up)) * force.strength;
    let follow = force.follow * max(force.over_life, 0.0);
    add_local_acceleration(state, vector * select(force.over_life, follow, force.follow > 0.0));
    state.drag += follow;
}

// The second stage sets `velocity` and `correction` outright, after the accelerations have been
// integrated. `position` is that of the start of the step.

/// Replaces the motion around the axis by an exact turn.
fn constrain_orbit(force: OrbitForce, state: ptr<function, ForceState>) {
    // The displacement is multiplied by the speed scale afterwards, and must still end on the circle.
    let speed_scale = select(state.speed_scale, 1e-3, abs(state.speed_scale) < 1e-3);
    let axis = rotate_by(state.space.rotation, force.axis);
    let rate = radians(force.rate) * force.over_life;
    let offset = state.position - point_to_world(state.space, force.position);
    let around = direction_or(cross(axis, offset), vec3f(0.0));
    let outward = cross(around, axis);

    // Rounding the position turns a trace of the orbital velocity into these two. Kept from step to
    // step, it would add up to a spiral.
    let noise = 4e-7 * abs(rate) * (length(state.position) + length(offset));
    let speeds = vec2f(dot(state.velocity, outward), dot(state.velocity, axis));
    let traces = select(vec2f(0.0), speeds, abs(speeds) < vec2f(noise));
    let kept = state.velocity - around * dot(state.velocity, around) - outward * traces.x - axis * traces.y;
    let drift = (kept * state.dt + state.correction - around * dot(state.correction, around)) * speed_scale;

    let half_angle = 0.5 * rate * state.dt * speed_scale;
    let turn = normalize(vec4f(axis * sin(half_angle), cos(half_angle)));
    let displacement = drift + rotation_offset(turn, offset + drift);
    state.velocity = rotate_by(turn, kept) + cross(axis, offset + displacement) * rate;
    state.correction = displacement / speed_scale - state.velocity * state.dt;
}

fn constrain_speed_limit(force: SpeedLimitForce, state: ptr<function, ForceState>) {
    let limit = max(force.speed * force.over_life, 0.0) * state.space.scale;
    let displacement = state.velocity * state.dt + state.correction;
    state.velocity *= min(limit / max(length(state.velocity), 1e-20), 1.0);
    state.correction = displacement * min(limit * state.dt / max(length(displacement), 1e-20), 1.0) - state.velocity * state.dt;
}

// The third stage lowers `killed_at`. The particle has moved by `displacement` from `position`.

/// Kills the particle where it enters a volume, or else where it leaves it. `inside` holds the
/// fractions of its move at which it does each, and it misses the volume if x > y.
fn kill_by_volume(state: ptr<function, ForceState>, inside: vec2f, kills_outside: bool) {
    let meets = inside.x <= inside.y && inside.y >= 0.0;
    if kills_outside {
        state.killed_at = min(state.killed_at, select(0.0, inside.y, meets && inside.x <= 0.0));
    } else if meets {
        state.killed_at = min(state.killed_at, max(inside.x, 0.0));
    }
}

fn cull_kill_sphere(force: KillSphereForce, state: ptr<function, ForceState>) {
    let offset = local_position(state) - force.position;
    let displacement = vector_from_world(state.space, state.displacement);
    let squared = max(dot(displacement, displacement), 1e-20);
    let nearest = -dot(offset, displacement) / squared;
    let miss = offset + displacement * nearest;
    let slack = force.radius * force.radius - dot(miss, miss);
    let half = sqrt(max(slack, 0.0) / squared);
    kill_by_volume(state, select(vec2f(2.0, -1.0), vec2f(nearest - half, nearest + half), slack >= 0.0), force.outside);
}

fn cull_kill_box(force: KillBoxForce, state: ptr<function, ForceState>) {
    let start = unrotate_by(force.rotation, local_position(state) - force.position);
    let displacement = unrotate_by(force.rotation, vector_from_world(state.space, state.displacement));
    kill_by_volume(state, crossing_of_box(start, safe_inverse(displacement), -0.5 * force.size, 0.5 * force.size), force.outside);
}
