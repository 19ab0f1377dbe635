// Reads the heap, which the including shader binds as `heap`.

const CURVE_SAMPLES = 128u;

fn heap_values(address: u32) -> vec4f {
    return bitcast<vec4f>(heap[address]);
}

/// The `PathSettings` of a parameter block that has them.
fn path_settings(block: u32) -> PathSettings {
    let at = block + PATH_SETTINGS_ROW;
    return PathSettings(
        heap_values(at).xyz,
        heap[at].w,
        heap_values(at + 1u),
        heap_values(at + 2u).xyz,
        heap[at + 2u].w,
        heap_values(at + 3u).xyz,
        heap[at + 3u].w,
        heap_values(at + 4u).xyz,
        heap[at + 4u].w,
        heap_values(at + 5u).xy,
        vec2u(),
    );
}

/// The curve at `address`, at a fraction of its span. With no curve it is 1.
fn heap_curve(address: u32, fraction: f32) -> f32 {
    if address == 0u {
        return 1.0;
    }
    let at = saturate(fraction) * f32(CURVE_SAMPLES - 1u);
    let before = min(u32(at), CURVE_SAMPLES - 2u);
    let after = before + 1u;
    let low = bitcast<f32>(heap[address + before / 4u][before % 4u]);
    let high = bitcast<f32>(heap[address + after / 4u][after % 4u]);
    return mix(low, high, at - f32(before));
}
