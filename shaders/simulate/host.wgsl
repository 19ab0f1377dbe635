// What the linked kernels may ask of the engine.

/// The particle that this thread steps.
var<private> host_slot: Slot;
/// Its stored attributes hold nothing yet.
var<private> host_is_new: bool;

/// Takes a stored position to the simulation space that kernels see, whose origin is the true one.
fn host_origin() -> vec3f {
    return select(emitters[host_slot.emitter].anchor, vec3f(0.0), is_local(host_slot.emitter));
}

fn host_uniform(index: u32) -> vec4u {
    return heap[emitters[host_slot.emitter].settings.uniforms + index];
}

fn host_attribute(index: u32) -> vec4u {
    if host_is_new {
        return vec4u(0u);
    }
    return stream_bits(host_slot, emitters[host_slot.emitter].settings.attribute_stream + index);
}

fn host_set_attribute(index: u32, value: vec4u) {
    store_bits(host_slot, emitters[host_slot.emitter].settings.attribute_stream + index, value);
}

fn host_particle_key() -> u32 {
    return particle_key(host_slot);
}

fn host_step() -> u32 {
    return emitters[host_slot.emitter].step;
}

fn host_emitter_transform() -> mat4x3f {
    let pose = emitter_in_simulation_space(host_slot.emitter);
    return mat4x3f(
        vector_to_world(pose, vec3f(1.0, 0.0, 0.0)),
        vector_to_world(pose, vec3f(0.0, 1.0, 0.0)),
        vector_to_world(pose, vec3f(0.0, 0.0, 1.0)),
        pose.translation + host_origin(),
    );
}

// The emitter's debug words lie past the pages' outcomes, two in each.

fn host_debug_max(index: u32, value: u32) {
    let at = emitters[host_slot.emitter].debug + index / 2u;
    if index % 2u == 0u {
        atomicMax(&outcomes[at].occupied, value);
    } else {
        atomicMax(&outcomes[at].events, value);
    }
}

fn host_debug_add(index: u32, value: u32) {
    let at = emitters[host_slot.emitter].debug + index / 2u;
    if index % 2u == 0u {
        atomicAdd(&outcomes[at].occupied, value);
    } else {
        atomicAdd(&outcomes[at].events, value);
    }
}

fn host_life_fraction(age: f32, lifetime: f32) -> f32 {
    // A `spawn` hook runs before the particle has a `LifeRecord`, and at age 0.
    if EXTENDED && holds_particles(host_slot.emitter) && age > 0.0 {
        return life_fraction_of(host_slot, age * STEPS_PER_SECOND, lifetime);
    }
    return saturate(age / max(lifetime, 1e-20));
}

fn host_rotation_and_frame() -> vec4f {
    return stream_values(host_slot, extra_settings(host_slot.emitter).rotation_stream);
}

fn host_set_rotation_and_frame(value: vec4f) {
    store_values(host_slot, extra_settings(host_slot.emitter).rotation_stream, value);
}

fn host_scale() -> vec3f {
    return stream_values(host_slot, extra_settings(host_slot.emitter).scale_stream).xyz;
}

fn host_set_scale(value: vec3f) {
    store_values(host_slot, extra_settings(host_slot.emitter).scale_stream, vec4f(value, 1.0));
}

fn host_is_triggered() -> bool {
    return birth_is_triggered;
}

fn host_trigger_position() -> vec3f {
    return birth_payload.position + host_origin();
}

fn host_trigger_normal() -> vec3f {
    return birth_payload.normal;
}

fn host_trigger_color() -> vec4f {
    return birth_payload.color;
}

fn host_path_length() -> f32 {
    return path_length(path_of(host_slot.emitter));
}

fn host_path_position(fraction: f32) -> vec3f {
    return sample_path(path_of(host_slot.emitter), fraction).position;
}

fn host_path_direction(fraction: f32) -> vec3f {
    return sample_path(path_of(host_slot.emitter), fraction).direction;
}
