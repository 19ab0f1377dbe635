// Finds the blocked faces. A face is blocked if any surface crosses the line between its two cells'
// centres, so a wall with no thickness at all still holds gas. `dispatch.index` is an axis.

@group(1) @binding(0) var<storage, read_write> walls: array<atomic<u32>>;
@group(1) @binding(1) var<storage> heap: array<vec4u>;

// One sweep tests this many faces in a row.
const WALL_RUN = 16u;

fn first_actor(sweep: Sweep, posed: u32) -> f32 {
    return sweep_actor(sweep, fluid.instance.translation, posed, vec2(1.0)).contact.at;
}

fn dispatched_axis() -> vec3u {
    return vec3u(vec3(dispatch.index) == vec3(0u, 1u, 2u));
}

fn block_high_face(cell: vec3u, axis: vec3u) {
    atomicOr(&walls[cell_index(cell)], dot(HIGH_FACES, axis));
    atomicOr(&walls[cell_index(cell + axis)], dot(LOW_FACES, axis));
}

@compute @workgroup_size(4, 4, 4)
fn find_walls(@builtin(global_invocation_id) id: vec3u) {
    let axis = dispatched_axis();
    var cell = id + id * axis * (WALL_RUN - 1u);
    if any(cell >= padded_cells()) {
        return;
    }
    if dot(id, axis) == 0u {
        if (fluid.closed_sides & dot(LOW_FACES, axis)) != 0u {
            block_high_face(cell, axis);
        }
        if (fluid.closed_sides & dot(HIGH_FACES, axis)) != 0u {
            block_high_face(cell + axis * fluid.cells, axis);
        }
    }
    var left = min(WALL_RUN, dot(fluid.cells + 1u - cell, axis));
    while left > 0u {
        let at = first_obstacle(vec3f(cell) + TESTED_POINT, vec3f(cell + axis * left) + TESTED_POINT);
        if at > 1.0 {
            return;
        }
        let open = min(u32(at * f32(left)), left - 1u);
        block_high_face(cell + axis * open, axis);
        cell += axis * (open + 1u);
        left -= open + 1u;
    }
}

// Spreads the nearness of walls along one axis. Each axis leaves its result in four bits of its own,
// which the next one reads.
@compute @workgroup_size(32, 2, 2)
fn spread_walls(@builtin(global_invocation_id) cell: vec3u) {
    if any(cell >= padded_cells()) {
        return;
    }
    let axis = dispatched_axis();
    let own = dot(cell, axis);
    let shift = NEARNESS_SHIFT - 8u + 4u * dispatch.index;
    let last = min(own + MAX_CLEARANCE - 1u, dot(fluid.cells + 1u, axis));
    var nearness = 0u;
    for (var place = max(own, MAX_CLEARANCE - 1u) - (MAX_CLEARANCE - 1u); place <= last; place++) {
        let word = atomicLoad(&walls[cell_index(cell + axis * place - axis * own)]);
        let found = select((word >> (shift - 4u)) & 15u, u32((word & 63u) != 0u) * MAX_CLEARANCE, dispatch.index == 0u);
        nearness = max(nearness, min(found, MAX_CLEARANCE - (max(place, own) - min(place, own))));
    }
    if nearness > 0u {
        atomicOr(&walls[cell_index(cell)], nearness << shift);
    }
}
