// Applies fog.wgsl to a particle's pixel, in the shader variants that have `FEATURE_VOLUMES`.

fn is_among_volumes() -> bool {
    return has(FEATURES, FEATURE_VOLUMES) && params.has_volumes != 0u;
}

// `color` is premultiplied, and so is the result.
fn fogged(surface: Surface, color: vec4f) -> vec4f {
    if !is_among_volumes() || all(color == vec4(0.0)) {
        return color;
    }
    let fog = volumes_in_front(surface.pixel, -surface.position.z);
    return vec4(color.rgb * (1.0 - fog.a) + fog.rgb * color.a, color.a);
}

// What a surface that multiplies by `factor` must add, so as to leave the fluids in front of it alone.
fn fog_before_multiplying(surface: Surface, factor: vec4f) -> vec4f {
    if !is_among_volumes() {
        return vec4(0.0);
    }
    return vec4(volumes_in_front(surface.pixel, -surface.position.z).rgb * (1.0 - factor.rgb), 0.0);
}
