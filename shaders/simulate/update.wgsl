// The main pass of a step: it gives birth, applies forces and kernels, moves, collides and kills.
// A thread takes a slot.

/// Whether the batch's emitters may have varying forces, a mesh shape, an actor, a parent or neighbours.
override EXTENDED: bool;
/// Whether they may collide.
override COLLIDING: bool;
/// Whether they have hook kernels.
override HOOKS: bool;

@group(0) @binding(0) var<uniform> dispatch: DispatchRange;
@group(0) @binding(1) var<storage, read_write> pool: array<vec4u>;
@group(0) @binding(2) var<storage> pages: array<Page>;
@group(0) @binding(3) var<storage> emitters: array<EmitterInstance>;
@group(0) @binding(4) var<storage> heap: array<vec4u>;
@group(0) @binding(5) var<storage> births: array<Births>;
@group(0) @binding(6) var<storage> scratch: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> outcomes: array<Outcome>;

// A birth that thinning held back comes with its true age. Unless its motion has a closed form, it
// catches up in substeps, and stands still for whatever time these limits leave over.
const MAX_SUBSTEPS = 128.0;
const LONGEST_SUBSTEP = 4.0;

/// A particle while it takes a step. Times count steps.
struct Progress {
    /// Its age at the end of the substep, and the substep's length.
    age: f32,
    steps: f32,
    /// From the end of the substep to the end of the step.
    lag: f32,
    /// See `Newborn`.
    from_parent: vec3f,
    /// Its position after the kernels, and how far they moved it.
    start: vec3f,
    kernel_shift: vec3f,
    heading: vec3f,
    /// For the page's `Outcome`.
    events: u32,
    is_finite: bool,
}

/// What a path adds to a follower's move, and to its velocity.
struct Carry {
    shift: vec3f,
    velocity: vec3f,
}

fn follows_path(emitter: u32) -> bool {
    return EXTENDED && (emitters[emitter].settings.flags & SETTINGS_FOLLOWS) != 0u;
}

/// Moves the particle, and the positions that it remembers, from the last step's anchor to this one's.
fn follow_anchor(slot: Slot, p: ptr<function, Particle>) {
    let shift = emitters[slot.emitter].anchor_shift;
    if is_local(slot.emitter) || all(shift == vec3f(0.0)) {
        return;
    }
    p.position += shift;
    if EXTENDED {
        shift_trail(slot, shift);
    }
    if follows_path(slot.emitter) {
        shift_follower(slot, shift);
    }
}

/// Runs the `spawn` or the `update` hooks. They see true world positions, which are coarse far from
/// the origin, so a coordinate that they leave alone keeps its precise value.
fn run_hooks(p: ptr<function, Particle>, is_spawn: bool, ctx: Context) {
    let relative = p.position;
    let shown = relative + host_origin();
    p.position = shown;
    if is_spawn {
        hooks_spawn(p, ctx);
    } else {
        hooks_update(p, ctx);
    }
    p.position = select(p.position - host_origin(), relative, bitcast<vec3u>(p.position) == bitcast<vec3u>(shown));
}

fn update_heading(progress: ptr<function, Progress>, emitter: u32, velocity: vec3f) {
    if length(velocity) > SLOWEST_HEADING * emitter_in_simulation_space(emitter).scale {
        progress.heading = normalize(velocity);
    }
}

