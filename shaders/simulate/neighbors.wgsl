// The step's use of the neighbour grid: what `meet_neighbors` found, and the walk that kernels take.

/// For the particle at this place in the list of pages. It must have been alive before the step.
fn add_neighbors(push: ptr<function, Push>, p: ptr<function, Particle>, run: u32, listed: u32) {
    let within = listed - runs[run].first_page * PAGE_SLOTS;
    let pull = scratch[grid_list(run, GRID_PULLS) + within];
    let kick = scratch[grid_list(run, GRID_KICKS) + within];
    push.acceleration += bitcast<vec3f>(pull.xyz);
    push.shove += vec3f(unpack2x16float(pull.w), unpack2x16float(kick.w).x) * neighbor_radius(run);
    p.velocity += bitcast<vec3f>(kick.xyz);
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
    let run = host_slot.run;
    if runs[run].grid == 0u {
        return false;
    }
    let radius = neighbor_radius(run);
    loop {
        if has_next(neighbor_walk) {
            neighbor_walk.next += 1u;
            let offset = host_neighbor_position() - neighbor_centre;
            if dot(offset, offset) <= radius * radius && neighbor_motion().w != host_slot.index {
                return true;
            }
        } else if neighbor_cells < 27u {
            neighbor_walk = enter_cell(run, neighbor_walk, cell_of(neighbor_centre, radius), neighbor_cells);
            neighbor_cells += 1u;
        } else {
            break;
        }
    }
    return false;
}

fn neighbor_motion() -> vec4u {
    return scratch[neighbor_walk.next - 1u + grid_slots(host_slot.run)];
}

fn host_neighbor_position() -> vec3f {
    return bitcast<vec3f>(scratch[neighbor_walk.next - 1u].xyz);
}

fn host_neighbor_velocity() -> vec3f {
    return bitcast<vec3f>(neighbor_motion().xyz);
}
