// Samples the atlas with explicit gradients, and gives the profiles of untextured particles.

// The mean of `soft_profile` along a line through its centre.
const LINE_MEAN = 0.5333;
const MAX_TAPS = 8.0;

// The default round dot. A sprite scales `from_center` by its sharpness, so a side of few pixels
// shows only the profile's flat top and does not flicker.
fn soft_profile(from_center: vec2f) -> f32 {
    let inside = saturate(1.0 - dot(from_center, from_center));
    return inside * inside;
}

fn line_profile(from_center: f32, sharpness: f32) -> f32 {
    return mix(LINE_MEAN, soft_profile(vec2(from_center, 0.0)), sharpness);
}

// How a texture coordinate changes from one pixel to the next, rightward and downward.
struct UvGradients {
    ddx: vec2f,
    ddy: vec2f,
}

// Samples one cell of a region. `frame` is a whole number.
//
// Anisotropic filtering is done here, with taps along the footprint's longer side, since a sampler's
// own would reach into the next cell. Taps stay half a texel inside the cell at the coarser mip level.
fn sample_cell(region: AtlasRegion, frame: f32, uv: vec2f, gradients: UvGradients) -> vec4f {
    let row = floor((frame + 0.5) / region.columns);
    let origin = region.origin + vec2(frame - row * region.columns, row) * region.cell_size;
    let ddx = gradients.ddx * region.cell_size;
    let ddy = gradients.ddy * region.cell_size;
    let major_axis = select(ddy, ddx, dot(ddx, ddx) > dot(ddy, ddy));
    let major = max(length(major_axis), 1.0);
    let minor = max(abs(ddx.x * ddy.y - ddx.y * ddy.x) / major, 1.0);
    let taps = clamp(floor(major / minor + 0.37), 1.0, MAX_TAPS);
    let level = clamp(log2(major / taps), 0.0, region.max_level);
    let inset = 0.5 * exp2(ceil(level));
    var sum = vec4(0.0);
    for (var tap = 0.5; tap < taps; tap += 1.0) {
        let inside = clamp(uv * region.cell_size + major_axis * (tap / taps - 0.5), vec2(inset), region.cell_size - inset);
        // Whole 256ths add to the origin exactly, so the result does not depend on the atlas's layout.
        let texel = origin + round(inside * 256.0) / 256.0;
        sum += textureSampleLevel(atlas, linear_sampler, texel * params.atlas_texel_size, i32(region.layer), level);
    }
    return sum / taps;
}

fn next_frame(region: AtlasRegion, frame: f32) -> f32 {
    return select(frame + 1.0, 0.0, frame + 1.0 >= region.frames);
}

// Samples a flipbook's frame at `uvs.xy`, blended with the next frame at `uvs.zw`.
fn sample_flipbook(region: AtlasRegion, frame: f32, blend: f32, uvs: vec4f, gradients: UvGradients) -> vec4f {
    let texel = sample_cell(region, frame, uvs.xy, gradients);
    if blend > 0.0 {
        return mix(texel, sample_cell(region, next_frame(region, frame), uvs.zw, gradients), blend);
    }
    return texel;
}
