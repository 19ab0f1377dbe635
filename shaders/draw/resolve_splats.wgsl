// Adds the accumulated splats to the colour target, in the screen tiles that have any.
//
// Not every adapter can read and write one texture in one pass, so `copy_tiles` first copies those tiles.

const ROWS_AT_ONCE = 4u;

@group(2) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(1) var destination: texture_storage_2d<rgba16float, write>;

// A splat reaches into the tiles to the right of and below the one that it marks.
fn is_touched(tile: vec2u) -> bool {
    let before = max(tile, vec2(1u)) - 1u;
    let above = atomicLoad(&splat_buffer[tile_flag(before)]) | atomicLoad(&splat_buffer[tile_flag(vec2(tile.x, before.y))]);
    return (above | atomicLoad(&splat_buffer[tile_flag(vec2(before.x, tile.y))]) | atomicLoad(&splat_buffer[tile_flag(tile)])) != 0u;
}

// The row at which a thread stops in its column of pixels. It is 0 where there is nothing to do.
fn end_row(tile: vec2u, pixel: vec2u) -> u32 {
    return select(0u, min((tile.y + 1u) * SPLAT_TILE_SIDE, u32(params.target_size.y)), is_touched(tile) && pixel.x < u32(params.target_size.x));
}

@compute @workgroup_size(SPLAT_TILE_SIDE, ROWS_AT_ONCE)
fn copy_tiles(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    var pixel = tile.xy * SPLAT_TILE_SIDE + thread.xy;
    let end = end_row(tile.xy, pixel);
    for (; pixel.y < end; pixel.y += ROWS_AT_ONCE) {
        textureStore(destination, pixel, textureLoad(source, pixel, 0));
    }
}

@compute @workgroup_size(SPLAT_TILE_SIDE, ROWS_AT_ONCE)
fn resolve_splats(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    var pixel = tile.xy * SPLAT_TILE_SIDE + thread.xy;
    let end = end_row(tile.xy, pixel);
    for (; pixel.y < end; pixel.y += ROWS_AT_ONCE) {
        let light = take_light(pixel_index(pixel));
        if any(light > vec3(0.0)) {
            let behind = textureLoad(source, pixel, 0);
            textureStore(destination, pixel, nearest_half(behind + vec4(light, 0.0)));
        }
    }
}
