// One channel of the four texels that a sample would blend, counter-clockwise from the lower left, in a
// texture that has been lowered to a buffer. The words in capitals are replaced for each one.

SCALAR4 mote_gather_TEXTURE(const float3 uvw, const int channel, const bool clamps, const bool mirrors) {
    int3 low = int3(floor(uvw.xy * SIZE.xy - 0.5), 0);
    SCALAR4 four = 0;
    for (int corner = 0; corner < 4; corner++) {
        int3 at = mote_addressed(low + int3(corner == 1 || corner == 2, corner < 2, 0), SIZE, clamps, mirrors);
        SCALAR4 texel = SCALAR4(0, 0, 0, 1);
        texel.CHANNELS = READ_START at READ_END;
        four[corner] = texel[channel];
    }
    return four;
}
