// The layout of the light map, in which each blended quad has a square tile of samples.
//
// The quads of a queue share a fixed number of samples, so lighting them costs the same however many
// pixels they cover. The left half of the map has the point lights' total and the share of sunlight, and
// the right half has their direction and nearness. An opaque mesh uses only its tile's first sample, at its origin.

const LIGHT_MAP_COLUMNS = 1024u;
const LIGHT_MAP_SAMPLES = 131072u;
const MAX_TILE_SIDE = 32u;

// The samples along a tile's side, before rounding down. The half keeps it clear of whole numbers.
fn ideal_tile_side() -> f32 {
    return clamp(sqrt((f32(LIGHT_MAP_SAMPLES) + 0.5) / f32(max(work[0].x, 1u))), 1.0, f32(MAX_TILE_SIDE));
}

fn tile_origin(quad: u32, side: f32) -> vec2f {
    let columns = floor((f32(LIGHT_MAP_COLUMNS) + 0.5) / side);
    let row = floor((f32(quad) + 0.5) / columns);
    return vec2(f32(quad) - row * columns, row) * side;
}

// Surfaces are lit for each pixel. They are seldom many layers deep, and a tile would not fit their shape.
fn has_light_tile(material: u32, features: u32) -> bool {
    return !has(features, FEATURE_MESH | FEATURE_DECAL) && materials[material].blend != BLEND_CUTOUT;
}

fn is_opaque_mesh(material: u32, features: u32) -> bool {
    return has(features, FEATURE_MESH) && materials[material].blend == BLEND_CUTOUT;
}
