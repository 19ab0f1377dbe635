// A word of walls has a bit for each blocked face, from the low X, Y and Z to the high ones.
// Above those is how near the nearest cell with any such face is.
const LOW_FACES = vec3(1u, 2u, 4u);
const HIGH_FACES = vec3(8u, 16u, 32u);
const MAX_CLEARANCE = 8u;
const NEARNESS_SHIFT = 16u;

// The distance in cells, along the furthest axis, to the nearest cell with a blocked face.
fn clearance(walls_word: u32) -> f32 {
    return f32(MAX_CLEARANCE - (walls_word >> NEARNESS_SHIFT));
}
