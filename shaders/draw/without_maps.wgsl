// Takes the place of maps.wgsl, in a shader variant whose looks have no motion vectors or normal map.

fn moved_frame_uvs(surface: Surface, uv: vec2f) -> vec4f {
    return uv.xyxy;
}

fn mapped_normal(surface: Surface, uvs: vec4f) -> vec3f {
    return vec3(0.0, 0.0, 1.0);
}
