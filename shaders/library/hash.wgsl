// Integer hashes: the same bits on every GPU.

/// Scrambles 32 bits. Every input gives a different output.
fn hash_u32(value: u32) -> u32 {
    // The offset keeps zero from being a fixed point.
    var bits = value + 0x9e3779b9u;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}
