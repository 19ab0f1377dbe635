// One triangle that covers the target at the near plane, which in Bevy has a depth of 1.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 1.0, 1.0);
}

// The pipeline masks every channel.
@fragment
fn fragment() -> @location(0) vec4f {
    return vec4(0.0);
}
