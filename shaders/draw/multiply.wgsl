// Blends with two outputs, which lets multiplying particles share the one depth order. This file
// comes before any declaration in its module, as its directive must.
enable dual_source_blending;

struct DualSource {
    @location(0) @blend_src(0) added: vec4f,
    @location(0) @blend_src(1) background_factor: vec4f,
}

@fragment
fn dual_source_fragment(in: Varyings) -> DualSource {
    let color = nearest_half(shown_color(in));
    if materials[in.indices.y & MATERIAL_MASK].blend == BLEND_MULTIPLY {
        return DualSource(vec4(0.0), vec4(color.rgb + (1.0 - color.a), 1.0));
    }
    return DualSource(color, vec4(1.0 - color.a));
}
