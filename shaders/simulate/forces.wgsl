// The forces that vary from particle to particle. Steady gravity and drag are summed on the CPU.

const FORCE_PULL = 0u;
const FORCE_WIND = 1u;
const FORCE_CURL_NOISE = 2u;
const FORCE_NOISE = 3u;
const FORCE_ATTRACTOR = 4u;
const FORCE_VORTEX = 5u;
const FORCE_VECTOR_FIELD = 6u;
const FORCE_ORBIT = 7u;
const FORCE_SPEED_LIMIT = 8u;
const FORCE_KILL_SPHERE = 9u;
const FORCE_KILL_BOX = 10u;

/// Each kind's function says what its vectors hold.
struct Force {
    kind: u32,
    /// The curve that scales it over life.
    curve: u32,
    option: u32,
    table: u32,
    first: vec4f,
    second: vec4f,
    third: vec4f,
}

fn force_of(emitter: u32, index: u32) -> Force {
    let place = emitters[emitter].forces + index * 4u;
    let head = heap[place];
    return Force(head.x, head.y, head.z, head.w, heap_values(place + 1u), heap_values(place + 2u), heap_values(place + 3u));
}

/// first: (scroll, frequency). second: (strength, roughness). option: octaves.
fn noise_force(force: Force, run: u32, position: vec3f) -> vec3f {
    // The instance's emitters share one flow, which no other instance has.
    let seed = runs[run].instance_seed;
    let offset = vec3f(keyed_random(seed, 0u), keyed_random(seed, 1u), keyed_random(seed, 2u)) * 64.0;
    let unscaled = position / emitter_in_simulation_space(run).scale;
    var at = (unscaled - force.first.xyz * runs[run].time) * force.first.w + offset;
    var weight = force.second.x;
    var sum = vec3f(0.0);
    for (var octave = 0u; octave < force.option; octave++) {
        if force.kind == FORCE_CURL_NOISE {
            sum += curl_noise(at) * weight;
        } else {
            sum += perlin_noise3(at) * weight;
        }
        at = at * 2.0 + 17.3;
        weight *= force.second.y;
    }
    return sum * emitter_in_simulation_space(run).scale;
}

/// Full strength at the centre, none from the range outward.
fn falloff(offset: vec3f, inverse_range: f32) -> f32 {
    return saturate(1.0 - length(offset) * inverse_range);
}

/// The direction of `offset`, fading to nothing within `core` so that the centre is calm.
fn softened(offset: vec3f, core: f32) -> vec3f {
    return offset * inverseSqrt(max(dot(offset, offset), core * core + 1e-20));
}

/// first: (centre, strength). second: (1 / range, core).
fn attractor_force(force: Force, local: vec3f) -> vec3f {
    let inward = force.first.xyz - local;
    return softened(inward, force.second.y) * (force.first.w * falloff(inward, force.second.x));
}

/// first: (centre, strength). second: (axis, pull). third: (1 / range, core).
fn vortex_force(force: Force, local: vec3f) -> vec3f {
    let axis = force.second.xyz;
    let offset = local - force.first.xyz;
    let radial = offset - axis * dot(offset, axis);
    let outward = softened(radial, force.third.y);
    return (cross(axis, outward) * force.first.w - outward * force.second.w) * falloff(radial, force.third.x);
}

/// Blends the eight vectors around a point of the unit cube. The heap has the field's resolution,
/// then a vector for the centre of each cell, X fastest.
fn sample_field(field: u32, unit: vec3f) -> vec3f {
    let resolution = heap[field].xyz;
    let at = clamp(unit * vec3f(resolution) - 0.5, vec3f(0.0), vec3f(resolution - 1u));
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let side = (vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
        let cell = min(vec3u(at) + side, resolution - 1u);
        let weights = mix(1.0 - fract(at), fract(at), vec3f(side));
        let vector = heap_values(field + 1u + cell.x + resolution.x * (cell.y + resolution.y * cell.z));
        sum += vector.xyz * (weights.x * weights.y * weights.z);
    }
    return sum;
}

/// first: (lowest corner, strength). second: (1 / size, follow). third: its rotation. option: whether the file's Z is up.
fn add_vector_field(push: ptr<function, Push>, force: Force, space: Pose, local: vec3f, share: f32) {
    let unit = unrotate_by(force.third, local - force.first.xyz) * force.second.xyz;
    if any(unit < vec3f(0.0)) || any(unit > vec3f(1.0)) {
        return;
    }
    let z_is_up = force.option != 0u;
    let sampled = sample_field(force.table, select(unit, unit.xzy, z_is_up));
    let vector = vector_to_world(space, rotate_by(force.third, select(sampled, sampled.xzy, z_is_up)) * force.first.w);
    let follow = force.second.w * max(share, 0.0);
    push.acceleration += vector * select(share, follow, force.second.w > 0.0);
    push.drag += follow;
}

