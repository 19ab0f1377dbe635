// Tests lines in a fluid's grid against its effect's colliders, the level and the shared colliders, as the step
// leaves them. The includer binds `heap`, and gives `first_actor`.

// Walls often stand at round numbers, and so run through the centres of cells. Testing a point
// slightly off the centre puts each cell clearly on one side.
const TESTED_POINT = vec3(0.5137, 0.5071, 0.4893);

// From cell coordinates to the world's axes, with the origin at the instance.
fn cell_to_colliders(at: vec3f) -> vec3f {
    return vector_to_world(fluid.instance, point_to_world(fluid.to_effect, at));
}

// A collider's address and its frame. The address is 0 for one that the sweep need not be tested against.
struct Obstacle {
    address: u32,
    frame: Pose,
}

// As in simulate/colliders.wgsl, which describes their list.
const SHARED_COLLIDERS_ROW = 4u;
const SHARED_ENTRY_ROWS = 6u;

fn listed_obstacle(address: u32) -> Obstacle {
    let flags = heap[address].z;
    var frame = Pose(-fluid.instance.translation, 1.0, NO_ROTATION);
    if (flags & COLLIDER_LOCAL) != 0u {
        frame = Pose(vec3(0.0), fluid.instance.scale, fluid.instance.rotation);
    }
    return Obstacle(select(address, 0u, fluid.level != 0u && (flags & COLLIDER_STAND_IN) != 0u), frame);
}

fn shared_obstacle(sweep: Sweep, entry: u32) -> Obstacle {
    let sphere = heap_values(entry);
    let offset = offset_from_segment(sphere.xyz - fluid.instance.translation, sweep.start, sweep.start + sweep.displacement);
    let place = heap_values(entry + 4u);
    let frame = Pose(place.xyz - fluid.instance.translation, place.w, heap_values(entry + 5u));
    return Obstacle(select(0u, heap[entry + 1u].x, length(offset) <= sphere.w + 2.0 * sweep.skin), frame);
}

// The fraction of a line, in cell coordinates, at which it first meets a surface. Above 1 it meets none.
fn first_obstacle(start: vec3f, end: vec3f) -> f32 {
    let first = cell_to_colliders(start);
    let last = cell_to_colliders(end);
    let sweep = Sweep(first, last - first, 0.0, max(skin_at(first), skin_at(last)));
    let lists = vec4(fluid.colliders, fluid.level, fluid.actors, select(0u, heap[SHARED_COLLIDERS_ROW].x, has_flag(FLUID_MEETS_SHARED)));
    var earliest = 2.0;
    for (var list = 0u; list < 4u; list++) {
        for (var index = 0u; index < heap[lists[list]].x; index++) {
            var obstacle: Obstacle;
            if list == 3u {
                obstacle = shared_obstacle(sweep, lists.w + 1u + index * SHARED_ENTRY_ROWS);
            } else {
                obstacle = listed_obstacle(lists[list] + 1u + index * 3u);
            }
            if obstacle.address == 0u {
                continue;
            }
            if heap[obstacle.address].x == COLLIDER_ACTOR {
                earliest = min(earliest, first_actor(sweep, heap[obstacle.address].y));
            } else {
                earliest = min(earliest, sweep_collider(sweep, obstacle.frame, obstacle.address).at);
            }
        }
    }
    return earliest;
}
