// A particle's picture at a pixel. The including shader binds `atlas` and `atlas_sampler`.

// The average of the soft profile along a line through its middle.
const LINE_MEAN = 0.5333;

// A sprite scales `from_middle` by its sharpness, and so shows only the flat top of the profile
// along a side too short for more. `dot_dimming` keeps its total light.
fn soft_profile(from_middle: vec2f) -> f32 {
    let inside = saturate(1.0 - dot(from_middle, from_middle));
    return inside * inside;
}

fn line_profile(from_middle: f32, sharpness: f32) -> f32 {
    return mix(LINE_MEAN, soft_profile(vec2(from_middle, 0.0)), sharpness);
}

// A frame and the one after it.
fn frame_pair(look: u32, frame: f32) -> vec2u {
    return vec2(u32(frame), (u32(frame) + 1u) % max(looks[look].frames, 1u));
}

fn cells_of(sheet: Sheet, columns: u32, frames: vec2u) -> vec4f {
    return sheet.origin.xyxy + vec4f(vec4(frames % columns, frames / columns).xzyw) * sheet.cell.xyxy;
}

fn sizes_of(sheet: Sheet) -> vec4f {
    return vec4(sheet.cell, sheet.layer, sheet.top_level);
}

fn scrolled(uv: vec2f, flags: u32, scroll: vec2f) -> vec2f {
    return select(uv, fract(uv + scroll), has(flags, WRAPS));
}

// A texture coordinate, and how it changes to the next pixel across and down.
struct Footprint {
    uv: vec2f,
    across: vec2f,
    down: vec2f,
}

const MOST_TAPS = 8.0;

// A picture seen at a slant takes several taps along the pixel's longer side, since a sampler's own
// anisotropy would reach into the next cell. Taps stay half a texel inside the cell at the coarser of
// the two levels read.
fn sample_cell(origin: vec2f, sheet: vec4f, uv: vec2f, footprint: Footprint) -> vec4f {
    let across = footprint.across * sheet.xy;
    let down = footprint.down * sheet.xy;
    let longer = select(down, across, dot(across, across) > dot(down, down));
    let reach = max(length(longer), 1.0);
    let thickness = max(abs(across.x * down.y - across.y * down.x) / reach, 1.0);
    let taps = clamp(floor(reach / thickness + 0.37), 1.0, MOST_TAPS);
    let level = clamp(log2(reach / taps), 0.0, sheet.w);
    let inset = 0.5 * exp2(ceil(level));
    var sum = vec4(0.0);
    for (var tap = 0.5; tap < taps; tap += 1.0) {
        let inside = clamp(uv * sheet.xy + longer * (tap / taps - 0.5), vec2(inset), sheet.xy - inset);
        // Whole 256ths add to the origin exactly, so the cell's place in the atlas changes nothing.
        let texel = origin + round(inside * 256.0) / 256.0;
        sum += textureSampleLevel(atlas, atlas_sampler, texel * job.atlas_texel, i32(sheet.z), level);
    }
    return sum / taps;
}

fn sample_frames(cells: vec4f, sheet: vec4f, uvs: vec4f, fade: f32, footprint: Footprint) -> vec4f {
    let texel = sample_cell(cells.xy, sheet, uvs.xy, footprint);
    if fade > 0.0 {
        return mix(texel, sample_cell(cells.zw, sheet, uvs.zw, footprint), fade);
    }
    return texel;
}

// How much is left of a particle at `z`, in front of a level at `depth`.
fn softened(z: f32, depth: f32, soft_edge: f32) -> f32 {
    return smoothstep(0.0, 1.0, (z - z_of(depth)) / soft_edge);
}
