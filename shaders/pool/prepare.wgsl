// The first pass of a step or a view. From the persistent tables and the few words that the CPU
// uploads each time, it assembles an `EmitterInstance` for each listed emitter, and the flat list of their pages.

/// A row of the instance table.
struct InstanceRow {
    /// At the start and the end of its last step, in the true world.
    start_pose: Pose,
    pose: Pose,
    seed: u32,
    teleports: u32,
    unused: vec2u,
}

/// A row of the emitter table.
struct EmitterRow {
    /// The heap address of its parameter block.
    settings: u32,
    instance: u32,
    /// Rows in each of its pages.
    streams: u32,
    /// The heap address of its `ActorBinding`.
    actors: u32,
}

/// Where the tables start in `uploaded`, whose first rows hold three for each listed emitter.
struct PrepareDispatch {
    emitter_count: u32,
    page_count: u32,
    /// Rows of (the first page's index in the list, its pool row, its first id, its emitter's index in the list).
    spans: u32,
    span_count: u32,
    births: u32,
    triggers: u32,
    level: u32,
    /// Clears the flags that the listed step has already acted on.
    flag_mask: u32,
    view_origin: vec3f,
    /// Where `view_data` has its poses.
    view_poses: u32,
}

@group(0) @binding(0) var<uniform> dispatch: PrepareDispatch;
@group(0) @binding(1) var<storage> uploaded: array<vec4u>;
@group(0) @binding(2) var<storage> instance_table: array<InstanceRow>;
@group(0) @binding(3) var<storage> emitter_table: array<EmitterRow>;
@group(0) @binding(4) var<storage> heap: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> counters: array<Counters>;
@group(0) @binding(6) var<storage, read_write> emitters: array<EmitterInstance>;
@group(0) @binding(7) var<storage, read_write> pages: array<Page>;
// A step binds the first of these, and a view the second.
@group(0) @binding(8) var<storage, read_write> births: array<Births>;
/// For each instance, (its look back, the index from 1 of its two poses if it has moved since its
/// last step). Two instances share a row. The poses follow.
@group(0) @binding(8) var<storage> view_data: array<vec4u>;

/// Anchors lie on a grid of this many metres, so their differences are exact.
const ANCHOR_SPACING = 64.0;
const PREPARE_THREADS = 64u;
/// No two emitters' loads and stores coalesce, so they are spread over many groups.
const EMITTERS_PER_GROUP = 8u;
const LISTED_ROWS = 3u;
/// A fired trigger is its instance's `Pose`, and then a `TriggerPayload`.
const TRIGGER_ROWS = 5u;
/// Marks a request for births as a parent's event.
const FROM_PARENT = 0xffffffffu;

fn list_page(index: u32) {
    var found = 0u;
    for (var stride = 1u << firstLeadingBit(dispatch.span_count); stride > 0u; stride >>= 1u) {
        if found + stride < dispatch.span_count && uploaded[dispatch.spans + found + stride].x <= index {
            found += stride;
        }
    }
    let span = uploaded[dispatch.spans + found];
    let listed = uploaded[span.w * LISTED_ROWS];
    let within = index - span.x;
    let first_id = span.z + within * PAGE_SLOTS;
    var filled = 0u;
    if (listed.y & dispatch.flag_mask & EMITTER_RESET) == 0u {
        // Ids wrap, so only their difference has a sign.
        let past_first = bitcast<i32>(counters[listed.x].spawned - first_id);
        filled = u32(clamp(past_first, 0, i32(PAGE_SLOTS)));
    }
    pages[index] = Page(span.y + within * emitter_table[listed.x].streams, span.w, first_id, filled);
}

/// The first groups take the emitters, and the rest list the pages. Returns the thread's emitter, if it has one.
fn claim_work(invocation: Invocation) -> u32 {
    let group = group_index(invocation);
    let emitter_groups = (dispatch.emitter_count + EMITTERS_PER_GROUP - 1u) / EMITTERS_PER_GROUP;
    let page = (group - emitter_groups) * PREPARE_THREADS + invocation.local;
    if group >= emitter_groups && page < dispatch.page_count {
        list_page(page);
    }
    return select(dispatch.emitter_count, group * EMITTERS_PER_GROUP + invocation.local, invocation.local < EMITTERS_PER_GROUP);
}

