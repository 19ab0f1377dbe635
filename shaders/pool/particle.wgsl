// Reads particles from the pool. The including shader binds `pool`, `emitters` and `heap`.
//
// Stream 0 is (position, age) and stream 1 is (velocity, lifetime). Age counts steps, so that adding
// to it is exact. A particle whose age has reached its lifetime died in the last step: drawing may
// still look back at it, and the next step marks its slot as empty.

/// Each of a particle's random choices has a channel of its own. Drawing uses those from 32.
const CHANNEL_LIFETIME = 0u;
const CHANNEL_SPEED = 1u;
const CHANNEL_SIZE = 2u;
const CHANNEL_COLOR = 3u;
const CHANNEL_SHAPE = 8u;
const CHANNEL_SIZE_CURVE = 32u;
const CHANNEL_COLOR_CURVE = 33u;

/// Below this speed, in metres a second, a particle keeps the heading that it had.
const SLOWEST_HEADING = 1e-3;

struct Slot {
    /// The index in `pool` of its first stream.
    index: u32,
    emitter: u32,
    id: u32,
}

fn slot_in(page: Page, lane: u32) -> Slot {
    return Slot(page.row * PAGE_SLOTS + lane, page.emitter, page.first_id + lane);
}

fn stream_bits(slot: Slot, stream: u32) -> vec4u {
    return pool[slot.index + stream * PAGE_SLOTS];
}

fn stream_values(slot: Slot, stream: u32) -> vec4f {
    return bitcast<vec4f>(stream_bits(slot, stream));
}

/// The age at which a particle dies. It is shaved by a few last bits, so that a lifetime such as
/// 0.3 s ends on its step whichever way it was rounded.
fn death_age(lifetime: f32) -> f32 {
    return lifetime * (STEPS_PER_SECOND * (1.0 - 4e-7));
}

fn life_fraction(age: f32, lifetime: f32) -> f32 {
    return saturate(age / max(lifetime * STEPS_PER_SECOND, 1e-20));
}

fn particle_key(slot: Slot) -> u32 {
    return hash_u32(hash_u32(slot.id) ^ emitters[slot.emitter].seed);
}

/// Uniform from 0 up to 1, and the same for as long as the particle lives.
fn keyed_random(key: u32, channel: u32) -> f32 {
    return f32(hash_u32(key + channel * 0x632be5abu) >> 8u) / 16777216.0;
}

fn keyed_range(range: vec2f, key: u32, channel: u32) -> f32 {
    return range.x + (range.y - range.x) * keyed_random(key, channel);
}

fn is_local(emitter: u32) -> bool {
    return (emitters[emitter].settings.flags & SETTINGS_LOCAL) != 0u;
}

/// Takes an emitter's simulation space to the world.
fn simulation_space(emitter: u32) -> Pose {
    if is_local(emitter) {
        return emitters[emitter].pose;
    }
    return Pose(emitters[emitter].view_offset, 1.0, NO_ROTATION);
}

fn emitter_in_simulation_space(emitter: u32) -> Pose {
    if is_local(emitter) {
        return Pose(vec3f(0.0), 1.0, NO_ROTATION);
    }
    return emitters[emitter].pose;
}

/// A vector given in the world's axes, at the instance's scale, in an emitter's simulation space.
fn world_axes_in_simulation_space(emitter: u32, vector: vec3f) -> vec3f {
    if is_local(emitter) {
        return unrotate_by(emitters[emitter].pose.rotation, vector);
    }
    return vector * emitters[emitter].pose.scale;
}

/// Whether `stream` exists and holds this emitter's values.
fn is_stored(emitter: u32, stream: u32) -> bool {
    return stream != 0u && (emitters[emitter].flags & EMITTER_NEW_STREAMS) == 0u;
}

fn size_at_birth(emitter: u32, key: u32) -> f32 {
    return keyed_range(emitters[emitter].settings.size, key, CHANNEL_SIZE);
}

fn color_at_birth(emitter: u32, key: u32) -> vec4f {
    let settings = &emitters[emitter].settings;
    let color = settings.color;
    return color + (settings.other_color - color) * keyed_random(key, CHANNEL_COLOR);
}

/// The size before the over-life curve and the instance's scale.
fn base_size(slot: Slot, key: u32) -> f32 {
    let settings = &emitters[slot.emitter].settings;
    let stream = settings.size_stream;
    if is_stored(slot.emitter, stream) {
        return stream_values(slot, stream).x;
    }
    return size_at_birth(slot.emitter, key);
}

/// The colour before the over-life gradient.
fn base_color(slot: Slot, key: u32) -> vec4f {
    let settings = &emitters[slot.emitter].settings;
    let stream = settings.color_stream;
    if is_stored(slot.emitter, stream) {
        return stream_values(slot, stream);
    }
    return color_at_birth(slot.emitter, key);
}

/// The world-space normal that the particle was born with, or else its emitter's up. It is stored in simulation space.
fn particle_normal(slot: Slot) -> vec3f {
    let up = rotate_by(emitters[slot.emitter].pose.rotation, vec3f(0.0, 1.0, 0.0));
    let stream = emitters[slot.emitter].settings.normal_stream;
    if is_stored(slot.emitter, stream) {
        return direction_or(rotate_by(simulation_space(slot.emitter).rotation, stream_values(slot, stream).xyz), up);
    }
    return up;
}

/// The sign bit of a trail sample's age says that the particle teleported to it from the sample before.
const TRAIL_GAP = 0x80000000u;

/// One earlier position of a particle, in simulation space.
struct TrailSample {
    position: vec3f,
    /// In seconds.
    age: f32,
    follows_gap: bool,
}

