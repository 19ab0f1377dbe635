// Copies a full kernel's particles into the pool, where they are drawn like any others. A thread
// takes a slot. The constants in capitals and the binding of `heap` follow this file.

@group(0) @binding(0) var<uniform> dispatch: DispatchRange;
@group(0) @binding(1) var<storage, read_write> pool: array<vec4u>;
@group(0) @binding(2) var<storage> pages: array<Page>;
@group(0) @binding(3) var<storage> emitters: array<EmitterInstance>;
@group(0) @binding(4) var<storage, read_write> state: array<atomic<u32>>;

/// The group's additions to `SEEN_BORN`, `NON_FINITE` and `ALIVE`, ten bits each.
var<workgroup> sums: atomic<u32>;
const ONE_BORN = 1u;
const ONE_NON_FINITE = 1u << 10u;
const ONE_ALIVE = 1u << 20u;

/// What the kernel's members say of a particle's life, in seconds.
struct Life {
    alive: bool,
    /// Whether it is another particle than the slot held a step ago.
    is_new: bool,
    age: f32,
    lifetime: f32,
}

fn read_life(slot: Slot, was_alive: bool, was_age: f32, was_lifetime: f32) -> Life {
    let left = member_seconds(LIFE, slot.id, 1.0);
    let is_timed = LIFE.width > 0u && LIFE.scalar == FLOAT;
    let usual = keyed_range(emitters[slot.emitter].settings.lifetime, particle_key(slot), CHANNEL_LIFETIME);
    let is_reborn = KNOWS_BIRTHS && atomicLoad(&state[BIRTH_STEPS + slot.id]) == emitters[slot.emitter].step + 1u;
    let is_dead = member_lane(DEAD, slot.id, 0u, 0.0) != 0.0;
    var life = Life(left > 0.0 && !is_dead, !was_alive || is_reborn, member_seconds(AGE, slot.id, 0.0), member_seconds(LIFETIME, slot.id, usual));
    if AGE.width > 0u || (is_timed && LIFETIME.width > 0u) {
        life.age = select(max(life.lifetime - left, 0.0), life.age, AGE.width > 0u);
        life.is_new |= life.age < was_age * 0.9999;
    } else {
        life.is_new |= is_timed && left > was_lifetime * 1.00001 - was_age + 1e-5;
        life.age = select(was_age + STEP_SECONDS, 0.0, life.is_new);
    }
    // Some kernels do not store the particle that they kill, so its timer stops just short of 0.
    let has_stopped = life.is_new || left >= was_lifetime - was_age - 1e-5;
    life.alive &= !(is_timed && AGE.width == 0u && KEEPS_SLOTS && left < 1.1 * STEP_SECONDS && has_stopped && !is_reborn);
    if is_timed && LIFETIME.width == 0u {
        life.lifetime = life.age + left;
    }
    let ends_by_age = LIFE.width + DEAD.width == 0u && AGE.width > 0u && LIFETIME.width > 0u;
    life.alive &= !(life.age < 0.0) && !(ends_by_age && life.age >= life.lifetime);
    life.alive &= slot.id < atomicLoad(&state[SLOTS_IN_USE]);
    if atomicLoad(&state[CLOSED]) != 0u {
        life.alive &= !life.is_new && (LIFE.width + DEAD.width > 0u || ends_by_age);
    }
    if !KEEPS_SLOTS {
        // The next step moves it to another slot, so only the lifetime that it leaves here can tell of its death.
        let expires = (is_timed && left - STEP_SECONDS <= 0.0) || (ends_by_age && life.age + STEP_SECONDS >= life.lifetime);
        let next_age = life.age + STEP_SECONDS;
        life.lifetime = select(max(life.lifetime, next_age * 1.00001), min(life.lifetime, next_age * 0.99999), expires);
    }
    // The kernel alone decides when it dies.
    life.lifetime = max(life.lifetime, life.age * 1.000002 + 1e-6);
    return life;
}

/// A particle after the kernel's passes.
struct Moved {
    position: vec3f,
    velocity: vec3f,
    life: Life,
}

/// The point of the kernel's space that the pool's positions are relative to.
fn kernel_origin(emitter: u32) -> vec3f {
    return select(emitters[emitter].anchor, vec3f(0.0), is_local(emitter));
}

fn store_empty(slot: Slot) {
    store_values(slot, 0u, vec4f(0.0, 0.0, 0.0, AGE_EMPTY));
}

/// Pictures look back at a particle that died in the last step, and its children are born there.
fn store_death(slot: Slot, place: vec4f, motion: vec4f) {
    let lifetime = min(motion.w, (place.w + 1.0) * STEP_SECONDS);
    store_values(slot, 0u, vec4f(place.xyz + motion.xyz * (lifetime - place.w * STEP_SECONDS), place.w + 1.0));
    store_values(slot, 1u, vec4f(motion.xyz, lifetime));
}

