// Takes the place of surface.wgsl, in a shader variant that lights nothing.

fn lit_color(surface: Surface, uvs: vec4f, normal: vec3f, color: vec4f) -> vec3f {
    return color.rgb;
}
