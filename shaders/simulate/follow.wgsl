// Carries particles along their emitter's path. A follower keeps its offset from a point that travels
// on the path, and its own velocity and forces change only that offset.
//
// Its first stream holds that point in simulation space, and the fraction of the path that it is at.
// The second holds the point's velocity, which the stored velocity includes, and 1 once it is released.

const PATH_END_DIE = 0u;
const PATH_END_STOP = 1u;
const PATH_END_LOOP = 2u;
const PATH_END_RELEASE = 3u;

const CHANNEL_FOLLOW_SPEED = 14u;

fn follow_stream(emitter: u32) -> u32 {
    return path_settings(emitters[emitter].block).follow_stream;
}

/// In metres a second, before the instance's scale.
fn follow_speed(slot: Slot, lifetime: f32) -> f32 {
    let paths = path_settings(emitters[slot.emitter].block);
    if paths.has_follow_speed != 0u {
        return keyed_range(paths.follow_speed, particle_key(slot), CHANNEL_FOLLOW_SPEED);
    }
    return path_length(paths.path) / max(lifetime, 1e-6);
}

/// The emitter's pose in simulation space, `steps_back` before the end of the step.
fn path_space(emitter: u32, steps_back: f32) -> Pose {
    var pose = emitter_in_simulation_space(emitter);
    if !is_local(emitter) {
        let start = emitters[emitter].start_pose;
        let back = min(steps_back, 1.0);
        pose.translation += (start.translation - pose.translation) * back;
        pose.rotation = normalize(mix(pose.rotation, start.rotation, back));
    }
    return pose;
}

/// Starts a particle on the path. A newborn of any other shape than the path's is moved to where the path begins.
fn begin_following(slot: Slot, p: ptr<function, Particle>, is_newborn: bool, steps: f32) {
    let settings = &emitters[slot.emitter].settings;
    let path = path_of(slot.emitter);
    let is_on_path = settings.shape == SHAPE_PATH;
    var fraction = f32(follow_speed(slot, p.lifetime) < 0.0);
    if is_on_path {
        fraction = birth_fraction(settings.shape_size.y, is_path_closed(path), slot.id, shape_random(particle_key(slot)).x);
    }
    let space = path_space(slot.emitter, steps);
    let offset = vector_to_world(space, sample_path(path, fraction).position);
    if is_newborn && !is_on_path {
        p.position += offset;
    }
    store_values(slot, follow_stream(slot.emitter), vec4f(space.translation + offset, fraction));
    store_values(slot, follow_stream(slot.emitter) + 1u, vec4f(0.0));
}

/// Moves the point that a follower keeps to, when the anchor has moved the other way.
fn shift_follower(slot: Slot, shift: vec3f) {
    let stream = follow_stream(slot.emitter);
    store_values(slot, stream, stream_values(slot, stream) + vec4f(shift, 0.0));
}

/// The part of a follower's stored velocity that is the path's.
fn carried_velocity(slot: Slot) -> vec3f {
    return stream_values(slot, follow_stream(slot.emitter) + 1u).xyz;
}

/// Moves the follower's point through a substep, of which it lives the fraction `lived`.
fn follow_path(slot: Slot, p: ptr<function, Particle>, progress: ptr<function, Progress>, lived: f32, speed_scale: f32) -> Carry {
    let paths = path_settings(emitters[slot.emitter].block);
    if stream_values(slot, paths.follow_stream + 1u).w != 0.0 {
        return Carry();
    }
    var last = stream_values(slot, paths.follow_stream);
    let space = path_space(slot.emitter, progress.lag);
    let whole = max(path_length(paths.path), 1e-9);
    let lifetime = select(p.lifetime, life_record(slot, 0.0, p.lifetime).first_lifetime, holds_particles(slot.emitter));
    var speed = follow_speed(slot, lifetime);
    var seconds = progress.steps * STEP_SECONDS * lived;
    let advanced = speed * speed_scale * seconds / whole;
    var fraction = last.w + advanced;
    let beyond = fraction - saturate(fraction);
    let at_end = select(paths.follow_end, PATH_END_LOOP, is_path_closed(paths.path));
    var is_released = false;
    if beyond != 0.0 {
        let unspent = saturate(beyond / advanced);
        if at_end == PATH_END_LOOP {
            // From the end of an open path to its start is a teleport, which breaks a trail.
            let ends = heap_values(paths.path + 1u).xyz - heap_values(paths.path + max(heap[paths.path].x, 1u)).xyz;
            let jump = vector_to_world(space, ends) * sign(beyond);
            p.position += jump;
            progress.kernel_shift += jump;
            last += vec4f(jump, 0.0);
            fraction = fract(fraction);
        } else if at_end == PATH_END_DIE {
            let arrival = progress.age - progress.steps * (1.0 - lived * (1.0 - unspent));
            p.lifetime = clamp(arrival * STEP_SECONDS, 0.0, p.lifetime);
            seconds *= 1.0 - unspent;
        } else if at_end == PATH_END_STOP {
            speed = 0.0;
        } else {
            is_released = true;
        }
    }
    let point = sample_path(paths.path, fraction);
    let position = point_to_world(space, point.position + point.direction * select(0.0, beyond * whole, is_released));
    var carry = Carry(position - last.xyz, vector_to_world(space, point.direction * speed));
    // Drawing looks back along the velocity, so that is the chord's wherever the move is long enough to measure.
    if !is_released && abs(seconds * speed_scale) > 0.25 * STEP_SECONDS {
        carry.velocity = carry.shift / (seconds * speed_scale);
    }
    store_values(slot, paths.follow_stream, vec4f(position, saturate(fraction)));
    store_values(slot, paths.follow_stream + 1u, select(vec4f(carry.velocity, 0.0), vec4f(0.0, 0.0, 0.0, 1.0), is_released));
    return carry;
}
