// What an emitter knows of its instance's actors. mote-runtime's sim/actors/binding.rs writes it to the heap.

const ACTOR_ATTACHED = 1u;
/// Births spread along the line between two nodes. Without this they are at its middle, as a blade's ribbon needs.
const ACTOR_SPREADS = 2u;

/// A node's path through a step is this many straight pieces.
const NODE_SEGMENTS = 4u;
const NODE_ROWS = 4u;
/// A binding is followed by the node's poses: two for a view, and then those of the step.
const VIEW_NODES_ROW = 3u;
const STEP_NODES_ROW = VIEW_NODES_ROW + 2u * NODE_ROWS;

/// All zero for an emitter that uses no actor.
struct ActorBinding {
    flags: u32,
    /// The `PosedActor` that it is born on, and the distribution of its births over the triangles.
    posed: u32,
    areas: u32,
    /// A list of the instance's actors that its particles collide with.
    colliders: u32,
    /// See mote-runtime's rig/mask.rs.
    mask: u32,
    colors: u32,
    /// See `stored_skin_point`.
    skin_stream: u32,
    unused: u32,
    stick: f32,
    offset: f32,
    /// For a look that draws an actor in this view: its first vertex in `posed_vertices`, from 1, and how far it reaches.
    first_drawn_vertex: u32,
    drawn_radius: f32,
}

/// A node in its instance's space.
struct NodePose {
    translation: vec3f,
    rotation: vec4f,
    scale: vec3f,
    /// From the node to the attachment's other one.
    span: vec3f,
}

fn actor_binding(address: u32) -> ActorBinding {
    let first = heap[address];
    let second = heap[address + 1u];
    let third = heap[address + 2u];
    return ActorBinding(
        first.x, first.y, first.z, first.w,
        second.x, second.y, second.z, second.w,
        bitcast<f32>(third.x), bitcast<f32>(third.y), third.z, bitcast<f32>(third.w),
    );
}

fn is_attached(binding: u32) -> bool {
    return binding != 0u && (heap[binding].x & ACTOR_ATTACHED) != 0u;
}

fn node_pose(address: u32) -> NodePose {
    return NodePose(heap_values(address).xyz, heap_values(address + 1u), heap_values(address + 2u).xyz, heap_values(address + 3u).xyz);
}

/// An emitter's place within its parent at the step's start, given that at its end, its settings' flags and its parameter block.
fn pose_before_keyframes(end: Pose, flags: u32, block: u32) -> Pose {
    if (flags & SETTINGS_HAS_PATHS) == 0u {
        return end;
    }
    let paths = path_settings(block);
    return Pose(paths.previous_position, 1.0, paths.previous_rotation);
}

/// The pose of an emitter that stands at `place` in a node. It keeps the instance's scale.
fn pose_on_node(instance: Pose, node: NodePose, place: Pose) -> Pose {
    let parent = compose(instance, Pose(node.translation, 1.0, node.rotation));
    return compose(parent, Pose(place.translation * node.scale, 1.0, place.rotation));
}
