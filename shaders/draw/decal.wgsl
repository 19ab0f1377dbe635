// Builds the quad of a decal, which holds its box as a mesh's quad holds its transform.
// decal_projection.wgsl draws it.

fn decal_primitive(drawable: Drawable, particle: DrawnParticle) -> Primitive {
    let material = &materials[drawable.material];
    var ground = rotate_basis(drawable.rotation, basis_from_up(vec3(0.0, 1.0, 0.0)));
    if is_stored(drawable.emitter, emitters[drawable.emitter].settings.normal_stream) {
        ground = basis_from_up(particle_normal(particle.slot));
    }
    // As on a flat sprite, X is the texture's right, Y is its top and Z is the normal.
    let local = local_transform(drawable, particle);
    let basis = mat3x3(direction_in_view(ground[0]), direction_in_view(-ground[2]), direction_in_view(ground[1])) * local.rotation;
    let angle = particle_angle(drawable, particle);
    let width = particle_size(drawable, particle);
    let half_size = vec3(0.5 * width, 0.5 * abs(width) * material.aspect, material.decal.depth * drawable.scale) * local.scale;
    let right = basis * vec3(cos(angle), sin(angle), 0.0) * half_size.x;
    let up = basis * vec3(-sin(angle), cos(angle), 0.0) * half_size.y;
    let position = point_in_view(particle.position);
    let center = position - 2.0 * (right * material.pivot.x + up * material.pivot.y);

    let color = premultiply(drawable.material, particle_color(drawable, particle), position, 1.0);
    let edges = array(make_edge(center, right, color), make_edge(up, basis[2] * abs(half_size.z), color));
    let material_and_sharpness = pack_material_and_sharpness(drawable.material, vec2(2.0));
    let quad = Quad(edges, vec2(0.0), material_and_sharpness, particle_material_state(drawable.material, particle));
    let visible = particle.alive && params.has_depth != 0u && all(abs(half_size) > vec3(1e-6)) && any(color > vec4(0.0));
    // All decals lie at one depth, so within a layer the newer cover the older.
    return Primitive(quad, visible, center, length(half_size), -1e30);
}