/// Never 0, and the same for both signs of zero.
fn hash_position(position: vec3f) -> u32 {
    let bits = select(bitcast<vec3u>(position), vec3u(0u), position == vec3f(0.0));
    return hash_u32(bits.x ^ hash_u32(bits.y ^ hash_u32(bits.z))) | 1u;
}

/// Notes what a particle is like after its first step, for the message about a kernel that shows nothing.
fn observe(position: vec3f, is_sized: bool, is_opaque: bool, has_moved: bool) {
    if (atomicLoad(&state[SEEN]) & SEEN_ALL) != SEEN_ALL {
        let place = hash_position(position);
        let other = atomicExchange(&state[ANY_PLACE], place);
        let is_apart = other != 0u && other != place;
        atomicOr(&state[SEEN], SEEN_ALIVE | (u32(is_apart) * SEEN_APART) | (u32(is_sized) * SEEN_SIZED) | (u32(is_opaque) * SEEN_OPAQUE) | (u32(has_moved) * SEEN_MOVED));
    }
}

/// About a thousand slots are sampled.
const SAMPLE_STRIDE = max(CAPACITY / 1024u, 1u);
/// In m/s. It is more than gravity adds in a step to a particle that rests on a floor.
const MIN_HELD_SPEED = 0.5;
/// In metres.
const FAR_DISTANCE = 1e4;
/// In a particle's own widths, from its emitter. A view of the whole shows it narrower than a pixel.
const SPECK_DISTANCE = 500.0;

/// Counts how a particle moves, for the messages about a kernel that runs wrongly.
fn observe_motion(slot: Slot, position: vec3f, velocity: vec3f, size: f32, has_moved: bool) {
    // A list's particles change slots, so only a sum that ignores their order can tell whether any has moved.
    if !KEEPS_SLOTS && (atomicLoad(&state[SEEN]) & SEEN_MOVED) == 0u {
        atomicAdd(&state[PLACE_SUM], hash_position(position));
    }
    // One at random from each run of slots, since a fixed stride could meet only the roots of strands.
    if slot.id % SAMPLE_STRIDE == hash_u32(slot.id / SAMPLE_STRIDE) % SAMPLE_STRIDE {
        let is_still = SHOULD_MOVE && KEEPS_SLOTS && !has_moved;
        atomicAdd(&state[SAMPLED], 1u);
        if !is_still {
            atomicAdd(&state[MOVING], 1u);
        } else if length(velocity) > MIN_HELD_SPEED {
            atomicAdd(&state[HELD], 1u);
        }
        if length(position) > FAR_DISTANCE {
            atomicAdd(&state[FAR], 1u);
        }
        if distance(position, emitter_in_simulation_space(slot.emitter).translation) > SPECK_DISTANCE * size {
            atomicAdd(&state[SPECKS], 1u);
        }
    }
}

