// Finds the point lights and the shadow casters that reach a point. Particles and the stage both use it.
//
// Space is cut into slabs along each axis, and each slab has a mask with a bit for every source that
// touches it. A cluster's sources are the AND of its three slabs' masks, so no list can overflow.
// The includer declares `light_grid`, an integer texture with a section for lights and one for casters.
// A section has a row for each slab and then the sources, in two texels each. Its count ends its first row.

// A light in view space, or a caster in sun space. A caster is a ball of radius `range`, and its
// `color.x` is the optical depth through its middle.
struct LightSource {
    position: vec3f,
    range: f32,
    color: vec3f,
    radius: f32,
}

const GRID_WIDTH = 128u;
const AXIS_SLABS = 128u;
const SECTION_ROWS = 528u;
const SECTION_LIGHTS = 0u;
const SECTION_CASTERS = 1u;
// The sources that one texel of a mask has bits for.
const MASK_BITS = 128u;

// Slabs widen with distance from the camera: 35 cm beside it, and 3 m at 30 m. The outermost are endless.
fn slabs_at(position: vec3f) -> vec3u {
    let steps = sign(position) * log2(1.0 + abs(position) / 4.0) * 8.0;
    return vec3u(clamp(steps + f32(AXIS_SLABS / 2u), vec3(0.0), vec3(f32(AXIS_SLABS - 1u))));
}

fn count_texel(section: u32) -> vec2u {
    return vec2(GRID_WIDTH - 1u, section * SECTION_ROWS);
}

// The first of a source's two texels.
fn source_texel(section: u32, index: u32) -> vec2u {
    return vec2(index * 2u % GRID_WIDTH, section * SECTION_ROWS + 3u * AXIS_SLABS + index * 2u / GRID_WIDTH);
}

// Coordinates whose +Z points at the sun.
fn in_sun_space(position: vec3f, to_sun: vec3f) -> vec3f {
    let side = select(-1.0, 1.0, to_sun.z >= 0.0);
    let tilt = (to_sun + vec3(0.0, 0.0, side)) / (side + to_sun.z);
    return vec3(position.xy - to_sun.xy * dot(position, tilt), dot(position, to_sun));
}

fn luminance_of(color: vec3f) -> f32 {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}
