// Finds the velocity of each of a quad's four vectors, for the view of motion vectors.

// Sprites and meshes are built again this many steps later, and the two quads are subtracted.
const STEPS_AHEAD = 0.25;
const SECONDS_AHEAD = STEPS_AHEAD * STEP_SECONDS;

// The emitter's pose a moment later, carried on from the step before.
fn pose_ahead(emitter: u32) -> Pose {
    let before = emitters[emitter].start_pose;
    let now = emitters[emitter].pose;
    let earlier_rotation = select(before.rotation, -before.rotation, dot(before.rotation, now.rotation) < 0.0);
    return Pose(
        now.translation + (now.translation - before.translation) * STEPS_AHEAD,
        now.scale + (now.scale - before.scale) * STEPS_AHEAD,
        normalize(now.rotation + (now.rotation - earlier_rotation) * STEPS_AHEAD),
    );
}

// Where a moving emitter has taken a world position a moment later, if its particles are in local space.
fn carried_ahead(emitter: u32, position: vec3f) -> vec3f {
    if is_local(emitter) {
        return point_to_world(pose_ahead(emitter), point_from_world(emitters[emitter].pose, position));
    }
    return position;
}

fn particle_ahead(particle: DrawnParticle) -> DrawnParticle {
    let emitter = particle.slot.emitter;
    var ahead = particle;
    ahead.age += SECONDS_AHEAD;
    ahead.position = carried_ahead(emitter, particle.position + particle.velocity * SECONDS_AHEAD);
    // A bounce is over at once, so it is not carried on.
    if !hit_in_step(particle.slot).happened {
        ahead.velocity += particle.velocity - sample_particle_at(particle.slot, emitters[emitter].look_back + STEPS_AHEAD).velocity;
    }
    ahead.heading = direction_or(ahead.velocity, particle.heading);
    if is_local(emitter) {
        ahead.velocity = vector_to_world(pose_ahead(emitter), vector_from_world(emitters[emitter].pose, ahead.velocity));
        ahead.heading = rotate_by(pose_ahead(emitter).rotation, unrotate_by(emitters[emitter].pose.rotation, ahead.heading));
    }
    return ahead;
}

// A beam moves with its instance at its start, and with its particle at its end. Its noise is left out.
fn beam_velocity(segment: Segment, fraction: f32) -> vec3f {
    let emitter = &emitters[segment.drawable.emitter];
    let particle = segment.particle;
    let at_end = particle.velocity + (carried_ahead(segment.drawable.emitter, particle.position) - particle.position) / SECONDS_AHEAD;
    let start = path_settings(emitter.block).beam_start;
    let at_start = (point_to_world(emitter.instance_pose, start) - point_to_world(emitter.instance_start_pose, start)) * STEPS_PER_SECOND;
    let is_relative = materials[segment.drawable.material].beam.is_relative != 0u;
    return mix(at_start, at_end, select(saturate(along_beam(segment.branch, fraction)), 1.0, is_relative));
}

// A ribbon moves with its particles. A trail's texture and shape follow the head along the path.
fn spine_velocity(segment: Segment, end: i32) -> vec3f {
    let newer = spine_point(segment, segment.newer);
    let older = spine_point(segment, segment.newer + 1);
    let position = select(newer.position, older.position, end == 1);
    var velocity = particle_at(segment, segment.newer + end).velocity;
    if segment.is_beam {
        return beam_velocity(segment, select(newer.age, older.age, end == 1));
    }
    if !segment.is_ribbon {
        let material = &materials[segment.drawable.material];
        // While a trail grows, its tail stays at the birth and an untiled texture stretches.
        let is_growing = segment.tail_age <= 0.0 && material.tiling == 0.0;
        let along = fraction_along(segment, segment.newer + end, select(newer.age, older.age, end == 1));
        if segment.newer > 0 {
            velocity = (newer.position - older.position) / max(newer.age - older.age, 1e-6);
        }
        velocity *= select(1.0, 1.0 - along, is_growing);
    }
    return velocity + (carried_ahead(segment.drawable.emitter, position) - position) / SECONDS_AHEAD;
}

fn pack_velocities(middle: vec3f, half_width: vec3f) -> vec4u {
    let first = nearest_half(vec4(middle, half_width.x));
    let second = nearest_half(half_width.yzyz);
    return vec4(pack2x16float(first.xy), pack2x16float(first.zw), pack2x16float(second.xy), 0u);
}

// Writes one extra for each edge of `quad`: the view-space velocities of its two vectors, in half floats.
fn write_velocities(drawable: Drawable, particle: DrawnParticle, part: u32, quad: Quad, first_extra: u32) {
    var later = drawable;
    later.rotation = pose_ahead(drawable.emitter).rotation;
    later.scale = pose_ahead(drawable.emitter).scale;
    var edges = quad.edges;
    if is_strip(drawable) {
        let segment = find_segment(drawable, particle, part);
        for (var end = 0; end < 2; end++) {
            var source = particle_at(segment, segment.newer + end);
            let size = abs(particle_size(drawable, source));
            source.age += SECONDS_AHEAD;
            let growth = (abs(particle_size(later, source)) - size) / (max(size, 1e-6) * SECONDS_AHEAD);
            let velocity = direction_in_view(spine_velocity(segment, end));
            work[first_extra + STRIP_EXTRAS + u32(end)] = pack_velocities(velocity, edges[end].half_width * growth);
        }
        return;
    }
    var edges_ahead = particle_primitive(later, particle_ahead(particle), part).quad.edges;
    for (var end = 0u; end < 2u; end++) {
        let middle = edges_ahead[end].middle - edges[end].middle;
        let half_width = edges_ahead[end].half_width - edges[end].half_width;
        work[first_extra + STRIP_EXTRAS + end] = pack_velocities(middle / SECONDS_AHEAD, half_width / SECONDS_AHEAD);
    }
}
