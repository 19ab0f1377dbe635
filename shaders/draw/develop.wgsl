// Adds the canvas to the picture, in the patches that have anything on them.
//
// Not every adapter can read and write one texture in one pass, so `set_aside` first copies those patches.

const ROWS_AT_ONCE = 4u;

@group(2) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(1) var destination: texture_storage_2d<rgba16float, write>;

// A splat reaches into the patches to the right of and below the one that it marks.
fn is_touched(place: vec2u) -> bool {
    let before = max(place, vec2(1u)) - 1u;
    let above = atomicLoad(&canvas[patch_flag(before)]) | atomicLoad(&canvas[patch_flag(vec2(place.x, before.y))]);
    return (above | atomicLoad(&canvas[patch_flag(vec2(before.x, place.y))]) | atomicLoad(&canvas[patch_flag(place)])) != 0u;
}

// The row after a thread's last, in the column that it takes. It has none in an untouched patch.
fn end_row(place: vec2u, pixel: vec2u) -> u32 {
    return select(0u, min((place.y + 1u) * PATCH_SIDE, u32(job.size.y)), is_touched(place) && pixel.x < u32(job.size.x));
}

@compute @workgroup_size(PATCH_SIDE, ROWS_AT_ONCE)
fn set_aside(@builtin(workgroup_id) place: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    var pixel = place.xy * PATCH_SIDE + thread.xy;
    let end = end_row(place.xy, pixel);
    for (; pixel.y < end; pixel.y += ROWS_AT_ONCE) {
        textureStore(destination, pixel, textureLoad(source, pixel, 0));
    }
}

@compute @workgroup_size(PATCH_SIDE, ROWS_AT_ONCE)
fn develop(@builtin(workgroup_id) place: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    var pixel = place.xy * PATCH_SIDE + thread.xy;
    let end = end_row(place.xy, pixel);
    for (; pixel.y < end; pixel.y += ROWS_AT_ONCE) {
        let light = take_light(pixel_index(pixel));
        if any(light > vec3(0.0)) {
            let behind = textureLoad(source, pixel, 0);
            textureStore(destination, pixel, nearest_half(behind + vec4(light, 0.0)));
        }
    }
}