/// The number of the last trail sample that was complete before the emitter's current step. It starts
/// one lap up the ring, so that older samples can be reached by subtracting.
fn newest_trail_sample(emitter: u32) -> u32 {
    let settings = &emitters[emitter].settings;
    return (max(emitters[emitter].step, 1u) - 1u) / max(settings.trail_stride, 1u) + settings.trail_samples;
}

fn trail_sample_stream(emitter: u32, number: u32) -> u32 {
    let settings = &emitters[emitter].settings;
    return settings.trail_stream + number % max(settings.trail_samples, 1u);
}

fn trail_sample(slot: Slot, number: u32) -> TrailSample {
    let bits = stream_bits(slot, trail_sample_stream(slot.emitter, number));
    return TrailSample(bitcast<vec3f>(bits.xyz), bitcast<f32>(bits.w & ~TRAIL_GAP), (bits.w & TRAIL_GAP) != 0u);
}

/// Whether the particle has teleported since its newest trail sample. The next sample then already
/// holds where it arrived.
fn has_pending_arrival(slot: Slot) -> bool {
    let newest = newest_trail_sample(slot.emitter);
    let next = trail_sample(slot, newest + 1u);
    return next.follows_gap && next.age >= trail_sample(slot, newest).age;
}

/// How often the instance or the emitter had teleported when the particle was born. A ribbon breaks where this changes.
fn teleports_at_birth(slot: Slot) -> u32 {
    let stream = emitters[slot.emitter].settings.ribbon_stream;
    if is_stored(slot.emitter, stream) {
        return stream_bits(slot, stream).x;
    }
    return 0u;
}

/// A particle's first hit in a step, in world space.
struct Hit {
    happened: bool,
    position: vec3f,
    /// From the hit to the end of the step, in steps.
    since: f32,
    normal: vec3f,
    /// The velocity before the hit, to half precision.
    incoming: vec3f,
}

/// Marks the hit streams with their step. Zeroed streams match no step.
fn hit_stamp(emitter: u32) -> u32 {
    return emitters[emitter].step + 1u;
}

/// The hit in the emitter's current step, if there was one.
fn hit_in_step(slot: Slot) -> Hit {
    var hit: Hit;
    let stream = emitters[slot.emitter].settings.hit_stream;
    if stream == 0u {
        return hit;
    }
    let packed = stream_bits(slot, stream);
    if packed.x != hit_stamp(slot.emitter) {
        return hit;
    }
    let place = stream_values(slot, stream + 1u);
    let last = unpack2x16float(packed.w);
    let normal = vec3f(unpack2x16snorm(packed.y), last.y);
    let incoming = vec3f(unpack2x16float(packed.z), last.x);
    return Hit(true, place.xyz + emitters[slot.emitter].view_offset, place.w, normalize(normal), incoming);
}

/// A particle at some moment of its emitter's last step, in world space.
struct ParticleSample {
    /// Whether it had been born, and had not died.
    alive: bool,
    position: vec3f,
    velocity: vec3f,
    /// The direction in which it moves, or last moved. It is zero if it never has.
    heading: vec3f,
    /// In seconds.
    age: f32,
    lifetime: f32,
    /// From 0 at birth to 1 at death.
    life: f32,
}

/// The particle as it was `steps_back` before the end of its emitter's last step.
fn sample_particle_at(slot: Slot, steps_back: f32) -> ParticleSample {
    let place = stream_values(slot, 0u);
    let motion = stream_values(slot, 1u);
    let settings = &emitters[slot.emitter].settings;
    let age = place.w - steps_back;
    let life = life_fraction_of(slot, age, motion.w);

    // A particle stops where it dies, which can be before the end of the step.
    let dead_for = max(place.w - motion.w * STEPS_PER_SECOND, 0.0);
    let back = max(steps_back - dead_for, 0.0) * STEP_SECONDS;
    let space = simulation_space(slot.emitter);
    let speed_scale = settings.speed_scale * heap_curve(settings.speed_over_life, life);
    var velocity = vector_to_world(space, motion.xyz);
    var position = point_to_world(space, place.xyz);
    let hit = hit_in_step(slot);
    if hit.happened && steps_back >= hit.since {
        velocity = hit.incoming;
        position = hit.position - velocity * (speed_scale * (steps_back - hit.since) * STEP_SECONDS);
    } else if hit.happened {
        position = mix(position, hit.position, saturate(back / max((hit.since - dead_for) * STEP_SECONDS, 1e-9)));
    } else {
        // A surface may be holding a colliding particle up, so only a free one follows a curve.
        var change = vec3f(0.0);
        if settings.colliders == 0u {
            let pull = emitters[slot.emitter].acceleration * emitters[slot.emitter].pose.scale;
            change = pull * back - velocity * min(emitters[slot.emitter].drag * back, 1.0);
        }
        position -= (velocity - 0.5 * change) * (back * speed_scale);
        velocity -= change;
    }
    let alive = place.w >= 0.0 && age >= -1e-5 && age < death_age(motion.w);
    var heading = direction_or(velocity, vec3f(0.0));
    if is_stored(slot.emitter, settings.heading_stream) && length(velocity) <= SLOWEST_HEADING * emitters[slot.emitter].pose.scale {
        heading = rotate_by(space.rotation, stream_values(slot, settings.heading_stream).xyz);
    }
    return ParticleSample(alive, position, velocity * speed_scale, heading * select(1.0, -1.0, speed_scale < 0.0), max(age, 0.0) * STEP_SECONDS, motion.w, life);
}

/// The particle at the time drawn. The slot's lane must be below its page's `filled`.
fn sample_particle(slot: Slot) -> ParticleSample {
    return sample_particle_at(slot, emitters[slot.emitter].look_back);
}
