// Finds a child's parent, from the counts that count_children.wgsl left in `scratch`.

/// What child number `nth` of an event takes from its parent, in world space.
fn child_origin(source: Births, child_run: u32, nth: u32) -> Newborn {
    let parent_pages = emitters[source.parent].page_count;
    var found = 0u;
    var rest = nth;
    for (var stride = 1u << firstLeadingBit(parent_pages); stride > 0u; stride >>= 1u) {
        if found + stride < parent_pages && scratch[source.first_count + found + stride - 1u].x <= nth {
            found += stride;
            rest = nth - scratch[source.first_count + found - 1u].x;
        }
    }
    let event = load_parent_event(source.event);
    let page = pages[emitters[source.parent].first_page + found];
    var lanes = scratch[source.first_count + found].yz;
    var parent: Slot;
    while any(lanes != vec2u(0u)) {
        let in_low_half = lanes.x != 0u;
        let lane = select(32u + firstTrailingBit(lanes.y), firstTrailingBit(lanes.x), in_low_half);
        lanes &= lanes - select(vec2u(0u, 1u), vec2u(1u, 0u), in_low_half);
        parent = slot_in(page, lane);
        var count = event.count;
        if event.kind == EVENT_ALONG_PATH {
            count = children_of(parent, event);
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
    switch event.kind {
        case EVENT_ON_DEATH: {
            child.age = age - lifetime * STEPS_PER_SECOND;
        }
        case EVENT_ON_HIT: {
            child.age = hit.since;
        }
        default: {
            let birth = path_births(event, age - 1.0, lifetime) + f32(rest + 1u);
            child.age = age - birth / event.rate * STEPS_PER_SECOND;
        }
    }
    // Only a parent that was born late, with its true age, can have had the event before this step.
    let is_newborn = parent.id - emitters[parent.emitter].first_born < emitters[parent.emitter].born;
    child.age = clamp(child.age, 0.0, select(1.0, max(age, 1.0), is_newborn));
    let seen = sample_particle_at(parent, child.age);
    child.position = seen.position;
    child.velocity = seen.velocity;
    if event.kind == EVENT_ON_HIT {
        child.from_parent = -hit.normal * (emitters[parent.emitter].settings.collision_radius * emitters[parent.emitter].pose.scale);
        child.position = hit.position + child.from_parent;
        child.velocity = vector_to_world(simulation_space(parent.emitter), stream_values(parent, 1u).xyz);
    }
    child.position += emitters[parent.emitter].anchor - emitters[child_run].anchor;
    child.velocity *= event.inherit_velocity;
    child.tint = vec4f(1.0);
    if (event.inherits & INHERIT_COLOR) != 0u {
        child.tint = base_color(parent, particle_key(parent));
    }
    if (event.inherits & INHERIT_NORMAL) != 0u {
        child.normal = select(particle_normal(parent), hit.normal, hit.happened);
    }
    return child;
}
