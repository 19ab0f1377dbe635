// Lets the walls that move in a step push the gas. It runs after advection, and only when some wall may have moved.

@group(1) @binding(0) var<storage> walls: array<u32>;
@group(1) @binding(1) var<storage> heap: array<vec4u>;
@group(1) @binding(2) var gas: texture_3d<f32>;
@group(1) @binding(3) var advected_gas: texture_storage_3d<rgba16float, write>;
// The speeds of the walls on a cell's low faces. Only cells with a blocked low face are written.
@group(1) @binding(4) var wall_velocities: texture_storage_3d<rgba16float, write>;

// Half a cell's diagonal. A point this far from a plane lies in a cell whose centre is on the same side.
const CELL_RADIUS = 0.87;

// Where a body takes one of its points as it goes from one pose to another.
fn carried_between(before: Pose, after: Pose, point: vec3f) -> vec3f {
    return point_to_world(after, point_from_world(before, point));
}

// How far a body moves in the step at the middle of a sweep. The chords of a turn lean inward, and would suck gas
// in, so this is a central difference.
fn rigid_motion(start: Pose, end: Pose, sweep: Sweep) -> vec3f {
    let middle = sweep.start + 0.5 * sweep.displacement;
    return 0.5 * (carried_between(start, end, middle) - carried_between(end, start, middle));
}

// The sweep starts at the fraction `since` of the step, and ends with the step.
fn sweep_rigid_obstacle(sweep: Sweep, obstacle: Obstacle, since: f32) -> MovingContact {
    let lead = (carried_between(obstacle.start_frame, obstacle.frame, sweep.start) - sweep.start) * (1.0 - since);
    let relative = Sweep(sweep.start + lead, sweep.displacement - lead, 0.0, sweep.skin);
    let motion = rigid_motion(obstacle.start_frame, obstacle.frame, sweep);
    return MovingContact(sweep_collider(relative, obstacle.frame, obstacle.address), motion, vec3(0.0));
}

// With `is_relative`, the wall's motion is given as the grid sees it.
fn first_moving_obstacle(first: vec3f, last: vec3f, since: f32, is_relative: bool) -> MovingContact {
    let sweep = Sweep(first, last - first, 0.0, max(skin_at(first), skin_at(last)));
    let lists = obstacle_lists();
    let grid_motion = rigid_motion(fluid.previous_instance, instance_frame(), sweep);
    var best = MovingContact(no_contact(), vec3(0.0), vec3(0.0));
    for (var list = 0u; list < 4u; list++) {
        for (var index = 0u; index < heap[lists[list]].x; index++) {
            let obstacle = nth_obstacle(sweep, lists, list, index);
            if obstacle.address == 0u {
                continue;
            }
            var found: MovingContact;
            if heap[obstacle.address].x == COLLIDER_ACTOR {
                found = sweep_actor(sweep, fluid.instance.translation, heap[obstacle.address].y, vec2(since, 1.0));
            } else {
                found = sweep_rigid_obstacle(sweep, obstacle, since);
            }
            if found.contact.at < best.contact.at {
                best = found;
                best.motion -= grid_motion * f32(is_relative);
                // An endless plane does not slide in itself.
                if heap[obstacle.address].x == COLLIDER_PLANE {
                    best.motion = best.contact.normal * dot(best.motion, best.contact.normal);
                }
            }
        }
    }
    return best;
}

// As `cell_to_colliders`, for where the grid stood at the start of the step.
fn cell_at_start(at: vec3f) -> vec3f {
    return point_to_world(fluid.previous_instance, point_to_world(fluid.to_effect, at));
}

// From the colliders' axes to the grid's, in the effect's metres.
fn vector_to_grid(vector: vec3f) -> vec3f {
    return unrotate_by(fluid.to_effect.rotation, vector_from_world(fluid.instance, vector));
}

// A cell that a wall has passed over takes the gas of its new side. Its own would otherwise have gone through the wall.
fn refill_passed_cell(cell: vec3u, normal: vec3f, motion: vec3f) {
    let ahead = normalize(vector_to_grid(normal));
    let advance = max(dot(vector_to_grid(motion), ahead), 0.0) / fluid.to_effect.scale;
    let source = depart(cell, -ahead * (min(advance, MAX_TRAVEL) + CELL_RADIUS));
    textureStore(advected_gas, cell, textureLoad(gas, vec3u(source.at), 0));
}

@compute @workgroup_size(4, 4, 4)
fn move_walls(@builtin(global_invocation_id) cell: vec3u) {
    if any(cell >= padded_cells()) {
        return;
    }
    let word = walls[cell_index(cell)];
    if clearance(word) >= f32(MAX_CLEARANCE) {
        return;
    }
    let point = vec3f(cell) + TESTED_POINT;
    let now = cell_to_colliders(point);
    var speeds = vec3(0.0);
    // Three sweeps cross the low faces, and a fourth follows the cell through the step. One loop keeps the shader small.
    for (var nth = 0u; nth < 4u; nth++) {
        let is_face = nth < 3u;
        if !select(is_interior(cell), (word & (1u << nth)) != 0u, is_face) {
            continue;
        }
        let axis = vec3f(vec3(nth) == vec3(0u, 1u, 2u));
        let start = select(cell_at_start(point), cell_to_colliders(point - axis), is_face);
        // Local gas is at rest when it keeps up with its instance.
        let found = first_moving_obstacle(start, now, f32(is_face), !is_face || has_flag(FLUID_IS_LOCAL));
        if found.contact.at > 1.0 {
            continue;
        }
        if is_face {
            speeds += axis * vector_to_grid(found.motion) * STEPS_PER_SECOND;
        } else {
            refill_passed_cell(cell, found.contact.normal, found.motion);
        }
    }
    if any((vec3(word) & LOW_FACES) != vec3(0u)) {
        textureStore(wall_velocities, cell, nearest_half(vec4(speeds, 0.0)));
    }
}