/// Applies forces, kernels, the move and collisions for one substep. `neighbors` is the particle's
/// index in the list of slots, if its neighbours have acted on it.
fn advance(slot: Slot, p: ptr<function, Particle>, progress: ptr<function, Progress>, neighbors: u32) {
    let emitter = slot.emitter;
    let settings = &emitters[emitter].settings;
    let steps = progress.steps;
    let dt = steps * STEP_SECONDS;
    let time = emitters[emitter].time - progress.lag * STEP_SECONDS;
    p.age = progress.age * STEP_SECONDS;

    // Forces and the move go by the middle of the step.
    var state: ForceState;
    state.emitter = emitter;
    state.dt = dt;
    state.time = time;
    state.life = life_fraction(progress.age - 0.5 * steps, p.lifetime);
    if EXTENDED && holds_particles(emitter) {
        state.life = life_fraction_of(slot, progress.age - 0.5 * steps, p.lifetime);
    }
    state.speed_scale = settings.speed_scale;
    state.acceleration = world_axes_in_simulation_space(emitter, emitters[emitter].acceleration);
    state.drag = emitters[emitter].drag;
    if follows_path(emitter) {
        p.velocity -= carried_velocity(slot);
    }
    let is_stuck = stays_on_skin(slot, p, state.life);
    let first_velocity = p.velocity;
    var separation = vec3f(0.0);
    if EXTENDED {
        state.speed_scale *= heap_curve(settings.speed_over_life, state.life);
        state.space = emitter_in_simulation_space(emitter);
        // Taken at the start of the move, a pull toward a point would add energy with every step.
        state.position = p.position + p.velocity * (0.5 * dt * state.speed_scale);
        state.velocity = p.velocity;
        accelerate(&state);
        if neighbors != NO_NEIGHBORS {
            separation = add_neighbors(&state, p, neighbors);
        }
    }
    var motion = integrate(p.velocity, state.acceleration, state.drag, dt);
    motion.correction += separation;
    let by_forces = motion.velocity - p.velocity;
    if EXTENDED {
        state.position = p.position;
        state.velocity = motion.velocity;
        state.correction = motion.correction;
        constrain(&state);
        motion = Motion(state.velocity, state.correction);
    }
    p.velocity = motion.velocity;

    if HOOKS {
        let shown_age = p.age;
        let position = p.position;
        run_hooks(p, false, Context(dt, time));
        progress.kernel_shift = p.position - position;
        // Converting back would round an age that no kernel touched.
        if bitcast<u32>(p.age) != bitcast<u32>(shown_age) {
            progress.age = p.age * STEPS_PER_SECOND;
        }
    }
    progress.is_finite &= is_finite(vec4f(progress.age, p.lifetime, 0.0, 0.0));
    progress.age = max(progress.age, 0.0);
    p.lifetime = max(p.lifetime, 0.0);
    if EXTENDED && settings.heading_stream != 0u {
        update_heading(progress, emitter, p.velocity);
    }

    // A particle that dies within the step stops there.
    let lived = saturate(1.0 - max(progress.age - p.lifetime * STEPS_PER_SECOND, 0.0) / max(steps, 1e-9));
    var displacement = (p.velocity * dt + motion.correction * (2.0 - lived)) * (lived * state.speed_scale);
    var carry: Carry;
    if follows_path(emitter) {
        carry = follow_path(slot, p, progress, lived, state.speed_scale);
        displacement += carry.shift;
    }
    progress.start = p.position;
    if is_stuck {
        ride_on_skin(slot, p, progress.lag + steps * (1.0 - lived));
    } else if COLLIDING && settings.colliders != 0u && is_finite(vec4f(p.position + displacement, 0.0)) {
        let change = p.velocity - first_velocity;
        let free = FreeMove(displacement, state.acceleration, state.drag, separation, change, change - by_forces, lived, state.speed_scale);
        collide(slot, p, progress, free);
        if settings.heading_stream != 0u {
            update_heading(progress, emitter, p.velocity);
        }
    } else {
        p.position = add_unbiased(p.position, displacement, emitters[emitter].step);
    }
    if follows_path(emitter) {
        p.velocity += carry.velocity;
        update_heading(progress, emitter, p.velocity);
    }
    if EXTENDED {
        state.position = progress.start;
        state.displacement = p.position - progress.start;
        state.killed_at = 2.0;
        cull(&state);
        if state.killed_at <= 1.0 {
            p.position = mix(progress.start, p.position, state.killed_at);
            p.lifetime = clamp((progress.age - steps * (1.0 - state.killed_at)) * STEP_SECONDS, 0.0, p.lifetime);
        }
    }
}

/// Writes the particle back, and returns whether all of it is finite.
fn store_particle(slot: Slot, p: Particle, progress: Progress) -> bool {
    let settings = &emitters[slot.emitter].settings;
    var finite = progress.is_finite && is_finite(vec4f(p.position, 0.0)) && is_finite(vec4f(p.velocity, 0.0));
    if (EXTENDED || HOOKS) && settings.color_stream != 0u {
        store_values(slot, settings.color_stream, p.color);
        finite &= is_finite(p.color);
    }
    if (EXTENDED || HOOKS) && settings.size_stream != 0u {
        store_values(slot, settings.size_stream, vec4f(p.size));
        finite &= is_finite(vec4f(p.size));
    }
    if HOOKS && has_extra_settings(slot.emitter) {
        finite &= hook_streams_are_finite(slot);
    }
    if EXTENDED && settings.heading_stream != 0u {
        store_values(slot, settings.heading_stream, vec4f(progress.heading, 0.0));
    }
    if EXTENDED && settings.trail_stream != 0u {
        let start = vec4f(progress.start, (progress.age - progress.steps) * STEP_SECONDS);
        record_trail(slot, host_is_new, progress.kernel_shift, start, vec4f(p.position, progress.age * STEP_SECONDS));
    }
    if EXTENDED && host_is_new && settings.ribbon_stream != 0u {
        store_bits(slot, settings.ribbon_stream, vec4u(emitters[slot.emitter].flags >> EMITTER_TELEPORTS_SHIFT, bitcast<vec3u>(born_half_span)));
    }
    store_values(slot, 0u, vec4f(p.position, select(AGE_NON_FINITE, progress.age, finite)));
    store_values(slot, 1u, vec4f(p.velocity, p.lifetime));
    return finite;
}

