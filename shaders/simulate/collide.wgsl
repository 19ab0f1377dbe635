// Moves a particle through the colliders. Every piece of its way is swept, so it never ends a step
// on the far side of a surface.

/// A particle that meets more surfaces than this in a step waits at the last one.
const MOST_CONTACTS = 8u;

fn along_surface(vector: vec3f, normal: vec3f) -> vec3f {
    return vector - normal * dot(vector, normal);
}

fn record_hit(slot: Slot, hit: Hit) {
    let stream = emitters[runs[slot.run].emitter].hit_stream;
    let incoming = clamp(hit.incoming, vec3f(-65000.0), vec3f(65000.0));
    let last = pack2x16float(vec2f(incoming.z, hit.normal.z));
    store_bits(slot, stream, vec4u(hit_stamp(slot.run), pack2x16snorm(hit.normal.xy), pack2x16float(incoming.xy), last));
    store_values(slot, stream + 1u, vec4f(hit.position, hit.since));
}

/// Gives the events for the page's outcome. The heap has (bounce, friction, radius), then (colliders, kill).
fn collide(slot: Slot, p: ptr<function, Particle>, stride: Stride) -> u32 {
    let settings = emitters[runs[slot.run].emitter].collision;
    let bounce = heap_values(settings).x;
    let friction = heap_values(settings).y;
    let radius = heap_values(settings).z * runs[slot.run].pose.scale;
    let kills = heap[settings + 1u].y != 0u;

    let space = simulation_space(slot.run);
    let kick = vector_to_world(space, stride.kick);
    let acceleration = vector_to_world(space, stride.push.acceleration) + kick / max(stride.steps * STEP_SECONDS, 1e-4);
    // An approach slower than this is what one step's forces give a particle at rest, and is no impact.
    let gentle = 0.5 * length(vector_to_world(space, stride.change)) + 1e-3;
    // A local particle is also carried by its emitter, and that part of its way is swept too.
    var carried = vec3f(0.0);
    if is_local(runs[slot.run].emitter) {
        carried = point_to_world(space, p.position) - point_to_world(runs[slot.run].start_pose, p.position);
    }
    let carrying = carried * STEPS_PER_SECOND;
    carried *= min(stride.steps, 1.0);
    var position = point_to_world(space, p.position) - carried;
    var way = vector_to_world(space, stride.way);
    // The time left, and the velocities at its two ends.
    var time = stride.steps * stride.lived * STEP_SECONDS;
    var velocity = vector_to_world(space, p.velocity);
    let shove = vector_to_world(space, stride.push.shove) * stride.pace;
    var start_velocity = 2.0 * (way - shove) / max(time * stride.pace, 1e-12) - velocity;
    if time * stride.pace < 1e-6 {
        start_velocity = velocity;
    }
    way += carried;
    velocity += carrying;
    start_velocity += carrying - kick;
    var resting_on = vec3f(0.0);
    var events = 0u;

    // A child first goes from its parent to its place in the shape, and stops at what lies between.
    var placing = any(stride.from_parent != vec3f(0.0));
    position -= stride.from_parent;
    let whole_time = time;
    var met = 0u;
    for (; met < MOST_CONTACTS && (placing || any(way != vec3f(0.0))); met++) {
        let leg = select(way, stride.from_parent, placing);
        let contact = first_contact(Sweep(position, leg, radius, skin_at(position)), heap[settings + 1u].x, runs[slot.run].level);
        position += leg * min(contact.at, 1.0);
        if placing {
            placing = false;
            continue;
        }
        if contact.at > 1.0 {
            break;
        }
        let normal = contact.normal;
        let incoming = mix(start_velocity, velocity, contact.at);
        time *= 1.0 - contact.at;
        let closing = max(-dot(incoming, normal), 0.0);
        // The speed that the forces press into the surface in a step. A weaker rebound is none.
        let pressing = max(-dot(acceleration, normal), 0.0) * STEP_SECONDS;
        let is_hit = -dot(start_velocity, normal) > gentle || kills;
        let since = time * STEPS_PER_SECOND + stride.steps * (1.0 - stride.lived);
        if is_hit && events == 0u {
            record_hit(slot, Hit(true, position, since, normal, incoming));
            events = ONE_HIT;
        }

        start_velocity = along_surface(incoming, normal) * select(1.0, 1.0 - friction, is_hit);
        let rebound = closing * bounce;
        if kills {
            velocity = start_velocity + normal * rebound;
            p.lifetime = max(stride.age - since, 0.0) * STEP_SECONDS;
            break;
        }
        if rebound > pressing {
            start_velocity += normal * rebound;
            let flight = fly(start_velocity, acceleration, stride.push.drag, time);
            velocity = flight.velocity;
            way = velocity * time + flight.correction;
            resting_on = vec3f(0.0);
        } else {
            velocity = along_surface(fly(start_velocity, acceleration, stride.push.drag, time).velocity, normal);
            if dot(velocity, resting_on) < 0.0 {
                // Sliding off one surface into another, it can only follow their crease.
                let crease = direction_or(cross(normal, resting_on), vec3f(0.0));
                start_velocity = crease * dot(start_velocity, crease);
                velocity = crease * dot(velocity, crease);
            }
            let grip = friction * (pressing * time * STEPS_PER_SECOND + select(closing, 0.0, is_hit));
            velocity *= saturate(1.0 - grip / max(length(velocity), 1e-20));
            way = 0.5 * (start_velocity + velocity) * time;
            resting_on = normal;
        }
        way *= stride.pace;
        let lift = contact.lift + contact.curvature * 0.6 * dot(along_surface(way, normal), along_surface(way, normal));
        way += normal * max(min(lift, contact.lift + length(way)) - dot(way, normal), 0.0);
    }
    if met == MOST_CONTACTS && any(resting_on != vec3f(0.0)) {
        // It is wedged, and keeps only the speed that it could use.
        velocity *= 1.0 - time / max(whole_time, 1e-12);
    }
    p.position = point_from_world(space, position);
    p.velocity = vector_from_world(space, velocity - carrying);
    return events;
}
