// What stands around each entry point of a full kernel. Its constants are declared beside it.

@group(0) @binding(0) var<uniform> full_dispatch: FullDispatch;
@group(0) @binding(1) var<uniform> full_rows: array<vec4u, FULL_ROWS>;
@group(0) @binding(FULL_DEBUG_BINDING) var<storage, read_write> full_debug: array<atomic<u32>>;

/// The thread's place among all of the pass's.
var<private> full_thread: u32;

/// The id that the kernel sees for a group.
fn full_group_id(index: u32) -> vec3u {
    let groups = full_dispatch.groups;
    if groups.y * groups.z == 1u {
        return vec3u(index, 0u, 0u);
    }
    return vec3u(index % groups.x, index / groups.x % groups.y, index / (groups.x * groups.y));
}

// Indices into an HLSL buffer of `length` elements, whose last two catch stray reads and stray writes.
fn full_read_index(index: u32, length: u32) -> u32 {
    return min(index, length - 2u);
}

fn full_write_index(index: u32, length: u32) -> u32 {
    return select(length - 1u, index, index < length - 2u);
}

fn host_uniform(index: u32) -> vec4u {
    return full_rows[index];
}

fn host_particle_key() -> u32 {
    return hook_hash_u32(hook_hash_u32(full_thread) ^ full_dispatch.seed);
}

fn host_step() -> u32 {
    return full_dispatch.step;
}

fn host_emitter_transform() -> mat4x3f {
    return full_dispatch.transform;
}

fn host_debug_max(index: u32, value: u32) {
    atomicMax(&full_debug[index], value);
}

fn host_debug_add(index: u32, value: u32) {
    atomicAdd(&full_debug[index], value);
}
