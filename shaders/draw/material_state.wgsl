// Works out, once for each quad, the values of a material that change with age.

fn flipbook_frame(index: u32, age: f32, lifetime: f32, key: u32) -> f32 {
    let material = &materials[index];
    let frames = material.frames;
    let over_life = min(age * f32(frames) / max(lifetime, 1e-20), f32(frames - 1u));
    // Rounding must not leave a particle just short of a frame that starts at this very moment.
    let played = select(over_life, age * material.fps, has(material.options, OPTION_LOOP_FRAMES)) * (1.0 + 1e-6);
    let start = select(0u, u32(keyed_random(key, CHANNEL_FRAME) * f32(frames)), has(material.options, OPTION_RANDOM_START));
    let blend = select(0.0, min(fract(played), 0.996), has(material.features, FEATURE_FRAME_BLEND));
    return f32((u32(played) + start) % frames) + blend;
}

fn pack_curve_at_edges(curve: CurveRef, normalized_ages: vec2f) -> u32 {
    return pack2x16unorm(vec2(sample_curve(curve, normalized_ages.x).x, sample_curve(curve, normalized_ages.y).x));
}

// `normalized_ages` has one for each edge. They differ only on a ribbon.
fn material_state(index: u32, age: f32, lifetime: f32, key: u32, normalized_ages: vec2f) -> MaterialState {
    let material = &materials[index];
    var state: MaterialState;
    state.frame = flipbook_frame(index, age, lifetime, key);
    // An offset moves the texture the opposite way, and v runs down.
    let seconds = vec2(-age, age);
    state.scroll = pack2x16unorm(fract(material.scroll * seconds));
    if has(material.features, FEATURE_EROSION | FEATURE_LIGHT) {
        let start = vec2(keyed_random(key, CHANNEL_NOISE), keyed_random(key, CHANNEL_NOISE + 1u));
        state.noise_scroll = pack2x16unorm(fract(start + material.noise_scroll * seconds));
        state.erosion = pack_curve_at_edges(material.erosion_curve, normalized_ages);
        state.light = pack_curve_at_edges(material.light_curve, normalized_ages);
    }
    return state;
}

// The frame of a particle that is held, or whose frame a hook kernel may have set.
fn controlled_frame(index: u32, particle: DrawnParticle) -> f32 {
    let material = &materials[index];
    let chosen = stored_rotation_and_frame(particle.slot).w;
    if chosen >= 0.0 {
        return f32(u32(chosen) % material.frames) + select(0.0, min(fract(chosen), 0.996), has(material.features, FEATURE_FRAME_BLEND));
    }
    let age = select(normalized_age(particle) * particle.lifetime, particle.age, has(material.options, OPTION_LOOP_FRAMES));
    return flipbook_frame(index, age, particle.lifetime, particle.key);
}

fn particle_material_state(material: u32, particle: DrawnParticle) -> MaterialState {
    var state = material_state(material, particle.age, particle.lifetime, particle.key, vec2(normalized_age(particle)));
    if HAS_EXTRAS && has_extra_settings(particle.slot.emitter) {
        state.frame = controlled_frame(material, particle);
    }
    return state;
}
