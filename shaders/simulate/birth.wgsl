// Makes a particle as it is at the moment of its birth.

struct Newborn {
    position: vec3f,
    velocity: vec3f,
    /// From the birth to the end of the step, in steps.
    age: f32,
    /// Multiplies the emitter's own colour.
    tint: vec4f,
    /// The inherited surface normal, or zero.
    normal: vec3f,
    /// How far, in the world, it lies from its parent's centre, which is on the right side of every surface.
    from_parent: vec3f,
}

/// Birth number `nth` of this step in the run of `slot`.
fn give_birth(slot: Slot, key: u32, nth: u32) -> Newborn {
    let run = slot.run;
    let emitter = runs[run].emitter;
    let first = runs[run].first_births;
    let sources = runs[run].births_count;
    var found = 0u;
    var before = 0u;
    for (var stride = 1u << firstLeadingBit(sources); stride > 0u; stride >>= 1u) {
        if found + stride < sources && births[first + found + stride - 1u].end <= nth {
            found += stride;
            before = births[first + found - 1u].end;
        }
    }
    let source = births[first + found];

    var origin: Newborn;
    var pose = runs[run].pose;
    if RICH && source.link != 0u {
        origin = child_origin(source, nth - before);
        if any(origin.normal != vec3f(0.0)) {
            pose.rotation = rotation_from_up(origin.normal);
        }
    } else {
        let start = runs[run].start_pose;
        let travel = pose.translation - start.translation;
        origin.age = max(source.first_age - f32(nth - before) * source.age_spacing, 0.0);
        origin.tint = vec4f(1.0);
        if !is_local(emitter) {
            let back = min(origin.age, 1.0);
            pose.rotation = normalize(mix(pose.rotation, start.rotation, back));
            origin.position = pose.translation - travel * back;
            if source.has_pose != 0u {
                pose = source.pose;
                origin.position = pose.translation;
            }
            origin.velocity = travel * (STEPS_PER_SECOND * emitters[emitter].inherit_velocity);
        }
    }

    let placement = place_in_shape(emitter, key);
    let velocity = placement.heading * keyed_range(emitters[emitter].speed, key, CHANNEL_SPEED);
    if RICH && source.link != 0u {
        origin.from_parent += vector_to_world(pose, placement.position);
    }
    if !is_local(emitter) {
        origin.position += vector_to_world(pose, placement.position);
        origin.velocity += vector_to_world(pose, velocity);
    } else if RICH && source.link != 0u {
        let space = runs[run].pose;
        origin.position = point_from_world(space, origin.position + vector_to_world(pose, placement.position));
        origin.velocity = vector_from_world(space, origin.velocity + vector_to_world(pose, velocity));
    } else {
        origin.position = placement.position;
        origin.velocity = velocity;
    }
    return origin;
}

/// What child number `nth` of a link takes from its parent, in world space.
fn child_origin(source: Births, nth: u32) -> Newborn {
    let parent_pages = runs[source.parent_run].page_count;
    var found = 0u;
    var rest = nth;
    for (var stride = 1u << firstLeadingBit(parent_pages); stride > 0u; stride >>= 1u) {
        if found + stride < parent_pages && scratch[source.events + found + stride - 1u].x <= nth {
            found += stride;
            rest = nth - scratch[source.events + found - 1u].x;
        }
    }
    let link = link_at(source.link);
    let page = pages[runs[source.parent_run].first_page + found];
    var lanes = scratch[source.events + found].yz;
    var parent: Slot;
    while any(lanes != vec2u(0u)) {
        let in_low_half = lanes.x != 0u;
        let lane = select(32u + firstTrailingBit(lanes.y), firstTrailingBit(lanes.x), in_low_half);
        lanes &= lanes - select(vec2u(0u, 1u), vec2u(1u, 0u), in_low_half);
        parent = slot_in(page, lane);
        var count = link.count;
        if link.kind == LINK_ALONG_PATH {
            count = children_of(parent, link);
        }
        if rest < count {
            break;
        }
        rest -= count;
    }

    let age = stream_values(parent, 0u).w;
    let lifetime = stream_values(parent, 1u).w;
    let hit = hit_in_step(parent);
    var child: Newborn;
    switch link.kind {
        case LINK_ON_DEATH: {
            child.age = age - lifetime * STEPS_PER_SECOND;
        }
        case LINK_ON_HIT: {
            child.age = hit.since;
        }
        default: {
            let birth = path_births(link, age - 1.0, lifetime) + f32(rest + 1u);
            child.age = age - birth / link.rate * STEPS_PER_SECOND;
        }
    }
    child.age = clamp(child.age, 0.0, 1.0);
    let seen = sight_back(parent, child.age);
    child.position = seen.position;
    child.velocity = seen.velocity;
    if link.kind == LINK_ON_HIT {
        let collision = emitters[runs[parent.run].emitter].collision;
        child.from_parent = -hit.normal * (heap_values(collision).z * runs[parent.run].pose.scale);
        child.position = hit.position + child.from_parent;
        child.velocity = vector_to_world(simulation_space(parent.run), stream_values(parent, 1u).xyz);
    }
    child.velocity *= link.inherit_velocity;
    child.tint = vec4f(1.0);
    if (link.inherits & INHERIT_COLOR) != 0u {
        child.tint = base_color(parent, particle_key(parent));
    }
    if (link.inherits & INHERIT_NORMAL) != 0u {
        child.normal = select(particle_normal(parent), hit.normal, hit.happened);
    }
    return child;
}
