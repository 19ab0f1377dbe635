// One triangle that covers the viewport.
@vertex
fn fullscreen_triangle(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}
