// Takes one step: gives birth, applies forces and kernels, moves and kills. A thread takes a slot.

/// Whether any emitter of the batch has a force field, a mesh shape, a parent or neighbours.
override RICH: bool;
/// Whether any collides.
override COLLIDING: bool;

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage, read_write> pool: array<vec4u>;
@group(0) @binding(2) var<storage> pages: array<Page>;
@group(0) @binding(3) var<storage> runs: array<Run>;
@group(0) @binding(4) var<storage> emitters: array<Emitter>;
@group(0) @binding(5) var<storage> heap: array<vec4u>;
@group(0) @binding(6) var<storage> births: array<Births>;
@group(0) @binding(7) var<storage> scratch: array<vec4u>;
@group(0) @binding(8) var<storage, read_write> outcomes: array<Outcome>;

/// A vector given in the world's axes, at the instance's scale, in a run's simulation space.
fn world_axes_in_simulation_space(run: u32, vector: vec3f) -> vec3f {
    if is_local(runs[run].emitter) {
        return unrotate_by(runs[run].pose.rotation, vector);
    }
    return vector * runs[run].pose.scale;
}

/// A workgroup takes one page. A larger one is no faster, and waits longer for its slowest sweep.
@compute @workgroup_size(PAGE_SLOTS)
fn take_step(invocation: Invocation) {
    if group_index(invocation) >= batch.count {
        return;
    }
    let page_index = batch.first + group_index(invocation);
    let page = pages[page_index];
    let lane = invocation.local;
    let slot = slot_in(page, lane);
    let run = page.run;
    let newborn = lane >= page.filled;

    var place: vec4f;
    var motion: vec4f;
    if !newborn {
        place = stream_values(slot, 0u);
        motion = stream_values(slot, 1u);
    }
    let emitter = runs[run].emitter;
    let key = particle_key(slot);
    var p: Particle;
    // The age at the end of the step, and how much of the step the particle takes, both in steps.
    var age = place.w + 1.0;
    var steps = 1.0;
    var from_parent = vec3f(0.0);
    if newborn {
        let nth = slot.id - runs[run].first_born;
        if nth >= runs[run].born {
            return;
        }
        let born = give_birth(slot, key, nth);
        let lifetime = keyed_range(emitters[emitter].lifetime, key, CHANNEL_LIFETIME);
        let color = color_at_birth(emitter, key) * born.tint;
        p = Particle(born.position, born.velocity, 0.0, lifetime, size_at_birth(emitter, key), color, slot.id);
        age = born.age;
        steps = born.age;
        from_parent = born.from_parent;
        if RICH && emitters[emitter].normal_stream != 0u {
            store_values(slot, emitters[emitter].normal_stream, vec4f(born.normal, 0.0));
        }
        if COLLIDING && emitters[emitter].hit_stream != 0u {
            store_bits(slot, emitters[emitter].hit_stream, vec4u(0u));
        }
    } else if place.w < 0.0 {
        return;
    } else if place.w >= death_age(motion.w) {
        pool[slot.index].w = bitcast<u32>(BURIED);
        return;
    } else {
        p = Particle(place.xyz, motion.xyz, 0.0, motion.w, base_size(slot, key), base_color(slot, key), slot.id);
    }

    let dt = steps * STEP_SECONDS;
    host_slot = slot;
    host_is_new = newborn || (runs[run].flags & RUN_ADOPTING) != 0u;
    neighbor_centre = p.position;
    hooks_begin();
    if newborn {
        hooks_spawn(&p, Context(dt, runs[run].time - dt));
        age += p.age * STEPS_PER_SECOND;
        neighbor_centre = p.position;
    }
    p.age = age * STEP_SECONDS;

    // Forces and the move go by the middle of the step.
    let life = life_fraction(age - 0.5 * steps, p.lifetime);
    let gravity = world_axes_in_simulation_space(run, emitters[emitter].acceleration);
    var push = Push(gravity, emitters[emitter].drag, vec3f(0.0));
    let first_velocity = p.velocity;
    var pace = 1.0;
    if RICH {
        pace = heap_curve(emitters[emitter].speed_over_life, life);
        // Taken at the start of the way, a pull toward a point would add energy with every step.
        add_forces(&push, slot, p.position + p.velocity * (0.5 * dt * pace), life);
        if runs[run].grid != 0u && !newborn {
            add_neighbors(&push, &p, run, page_index * PAGE_SLOTS + lane);
        }
    }
    var flight = fly(p.velocity, push.acceleration, push.drag, dt);
    flight.correction += push.shove;
    let by_forces = flight.velocity - p.velocity;
    if RICH {
        steer(&flight, slot, p.position, life, dt, pace);
    }
    p.velocity = flight.velocity;

    let shown_age = p.age;
    let shown_position = p.position;
    hooks_update(&p, Context(dt, runs[run].time));
    hooks_end();
    // Converting back would round an age that no kernel touched.
    if bitcast<u32>(p.age) != bitcast<u32>(shown_age) {
        age = p.age * STEPS_PER_SECOND;
    }
    var finite = is_finite(vec4f(age, p.lifetime, 0.0, 0.0));
    age = max(age, 0.0);
    p.lifetime = max(p.lifetime, 0.0);

    // A particle that dies within the step stops there.
    let lived = saturate(1.0 - max(age - p.lifetime * STEPS_PER_SECOND, 0.0) / max(steps, 1e-9));
    let way = (p.velocity * dt + flight.correction * (2.0 - lived)) * (lived * pace);
    let start = p.position;
    var events = 0u;
    if COLLIDING && emitters[emitter].collision != 0u && is_finite(vec4f(start + way, 0.0)) {
        let change = p.velocity - first_velocity;
        events = collide(slot, &p, Stride(way, push, change, change - by_forces, from_parent, steps, lived, pace, age));
    } else {
        p.position += way;
    }
    if RICH {
        apply_kill_volumes(slot, &p, start, age, steps);
    }

    finite &= is_finite(vec4f(p.position, 0.0)) && is_finite(vec4f(p.velocity, 0.0));
    if emitters[emitter].color_stream != 0u {
        store_values(slot, emitters[emitter].color_stream, p.color);
        finite &= is_finite(p.color);
    }
    if emitters[emitter].size_stream != 0u {
        store_values(slot, emitters[emitter].size_stream, vec4f(p.size));
        finite &= is_finite(vec4f(p.size));
    }
    if emitters[emitter].trail_stream != 0u {
        record_trail(slot, host_is_new, start - shown_position, vec4f(start, (age - steps) * STEP_SECONDS), vec4f(p.position, age * STEP_SECONDS));
    }
    if host_is_new && emitters[emitter].ribbon_stream != 0u {
        store_bits(slot, emitters[emitter].ribbon_stream, vec4u(runs[run].flags >> RUN_TELEPORTS_SHIFT));
    }
    store_values(slot, 0u, vec4f(p.position, select(SPOILT, age, finite)));
    store_values(slot, 1u, vec4f(p.velocity, p.lifetime));

    if !finite {
        events += ONE_DEATH + ONE_NON_FINITE;
    } else if age >= death_age(p.lifetime) {
        events += ONE_DEATH;
    } else {
        atomicStore(&outcomes[page_index].occupied, 1u);
    }
    if events != 0u {
        atomicAdd(&outcomes[page_index].events, events);
    }
}