/// A workgroup takes one page. A larger one is no faster, and waits longer for its slowest sweep.
@compute @workgroup_size(PAGE_SLOTS)
fn update_particles(invocation: Invocation) {
    if group_index(invocation) >= dispatch.count {
        return;
    }
    let page_index = dispatch.first + group_index(invocation);
    let page = pages[page_index];
    let slot = slot_in(page, invocation.local);
    let emitter = page.emitter;
    let is_newborn = invocation.local >= page.filled;

    var position_and_age: vec4f;
    var velocity_and_lifetime: vec4f;
    if !is_newborn {
        position_and_age = stream_values(slot, 0u);
        velocity_and_lifetime = stream_values(slot, 1u);
    }
    let settings = &emitters[emitter].settings;
    let key = particle_key(slot);
    var p: Particle;
    var progress: Progress;
    progress.is_finite = true;
    var neighbors = NO_NEIGHBORS;
    if is_newborn {
        let nth = slot.id - emitters[emitter].first_born;
        if nth >= emitters[emitter].born {
            return;
        }
        let born = give_birth(slot, key, nth);
        let lifetime = keyed_range(settings.lifetime, key, CHANNEL_LIFETIME);
        p = Particle(born.position, born.velocity, 0.0, lifetime, size_at_birth(emitter, key) * born.size, color_at_birth(emitter, key) * born.tint, slot.id);
        progress.age = born.age;
        progress.steps = born.age;
        progress.from_parent = born.from_parent;
        progress.heading = direction_or(born.velocity, vec3f(0.0));
        if EXTENDED && settings.normal_stream != 0u {
            store_values(slot, settings.normal_stream, vec4f(born.normal, 0.0));
        }
        if COLLIDING && settings.hit_stream != 0u {
            store_bits(slot, settings.hit_stream, vec4u(0u));
        }
    } else if position_and_age.w < 0.0 {
        return;
    } else if position_and_age.w >= death_age(velocity_and_lifetime.w) {
        pool[slot.index].w = bitcast<u32>(AGE_EMPTY);
        return;
    } else {
        p = Particle(position_and_age.xyz, velocity_and_lifetime.xyz, 0.0, velocity_and_lifetime.w, base_size(slot, key), base_color(slot, key), slot.id);
        follow_anchor(slot, &p);
        progress.age = position_and_age.w + 1.0;
        progress.steps = 1.0;
        if EXTENDED && is_stored(emitter, settings.heading_stream) {
            progress.heading = stream_values(slot, settings.heading_stream).xyz;
        }
        if EXTENDED && emitters[emitter].grid != 0u {
            neighbors = page_index * PAGE_SLOTS + invocation.local;
        }
    }

    host_slot = slot;
    host_is_new = is_newborn || (emitters[emitter].flags & EMITTER_NEW_STREAMS) != 0u;
    if host_is_new && follows_path(emitter) {
        begin_following(slot, &p, is_newborn, progress.steps);
    }
    if host_is_new {
        reset_skin_point(slot, is_newborn);
    }
    if HOOKS {
        neighbor_centre = p.position;
        if host_is_new && has_extra_settings(emitter) {
            reset_hook_streams(slot);
        }
        hooks_begin();
        if is_newborn {
            let dt = progress.steps * STEP_SECONDS;
            run_hooks(&p, true, Context(dt, emitters[emitter].time - dt));
            progress.age += p.age * STEPS_PER_SECOND;
            birth_is_triggered = false;
            neighbor_centre = p.position;
        }
    }

    if EXTENDED && has_extra_settings(emitter) {
        let killed_at_spawn = p.age > 0.0 && p.age >= p.lifetime;
        p.lifetime = record_life(slot, host_is_new, killed_at_spawn, progress.age, p.lifetime);
    }

    var substeps = 1.0;
    if (EXTENDED || HOOKS) && progress.steps > 2.0 {
        let whole = progress.steps;
        substeps = min(ceil(whole / clamp(whole / 32.0, 1.0, LONGEST_SUBSTEP)), MAX_SUBSTEPS);
        progress.steps = min(whole / substeps, LONGEST_SUBSTEP);
        progress.lag = whole - progress.steps;
        progress.age -= progress.lag;
    }
    loop {
        advance(slot, &p, &progress, neighbors);
        substeps -= 1.0;
        if !(EXTENDED || HOOKS) || substeps <= 0.0 || !(progress.age < death_age(p.lifetime)) {
            break;
        }
        progress.age += progress.steps;
        progress.lag -= progress.steps;
        progress.from_parent = vec3f(0.0);
    }
    progress.age += progress.lag;
    hooks_end();

    var events = progress.events;
    if !store_particle(slot, p, progress) {
        events += ONE_DEATH + ONE_NON_FINITE;
    } else if progress.age >= death_age(p.lifetime) {
        events += ONE_DEATH;
    } else {
        atomicStore(&outcomes[page_index].occupied, 1u);
    }
    if events != 0u {
        atomicAdd(&outcomes[page_index].events, events);
    }
}
