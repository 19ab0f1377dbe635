// The records that the CPU and the GPU share. Their twins are in mote-runtime's records.rs.

const PAGE_SLOTS = 64u;
const STEP_SECONDS = 1.0 / 60.0;
const STEPS_PER_SECOND = 60.0;

/// Ages that mark a slot as empty. The second is for a particle with a number that was not finite.
const BURIED = -1.0;
const SPOILT = -2.0;

/// Takes points from an emitter's space to the world.
struct Pose {
    translation: vec3f,
    scale: f32,
    rotation: vec4f,
}

/// One page of one run, in the flat list that a pass walks.
struct Page {
    /// The pool row of its first stream.
    row: u32,
    run: u32,
    first_id: u32,
    /// How many slots held a particle, living or not, when the list was made.
    filled: u32,
}

/// Pages that follow each other in a run and in the pool.
struct Span {
    /// Its place in the flat list.
    first_page: u32,
    row: u32,
    first_id: u32,
    run: u32,
}

/// The run's tally is left over from an earlier run, and counts as zero.
const RUN_FRESH = 1u;
/// The stored streams are new, and hold nothing yet.
const RUN_ADOPTING = 2u;
/// The flags' bits from this one up count the instance's teleports.
const RUN_TELEPORTS_SHIFT = 16u;

/// One emitter of one instance, for one step or one drawing.
struct Run {
    /// The pose at the start of the step, or one step before the time drawn.
    start_pose: Pose,
    /// The pose at the end of the step, or at the time drawn.
    pose: Pose,
    emitter: u32,
    seed: u32,
    tally: u32,
    flags: u32,
    step: u32,
    time: f32,
    /// How many steps before `step` the time drawn lies, from 0 to 1.
    look_back: f32,
    /// Rows in each of its pages.
    streams: u32,
    first_page: u32,
    page_count: u32,
    first_births: u32,
    births_count: u32,
    /// The first id that has no slot.
    id_limit: u32,
    /// This step's births take `born` ids from `first_born`. The GPU fills both in.
    first_born: u32,
    born: u32,
    /// Like `seed`, but shared by all the emitters of the instance.
    instance_seed: u32,
    /// Which of the step's neighbour grids is its own, from 1, or 0 if it has none.
    grid: u32,
    /// Where that grid's entries start, in slots.
    first_grid_slot: u32,
    /// Where the heap lists the colliders that all runs share.
    level: u32,
    /// The first of the outcomes that hold its kernels' debug words.
    debug: u32,
}

/// A run's counts since it began. They wrap.
struct Tally {
    spawned: u32,
    dropped: u32,
    died: u32,
    non_finite: u32,
    hits: u32,
    /// The lowest id of those, with its bits flipped.
    lowest_non_finite: u32,
}

/// Births that a run asks for in one step, from one source.
struct Births {
    /// Where a trigger was fired, if `has_pose` is not 0.
    pose: Pose,
    count: u32,
    /// The sum of `count` over the run's sources up to this one. The GPU fills it in.
    end: u32,
    /// In steps, at the end of the step.
    first_age: f32,
    age_spacing: f32,
    /// Where the heap describes the link that gives these births, or 0 if the CPU scheduled them.
    link: u32,
    parent_run: u32,
    /// Where the scratch buffer has an entry for each of the parent's pages.
    events: u32,
    has_pose: u32,
}

const EMITTER_LOCAL = 1u;

/// An emitter's settings. Streams count from the page's first row; heap places count `vec4`s.
/// In both, 0 means that there is none.
struct Emitter {
    shape_size: vec4f,
    shape_scale: vec3f,
    shape: u32,
    color: vec4f,
    other_color: vec4f,
    /// The sum of the steady gravities.
    acceleration: vec3f,
    /// The sum of the steady drags.
    drag: f32,
    lifetime: vec2f,
    speed: vec2f,
    size: vec2f,
    inherit_velocity: f32,
    flags: u32,
    color_stream: u32,
    size_stream: u32,
    normal_stream: u32,
    attribute_stream: u32,
    /// Two streams: see `Hit`.
    hit_stream: u32,
    shape_mesh: u32,
    speed_over_life: u32,
    uniforms: u32,
    forces: u32,
    force_count: u32,
    collision: u32,
    neighbors: u32,
    /// The first of `trail_samples` streams that hold earlier places, `trail_stride` steps apart.
    trail_stream: u32,
    trail_samples: u32,
    trail_stride: u32,
    /// See `teleports_at_birth`.
    ribbon_stream: u32,
}

/// What one dispatch covers: a range of pages, runs or links.
struct Batch {
    first: u32,
    count: u32,
    /// The length of the table that the dispatch searches, where it has one.
    searched: u32,
    unused: u32,
}

const GROUP_THREADS = 256u;

/// A dispatch too long for one dimension is folded into two.
struct Invocation {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) local: u32,
}

fn group_index(invocation: Invocation) -> u32 {
    return invocation.group.y * invocation.groups.x + invocation.group.x;
}

fn thread_index(invocation: Invocation) -> u32 {
    return group_index(invocation) * GROUP_THREADS + invocation.local;
}
