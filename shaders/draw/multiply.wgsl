// Goes first in its module. With two outputs, multiplying particles take their place in the one order.
enable dual_source_blending;

struct AddedAndKept {
    @location(0) @blend_src(0) added: vec4f,
    @location(0) @blend_src(1) kept: vec4f,
}

@fragment
fn shade_with_multiply(in: Surface) -> AddedAndKept {
    let color = nearest_half(lit_color(in));
    if has(in.flags, MULTIPLY) {
        return AddedAndKept(vec4(0.0), vec4(color.rgb + (1.0 - color.a), 1.0));
    }
    return AddedAndKept(color, vec4(1.0 - color.a));
}
