// Samples the atlas with explicit gradients, through taps.wgsl, and gives the profiles of untextured particles.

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

// What sampling a region's cells takes, other than a UV.
struct CellSampler {
    // In texels: those of this frame and of the next.
    origin: vec2f,
    next_origin: vec2f,
    cell_size: vec2f,
    level: f32,
    // Taps stay this far inside the cell: half a texel at the coarser mip level.
    inset: f32,
    // From one tap to the next, in half floats.
    tap_step: u32,
    // The count of taps is in the low four bits.
    layer_and_taps: u32,
}

// `frame` is a whole number.
fn cell_origin(region: AtlasRegion, frame: f32) -> vec2f {
    let row = floor((frame + 0.5) / region.columns);
    return region.origin + vec2(frame - row * region.columns, row) * region.cell_size;
}

// Anisotropic filtering is done with taps along the footprint's longer side, since a sampler's own
// would reach into the next cell.
fn cell_sampler(region: AtlasRegion, frame: f32, gradients: UvGradients) -> CellSampler {
    let ddx = gradients.ddx * region.cell_size;
    let ddy = gradients.ddy * region.cell_size;
    let major_axis = select(ddy, ddx, dot(ddx, ddx) > dot(ddy, ddy));
    let major = max(length(major_axis), 1.0);
    let minor = max(abs(ddx.x * ddy.y - ddx.y * ddy.x) / major, 1.0);
    let taps = clamp(floor(major / minor + 0.37), 1.0, MAX_TAPS);
    let level = clamp(log2(major / taps), 0.0, region.max_level);
    let next_frame = select(frame + 1.0, 0.0, frame + 1.0 >= region.frames);
    let tap_step = pack2x16float(clamp(major_axis / taps, vec2(-LARGEST_HALF), vec2(LARGEST_HALF)));
    return CellSampler(cell_origin(region, frame), cell_origin(region, next_frame), region.cell_size, level, 0.5 * exp2(ceil(level)), tap_step, (u32(region.layer) << 4u) | (u32(taps) & 15u));
}

fn sample_cell(cells: CellSampler, uv: vec2f) -> vec4f {
    return sample_frames(cells, uv.xyxy, false)[0];
}

// A frame at `uvs.xy`, blended with the next at `uvs.zw`.
fn sample_flipbook(cells: CellSampler, blend: f32, uvs: vec4f) -> vec4f {
    let frames = sample_frames(cells, uvs, blend > 0.0);
    if blend > 0.0 {
        return mix(frames[0], frames[1], blend);
    }
    return frames[0];
}
