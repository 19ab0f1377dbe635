// Writes the streams of pool/extras.wgsl.

/// Gives a particle that has none yet the values that hook kernels start from.
fn reset_hook_streams(slot: Slot) {
    let extras = extra_settings(slot.emitter);
    if extras.rotation_stream != 0u {
        store_values(slot, extras.rotation_stream, NO_ROTATION_OR_FRAME);
    }
    if extras.scale_stream != 0u {
        store_values(slot, extras.scale_stream, vec4f(1.0));
    }
}

fn hook_streams_are_finite(slot: Slot) -> bool {
    return is_finite(stored_rotation_and_frame(slot)) && is_finite(vec4f(stored_scale(slot), 0.0));
}

/// Writes the particle's `LifeRecord`, before a step that ends at `age`. Returns its lifetime, which
/// grows for as long as it is held.
fn record_life(slot: Slot, is_new: bool, is_killed: bool, age: f32, lifetime: f32) -> f32 {
    let extras = extra_settings(slot.emitter);
    if extras.life_stream == 0u {
        return lifetime;
    }
    let first_lifetime = select(stream_values(slot, extras.life_stream).z, lifetime, is_new);
    var extended = lifetime;
    if !is_killed && (emitters[slot.emitter].flags & EMITTER_HOLDING) != 0u {
        // The margin keeps one that is held at the very end of its life short of `death_age`.
        extended = max(lifetime, age * (STEP_SECONDS * (1.0 + 1e-6)) + max((1.0 - extras.hold_at) * first_lifetime, 1e-4));
    }
    store_values(slot, extras.life_stream, vec4f(age, extended, first_lifetime, 0.0));
    return extended;
}
