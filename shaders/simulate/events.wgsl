// A parent event makes births in one emitter from what happens to the particles of another.

const EVENT_ON_DEATH = 0u;
const EVENT_ON_HIT = 1u;
const EVENT_ALONG_PATH = 2u;

const INHERIT_COLOR = 1u;
const INHERIT_NORMAL = 2u;
const INHERIT_SIZE = 4u;
const INHERIT_SHOWN_COLOR = 8u;
const INHERIT_SHOWN_SIZE = 16u;

struct ParentEvent {
    kind: u32,
    count: u32,
    inherits: u32,
    /// Keeps its chances apart from those of other events to the same parent.
    salt: u32,
    probability: f32,
    inherit_velocity: f32,
    /// Births along the path, for each second.
    rate: f32,
    /// The parent's colour and size over life, for `sample_ramp`.
    ramps: u32,
}

fn load_parent_event(address: u32) -> ParentEvent {
    let whole = heap[address];
    let real = heap_values(address + 1u);
    return ParentEvent(whole.x, whole.y, whole.z, whole.w, real.x, real.y, real.z, heap[address + 1u].w);
}

/// How many births a path has given by an age in steps.
fn path_births(event: ParentEvent, age: f32, lifetime: f32) -> f32 {
    return floor(clamp(age * STEP_SECONDS, 0.0, lifetime) * event.rate + 1e-4);
}

/// How many births `parent` gives through `event` in the step that it has just taken.
fn children_of(parent: Slot, event: ParentEvent) -> u32 {
    let age = stream_values(parent, 0u).w;
    if age < 0.0 {
        return 0u;
    }
    let lifetime = stream_values(parent, 1u).w;
    var count = 0u;
    var chance = particle_key(parent) ^ event.salt;
    switch event.kind {
        case EVENT_ON_DEATH: {
            count = select(0u, event.count, age >= death_age(lifetime));
        }
        case EVENT_ON_HIT: {
            count = select(0u, event.count, hit_in_step(parent).happened);
            chance ^= hash_u32(emitters[parent.emitter].step);
        }
        default: {
            count = u32(path_births(event, age, lifetime) - path_births(event, age - 1.0, lifetime));
        }
    }
    return select(0u, count, keyed_random(chance, 0u) < event.probability);
}
