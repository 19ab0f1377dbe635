// Builds the neighbour grids from the particles as the last step left them. A sort comes between the
// two passes. In both, a thread takes a slot.

@group(0) @binding(0) var<uniform> dispatch: DispatchRange;
@group(0) @binding(1) var<storage> pool: array<vec4u>;
@group(0) @binding(2) var<storage> pages: array<Page>;
@group(0) @binding(3) var<storage> emitters: array<EmitterInstance>;
@group(0) @binding(4) var<storage> heap: array<vec4u>;
/// (grid and cell, the slot's place in the list of pages)
@group(0) @binding(5) var<storage, read_write> pairs: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> scratch: array<vec4u>;

fn listed_slot(listed: u32) -> Slot {
    return slot_in(pages[listed / PAGE_SLOTS], listed % PAGE_SLOTS);
}

/// Where the last step left the particle, relative to this step's anchor.
fn grid_position(slot: Slot) -> vec3f {
    return stream_values(slot, 0u).xyz + select(emitters[slot.emitter].anchor_shift, vec3f(0.0), is_local(slot.emitter));
}

@compute @workgroup_size(GROUP_THREADS)
fn find_cells(invocation: Invocation) {
    let listed = thread_index(invocation);
    if listed / PAGE_SLOTS >= dispatch.count || emitters[listed_slot(listed).emitter].grid == 0u {
        return;
    }
    let slot = listed_slot(listed);
    let emitter = &emitters[slot.emitter];
    let place = stream_values(slot, 0u);
    let is_filled = listed % PAGE_SLOTS < pages[listed / PAGE_SLOTS].filled;
    var key = NO_CELL;
    if is_filled && place.w >= 0.0 && place.w < death_age(stream_values(slot, 1u).w) {
        key = cell_key(cell_of(slot.emitter, grid_position(slot)));
    }
    let grid = (emitter.grid - 1u) * (2u * NO_CELL);
    pairs[emitter.first_grid_slot + listed - emitter.first_page * PAGE_SLOTS] = vec2u(grid | key, listed);
}

@compute @workgroup_size(GROUP_THREADS)
fn fill_cells(invocation: Invocation) {
    let index = thread_index(invocation);
    if index >= dispatch.count {
        return;
    }
    let slot = listed_slot(pairs[index].y);
    let sorted = index - emitters[slot.emitter].first_grid_slot;
    scratch[grid_list(slot.emitter, GRID_PLACES) + sorted] = vec4u(bitcast<vec3u>(grid_position(slot)), pairs[index].x % (2u * NO_CELL));
    scratch[grid_list(slot.emitter, GRID_MOTIONS) + sorted] = vec4u(stream_bits(slot, 1u).xyz, slot.index);
}
