// An infinity or a NaN, which WGSL has no constant for.
fn float_of_bits(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}
