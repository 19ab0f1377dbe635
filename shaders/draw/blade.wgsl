// A ribbon whose emitter is attached to two nodes spans them, in place of facing the camera.

// From a particle to where the second node was at its birth, in the world. Zero on any other strip.
fn blade_half_span(particle: DrawnParticle) -> vec3f {
    let emitter = particle.slot.emitter;
    let stream = emitters[emitter].settings.ribbon_stream;
    if emitters[emitter].actors == 0u || !is_stored(emitter, stream) {
        return vec3(0.0);
    }
    return stream_values(particle.slot, stream).yzw;
}

// The width of a strip at one of its particles. On a blade, the span takes the place of the particle's base size.
fn strip_size(segment: Segment, particle: DrawnParticle) -> f32 {
    let span = 2.0 * length(blade_half_span(particle));
    if !segment.is_ribbon || span == 0.0 {
        return particle_size(segment.drawable, particle);
    }
    let material = &materials[segment.drawable.material];
    let weight = keyed_random(particle.key, CHANNEL_SIZE_CURVE);
    return span * mix_curves(material.size_curve, material.other_size_curve, normalized_age(particle), weight).x;
}

// Does the work of `join_segment` if the strip is a blade's, and returns whether it is. The texture's top is at the
// second node, and a narrower strip keeps to that side.
fn shape_blade(segment: Segment, quad: ptr<function, Quad>, first_extra: u32) -> bool {
    if !segment.is_ribbon || !is_attached(emitters[segment.drawable.emitter].actors) {
        return false;
    }
    let spans = mat2x3(blade_half_span(particle_at(segment, segment.newer)), blade_half_span(particle_at(segment, segment.newer + 1)));
    if all(spans[0] == vec3(0.0)) {
        return false;
    }
    let half_widths = vec2(quad.edges[0].half_width.x, quad.edges[1].half_width.x);
    let metres = distance(quad.edges[0].middle, quad.edges[1].middle);
    for (var end = 0; end < 2; end++) {
        let span = direction_in_view(spans[end]);
        let half_width = direction_or(span, vec3(0.0)) * half_widths[end];
        quad.edges[end].middle += span - half_width;
        quad.edges[end].half_width = -half_width;
    }
    work[first_extra] = bitcast<vec4u>(half_widths.xxyy * vec2(-1.0, 1.0).xyxy);
    work[first_extra + 1u] = bitcast<vec4u>(vec4(0.0, 0.0, metres, metres));
    work[first_extra + 2u] = bitcast<vec4u>(vec4(half_widths, metres, 0.0));
    return true;
}
