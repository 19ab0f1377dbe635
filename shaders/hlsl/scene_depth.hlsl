// Reads the scene's depth in the kernel's convention. The words in capitals are replaced for each texture.

float mote_read_TEXTURE(const int3 at) {
    float reversed = TEXTURE[mote_scene_texel(at, SIZE, mote_scene_starts_at_bottom)];
    return mote_scene_depth_is_standard != 0 ? 1 - reversed : reversed;
}
