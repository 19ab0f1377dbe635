// Works the scene's normals out from its depth. The words in capitals are replaced for each texture.

// The gentler of the two slopes beside a texel, so that none reaches across a silhouette.
float mote_slope_TEXTURE(const int3 at, const int3 axis, const float here) {
    float before = here - DEPTH[mote_scene_texel(at - axis, SIZE, mote_scene_starts_at_bottom)];
    float after = DEPTH[mote_scene_texel(at + axis, SIZE, mote_scene_starts_at_bottom)] - here;
    return abs(before) < abs(after) ? before : after;
}

// It is in simulation space, and 0 where nothing was drawn.
ELEMENT mote_read_TEXTURE(const int3 at) {
    float here = DEPTH[mote_scene_texel(at, SIZE, mote_scene_starts_at_bottom)];
    float2 to_clip = float2(2, mote_scene_starts_at_bottom != 0 ? 2 : -2) / SIZE.xy;
    float2 clip = (at.xy + 0.5 - SIZE.xy * 0.5) * to_clip;
    float2 slopes = float2(mote_slope_TEXTURE(at, int3(1, 0, 0), here), mote_slope_TEXTURE(at, int3(0, 1, 0), here)) / to_clip;
    // The surface's plane in clip space. A plane goes back through a matrix as a row vector does.
    float4 plane = float4(-slopes, 1, dot(slopes, clip) - here);
    float4x4 rows = mote_scene_view_projection;
    float3 z_row = mote_scene_depth_is_standard != 0 ? rows[3].xyz - rows[2].xyz : rows[2].xyz;
    float3 normal = plane.x * rows[0].xyz + plane.y * rows[1].xyz + z_row + plane.w * rows[3].xyz;
    normal = here > 0 ? normalize(normal) : 0.0;
    // Halfway to 1 is `normal * 0.5 + 0.5`.
    return lerp(float4(normal, 1), 1, mote_scene_normals_are_unsigned * 0.5).CHANNELS;
}
