// The neighbour grid: an emitter's particles, sorted by cell and then by id. Cells are at least a
// neighbour radius wide, and their coordinates wrap, so a grid has no bounds and no table.
//
// `scratch` has four lists for each grid, each with a row for every slot of the emitter. The first two
// are in sorted order, and the others in the order of the slots.

/// (position, cell key)
const GRID_PLACES = 0u;
/// (velocity, the slot's pool index)
const GRID_MOTIONS = 1u;
/// What the neighbours do to it: (acceleration, the displacement's X and Y), and (change of velocity, the
/// displacement's Z). The displacement is in halves, as a share of the radius.
const GRID_PULLS = 2u;
const GRID_KICKS = 3u;
const GRID_ROWS = 4u;

const CELL_BITS = 7u;
/// Sorts after every cell.
const NO_CELL = 1u << (3u * CELL_BITS);

/// Only the oldest particles of a crowded cell are seen, so that a clump cannot stall the GPU.
const MAX_IN_CELL = 64u;

fn grid_slots(emitter: u32) -> u32 {
    return emitters[emitter].page_count * PAGE_SLOTS;
}

/// Where one of an emitter's four lists starts.
fn grid_list(emitter: u32, list: u32) -> u32 {
    return GRID_ROWS * emitters[emitter].first_grid_slot + list * grid_slots(emitter);
}

fn neighbor_radius(emitter: u32) -> f32 {
    let settings = &emitters[emitter].settings;
    return max(settings.neighbor_radius, 2.0 * settings.ball_radius) * emitter_in_simulation_space(emitter).scale;
}

/// A little over a ball's diameter, so that balls which will touch within the step are seen too.
fn contact_reach(emitter: u32) -> f32 {
    return 2.5 * emitters[emitter].settings.ball_radius * emitter_in_simulation_space(emitter).scale;
}

fn cell_of(emitter: u32, position: vec3f) -> vec3i {
    let width = max(neighbor_radius(emitter), contact_reach(emitter));
    return vec3i(floor(clamp(position / width, vec3f(-1e9), vec3f(1e9))));
}

fn cell_key(cell: vec3i) -> u32 {
    let wrapped = bitcast<vec3u>(cell + 64) & vec3u((1u << CELL_BITS) - 1u);
    return wrapped.x | (wrapped.y << CELL_BITS) | (wrapped.z << (2u * CELL_BITS));
}

/// The rows of one cell that are still to be looked at.
struct CellWalk {
    key: u32,
    next: u32,
    /// The walk ends here, or at the first row of another cell.
    limit: u32,
}

/// Goes on to cell `nth` of the 27 around `centre`.
fn enter_cell(emitter: u32, walk: CellWalk, centre: vec3i, nth: u32) -> CellWalk {
    let key = cell_key(centre + vec3i(vec3u(nth, nth / 3u, nth / 9u) % 3u) - 1);
    let end = grid_list(emitter, GRID_MOTIONS);
    var found = walk.next;
    // A cell that was walked to its end is followed directly by the next along X.
    if walk.next == walk.limit || key != walk.key + 1u {
        found = grid_list(emitter, GRID_PLACES);
        for (var stride = 1u << firstLeadingBit(grid_slots(emitter)); stride > 0u; stride >>= 1u) {
            if found + stride <= end && scratch[found + stride - 1u].w < key {
                found += stride;
            }
        }
    }
    return CellWalk(key, found, min(found + MAX_IN_CELL, end));
}

fn has_next(walk: CellWalk) -> bool {
    return walk.next < walk.limit && scratch[walk.next].w == walk.key;
}
