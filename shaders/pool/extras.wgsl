// Settings and streams that few emitters have. They stay in the heap, so the rest never load them.

/// The row of a parameter block that follows its `EmitterSettings`.
const EXTRA_SETTINGS_ROW = 16u;

/// A negative frame leaves the choice to the look's flipbook.
const NO_ROTATION_OR_FRAME = vec4f(0.0, 0.0, 0.0, -1.0);

struct ExtraSettings {
    /// What hook kernels set: degrees about three axes with a flipbook frame, and a scale on three axes.
    rotation_stream: u32,
    scale_stream: u32,
    /// See `LifeRecord`.
    life_stream: u32,
    /// The fraction of its life at which a particle waits for the effect to stop.
    hold_at: f32,
}

/// What a particle's age and lifetime lose when it is held or killed.
struct LifeRecord {
    /// Its age in steps and its lifetime, before anything killed it in the last step.
    age: f32,
    lifetime: f32,
    /// Its lifetime at birth. Holding it adds to the stored one.
    first_lifetime: f32,
}

fn has_extra_settings(emitter: u32) -> bool {
    return (emitters[emitter].settings.flags & SETTINGS_HAS_EXTRAS) != 0u;
}

fn extra_settings(emitter: u32) -> ExtraSettings {
    if !has_extra_settings(emitter) {
        return ExtraSettings();
    }
    let words = heap[emitters[emitter].block + EXTRA_SETTINGS_ROW];
    return ExtraSettings(words.x, words.y, words.z, bitcast<f32>(words.w));
}

fn stored_or(slot: Slot, stream: u32, fallback: vec4f) -> vec4f {
    if is_stored(slot.emitter, stream) {
        return stream_values(slot, stream);
    }
    return fallback;
}

fn stored_rotation_and_frame(slot: Slot) -> vec4f {
    return stored_or(slot, extra_settings(slot.emitter).rotation_stream, NO_ROTATION_OR_FRAME);
}

fn stored_scale(slot: Slot) -> vec3f {
    return stored_or(slot, extra_settings(slot.emitter).scale_stream, vec4f(1.0)).xyz;
}

/// `age` and `lifetime` serve where the emitter keeps no record.
fn life_record(slot: Slot, age: f32, lifetime: f32) -> LifeRecord {
    let values = stored_or(slot, extra_settings(slot.emitter).life_stream, vec4f(age, lifetime, lifetime, 0.0));
    return LifeRecord(values.x, values.y, values.z);
}

/// Whether the emitter's particles live until the effect stops.
fn holds_particles(emitter: u32) -> bool {
    return (emitters[emitter].settings.flags & SETTINGS_HOLDS) != 0u;
}

/// Like `life_fraction`, at an `age` in steps. A held particle rises to `hold_at`, and leaves it when
/// the time left of its `lifetime` is the rest of the one that it was born with.
fn life_fraction_of(slot: Slot, age: f32, lifetime: f32) -> f32 {
    if !holds_particles(slot.emitter) {
        return life_fraction(age, lifetime);
    }
    let first_lifetime = life_record(slot, age, lifetime).first_lifetime;
    let rising = min(life_fraction(age, first_lifetime), extra_settings(slot.emitter).hold_at);
    return max(rising, 1.0 - life_fraction(lifetime * STEPS_PER_SECOND - age, first_lifetime));
}
