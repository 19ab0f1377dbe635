// Takes the bilinear taps of a `CellSampler`.

fn sample_tap(cells: CellSampler, origin: vec2f, at: vec2f) -> vec4f {
    let inside = clamp(at, vec2(cells.inset), cells.cell_size - cells.inset);
    // Whole 256ths add to the origin exactly, so the result does not depend on the atlas's layout.
    let texel = origin + round(inside * 256.0) / 256.0;
    return textureSampleLevel(atlas, linear_sampler, texel * params.atlas_texel_size, cells.layer_and_taps >> 4u, cells.level);
}

// A flipbook's frame at `uvs.xy` and, if it is wanted, the next frame at `uvs.zw`.
//
// The loops are nested on purpose. The compile time of Mesa 22's software driver grows steeply with the number
// of single loops in a row, to minutes for a material. A loop that holds another ends such a row.
fn sample_frames(cells: CellSampler, uvs: vec4f, wants_next: bool) -> mat2x4f {
    let texels = uvs * cells.cell_size.xyxy;
    var frames: mat2x4f;
    if (cells.layer_and_taps & 15u) <= 1u {
        frames[0] = sample_tap(cells, cells.origin, texels.xy);
        if wants_next {
            frames[1] = sample_tap(cells, cells.next_origin, texels.zw);
        }
        return frames;
    }
    let taps = f32(cells.layer_and_taps & 15u);
    // The next frame is sampled first, and then moves to the second column.
    for (var left = 1u + u32(wants_next); left > 0u; left--) {
        let origin = select(cells.origin, cells.next_origin, left == 2u);
        let at = select(texels.xy, texels.zw, left == 2u);
        var sum = vec4(0.0);
        for (var tap = 0.5 - 0.5 * taps; tap < 0.5 * taps; tap += 1.0) {
            sum += sample_tap(cells, origin, at + unpack2x16float(cells.tap_step) * tap);
        }
        frames = mat2x4(sum / taps, frames[0]);
    }
    return frames;
}
