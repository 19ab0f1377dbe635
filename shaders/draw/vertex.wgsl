// The vertex shaders.

// For an indexed draw of four vertices a quad.
@vertex
fn quad_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let quad = instance * QUADS_PER_INSTANCE + vertex / 4u;
    return corner_varyings(quad, features_of(quad), vertex % 4u);
}

@vertex
fn opaque_mesh_vertex(@builtin(vertex_index) vertex: u32) -> Varyings {
    let quad = vertex / (OPAQUE_TRIANGLES * 3u);
    return varyings_of(quad, features_of(quad), 0u, mesh_corner(quad, vertex % (OPAQUE_TRIANGLES * 3u)));
}
