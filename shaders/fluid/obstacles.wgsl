// Lists what blocks a fluid: its effect's colliders, the level, actors and the shared colliders. The includer binds `heap`.

// Walls often stand at round numbers, and so run through the centres of cells. Testing a point
// slightly off the centre puts each cell clearly on one side.
const TESTED_POINT = vec3(0.5137, 0.5071, 0.4893);

// From cell coordinates to the world's axes, with the origin at the instance.
fn cell_to_colliders(at: vec3f) -> vec3f {
    return vector_to_world(fluid.instance, point_to_world(fluid.to_effect, at));
}

// A collider's address, and its frame at the step's start and end. The address is 0 for one that the sweep need not be tested against.
struct Obstacle {
    address: u32,
    start_frame: Pose,
    frame: Pose,
}

// As in simulate/colliders.wgsl, which describes their list.
const SHARED_COLLIDERS_ROW = 4u;
const SHARED_ENTRY_ROWS = 6u;

fn instance_frame() -> Pose {
    return Pose(vec3(0.0), fluid.instance.scale, fluid.instance.rotation);
}

fn listed_obstacle(address: u32) -> Obstacle {
    let flags = heap[address].z;
    var frame = Pose(-fluid.instance.translation, 1.0, NO_ROTATION);
    var start_frame = frame;
    if (flags & COLLIDER_LOCAL) != 0u {
        start_frame = fluid.previous_instance;
        frame = instance_frame();
    }
    return Obstacle(select(address, 0u, fluid.level != 0u && (flags & COLLIDER_STAND_IN) != 0u), start_frame, frame);
}

fn shared_frame(address: u32) -> Pose {
    let place = heap_values(address);
    return Pose(place.xyz - fluid.instance.translation, place.w, heap_values(address + 1u));
}

fn shared_obstacle(sweep: Sweep, entry: u32) -> Obstacle {
    let sphere = heap_values(entry);
    let offset = offset_from_segment(sphere.xyz - fluid.instance.translation, sweep.start, sweep.start + sweep.displacement);
    let is_near = length(offset) <= sphere.w + 2.0 * sweep.skin;
    return Obstacle(select(0u, heap[entry + 1u].x, is_near), shared_frame(entry + 2u), shared_frame(entry + 4u));
}

// The heap addresses of the effect's colliders, the level, the actors and the shared colliders. Each list starts with its length.
fn obstacle_lists() -> vec4u {
    return vec4(fluid.colliders, fluid.level, fluid.actors, select(0u, heap[SHARED_COLLIDERS_ROW].x, has_flag(FLUID_MEETS_SHARED)));
}

fn nth_obstacle(sweep: Sweep, lists: vec4u, list: u32, index: u32) -> Obstacle {
    if list == 3u {
        return shared_obstacle(sweep, lists.w + 1u + index * SHARED_ENTRY_ROWS);
    }
    return listed_obstacle(lists[list] + 1u + index * 3u);
}
