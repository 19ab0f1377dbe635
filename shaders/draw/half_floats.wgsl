const LARGEST_HALF = 65504.0;

// Some GPUs round toward zero when they store a half float, which would turn 0.99999994 into 0.9995.
fn nearest_half(values: vec4f) -> vec4f {
    let bits = bitcast<vec4u>(clamp(values, vec4(-LARGEST_HALF), vec4(LARGEST_HALF)));
    return bitcast<vec4f>((bits + 0x1000u) & vec4(0xffffe000u));
}
