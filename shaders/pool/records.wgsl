// The structs that the simulation's passes share with each other and with mote-runtime's records.rs.
//
// A heap address counts rows of four words, and 0 means none. A stream counts rows from the first of
// a page, and 0 means none there too, since stream 0 is always the position.
//
// "World space" in the engine's shaders has the world's axes, but an origin near the work, so that
// floats stay precise: the emitter's anchor in a step, and a point near the camera in a view.

const PAGE_SLOTS = 64u;
const STEP_SECONDS = 1.0 / 60.0;
const STEPS_PER_SECOND = 60.0;

/// Ages that mark a slot as empty. The second is for a particle with a number that was not finite.
const AGE_EMPTY = -1.0;
const AGE_NON_FINITE = -2.0;

/// A translation, a uniform scale and a rotation.
struct Pose {
    translation: vec3f,
    scale: f32,
    rotation: vec4f,
}

/// One page of one emitter, in the flat list that a pass walks.
struct Page {
    /// The pool row of its first stream.
    row: u32,
    emitter: u32,
    first_id: u32,
    /// How many slots held a particle, living or not, when the list was made.
    filled: u32,
}

const SETTINGS_LOCAL = 1u;
const SETTINGS_DIES_ON_HIT = 2u;
const SETTINGS_SURFACE_ONLY = 4u;
/// See extras.wgsl.
const SETTINGS_HAS_EXTRAS = 8u;
const SETTINGS_HOLDS = 16u;
/// Its parameter block has `PathSettings`.
const SETTINGS_HAS_PATHS = 0x100u;
/// Its particles follow its path.
const SETTINGS_FOLLOWS = 0x200u;

/// The start of an emitter's parameter block in the heap. Parameters write to it in place.
struct EmitterSettings {
    /// In the effect's space.
    position: vec3f,
    seed: u32,
    rotation: vec4f,
    /// From `position` to where its particles are expected, which for a child is near its parent.
    anchor_offset: vec3f,
    flags: u32,
    /// Each shape's case in shapes.wgsl names these.
    shape_size: vec3f,
    shape: u32,
    shape_scale: vec3f,
    shape_mesh: u32,
    color: vec4f,
    other_color: vec4f,
    lifetime: vec2f,
    speed: vec2f,
    size: vec2f,
    inherit_velocity: f32,
    /// Multiplies the curve `speed_over_life`.
    speed_scale: f32,
    /// The forces are sorted by stage: constant, accelerate, constrain, cull. These indices end each.
    force_ends: vec4u,
    forces: u32,
    speed_over_life: u32,
    uniforms: u32,
    /// Rows in each of its pages.
    streams: u32,
    color_stream: u32,
    size_stream: u32,
    normal_stream: u32,
    attribute_stream: u32,
    /// Two streams: see `Hit`.
    hit_stream: u32,
    /// The direction in which the particle last moved.
    heading_stream: u32,
    /// See `teleports_at_birth`.
    ribbon_stream: u32,
    /// The first of `trail_samples` streams that hold earlier positions, `trail_stride` steps apart.
    trail_stream: u32,
    trail_samples: u32,
    trail_stride: u32,
    /// Its effect's colliders, or 0 if it does not collide.
    colliders: u32,
    bounce: f32,
    friction: f32,
    collision_radius: f32,
    neighbor_radius: f32,
    /// Particles collide with each other as balls of this radius.
    ball_radius: f32,
    /// Separation, alignment and cohesion.
    flocking: vec3f,
    ball_bounce: f32,
}

/// The row of a parameter block that follows its `ExtraSettings`.
const PATH_SETTINGS_ROW = 17u;

/// Only an emitter that can move within its effect, or has a path, a segment or a beam, has these.
struct PathSettings {
    /// Where keyframes had the emitter one step earlier.
    previous_position: vec3f,
    /// The address of its path: see simulate/path.wgsl.
    path: u32,
    previous_rotation: vec4f,
    beam_start: vec3f,
    /// Two streams: see simulate/follow.wgsl.
    follow_stream: u32,
    segment_start: vec3f,
    /// One of the `PATH_END_` constants.
    follow_end: u32,
    segment_end: vec3f,
    /// Not 0 if `follow_speed` counts. Otherwise a particle takes its lifetime over the path.
    has_follow_speed: u32,
    follow_speed: vec2f,
    unused: vec2u,
}

/// The emitter's counters are left over from an earlier emitter, and count as zero.
const EMITTER_RESET = 1u;
/// Its optional streams were just allocated, and hold nothing yet.
const EMITTER_NEW_STREAMS = 2u;
/// Some of its births come from other emitters, so the `admit` pass numbers them.
const EMITTER_HAS_PARENTS = 4u;
/// Its particles wait for the effect to stop, which it has not yet done.
const EMITTER_HOLDING = 8u;
/// The list of shared colliders is that of its own step.
const EMITTER_MEETS_SHARED = 256u;
/// The flags' bits from this one up count the teleports of the instance and of the emitter.
const EMITTER_TELEPORTS_SHIFT = 16u;

