// Takes the place of taps.wgsl, in a shader variant whose looks have no texture.

fn sample_frames(cells: CellSampler, uvs: vec4f, wants_next: bool) -> mat2x4f {
    return mat2x4f();
}
