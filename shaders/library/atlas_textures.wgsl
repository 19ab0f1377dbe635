// What a material kernel's textures, samplers and `discard` become when it is linked. All materials
// share one draw call, so their textures are regions of the atlas.

struct AtlasTexture {
    // Where its region is among the material's rows.
    row: u32,
}

struct AtlasSampler {
    // `Sampling::bits` in mote-kernel.
    mode: u32,
}

// `offset` is in texels.
fn atlas_offset(image: AtlasTexture, uv: vec2f, offset: vec2i) -> vec2f {
    return uv + vec2f(offset) / vec2f(host_texture_size(image.row));
}

fn atlas_sample_grad(image: AtlasTexture, sampling: AtlasSampler, uv: vec2f, ddx: vec2f, ddy: vec2f, offset: vec2i) -> vec4f {
    return host_sample(image.row, sampling.mode, atlas_offset(image, uv, offset), ddx, ddy);
}

fn atlas_sample(image: AtlasTexture, sampling: AtlasSampler, uv: vec2f, offset: vec2i) -> vec4f {
    return atlas_sample_grad(image, sampling, uv, dpdx(uv), dpdy(uv), offset);
}

fn atlas_sample_bias(image: AtlasTexture, sampling: AtlasSampler, uv: vec2f, bias: f32, offset: vec2i) -> vec4f {
    return atlas_sample_grad(image, sampling, uv, dpdx(uv) * exp2(bias), dpdy(uv) * exp2(bias), offset);
}

fn atlas_sample_level(image: AtlasTexture, sampling: AtlasSampler, uv: vec2f, level: f32, offset: vec2i) -> vec4f {
    return host_sample_level(image.row, sampling.mode, atlas_offset(image, uv, offset), level);
}

fn atlas_dimensions(image: AtlasTexture, level: u32) -> vec2u {
    return max(host_texture_size(image.row) >> vec2u(level), vec2u(1u));
}

fn atlas_levels(image: AtlasTexture) -> u32 {
    let size = host_texture_size(image.row);
    return firstLeadingBit(min(size.x, size.y)) + 1u;
}

fn atlas_load(image: AtlasTexture, texel: vec2i, level: u32) -> vec4f {
    const NEAREST_AND_CLAMPED = 3u;
    return host_sample_level(image.row, NEAREST_AND_CLAMPED, (vec2f(texel) + 0.5) / vec2f(atlas_dimensions(image, level)), f32(level));
}