/// One emitter of one instance, for one step or one view. prepare.wgsl assembles it.
struct EmitterInstance {
    /// The emitter's pose at the start of the step, or one step before the time drawn.
    start_pose: Pose,
    /// Its pose at the end of the step, or at the time drawn.
    pose: Pose,
    /// The same two of its instance, which carries the colliders.
    instance_start_pose: Pose,
    instance_pose: Pose,
    /// The point of the true world that its particles' positions are stored relative to.
    anchor: vec3f,
    seed: u32,
    /// The last step's anchor less this step's.
    anchor_shift: vec3f,
    /// Like `seed`, but shared by all the emitters of the instance.
    instance_seed: u32,
    /// The anchor less the view's origin. It is zero in a step.
    view_offset: vec3f,
    flags: u32,
    /// The sums of its constant forces.
    acceleration: vec3f,
    drag: f32,
    step: u32,
    time: f32,
    /// How many steps before `step` the time drawn lies, from 0 to 1.
    look_back: f32,
    /// Its row in the emitter table, and in the counters.
    row: u32,
    first_page: u32,
    page_count: u32,
    first_births: u32,
    births_count: u32,
    /// The first id that has no slot.
    id_limit: u32,
    /// This step's births take `born` ids from `first_born`.
    first_born: u32,
    born: u32,
    /// The level's list of colliders.
    level: u32,
    /// Which of the step's neighbour grids is its own, from 1, or 0 if it has none.
    grid: u32,
    /// Where that grid's entries start, in slots.
    first_grid_slot: u32,
    /// The first of the outcomes that hold its kernels' debug words.
    debug: u32,
    /// The heap address of its parameter block.
    block: u32,
    /// Its instance's row in the instance table.
    instance: u32,
    /// The heap address of its `ActorBinding`.
    actors: u32,
    settings: EmitterSettings,
}

/// What the GPU keeps of an emitter from step to step, and the CPU reads back. The counts wrap.
struct Counters {
    anchor: vec3f,
    spawned: u32,
    /// The low and the high word.
    dropped: vec2u,
    died: u32,
    non_finite: u32,
    hits: u32,
    /// The lowest id among the non-finite, with its bits flipped.
    lowest_non_finite: u32,
    unused: vec2u,
}

/// What a burst takes from its trigger.
const TRIGGER_POSITION = 1u;
const TRIGGER_NORMAL = 2u;
const TRIGGER_COLOR = 4u;

/// What a trigger carries, in world space.
struct TriggerPayload {
    position: vec3f,
    /// The `TRIGGER_` bits of what was given, and of what the burst takes of that.
    given: u32,
    normal: vec3f,
    taken: u32,
    color: vec4f,
}

/// The births of one emitter from one source, in one step.
struct Births {
    /// Where the emitter stood when a trigger was fired, if `has_pose` is not 0.
    pose: Pose,
    /// The low and the high word.
    count: vec2u,
    /// The sum of the admitted births over the emitter's sources, up to and including this one.
    end: u32,
    has_pose: u32,
    /// In steps, at the end of the step.
    first_age: f32,
    age_spacing: f32,
    /// The address of the `ParentEvent` that gives these births, or 0 if the CPU scheduled them.
    event: u32,
    parent: u32,
    /// Where the scratch buffer has a row for each of the parent's pages.
    first_count: u32,
    /// With `has_pose`. What was not given is the emitter's own position and up, and white.
    trigger: TriggerPayload,
}

/// The range of pages, emitters or rows that one dispatch covers.
struct DispatchRange {
    first: u32,
    count: u32,
    /// Where a table that it reads starts in the uploaded words, and its length.
    table: u32,
    table_length: u32,
}

const GROUP_THREADS = 256u;

/// A dispatch too long for one dimension is folded into two.
///
/// A browser takes all of this struct as non-uniform, so an entry point that returns before a barrier takes the built-ins apart.
struct Invocation {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) local: u32,
}

fn unfolded(group: vec3u, groups: vec3u) -> u32 {
    return group.y * groups.x + group.x;
}

fn group_index(invocation: Invocation) -> u32 {
    return unfolded(invocation.group, invocation.groups);
}

fn thread_index(invocation: Invocation) -> u32 {
    return group_index(invocation) * GROUP_THREADS + invocation.local;
}

/// Adds two 64-bit numbers, each given as its low and its high word.
fn add_wide(first: vec2u, second: vec2u) -> vec2u {
    let low = first.x + second.x;
    return vec2u(low, first.y + second.y + u32(low < first.x));
}
