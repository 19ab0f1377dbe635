// Moves a particle through the colliders. Every piece of its path is swept, so it never ends a step
// on the far side of a surface.

/// A particle that meets more surfaces than this in an interval waits at the last one, or rides with it.
const MAX_CONTACTS = 8u;
/// So does one that has tested more triangles than this since its first contact. It is rattling where many
/// meet, as at a pole, and the whole step would wait for its one thread.
const MAX_POINT_TESTS = 32u;

fn along_surface(vector: vec3f, normal: vec3f) -> vec3f {
    return vector - normal * dot(vector, normal);
}

fn record_hit(slot: Slot, hit: Hit) {
    let stream = emitters[slot.emitter].settings.hit_stream;
    let incoming = clamp(hit.incoming, vec3f(-65000.0), vec3f(65000.0));
    let last = pack2x16float(vec2f(incoming.z, hit.normal.z));
    store_bits(slot, stream, vec4u(hit_stamp(slot.emitter), pack2x16snorm(hit.normal.xy), pack2x16float(incoming.xy), last));
    store_values(slot, stream + 1u, vec4f(hit.position, hit.since));
}

fn collide(slot: Slot, p: ptr<function, Particle>, progress: ptr<function, Progress>, free: FreeMove) {
    let emitter = &emitters[slot.emitter];
    let friction = emitter.settings.friction;
    let radius = emitter.settings.collision_radius * emitter.pose.scale;
    let kills = (emitter.settings.flags & SETTINGS_DIES_ON_HIT) != 0u;
    let steps = progress.steps;

    let space = simulation_space(slot.emitter);
    let impulse = vector_to_world(space, free.impulse);
    let acceleration = vector_to_world(space, free.acceleration) + impulse / max(steps * STEP_SECONDS, 1e-4);
    // An approach slower than this is what one step's forces give a particle at rest, and is no impact.
    let gentle = 0.5 * length(vector_to_world(space, free.velocity_change)) + 1e-3;
    // A local particle is also carried by its emitter, and that part of its path is swept too.
    var carried = vec3f(0.0);
    if is_local(slot.emitter) {
        carried = point_to_world(space, p.position) - point_to_world(emitter.start_pose, p.position);
    }
    let carrying = carried * STEPS_PER_SECOND;
    // The share of the instance's move that falls in this substep.
    let share = saturate(min(steps, 1.0 - progress.lag));
    var position = point_to_world(space, p.position);
    if is_local(slot.emitter) {
        carried = position - point_to_world(blend_poses(emitter.start_pose, space, 1.0 - share), p.position);
        position -= carried;
    }

    var displacement = vector_to_world(space, free.displacement);
    // The time left, and the velocities at its two ends.
    var time = steps * free.lived * STEP_SECONDS;
    var velocity = vector_to_world(space, p.velocity);
    let separation = vector_to_world(space, free.separation) * free.speed_scale;
    var start_velocity = 2.0 * (displacement - separation) / max(time * free.speed_scale, 1e-12) - velocity;
    if time * free.speed_scale < 1e-6 {
        start_velocity = velocity;
    }
    displacement += carried;
    velocity += carrying;
    start_velocity += carrying - impulse;
    var resting_on = vec3f(0.0);
    // Contacts with other particles act unevenly over the step. This is what that adds to a steady force's displacement.
    var uneven = select(vec3f(0.0), separation + impulse * (0.5 * time * free.speed_scale), emitter.settings.ball_radius > 0.0);

    // A child first goes from its parent to its place in the shape, and stops at what lies between.
    var placing = any(progress.from_parent != vec3f(0.0));
    position -= progress.from_parent;
    let whole_time = time;
    let has_moving = share > 0.0 && has_moving_colliders(slot.emitter);
    var intervals = 1.0;
    if has_moving {
        intervals = interval_count(Sweep(position, displacement, radius, 0.0), slot.emitter);
    }
    var interval = 0.0;
    var interval_origin = position + progress.from_parent;
    // The fraction of the substep that has passed, and the motion of the last moving surface that it met.
    var passed = 0.0;
    var pusher = vec3f(0.0);
    var met = 0u;
    // How the particle's offset from the last triangle of an actor has yet to turn with it.
    var swing = vec3f(0.0);
    while placing || has_moving || any(displacement != vec3f(0.0)) {
        let is_wedged = met >= MAX_CONTACTS;
        if is_wedged && all(pusher == vec3f(0.0)) {
            break;
        }
        // A leg runs to the end of the interval. `portion` is its share of what is left of the substep.
        let is_last = interval + 1.0 >= intervals;
        let bounds = select((interval + vec2f(0.0, 1.0)) / intervals, vec2f(interval / intervals, 1.0), is_last);
        let portion = select(saturate((bounds.y - passed) / max(1.0 - passed, 1e-9)), 1.0, is_last);
        let span = 1.0 - share * (1.0 - vec2f(passed, select(bounds.y, passed, placing)));
        var leg = select(displacement * portion, progress.from_parent, placing);
        if is_wedged {
            leg = pusher * (span.y - span.x) + swing;
        }
        // A ball that rattles in a fold of a skin gives up its radius for the rest of the interval, which leaves it room.
        let rattles = met >= MAX_CONTACTS / 2u && any(swing != vec3f(0.0));
        let sweep = Sweep(position, leg, select(radius, 0.0, rattles), skin_at(position));
        let found = first_contact(sweep, slot.emitter, SweepTime(interval_origin, 1.0 - share * (1.0 - bounds), span, is_wedged));
        var contact = found.contact;
        position += leg * min(contact.at, 1.0);
        if placing {
            placing = false;
            continue;
        }
        if contact.at > 1.0 || is_wedged {
            if is_last {
                break;
            }
            start_velocity = mix(start_velocity, velocity, portion);
            displacement *= 1.0 - portion;
            uneven *= 1.0 - portion;
            time *= 1.0 - portion;
            interval += 1.0;
            interval_origin = position;
            passed = bounds.y;
            met = 0u;
            continue;
        }
        // The response is worked out in the surface's frame.
        let normal = contact.normal;
        point_tests = select(point_tests, 0u, met == 0u);
        met = select(met + 1u, MAX_CONTACTS, point_tests > MAX_POINT_TESTS);
        passed += (bounds.y - passed) * contact.at;
        contact.at *= portion;
        pusher = select(pusher, found.motion, any(found.motion != vec3f(0.0)));
        swing = found.tilt * (sweep.radius + 0.75 * sweep.skin - contact.lift) * ((span.y - span.x) / max(1.0 - span.x, 1e-9));
        let surface_velocity = found.motion * STEPS_PER_SECOND;
        let surface_move = found.motion * (share * (1.0 - passed));
        let incoming = mix(start_velocity, velocity, contact.at) - surface_velocity;
        time *= 1.0 - contact.at;
        let closing = max(-dot(incoming, normal), 0.0);
        // The speed that the forces press into the surface in a step. A weaker rebound is none.
        let pressing = max(-dot(acceleration, normal), 0.0) * STEP_SECONDS;
        let is_hit = -dot(start_velocity - surface_velocity, normal) > gentle || kills;
        let since = time * STEPS_PER_SECOND + steps * (1.0 - free.lived);
        if is_hit && progress.events == 0u {
            record_hit(slot, Hit(true, position, since + progress.lag, normal, incoming + surface_velocity));
            progress.events = ONE_HIT;
        }

        start_velocity = along_surface(incoming, normal) * select(1.0, 1.0 - friction, is_hit);
        let rebound = closing * emitter.settings.bounce;
        if kills {
            velocity = start_velocity + normal * rebound + surface_velocity;
            p.lifetime = max(progress.age - since, 0.0) * STEP_SECONDS;
            break;
        }
        if rebound > pressing {
            start_velocity += normal * rebound;
            let motion = integrate(start_velocity, acceleration, free.drag, time);
            velocity = motion.velocity;
            displacement = velocity * time + motion.correction;
            resting_on = vec3f(0.0);
        } else {
            velocity = along_surface(integrate(start_velocity, acceleration, free.drag, time).velocity, normal);
            if dot(velocity, resting_on) < 0.0 {
                // Sliding off one surface into another, it can only follow their crease.
                let crease = direction_or(cross(normal, resting_on), vec3f(0.0));
                start_velocity = crease * dot(start_velocity, crease);
                velocity = crease * dot(velocity, crease);
            }
            let grip = friction * (pressing * time * STEPS_PER_SECOND + select(closing, 0.0, is_hit));
            let kept = saturate(1.0 - grip / max(length(velocity), 1e-20));
            velocity *= kept;
            uneven *= kept;
            displacement = 0.5 * (start_velocity + velocity) * time;
            resting_on = normal;
        }
        uneven = along_surface(uneven, normal) * (1.0 - contact.at);
        displacement = displacement * free.speed_scale + uneven;
        let slide = along_surface(displacement, normal);
        // A surface that tilts toward a sliding particle would meet it again at once.
        let rise = max(-dot(slide, found.tilt), 0.0) / max(1.0 + dot(normal, found.tilt), 0.3);
        let lift = contact.lift + contact.curvature * 0.6 * dot(slide, slide) + rise;
        displacement += normal * max(min(lift, contact.lift + length(displacement)) - dot(displacement, normal), 0.0);
        displacement += surface_move;
        start_velocity += surface_velocity;
        velocity += surface_velocity;
    }
    if met == MAX_CONTACTS && any(pusher != vec3f(0.0)) {
        velocity = pusher * STEPS_PER_SECOND;
    } else if met == MAX_CONTACTS && any(resting_on != vec3f(0.0)) {
        // It is wedged, and keeps only the speed that it could use.
        velocity *= 1.0 - time / max(whole_time, 1e-12);
    }
    p.position = point_from_world(space, position);
    p.velocity = vector_from_world(space, velocity - carrying);
}
