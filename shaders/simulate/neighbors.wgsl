// The step's use of the neighbour grid: what `flock` and `solve_contacts` found, and the walk that kernels take.

/// Applies the neighbours' pull and impulse to the particle at this index in the list of slots, which
/// must have been alive before the step. Returns the displacement that separates it from them.
fn add_neighbors(state: ptr<function, ForceState>, p: ptr<function, Particle>, listed: u32) -> vec3f {
    let emitter = state.emitter;
    let within = listed - emitters[emitter].first_page * PAGE_SLOTS;
    let pull = scratch[grid_list(emitter, GRID_PULLS) + within];
    let kick = scratch[grid_list(emitter, GRID_KICKS) + within];
    state.acceleration += bitcast<vec3f>(pull.xyz);
    p.velocity += bitcast<vec3f>(kick.xyz);
    return vec3f(unpack2x16float(pull.w), unpack2x16float(kick.w).x) * neighbor_radius(emitter);
}

/// Where the particle was at the start of the step.
var<private> neighbor_centre: vec3f;
/// How many of the 27 cells around it have been entered.
var<private> neighbor_cells: u32;
var<private> neighbor_walk: CellWalk;

fn host_neighbors_restart() {
    neighbor_cells = 0u;
    neighbor_walk = CellWalk();
}

fn host_neighbors_next() -> bool {
    let emitter = host_slot.emitter;
    if emitters[emitter].grid == 0u {
        return false;
    }
    let radius = neighbor_radius(emitter);
    loop {
        if has_next(neighbor_walk) {
            neighbor_walk.next += 1u;
            let offset = neighbor_position() - neighbor_centre;
            if dot(offset, offset) <= radius * radius && neighbor_motion().w != host_slot.index {
                return true;
            }
        } else if neighbor_cells < 27u {
            neighbor_walk = enter_cell(emitter, neighbor_walk, cell_of(emitter, neighbor_centre), neighbor_cells);
            neighbor_cells += 1u;
        } else {
            break;
        }
    }
    return false;
}

fn neighbor_motion() -> vec4u {
    return scratch[neighbor_walk.next - 1u + grid_slots(host_slot.emitter)];
}

fn neighbor_position() -> vec3f {
    return bitcast<vec3f>(scratch[neighbor_walk.next - 1u].xyz);
}

fn host_neighbor_position() -> vec3f {
    return neighbor_position() + host_origin();
}

fn host_neighbor_velocity() -> vec3f {
    return bitcast<vec3f>(neighbor_motion().xyz);
}
