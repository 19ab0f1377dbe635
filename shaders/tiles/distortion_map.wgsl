// The distortion map: for each pixel, how far what is behind is displaced, and where "behind" begins.
// A module that includes this declares the texture `distortion_map`.

// No distorting quad is near the pixel.
const DISTORTION_NONE = 0.0;
// One is hidden here, or is near enough that a displaced pixel may look here.
const DISTORTION_NEARBY = 1.0;
const DISTORTION_VISIBLE = 2.0;

struct Distortion {
    // As a fraction of the view.
    displacement: vec2f,
    // The distorting quads' mean view-space z, weighted by their displacements.
    z: f32,
    presence: f32,
}

fn distortion_at(pixel: vec2u) -> Distortion {
    let texel = textureLoad(distortion_map, pixel, 0);
    return Distortion(texel.xy, texel.z, texel.w);
}

// The margin exceeds a half float's rounding, so a quad in the distorting one's own plane is not behind it.
fn bent_from_z(distortion: Distortion) -> f32 {
    return distortion.z - 0.002 * abs(distortion.z);
}

fn is_behind(distortion: Distortion, z: f32) -> bool {
    return distortion.presence != DISTORTION_NONE && z < bent_from_z(distortion);
}
