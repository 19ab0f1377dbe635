// Sums a pixel's distorting samples into the distortion map.

// Quads are visited in the margin around them too, which is where the pixels that they displace may look.
const HAS_MARGINS = true;

// A sample's weight in the mean depth is its displacement in pixels, and one of these.
const VISIBLE_WEIGHT = 1e-3;
const NEARBY_WEIGHT = 1e-8;

// The displacement, the weighted sum of z, and the sum of the weights.
var<private> sums: vec4f;

fn begin_pixel(pixel: vec2u, is_continued: bool, bin_light: f32) {
    sums = vec4(0.0);
    if is_continued {
        sums = bitcast<vec4f>(tile_state[pixel_entry(PLANE_CURRENT, pixel)]);
    }
}

fn is_open() -> bool {
    return true;
}

fn takes(surface: Surface, is_visible: bool) -> bool {
    let z = surface.position.z;
    // A plane's extension can pass behind the camera.
    if !is_visible && abs(z) < LARGEST_HALF && clip_w(surface.position) > 0.0 {
        sums += vec4(0.0, 0.0, z, 1.0) * NEARBY_WEIGHT;
    }
    return is_visible;
}

fn accumulate(surface: Surface, shading: Shading) {
    let displacement = displacement_of(surface, shading);
    let weight = length(displacement * params.target_size) + VISIBLE_WEIGHT;
    sums += vec4(displacement, surface.position.z * weight, weight);
}

fn end_pixel(pixel: vec2u) {
    if has(params.tile_flags, TILES_CONTINUED) {
        tile_state[pixel_entry(PLANE_CURRENT, pixel)] = bitcast<vec4u>(sums);
    }
    let presence = select(select(DISTORTION_NONE, DISTORTION_NEARBY, sums.w > 0.0), DISTORTION_VISIBLE, sums.w >= VISIBLE_WEIGHT);
    textureStore(tile_output, pixel, nearest_half(vec4(sums.xy, sums.z / max(sums.w, NEARBY_WEIGHT), presence)));
}
