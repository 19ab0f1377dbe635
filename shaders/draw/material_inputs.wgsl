// Writes the extras from which a material kernel learns of its particle. A thread takes a quad of the
// batch. It is a pass of its own, so that the pass that builds quads has no variant for materials.

@compute @workgroup_size(THREADS)
fn write_material_inputs(@builtin(global_invocation_id) thread: vec3u) {
    let index = thread.x;
    if params.first_quad + index >= work[0].x {
        return;
    }
    let number = work[params.first_batch_item + index / 4u][index % 4u];
    let drawable = load_drawable(work[cluster_entry(number / CLUSTER_ITEMS)].w);
    let material = &materials[drawable.material];
    if !has(material.features, FEATURE_KERNEL) {
        return;
    }
    let item = locate_item(drawable, number);
    let first = first_material_extra_of(index);
    var colors: vec4u;
    var lives: vec2f;
    for (var end = 0; end < 2; end++) {
        var particle = item.particle;
        var tint = vec4(1.0);
        if is_strip(drawable) {
            let segment = find_segment(drawable, item.particle, item.part);
            let point = segment.newer + end;
            particle = particle_at(segment, point);
            tint = sample_curve(material.strip_color_curve, fraction_along(segment, point, spine_point(segment, point).age));
        }
        let own = particle_color(drawable, particle);
        let color = tint * select(own, vec4(1.0, 1.0, 1.0, own.a), has(material.options, OPTION_WHITE_TRAIL));
        let halves = nearest_half(vec4(max(color.rgb, vec3(0.0)), saturate(color.a)));
        let packed = vec2(pack2x16float(halves.rg), pack2x16float(halves.ba));
        colors = vec4(colors.zw, packed);
        lives = vec2(lives.y, normalized_age(particle));
        work[first + u32(end)] = vec4(particle.slot.index, particle.slot.id, bitcast<vec2u>(vec2(particle.age, particle.lifetime)));
    }
    work[first + 2u] = colors;
    work[first + 3u] = vec4(bitcast<vec2u>(lives), drawable.emitter, 0u);
}
