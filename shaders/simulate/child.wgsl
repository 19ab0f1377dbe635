// Finds a child's parent, from the counts that count_children.wgsl left in `scratch`.

/// A ramp has a row of red, green, blue and size at each of these points of a life.
const RAMP_POINTS = 129u;

fn sample_ramp(address: u32, life: f32) -> vec4f {
    let at = life * f32(RAMP_POINTS - 1u);
    let before = min(u32(at), RAMP_POINTS - 2u);
    return mix(heap_values(address + before), heap_values(address + before + 1u), at - f32(before));
}

/// What the look multiplies the parent's colour and size by, `steps_back` before the end of the step.
/// Killing a particle cuts its life short, so its `LifeRecord` says how far it had come.
fn over_life_factors(parent: Slot, ramps: u32, steps_back: f32) -> vec4f {
    let record = life_record(parent, stream_values(parent, 0u).w, stream_values(parent, 1u).w);
    let life = life_fraction_of(parent, record.age - steps_back, record.lifetime);
    let key = particle_key(parent);
    let weights = vec4f(vec3f(keyed_random(key, CHANNEL_COLOR_CURVE)), keyed_random(key, CHANNEL_SIZE_CURVE));
    return mix(sample_ramp(ramps, life), sample_ramp(ramps + RAMP_POINTS, life), weights);
}

/// What child number `nth` of an event takes from its parent, in world space.
fn child_origin(source: Births, child_emitter: u32, nth: u32) -> Newborn {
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
    child.position += emitters[parent.emitter].anchor - emitters[child_emitter].anchor;
    child.velocity *= event.inherit_velocity;
    child.tint = vec4f(1.0);
    if (event.inherits & INHERIT_COLOR) != 0u {
        child.tint = base_color(parent, particle_key(parent));
    }
    child.size = 1.0;
    if (event.inherits & (INHERIT_SIZE | INHERIT_SHOWN_SIZE)) != 0u {
        child.size = abs(base_size(parent, particle_key(parent)));
    }
    if event.ramps != 0u {
        let factors = over_life_factors(parent, event.ramps, child.age);
        if (event.inherits & INHERIT_SHOWN_COLOR) != 0u {
            child.tint = vec4f(base_color(parent, particle_key(parent)).rgb * factors.rgb, child.tint.a);
        }
        child.size *= select(1.0, abs(factors.w), (event.inherits & INHERIT_SHOWN_SIZE) != 0u);
    }
    if (event.inherits & INHERIT_NORMAL) != 0u {
        child.normal = select(particle_normal(parent), hit.normal, hit.happened);
    }
    return child;
}
