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

/// Keeps the ring of places and ages, in seconds, that a trail is drawn through. A new ring holds
/// only where the particle stood `before` this step.
fn record_trail(slot: Slot, is_new: bool, before: vec4f, now: vec4f) {
    let emitter = &emitters[runs[slot.run].emitter];
    for (var index = 0u; is_new && index < emitter.trail_samples; index++) {
        store_values(slot, emitter.trail_stream + index, before);
    }
    let step = runs[slot.run].step;
    if step % emitter.trail_stride == 0u {
        store_values(slot, emitter.trail_stream + step / emitter.trail_stride % emitter.trail_samples, now);
    }
}
