// Takes the place of the material kernels, in a shader variant that has none.

fn surface_color(surface: Surface, uvs: vec4f, bump: Bump) -> vec4f {
    return standard_color(surface, sample_look(surface, uvs));
}