/// All of a listed emitter but its poses and its anchor. The three rows are a `ListedEmitter` of records.rs.
fn load_emitter(index: u32) -> EmitterInstance {
    let head = uploaded[index * LISTED_ROWS];
    let ranges = uploaded[index * LISTED_ROWS + 1u];
    let rest = uploaded[index * LISTED_ROWS + 2u];
    let instance = &instance_table[emitter_table[head.x].instance];
    var emitter: EmitterInstance;
    emitter.settings = load_emitter_settings(emitter_table[head.x].settings);
    emitter.block = emitter_table[head.x].settings;
    emitter.row = head.x;
    emitter.instance = emitter_table[head.x].instance;
    emitter.actors = emitter_table[head.x].actors;
    emitter.flags = (head.y & dispatch.flag_mask) + (instance.teleports << EMITTER_TELEPORTS_SHIFT);
    emitter.step = head.z;
    emitter.time = bitcast<f32>(head.w);
    emitter.first_page = ranges.x;
    emitter.page_count = ranges.y;
    emitter.first_births = ranges.z;
    emitter.births_count = ranges.w;
    emitter.id_limit = rest.x;
    emitter.grid = rest.y;
    emitter.first_grid_slot = rest.z;
    emitter.debug = rest.w;
    emitter.level = dispatch.level;
    emitter.instance_seed = instance.seed;
    emitter.seed = hash_u32(instance.seed ^ hash_u32(emitter.settings.seed));
    let constant = sum_constant_forces(emitter.settings.forces, emitter.settings.force_ends.x);
    emitter.acceleration = constant.xyz;
    emitter.drag = constant.w;
    return emitter;
}

fn relative_to(pose: Pose, origin: vec3f) -> Pose {
    return Pose(pose.translation - origin, pose.scale, pose.rotation);
}

fn emitter_pose(emitter: ptr<function, EmitterInstance>, instance: Pose) -> Pose {
    return compose(instance, Pose(emitter.settings.position, 1.0, emitter.settings.rotation));
}

fn set_poses(emitter: ptr<function, EmitterInstance>, start: Pose, end: Pose, origin: vec3f) {
    emitter.instance_start_pose = relative_to(start, origin);
    emitter.instance_pose = relative_to(end, origin);
    emitter.start_pose = emitter_pose(emitter, emitter.instance_start_pose);
    emitter.pose = emitter_pose(emitter, emitter.instance_pose);
    if (emitter.settings.flags & SETTINGS_HAS_PATHS) != 0u {
        // Births blend the two rotations, which must take the short way.
        let paths = path_settings(emitter.block);
        let sense = select(1.0, -1.0, dot(paths.previous_rotation, emitter.settings.rotation) < 0.0);
        emitter.start_pose = compose(emitter.instance_start_pose, Pose(paths.previous_position, 1.0, paths.previous_rotation * sense));
    }
}

/// Puts an attached emitter on its node, whose poses for the start and the end are at these rows of its binding.
fn follow_node(emitter: ptr<function, EmitterInstance>, start_row: u32, end_row: u32) {
    if is_attached(emitter.actors) {
        let end = Pose(emitter.settings.position, 1.0, emitter.settings.rotation);
        let start = pose_before_keyframes(end, emitter.settings.flags, emitter.block);
        emitter.start_pose = pose_on_node(emitter.instance_start_pose, node_pose(emitter.actors + start_row), start);
        emitter.pose = pose_on_node(emitter.instance_pose, node_pose(emitter.actors + end_row), end);
    }
}

fn pose_of_rows(first: vec4u, second: vec4u) -> Pose {
    return Pose(bitcast<vec3f>(first.xyz), bitcast<f32>(first.w), bitcast<vec4f>(second));
}

