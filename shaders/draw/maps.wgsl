// Reads a look's motion vectors and normal map.

// Where this flipbook frame and the next have what is now at `uv`.
fn moved_frame_uvs(surface: Surface, uv: vec2f) -> vec4f {
    let cells = sampler_of(surface, materials[surface.material].motion_vectors);
    let frames = sample_frames(cells, uv.xyxy, true);
    let stored = vec4(frames[0].xy, frames[1].xy);
    let blend = frame_blend(surface);
    return uv.xyxy + (stored * 2.0 - 1.0) * materials[surface.material].motion_strength * vec2(-blend, 1.0 - blend).xxyy;
}

// In tangent space.
fn mapped_normal(surface: Surface, uvs: vec4f) -> vec3f {
    return sample_flipbook(surface.constants.lighting_map, frame_blend(surface), uvs).xyz * 2.0 - 1.0;
}
