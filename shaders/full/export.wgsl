// Copies a full kernel's particles into the pool, where they are drawn like any others. A thread
// takes a slot. The kernel's buffers, `source_word` and a `Source` for each member follow this file.

@group(0) @binding(0) var<uniform> dispatch: DispatchRange;
@group(0) @binding(1) var<storage, read_write> pool: array<vec4u>;
@group(0) @binding(2) var<storage> pages: array<Page>;
@group(0) @binding(3) var<storage> emitters: array<EmitterInstance>;
@group(0) @binding(4) var<storage, read_write> state: array<atomic<u32>>;
/// Nothing here reads it, so it is never bound.
@group(1) @binding(0) var<storage> heap: array<vec4u>;

const FLOAT = 0u;
const SIGNED = 1u;
const UNSIGNED = 2u;

/// Where a member lies, in words. Its width is 0 if the kernel has none.
struct Source {
    store: u32,
    first_word: u32,
    stride: u32,
    width: u32,
    scalar: u32,
}

/// The group's additions to `SEEN_BORN`, `NON_FINITE` and `ALIVE`, ten bits each.
var<workgroup> sums: atomic<u32>;
const ONE_BORN = 1u;
const ONE_NON_FINITE = 1u << 10u;
const ONE_ALIVE = 1u << 20u;

fn member_word(source: Source, id: u32, lane: u32) -> u32 {
    return source_word(source.store, source.first_word + id * source.stride + lane);
}

fn member_lane(source: Source, id: u32, lane: u32, otherwise: f32) -> f32 {
    if lane >= source.width {
        return otherwise;
    }
    let word = member_word(source, id, lane);
    let whole = select(f32(word), f32(bitcast<i32>(word)), source.scalar == SIGNED);
    return select(whole, bitcast<f32>(word), source.scalar == FLOAT);
}

fn member_vector(source: Source, id: u32) -> vec3f {
    return vec3f(member_lane(source, id, 0u, 0.0), member_lane(source, id, 1u, 0.0), member_lane(source, id, 2u, 0.0));
}

fn member_color(id: u32) -> vec4f {
    if COLOR.scalar != FLOAT {
        return unpack4x8unorm(member_word(COLOR, id, 0u));
    }
    return vec4f(member_vector(COLOR, id), member_lane(COLOR, id, 3u, 1.0));
}

/// What the kernel's members say of a particle's life, in seconds.
struct Life {
    alive: bool,
    /// Whether it is another particle than the slot held a step ago.
    is_new: bool,
    age: f32,
    lifetime: f32,
}

fn read_life(slot: Slot, was_alive: bool, was_age: f32, was_lifetime: f32) -> Life {
    let left = member_lane(LIFE, slot.id, 0u, 1.0);
    let is_timed = LIFE.width > 0u && LIFE.scalar == FLOAT;
    let usual = keyed_range(emitters[slot.emitter].settings.lifetime, particle_key(slot), CHANNEL_LIFETIME);
    var life = Life(left > 0.0, !was_alive, member_lane(AGE, slot.id, 0u, 0.0), member_lane(LIFETIME, slot.id, 0u, usual));
    if AGE.width > 0u || (is_timed && LIFETIME.width > 0u) {
        life.age = select(max(life.lifetime - left, 0.0), life.age, AGE.width > 0u);
        life.is_new |= life.age < was_age * 0.9999;
    } else {
        life.is_new |= is_timed && left > was_lifetime * 1.00001 - was_age + 1e-5;
        life.age = select(was_age + STEP_SECONDS, 0.0, life.is_new);
    }
    if is_timed && LIFETIME.width == 0u {
        life.lifetime = life.age + left;
    }
    let ends_by_age = LIFE.width == 0u && AGE.width > 0u && LIFETIME.width > 0u;
    life.alive &= !(life.age < 0.0) && !(ends_by_age && life.age >= life.lifetime);
    life.alive &= slot.id < atomicLoad(&state[SLOTS_IN_USE]);
    if atomicLoad(&state[CLOSED]) != 0u {
        life.alive &= !life.is_new && (LIFE.width > 0u || ends_by_age);
    }
    // The kernel alone decides when it dies.
    life.lifetime = max(life.lifetime, life.age * 1.000002 + 1e-6);
    return life;
}

/// Gives what to add to the sums.
fn export_slot(slot: Slot) -> u32 {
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
    let life = read_life(slot, was_alive, place.w * STEP_SECONDS, motion.w);
    if !life.alive {
        if was_alive {
            // Pictures look back at a particle that died in the last step, and its children are born there.
            let lifetime = min(motion.w, (place.w + 1.0) * STEP_SECONDS);
            store_values(slot, 0u, vec4f(place.xyz + motion.xyz * (lifetime - place.w * STEP_SECONDS), place.w + 1.0));
            store_values(slot, 1u, vec4f(motion.xyz, lifetime));
        } else if is_fresh || place.w != AGE_EMPTY {
            store_values(slot, 0u, vec4f(0.0, 0.0, 0.0, AGE_EMPTY));
        }
        return 0u;
    }

    let position = member_vector(POSITION, slot.id) - select(emitters[slot.emitter].anchor, vec3f(0.0), is_local(slot.emitter));
    var velocity = member_vector(VELOCITY, slot.id);
    if VELOCITY.width == 0u && KEEPS_SLOTS && !life.is_new {
        velocity = (position - place.xyz) * STEPS_PER_SECOND;
    }
    let settings = &emitters[slot.emitter].settings;
    var finite = is_finite(vec4f(position, life.age)) && is_finite(vec4f(velocity, life.lifetime));
    if COLOR.width > 0u {
        let color = member_color(slot.id) * color_at_birth(slot.emitter, particle_key(slot));
        store_values(slot, settings.color_stream, color);
        finite &= is_finite(color);
    }
    if SIZE.width > 0u {
        let size = vec4f(member_lane(SIZE, slot.id, 0u, 0.0));
        store_values(slot, settings.size_stream, size);
        finite &= is_finite(size);
    }
    if !finite {
        store_values(slot, 0u, vec4f(0.0, 0.0, 0.0, AGE_NON_FINITE));
        return select(ONE_NON_FINITE, 0u, place.w == AGE_NON_FINITE);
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
    return ONE_ALIVE + select(0u, ONE_BORN, life.is_new);
}

@compute @workgroup_size(GROUP_THREADS)
fn export_particles(invocation: Invocation) {
    if invocation.local == 0u {
        atomicStore(&sums, 0u);
    }
    workgroupBarrier();
    let page = thread_index(invocation) / PAGE_SLOTS;
    if page < dispatch.count {
        let slot = slot_in(pages[dispatch.first + page], invocation.local % PAGE_SLOTS);
        // `table_length` is the capacity.
        if slot.id < dispatch.table_length {
            atomicAdd(&sums, export_slot(slot));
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
