// Writes particles to the pool, for the step and for the export of full kernels.

fn store_bits(slot: Slot, stream: u32, bits: vec4u) {
    pool[slot.index + stream * PAGE_SLOTS] = bits;
}

fn store_values(slot: Slot, stream: u32, values: vec4f) {
    store_bits(slot, stream, bitcast<vec4u>(values));
}

/// Tests the bits, since a compiler may assume that no comparison meets a NaN.
fn is_finite(values: vec4f) -> bool {
    return all((bitcast<vec4u>(values) & vec4u(0x7f800000u)) != vec4u(0x7f800000u));
}

/// A kernel's write to `position` is a teleport when it moves the particle this many times as far as
/// such writes lately have in a step. A kernel that animates the position therefore keeps its trail.
const TELEPORT_RATIO = 4.0;
/// Shorter moves are never teleports. In metres, before the instance's scale.
const SHORTEST_TELEPORT = 0.02;

fn store_trail_sample(slot: Slot, number: u32, sample: vec4f, follows_gap: bool) {
    let bits = bitcast<vec4u>(sample);
    let age = (bits.w & ~TRAIL_GAP) | select(0u, TRAIL_GAP, follows_gap);
    store_bits(slot, trail_sample_stream(slot.emitter, number), vec4u(bits.xyz, age));
}

/// Updates the ring of trail samples, and returns whether the particle teleported in this step.
///
/// A kernel moved the particle by `shift`, to `start`, and it then travelled to `end`. Both hold a
/// position and an age in seconds. A new ring holds only `start`.
fn record_trail(slot: Slot, is_new: bool, shift: vec3f, start: vec4f, end: vec4f) -> bool {
    let settings = &emitters[slot.emitter].settings;
    for (var number = 0u; is_new && number < settings.trail_samples; number++) {
        store_trail_sample(slot, number, start, false);
    }
    let newest = newest_trail_sample(slot.emitter);
    let has_arrival = has_pending_arrival(slot);
    if !is_new && any(shift != vec3f(0.0)) {
        let departure = vec4f(start.xyz - shift, start.w);
        let earlier = trail_sample(slot, select(newest - 1u, newest, has_arrival));
        let steps = max((start.w - earlier.age) * STEPS_PER_SECOND, 1.0);
        let usual_shift = (departure.xyz - earlier.position) / steps - (end.xyz - start.xyz);
        let shortest = SHORTEST_TELEPORT * emitter_in_simulation_space(slot.emitter).scale;
        if length(shift) > TELEPORT_RATIO * length(usual_shift) + shortest {
            // The two samples around the gap move to its very ends.
            if !has_arrival {
                store_trail_sample(slot, newest, departure, trail_sample(slot, newest).follows_gap);
            }
            store_trail_sample(slot, newest + 1u, start, true);
            return true;
        }
    }
    if emitters[slot.emitter].step % settings.trail_stride == 0u && !has_arrival {
        store_trail_sample(slot, newest + 1u, end, false);
    }
    return false;
}

/// Moves the ring of trail samples, when the anchor has moved the other way.
fn shift_trail(slot: Slot, shift: vec3f) {
    for (var number = 0u; number < emitters[slot.emitter].settings.trail_samples; number++) {
        let sample = trail_sample(slot, number);
        store_trail_sample(slot, number, vec4f(sample.position + shift, sample.age), sample.follows_gap);
    }
}