fn add_forces(push: ptr<function, Push>, slot: Slot, position: vec3f, life: f32) {
    let run = slot.run;
    let emitter = runs[run].emitter;
    let space = emitter_in_simulation_space(run);
    let local = point_from_world(space, position);
    for (var index = 0u; index < emitters[emitter].force_count; index++) {
        let force = force_of(emitter, index);
        let share = heap_curve(force.curve, life);
        switch force.kind {
            // first: acceleration.
            case FORCE_PULL: {
                push.acceleration += world_axes_in_simulation_space(run, force.first.xyz) * share;
            }
            // first: (the air's velocity, drag).
            case FORCE_WIND: {
                let drag = force.first.w * max(share, 0.0);
                push.acceleration += world_axes_in_simulation_space(run, force.first.xyz) * drag;
                push.drag += drag;
            }
            case FORCE_CURL_NOISE, FORCE_NOISE: {
                push.acceleration += noise_force(force, run, position) * share;
            }
            case FORCE_ATTRACTOR: {
                push.acceleration += vector_to_world(space, attractor_force(force, local)) * share;
            }
            case FORCE_VORTEX: {
                push.acceleration += vector_to_world(space, vortex_force(force, local)) * share;
            }
            case FORCE_VECTOR_FIELD: {
                add_vector_field(push, force, space, local, share);
            }
            default: {}
        }
    }
}

/// Swaps the motion around the axis for an exact turn. first: (centre, radians a second). second: axis.
fn orbit(flight: Flight, force: Force, space: Pose, position: vec3f, share: f32, dt: f32, any_pace: f32) -> Flight {
    // The way that this gives is multiplied by the pace afterwards, and must still end on the circle.
    let pace = select(any_pace, 1e-3, abs(any_pace) < 1e-3);
    let axis = rotate_by(space.rotation, force.second.xyz);
    let rate = force.first.w * share;
    let offset = position - point_to_world(space, force.first.xyz);
    let around = direction_or(cross(axis, offset), vec3f(0.0));
    let way = (flight.velocity * dt + flight.correction) * pace;
    let turn = normalize(vec4f(axis * sin(0.5 * rate * dt * pace), cos(0.5 * rate * dt * pace)));
    let end = rotate_by(turn, offset + way - around * dot(way, around));
    let kept = rotate_by(turn, flight.velocity - around * dot(flight.velocity, around));
    let velocity = kept + cross(axis, end) * rate;
    return Flight(velocity, (end - offset) / pace - velocity * dt);
}

/// Applies the forces that set the velocity outright.
fn steer(flight: ptr<function, Flight>, slot: Slot, position: vec3f, life: f32, dt: f32, pace: f32) {
    let emitter = runs[slot.run].emitter;
    let space = emitter_in_simulation_space(slot.run);
    for (var index = 0u; index < emitters[emitter].force_count; index++) {
        let force = force_of(emitter, index);
        if force.kind == FORCE_ORBIT {
            *flight = orbit(*flight, force, space, position, heap_curve(force.curve, life), dt, pace);
        } else if force.kind == FORCE_SPEED_LIMIT {
            // first.x: the limit.
            let limit = max(force.first.x * heap_curve(force.curve, life), 0.0) * space.scale;
            let way = flight.velocity * dt + flight.correction;
            flight.velocity *= min(limit / max(length(flight.velocity), 1e-20), 1.0);
            flight.correction = way * min(limit * dt / max(length(way), 1e-20), 1.0) - flight.velocity * dt;
        }
    }
}

/// The fractions of a line at which it enters and leaves the volume. It misses if x > y.
/// first: centre. second: the radius, or half the box's size. third: the box's rotation.
fn crossing_of_volume(force: Force, start: vec3f, way: vec3f) -> vec2f {
    let offset = start - force.first.xyz;
    if force.kind == FORCE_KILL_BOX {
        return crossing_of_box(unrotate_by(force.third, offset), safe_inverse(unrotate_by(force.third, way)), -force.second.xyz, force.second.xyz);
    }
    let squared = max(dot(way, way), 1e-20);
    let nearest = -dot(offset, way) / squared;
    let miss = offset + way * nearest;
    let slack = force.second.x * force.second.x - dot(miss, miss);
    let half = sqrt(max(slack, 0.0) / squared);
    return select(vec2f(2.0, -1.0), vec2f(nearest - half, nearest + half), slack >= 0.0);
}

/// Kills a particle where its move from `start` first meets a forbidden place. option: whether that
/// is the volume's outside.
fn apply_kill_volumes(slot: Slot, p: ptr<function, Particle>, start: vec3f, age: f32, steps: f32) {
    let emitter = runs[slot.run].emitter;
    let space = emitter_in_simulation_space(slot.run);
    var earliest = 2.0;
    for (var index = 0u; index < emitters[emitter].force_count; index++) {
        let force = force_of(emitter, index);
        if force.kind < FORCE_KILL_SPHERE {
            continue;
        }
        let inside = crossing_of_volume(force, point_from_world(space, start), vector_from_world(space, p.position - start));
        let meets = inside.x <= inside.y && inside.y >= 0.0;
        if force.option != 0u {
            earliest = min(earliest, select(0.0, inside.y, meets && inside.x <= 0.0));
        } else if meets {
            earliest = min(earliest, max(inside.x, 0.0));
        }
    }
    if earliest <= 1.0 {
        p.position = mix(start, p.position, earliest);
        p.lifetime = clamp((age - steps * (1.0 - earliest)) * STEP_SECONDS, 0.0, p.lifetime);
    }
}