/// Gives what to add to the sums. `spare` takes a particle that dies as the slot is refilled or the list moves on, unless it is the slot itself.
fn export_slot(slot: Slot, spare: Slot) -> u32 {
    var place = vec4f(0.0, 0.0, 0.0, AGE_EMPTY);
    var motion = vec4f(0.0);
    // The pool has only now given it this slot.
    let is_fresh = slot.id >= emitters[slot.emitter].first_born;
    if !is_fresh {
        place = stream_values(slot, 0u);
    }
    if place.w >= 0.0 {
        motion = stream_values(slot, 1u);
    }
    let was_alive = place.w >= 0.0 && place.w < death_age(motion.w);
    let shift = emitters[slot.emitter].anchor_shift;
    if was_alive && !is_local(slot.emitter) && any(shift != vec3f(0.0)) {
        place += vec4f(shift, 0.0);
        shift_trail(slot, shift);
    }
    var moved = Moved(vec3f(0.0), vec3f(0.0), read_life(slot, was_alive, place.w * STEP_SECONDS, motion.w));
    let settings = &emitters[slot.emitter].settings;
    let is_replaced = moved.life.alive && moved.life.is_new;
    let has_expired = place.w + 1.0 >= death_age(motion.w);
    if HAS_SPARE_SLOTS && was_alive && select(has_expired, is_replaced, KEEPS_SLOTS) && spare.id != slot.id {
        for (var stream = 2u; stream < settings.streams; stream++) {
            store_bits(spare, stream, stream_bits(slot, stream));
        }
        store_death(spare, place, motion);
    }
    if !moved.life.alive {
        if was_alive && KEEPS_SLOTS {
            store_death(slot, place, motion);
        } else if is_fresh || place.w != AGE_EMPTY {
            store_empty(slot);
        }
        return 0u;
    }
    if moved.life.is_new && settings.hit_stream != 0u {
        store_bits(slot, settings.hit_stream, vec4u(0u));
    }
    if settings.normal_stream != 0u {
        store_bits(slot, settings.normal_stream, vec4u(0u));
    }

    moved.velocity = member_velocity(slot.id);
    if INTEGRATES && !moved.life.is_new {
        set_member_vector(POSITION, slot.id, member_vector(POSITION, slot.id) + moved.velocity * STEP_SECONDS / SUBSTEPS);
    }
    moved.position = member_vector(POSITION, slot.id) - kernel_origin(slot.emitter);
    let continues = KEEPS_SLOTS && !moved.life.is_new;
    if VELOCITY.width == 0u && continues {
        moved.velocity = (moved.position - place.xyz) * STEPS_PER_SECOND;
    }
    var finite = is_finite(vec4f(moved.position, moved.life.age)) && is_finite(vec4f(moved.velocity, moved.life.lifetime));
    if finite && (continues || !KEEPS_SLOTS) {
        let start = select(moved.position - moved.velocity * STEP_SECONDS, place.xyz, continues);
        collide_move(slot, &moved, start, select(moved.velocity, motion.xyz, continues));
    }
    let position = moved.position;
    let life = moved.life;
    var velocity = moved.velocity;
    var color = vec4f(1.0);
    if COLOR.width > 0u {
        color = member_color(slot.id);
        finite &= is_finite(color);
    }
    if settings.color_stream != 0u {
        store_values(slot, settings.color_stream, color * select(color_at_birth(slot.emitter, particle_key(slot)), vec4f(1.0), COLOR_IS_FINAL));
    }
    let size = member_lane(SIZE, slot.id, 0u, size_at_birth(slot.emitter, particle_key(slot)));
    if settings.size_stream != 0u {
        store_values(slot, settings.size_stream, vec4f(size));
        finite &= is_finite(vec4f(size));
    }
    if !finite {
        store_values(slot, 0u, vec4f(0.0, 0.0, 0.0, AGE_NON_FINITE));
        return select(ONE_NON_FINITE, 0u, place.w == AGE_NON_FINITE);
    }
    if !life.is_new {
        // Its velocity at birth may carry it for a step or two, though the kernel stops it at once. One that a hit has killed will get no older.
        let is_past_birth = place.w >= 2.0 || !life.alive || AGE.width + LIFETIME.width > 0u;
        let has_moved = is_past_birth && any(position != place.xyz);
        // In a list of mortal particles, a slot seldom holds one for long enough to tell, so they count as moving.
        observe(position, size != 0.0, color.a > 0.0, select(has_moved, LIFE.width + AGE.width > 0u, !KEEPS_SLOTS) || !SHOULD_MOVE);
        if is_past_birth {
            observe_motion(slot, position, velocity, size, has_moved);
        }
    }
    if settings.trail_stream != 0u {
        let is_new = life.is_new || (emitters[slot.emitter].flags & EMITTER_NEW_STREAMS) != 0u;
        let end = vec4f(position, life.age);
        let travel = vec4f(select(vec3f(0.0), velocity, VELOCITY.width > 0u), 1.0) * STEP_SECONDS;
        let start = select(end - travel, end, is_new);
        if record_trail(slot, is_new, start.xyz - place.xyz, start, end) && VELOCITY.width == 0u {
            // A velocity taken from the change in position would carry the particle across the gap.
            velocity = vec3f(0.0);
        }
    }
    let keeps_heading = length(velocity) <= SLOWEST_HEADING && !life.is_new && is_stored(slot.emitter, settings.heading_stream);
    if settings.heading_stream != 0u && !keeps_heading {
        store_values(slot, settings.heading_stream, vec4f(direction_or(velocity, vec3f(0.0)), 0.0));
    }
    store_values(slot, 0u, vec4f(position, life.age * STEPS_PER_SECOND));
    store_values(slot, 1u, vec4f(velocity, life.lifetime));
    return select(0u, ONE_ALIVE, life.alive) + select(0u, ONE_BORN, life.is_new);
}

/// The spare slots start at this page.
const SPARE_PAGE = (CAPACITY + PAGE_SLOTS - 1u) / PAGE_SLOTS;

@compute @workgroup_size(GROUP_THREADS)
fn export_particles(invocation: Invocation) {
    if invocation.local == 0u {
        atomicStore(&sums, 0u);
    }
    workgroupBarrier();
    let page = thread_index(invocation) / PAGE_SLOTS;
    if page < dispatch.count {
        let slot = slot_in(pages[dispatch.first + page], invocation.local % PAGE_SLOTS);
        if slot.id < CAPACITY {
            var spare = slot;
            if HAS_SPARE_SLOTS && page + SPARE_PAGE < dispatch.count {
                spare = slot_in(pages[dispatch.first + page + SPARE_PAGE], invocation.local % PAGE_SLOTS);
                store_empty(spare);
            }
            atomicAdd(&sums, export_slot(slot, spare));
        } else if page < SPARE_PAGE || slot.id - SPARE_PAGE * PAGE_SLOTS >= CAPACITY {
            store_empty(slot);
        }
    }
    workgroupBarrier();
    if invocation.local < 3u {
        let sum = extractBits(atomicLoad(&sums), invocation.local * 10u, 10u);
        if sum != 0u {
            atomicAdd(&state[SEEN_BORN + invocation.local], sum);
        }
    }
}
