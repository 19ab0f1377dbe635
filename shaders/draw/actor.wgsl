// Builds the quads of a particle that is drawn as an actor. They hold its instance's transform, in which the vertices are posed.

fn actor_primitive(drawable: Drawable, particle: DrawnParticle, part: u32) -> Primitive {
    let material = &materials[drawable.material];
    let binding = actor_binding(emitters[drawable.emitter].actors);
    let pose = emitters[drawable.emitter].instance_pose;
    let basis = rotate_basis(pose.rotation, basis_from_up(vec3(0.0, 1.0, 0.0))) * pose.scale;
    let axes = mat3x3(direction_in_view(basis[0]), direction_in_view(basis[1]), direction_in_view(basis[2]));
    let origin = point_in_view(pose.translation);
    let triangle = part * select(1u, OPAQUE_TRIANGLES, material.blend == BLEND_CUTOUT);
    var centroid = vec3(0.0);
    for (var corner = 0u; corner < 3u; corner++) {
        let index = bitcast<f32>(mesh_vertex_texel(material.first_vertex + triangle * 3u + corner, 1u).x);
        centroid += posed_vertex_texel(f32(binding.first_drawn_vertex), index, 0u).xyz / 3.0;
    }
    let center = origin + axes * centroid;
    let color = premultiply(drawable.material, particle_color(drawable, particle), center, 1.0);
    let edges = array(make_edge(origin, axes[0], color), make_edge(axes[1], axes[2], color));
    let numbers = vec2(f32(triangle), f32(binding.first_drawn_vertex));
    let quad = Quad(edges, numbers, drawable.material, particle_material_state(drawable.material, particle));
    let visible = particle.alive && triangle < material.triangles && binding.first_drawn_vertex != 0u && any(color > vec4(0.0));
    return Primitive(quad, visible, origin, (binding.drawn_radius + abs(material.inflate)) * pose.scale, center.z);
}
