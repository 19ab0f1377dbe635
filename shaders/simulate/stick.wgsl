// Particles that remember their spot on a skin: to ride on it, and for their hook kernels to read.

/// The stream holds (the triangle, its two weights, 1 while the particle is stuck).
fn skin_stream(emitter: u32) -> u32 {
    let binding = emitters[emitter].actors;
    if binding == 0u {
        return 0u;
    }
    return actor_binding(binding).skin_stream;
}

fn stored_skin_point(slot: Slot) -> SkinPoint {
    let words = stream_bits(slot, skin_stream(slot.emitter));
    return SkinPoint(words.x, bitcast<vec2f>(words.yz));
}

/// For a particle whose streams hold nothing yet. One that is older than they are has no spot, and is free.
fn reset_skin_point(slot: Slot, is_newborn: bool) {
    let stream = skin_stream(slot.emitter);
    if stream != 0u {
        store_bits(slot, stream, vec4u(born_on.triangle, bitcast<vec2u>(born_on.weights), u32(is_newborn)));
    }
}

/// Whether the particle rides through this substep. When it is let go, it gets the velocity of a birth at its spot.
fn stays_on_skin(slot: Slot, p: ptr<function, Particle>, life: f32) -> bool {
    let stream = skin_stream(slot.emitter);
    if stream == 0u || stream_bits(slot, stream).w == 0u {
        return false;
    }
    let binding = actor_binding(emitters[slot.emitter].actors);
    if life < binding.stick || binding.stick >= 1.0 {
        return true;
    }
    store_bits(slot, stream, vec4u(stream_bits(slot, stream).xyz, 0u));
    if !host_is_new {
        p.velocity = leaving_velocity(slot.emitter, particle_key(slot), sample_skin(slot.emitter, binding, stored_skin_point(slot), 0.0));
    }
    return false;
}

/// Puts the particle where its spot is, `steps_back` before the end of the step.
fn ride_on_skin(slot: Slot, p: ptr<function, Particle>, steps_back: f32) {
    let binding = actor_binding(emitters[slot.emitter].actors);
    let spot = sample_skin(slot.emitter, binding, stored_skin_point(slot), saturate(1.0 - steps_back));
    p.position = spot.position;
    p.velocity = spot.velocity;
    let stream = emitters[slot.emitter].settings.normal_stream;
    if stream != 0u {
        store_values(slot, stream, vec4f(spot.normal, 0.0));
    }
}

fn host_skin_uv() -> vec2f {
    if skin_stream(host_slot.emitter) == 0u {
        return vec2f(0.0);
    }
    return skin_uv_at(skin_of(actor_binding(emitters[host_slot.emitter].actors)), stored_skin_point(host_slot));
}

fn host_skin_rest_position() -> vec3f {
    if skin_stream(host_slot.emitter) == 0u {
        return vec3f(0.0);
    }
    let point = stored_skin_point(host_slot);
    return vectors_at(skin_rows(skin_of(actor_binding(emitters[host_slot.emitter].actors)), point, 2u)) * corner_weights(point);
}

fn host_skin_normal() -> vec3f {
    let emitter = host_slot.emitter;
    if skin_stream(emitter) == 0u {
        return vec3f(0.0);
    }
    let normal = sample_skin(emitter, actor_binding(emitters[emitter].actors), stored_skin_point(host_slot), 1.0).normal;
    return unrotate_by(simulation_space(emitter).rotation, normal);
}
