// Builds the neighbour grids from the particles as the last step left them. A sort comes between the
// two passes. In both, a thread takes a slot.

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> pool: array<vec4u>;
@group(0) @binding(2) var<storage> pages: array<Page>;
@group(0) @binding(3) var<storage> runs: array<Run>;
@group(0) @binding(4) var<storage> emitters: array<Emitter>;
@group(0) @binding(5) var<storage> heap: array<vec4u>;
/// (grid and cell, the slot's pool index)
@group(0) @binding(6) var<storage, read_write> pairs: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> scratch: array<vec4u>;

@compute @workgroup_size(GROUP_THREADS)
fn find_cells(invocation: Invocation) {
    let page_index = thread_index(invocation) / PAGE_SLOTS;
    if page_index >= batch.count || runs[pages[page_index].run].grid == 0u {
        return;
    }
    let page = pages[page_index];
    let lane = invocation.local % PAGE_SLOTS;
    let slot = slot_in(page, lane);
    let place = stream_values(slot, 0u);
    var key = NO_CELL;
    if lane < page.filled && place.w >= 0.0 && place.w < death_age(stream_values(slot, 1u).w) {
        key = cell_key(cell_of(place.xyz, neighbor_radius(page.run)));
    }
    let within = (page_index - runs[page.run].first_page) * PAGE_SLOTS + lane;
    let grid = (runs[page.run].grid - 1u) * (2u * NO_CELL);
    pairs[runs[page.run].first_grid_slot + within] = vec2u(grid | key, slot.index);
}

@compute @workgroup_size(GROUP_THREADS)
fn fill_cells(invocation: Invocation) {
    let index = thread_index(invocation);
    if index >= batch.count {
        return;
    }
    let pair = pairs[index];
    scratch[2u * index] = vec4u(pool[pair.y].xyz, pair.x % (2u * NO_CELL));
    scratch[2u * index + 1u] = vec4u(pool[pair.y + PAGE_SLOTS].xyz, pair.y);
}