/// A request is (count, first age, age spacing, its trigger's index from 1), or else
/// (the event's offset in the parameter block, the parent, its first count, `FROM_PARENT`).
fn expand_births(emitter: ptr<function, EmitterInstance>, request: vec4u) -> Births {
    var source: Births;
    if request.w == FROM_PARENT {
        source.event = emitter_table[emitter.row].settings + request.x;
        source.parent = request.y;
        source.first_count = request.z;
        return source;
    }
    source.count = vec2u(request.x, 0u);
    source.first_age = bitcast<f32>(request.y);
    source.age_spacing = bitcast<f32>(request.z);
    source.has_pose = request.w;
    if request.w != 0u {
        let row = dispatch.triggers + (request.w - 1u) * TRIGGER_ROWS;
        source.pose = emitter_pose(emitter, relative_to(pose_of_rows(uploaded[row], uploaded[row + 1u]), emitter.anchor));
        if is_attached(emitter.actors) {
            source.pose = blend_poses(emitter.start_pose, emitter.pose, saturate(1.0 - source.first_age));
        }
        let given = uploaded[row + 2u].w;
        let up = rotate_by(source.pose.rotation, vec3f(0.0, 1.0, 0.0));
        source.trigger = TriggerPayload(
            select(source.pose.translation, bitcast<vec3f>(uploaded[row + 2u].xyz) - emitter.anchor, (given & TRIGGER_POSITION) != 0u),
            given,
            select(up, bitcast<vec3f>(uploaded[row + 3u].xyz), (given & TRIGGER_NORMAL) != 0u),
            uploaded[row + 3u].w,
            bitcast<vec4f>(uploaded[row + 4u]),
        );
    }
    return source;
}

@compute @workgroup_size(PREPARE_THREADS)
fn prepare_step(invocation: Invocation) {
    let index = claim_work(invocation);
    if index >= dispatch.emitter_count {
        return;
    }
    var emitter = load_emitter(index);
    if (emitter.flags & EMITTER_RESET) != 0u {
        counters[emitter.row] = Counters();
    }
    // The anchor depends on the pose alone, so a replay rounds every position alike.
    let instance = instance_table[emitter_table[emitter.row].instance];
    let centre = point_to_world(instance.pose, emitter.settings.position + emitter.settings.anchor_offset);
    emitter.anchor = round(centre / ANCHOR_SPACING) * ANCHOR_SPACING;
    emitter.anchor_shift = counters[emitter.row].anchor - emitter.anchor;
    counters[emitter.row].anchor = emitter.anchor;
    set_poses(&emitter, instance.start_pose, instance.pose, emitter.anchor);
    follow_node(&emitter, STEP_NODES_ROW, STEP_NODES_ROW + NODE_SEGMENTS * NODE_ROWS);
    emitter.first_born = counters[emitter.row].spawned;
    for (var source = emitter.first_births; source < emitter.first_births + emitter.births_count; source++) {
        births[source] = expand_births(&emitter, uploaded[dispatch.births + source]);
    }
    if (emitter.flags & EMITTER_HAS_PARENTS) == 0u {
        emitter.born = admit_births(emitter.row, emitter.first_births, emitter.births_count, emitter.id_limit - emitter.first_born);
    }
    emitters[index] = emitter;
}

@compute @workgroup_size(PREPARE_THREADS)
fn prepare_view(invocation: Invocation) {
    let index = claim_work(invocation);
    if index >= dispatch.emitter_count {
        return;
    }
    var emitter = load_emitter(index);
    let instance = emitter_table[emitter.row].instance;
    let pair = view_data[instance / 2u];
    let drawn = select(pair.xy, pair.zw, instance % 2u == 1u);
    var start = instance_table[instance].pose;
    var end = start;
    if drawn.y != 0u {
        let row = dispatch.view_poses + (drawn.y - 1u) * 4u;
        start = pose_of_rows(view_data[row], view_data[row + 1u]);
        end = pose_of_rows(view_data[row + 2u], view_data[row + 3u]);
    }
    emitter.look_back = bitcast<f32>(drawn.x);
    emitter.anchor = counters[emitter.row].anchor;
    emitter.view_offset = emitter.anchor - dispatch.view_origin;
    set_poses(&emitter, start, end, dispatch.view_origin);
    follow_node(&emitter, VIEW_NODES_ROW, VIEW_NODES_ROW + NODE_ROWS);
    emitters[index] = emitter;
}
