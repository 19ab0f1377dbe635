// The neighbour grid: a run's particles, sorted by cell and then by id.
//
// `scratch` has two entries for each slot: (position, key) and (velocity, the slot's pool index).
// Cells are a neighbour radius wide, and their coordinates wrap, so a grid has no bounds and no table.

const CELL_BITS = 7u;
/// Sorts after every cell.
const NO_CELL = 1u << (3u * CELL_BITS);

/// The heap has (radius, separation, alignment, cohesion), then (collision radius, bounce).
fn neighbor_radius(run: u32) -> f32 {
    let emitter = runs[run].emitter;
    return heap_values(emitters[emitter].neighbors).x * select(runs[run].pose.scale, 1.0, is_local(emitter));
}

fn cell_of(position: vec3f, radius: f32) -> vec3i {
    return vec3i(floor(clamp(position / radius, vec3f(-1e9), vec3f(1e9))));
}

fn cell_key(cell: vec3i) -> u32 {
    let wrapped = bitcast<vec3u>(cell + 64) & vec3u((1u << CELL_BITS) - 1u);
    return wrapped.x | (wrapped.y << CELL_BITS) | (wrapped.z << (2u * CELL_BITS));
}
