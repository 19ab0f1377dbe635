// Takes the place of fogged.wgsl, in a shader variant for views with no fluid.

fn fogged(surface: Surface, color: vec4f) -> vec4f {
    return color;
}

fn fog_before_multiplying(surface: Surface, factor: vec4f) -> vec4f {
    return vec4(0.0);
}
