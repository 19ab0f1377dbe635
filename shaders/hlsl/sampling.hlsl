// Samples a texture that has been lowered to a buffer. The words in capitals are replaced for each one.

ELEMENT mote_sample_TEXTURE(const float3 uvw, const bool nearest, const bool clamps, const bool mirrors) {
    int3 size = SIZE;
    float3 at = nearest ? floor(uvw * size) : uvw * size - 0.5;
    int3 low = floor(at);
    float3 fraction = size > 1 ? at - low : 0.0;
    ELEMENT sum = 0;
    for (int corner = 0; corner < (size.z > 1 ? 8 : 4); corner++) {
        int3 side = int3(corner, corner >> 1, corner >> 2) & 1;
        float3 weights = side == 1 ? fraction : 1 - fraction;
        int3 texel = mote_addressed(low + side, size, clamps, mirrors);
        sum += weights.x * weights.y * weights.z * READ_START texel READ_END;
    }
    return sum;
}
