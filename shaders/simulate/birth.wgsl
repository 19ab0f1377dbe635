// Makes a particle as it is at the moment of its birth.

struct Newborn {
    position: vec3f,
    velocity: vec3f,
    /// From the birth to the end of the step, in steps.
    age: f32,
    /// These multiply the emitter's own colour and size.
    tint: vec4f,
    size: f32,
    /// The surface normal that it was given, or zero.
    normal: vec3f,
    /// How far, in the world, it lies from its parent's centre, which is on the right side of every surface.
    from_parent: vec3f,
}

/// A colliding particle that a trigger puts on a surface comes from this many metres in front of it.
const TRIGGER_CLEARANCE = 0.01;

/// For kernels: whether a trigger gave this thread's birth, and what it carried, in simulation space.
var<private> birth_is_triggered: bool;
var<private> birth_payload: TriggerPayload;

/// What a trigger carried, in an emitter's simulation space.
fn payload_in_simulation_space(source: Births, emitter: u32) -> TriggerPayload {
    var payload = source.trigger;
    if is_local(emitter) {
        payload.position = point_from_world(source.pose, payload.position);
        payload.normal = unrotate_by(source.pose.rotation, payload.normal);
    }
    return payload;
}

/// Birth number `nth` of this step in the emitter of `slot`.
fn give_birth(slot: Slot, key: u32, nth: u32) -> Newborn {
    let emitter = slot.emitter;
    birth_id = slot.id;
    let first = emitters[emitter].first_births;
    let sources = emitters[emitter].births_count;
    var found = 0u;
    var before = 0u;
    for (var stride = 1u << firstLeadingBit(sources); stride > 0u; stride >>= 1u) {
        if found + stride < sources && births[first + found + stride - 1u].end <= nth {
            found += stride;
            before = births[first + found - 1u].end;
        }
    }
    return birth_from(births[first + found], emitter, key, nth - before);
}

/// Birth number `nth` of one of an emitter's sources.
fn birth_from(source: Births, emitter: u32, key: u32, nth: u32) -> Newborn {
    let settings = &emitters[emitter].settings;
    var origin: Newborn;
    var pose = emitters[emitter].pose;
    // For a birth whose origin is in the world, the emitter's pose at that time.
    var space = pose;
    var is_placed = EXTENDED && source.event != 0u;
    if EXTENDED && source.event != 0u {
        origin = child_origin(source, emitter, nth);
        if any(origin.normal != vec3f(0.0)) {
            pose.rotation = rotation_from_up(origin.normal);
        }
    } else {
        let start = emitters[emitter].start_pose;
        let travel = pose.translation - start.translation;
        origin.age = max(source.first_age - f32(nth) * source.age_spacing, 0.0);
        origin.tint = vec4f(1.0);
        origin.size = 1.0;
        if !is_local(emitter) {
            let back = min(origin.age, 1.0);
            pose.rotation = normalize(mix(pose.rotation, start.rotation, back));
            origin.position = pose.translation - travel * back;
            if source.has_pose != 0u {
                pose = source.pose;
                origin.position = pose.translation;
            }
            origin.velocity = travel * (STEPS_PER_SECOND * settings.inherit_velocity);
        }
        if source.has_pose != 0u {
            birth_is_triggered = true;
            birth_payload = payload_in_simulation_space(source, emitter);
            let trigger = source.trigger;
            origin.tint = select(origin.tint, trigger.color, (trigger.taken & TRIGGER_COLOR) != 0u);
            is_placed = (trigger.taken & (TRIGGER_POSITION | TRIGGER_NORMAL)) != 0u;
            if is_placed {
                space = source.pose;
                pose = source.pose;
                origin.position = select(pose.translation, trigger.position, (trigger.taken & TRIGGER_POSITION) != 0u);
                if (trigger.taken & TRIGGER_POSITION) != 0u && (trigger.given & TRIGGER_NORMAL) != 0u {
                    origin.from_parent = -trigger.normal * ((settings.collision_radius + TRIGGER_CLEARANCE) * pose.scale);
                }
            }
            if (trigger.taken & TRIGGER_NORMAL) != 0u {
                origin.normal = trigger.normal;
                pose.rotation = rotation_from_up(trigger.normal);
            }
        }
    }

    if settings.shape == SHAPE_SKIN {
        return birth_on_skin(origin, source.event != 0u, emitter, key);
    }
    if source.event == 0u && !is_placed {
        move_to_node(&origin, &pose, emitter, key);
    }

    let placement = place_in_shape(emitter, key);
    let velocity = placement.heading * keyed_range(settings.speed, key, CHANNEL_SPEED);
    if is_placed {
        origin.from_parent += vector_to_world(pose, placement.position);
    }
    if !is_local(emitter) {
        origin.position += vector_to_world(pose, placement.position);
        origin.velocity += vector_to_world(pose, velocity);
    } else if is_placed {
        origin.normal = unrotate_by(space.rotation, origin.normal);
        origin.position = point_from_world(space, origin.position + vector_to_world(pose, placement.position));
        origin.velocity = vector_from_world(space, origin.velocity + vector_to_world(pose, velocity));
    } else {
        origin.position += placement.position;
        origin.velocity = velocity;
    }
    return origin;
}
