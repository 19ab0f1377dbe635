// Keeps a full kernel's counters between its passes, so that no count comes back to the CPU.

@group(0) @binding(0) var<storage, read_write> state: array<u32>;
/// The place of the next command, the commands, and then the uniforms that they fill in.
@group(0) @binding(1) var<storage, read_write> script: array<u32>;

// A command is four words: one of these, and three numbers. Their twins are in full_kernel/script.rs.
const PAUSE = 0u;
const BEGIN = 1u;
const SET = 2u;
const CLAMP = 3u;
const ADMIT = 4u;
const COPY = 5u;
const COPY_AS_FLOAT = 6u;
const KEEP = 7u;
const ADD_BIRTHS = 8u;
const TAKE_BIRTHS = 9u;
const FIT_BIRTHS = 10u;
const SET_UNIFORM = 11u;

/// The steps for which most particles must be held in place before that is reported.
const MIN_HELD_STEPS = 12u;
/// A smaller sample says too little of the rest.
const MIN_SAMPLED = 8u;

/// Turns the last step's counts into bits of `SEEN`, and clears them.
fn summarize_motion() {
    let sampled = state[SAMPLED];
    let is_enough = sampled >= MIN_SAMPLED;
    state[HELD_STEPS] = select(0u, state[HELD_STEPS] + 1u, is_enough && state[HELD] * 4u >= sampled * 3u);
    let has_list_moved = state[LAST_PLACE_SUM] != 0u && state[PLACE_SUM] != state[LAST_PLACE_SUM];
    state[SEEN] = (state[SEEN] & ~(SEEN_MOST_HELD | SEEN_MOST_FAR | SEEN_MOST_SPECKS))
        | (u32(has_list_moved) * SEEN_MOVED)
        | (u32(is_enough) * SEEN_SAMPLED)
        | (u32(is_enough && state[MOVING] * 16u >= sampled) * SEEN_MANY_MOVING)
        | (u32(state[HELD_STEPS] >= MIN_HELD_STEPS) * SEEN_MOST_HELD)
        | (u32(is_enough && state[SPECKS] * 2u > sampled) * SEEN_MOST_SPECKS)
        | (u32(is_enough && state[FAR] * 2u > sampled) * SEEN_MOST_FAR);
    state[LAST_PLACE_SUM] = state[PLACE_SUM];
    state[PLACE_SUM] = 0u;
    for (var word = SAMPLED; word <= SPECKS; word++) {
        state[word] = 0u;
    }
}

/// Carries out the commands up to the next pause.
@compute @workgroup_size(1)
fn run_script() {
    loop {
        let at = script[0];
        script[0] = at + 4u;
        let word = script[at + 1u];
        let other = script[at + 2u];
        let limit = script[at + 3u];
        switch script[at] {
            case BEGIN: {
                state[GRANTED_BEFORE] = state[GRANTED];
                state[ALIVE] = 0u;
                state[ANY_PLACE] = 0u;
                summarize_motion();
                state[SPAWN_COUNT] = min(state[WANTED], limit);
            }
            case SET: {
                state[word] = other;
            }
            case CLAMP: {
                // Taking from an empty list wraps its counter, and adding to a full one passes its end.
                state[word] = min(u32(max(bitcast<i32>(state[word]), 0)), limit);
            }
            case ADMIT: {
                // `word` is the dead list's counter, or the spawn count itself.
                state[SPAWN_COUNT] = min(state[SPAWN_COUNT], state[word]);
                state[GRANTED] += state[SPAWN_COUNT];
                state[REFUSED] += state[WANTED] - state[SPAWN_COUNT];
            }
            case COPY: {
                script[other] = min(state[word], limit);
            }
            case COPY_AS_FLOAT: {
                script[other] = bitcast<u32>(f32(state[word]));
            }
            case KEEP: {
                state[other] = state[word];
            }
            case ADD_BIRTHS: {
                state[word] = min(state[word] + state[SPAWN_COUNT], limit);
            }
            case TAKE_BIRTHS: {
                state[word] -= state[SPAWN_COUNT];
            }
            case FIT_BIRTHS: {
                state[SPAWN_COUNT] = min(state[SPAWN_COUNT], limit - state[word]);
            }
            case SET_UNIFORM: {
                script[word] = other;
            }
            case PAUSE, default: {
                return;
            }
        }
    }
}

/// Puts every slot in a dead list, which is bound as `script`, with slot 0 the first to be taken.
@compute @workgroup_size(GROUP_THREADS)
fn fill_list(invocation: Invocation) {
    let length = arrayLength(&script);
    for (var index = thread_index(invocation); index < length; index += invocation.groups.x * GROUP_THREADS) {
        script[index] = length - 1u - index;
    }
}

/// Copies the buffer that is bound as `state` to the one that is bound as `script`.
@compute @workgroup_size(GROUP_THREADS)
fn copy_buffer(invocation: Invocation) {
    for (var index = thread_index(invocation); index < arrayLength(&script); index += invocation.groups.x * GROUP_THREADS) {
        script[index] = state[index];
    }
}

/// Zeroes the buffer that is bound as `script`.
@compute @workgroup_size(GROUP_THREADS)
fn clear_buffer(invocation: Invocation) {
    for (var index = thread_index(invocation); index < arrayLength(&script); index += invocation.groups.x * GROUP_THREADS) {
        script[index] = 0u;
    }
}

/// Brings the floats of the buffer that is bound as `script` back to between 0 and 1. NaN becomes 0, as in a UNORM texture.
@compute @workgroup_size(GROUP_THREADS)
fn clamp_unorm(invocation: Invocation) {
    for (var index = thread_index(invocation); index < arrayLength(&script); index += invocation.groups.x * GROUP_THREADS) {
        // Positive floats are in the order of their bits. Above those of infinity come NaN and the negative ones.
        let bits = script[index];
        if bits > bitcast<u32>(1.0f) {
            script[index] = select(bitcast<u32>(1.0f), 0u, bits > 0x7f800000u);
        }
    }
}

/// The same from -1 to 1, as in an SNORM texture.
@compute @workgroup_size(GROUP_THREADS)
fn clamp_snorm(invocation: Invocation) {
    for (var index = thread_index(invocation); index < arrayLength(&script); index += invocation.groups.x * GROUP_THREADS) {
        let sign_bit = script[index] & 0x80000000u;
        let magnitude = script[index] ^ sign_bit;
        if magnitude > bitcast<u32>(1.0f) {
            script[index] = select(sign_bit | bitcast<u32>(1.0f), 0u, magnitude > 0x7f800000u);
        }
    }
}
