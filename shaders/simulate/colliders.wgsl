// Finds a particle's first contact among all that it collides with, still or moving.
//
// A rigid collider is tested where an interval of the step leaves it. To each particle it seems to move in
// a straight line: the way that it would carry that particle from the interval's start. That is exact at both
// ends of the interval however it turns, so no particle ever changes sides between two.

/// The heap's row whose `x` is the list of the game's colliders and of those that instances share.
/// The list starts with (its length, the largest turn in it).
const SHARED_COLLIDERS_ROW = 4u;
/// An entry is (a sphere around its whole path), (the collider, its instance, its turn), and its poses at the step's
/// start and end. All is in the true world.
const SHARED_ENTRY_ROWS = 6u;

/// A collider turns by at most this many radians in an interval.
const INTERVAL_TURN = 0.1;
const MAX_INTERVALS = 32.0;

/// When a sweep takes place, in fractions of the step.
struct SweepTime {
    /// Where the particle was at the interval's start.
    origin: vec3f,
    interval: vec2f,
    span: vec2f,
    ignores_moving: bool,
}

/// For a sweep among colliders that stand where the step leaves them.
fn end_of_step() -> SweepTime {
    return SweepTime(vec3f(0.0), vec2f(1.0), vec2f(1.0), false);
}

fn shared_colliders(emitter: u32) -> u32 {
    if (emitters[emitter].flags & EMITTER_MEETS_SHARED) == 0u {
        return 0u;
    }
    return heap[SHARED_COLLIDERS_ROW].x;
}

fn actor_colliders(emitter: u32) -> u32 {
    return actor_binding(emitters[emitter].actors).colliders;
}

fn are_same_poses(a: Pose, b: Pose) -> bool {
    return all(a.translation == b.translation) && a.scale == b.scale && (all(a.rotation == b.rotation) || all(a.rotation == -b.rotation));
}

fn has_moving_colliders(emitter: u32) -> bool {
    let own = &emitters[emitter];
    return !are_same_poses(own.instance_start_pose, own.instance_pose) || actor_colliders(emitter) != 0u || shared_colliders(emitter) != 0u;
}

/// Whether a sweep comes near an entry of the shared list. Its own instance's are in its own lists too.
fn nears_entry(sweep: Sweep, emitter: u32, entry: u32) -> bool {
    let sphere = heap_values(entry);
    let offset = offset_from_segment(sphere.xyz - emitters[emitter].anchor, sweep.start, sweep.start + sweep.displacement);
    return length(offset) <= sphere.w + sweep.radius + 2.0 * sweep.skin && heap[entry + 1u].y != emitters[emitter].instance;
}

/// Into how many intervals a particle's step is cut, so that it meets a turning collider about where that is.
fn interval_count(sweep: Sweep, emitter: u32) -> f32 {
    let own = &emitters[emitter];
    var turn = 0.0;
    // A local particle turns with its instance's colliders.
    if !is_local(emitter) && heap[own.settings.colliders].x > 0u {
        turn = 2.0 * acos(min(abs(dot(own.instance_start_pose.rotation, own.instance_pose.rotation)), 1.0));
    }
    let list = shared_colliders(emitter);
    for (var index = 0u; index < heap[list].x && heap_values(list).y > max(turn, INTERVAL_TURN); index++) {
        let entry = list + 1u + index * SHARED_ENTRY_ROWS;
        turn = max(turn, select(0.0, heap_values(entry + 1u).z, nears_entry(sweep, emitter, entry)));
    }
    return clamp(ceil(turn / INTERVAL_TURN), 1.0, MAX_INTERVALS);
}

fn stored_pose(address: u32, anchor: vec3f) -> Pose {
    let first = heap_values(address);
    return Pose(first.xyz - anchor, first.w, heap_values(address + 1u));
}

fn sweep_rigid(sweep: Sweep, address: u32, start: Pose, end: Pose, time: SweepTime) -> MovingContact {
    var relative = sweep;
    var frame = end;
    var motion = vec3f(0.0);
    if !are_same_poses(start, end) {
        if time.ignores_moving {
            return MovingContact(no_contact(), motion, motion);
        }
        let earlier = blend_poses(start, end, time.interval.x);
        frame = blend_poses(start, end, time.interval.y);
        let local = point_from_world(earlier, time.origin);
        motion = (point_to_world(frame, local) - point_to_world(earlier, local)) / max(time.interval.y - time.interval.x, 1e-9);
        relative.start += motion * (time.interval.y - time.span.x);
        relative.displacement -= motion * (time.span.y - time.span.x);
    }
    let contact = sweep_collider(relative, frame, address);
    // An endless plane does not slide in itself.
    let passed_on = select(motion, contact.normal * dot(motion, contact.normal), heap[address].x == COLLIDER_PLANE);
    return MovingContact(contact, passed_on, vec3f(0.0));
}

/// The first contact with an emitter's own colliders, the level, its instance's actors or the shared colliders.
/// Each list starts with its length.
fn first_contact(sweep: Sweep, emitter: u32, time: SweepTime) -> MovingContact {
    let own = &emitters[emitter];
    let lists = vec4u(own.settings.colliders, own.level, actor_colliders(emitter), shared_colliders(emitter));
    let counts = vec4u(heap[lists.x].x, heap[lists.y].x, heap[lists.z].x, heap[lists.w].x);
    let firsts = vec4u(0u, counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
    var best = MovingContact(no_contact(), vec3f(0.0), vec3f(0.0));
    for (var index = 0u; index < firsts.w + counts.w; index++) {
        let list = u32(index >= firsts.y) + u32(index >= firsts.z) + u32(index >= firsts.w);
        var address = lists[list] + 1u + (index - firsts[list]) * select(3u, SHARED_ENTRY_ROWS, list == 3u);
        var start = Pose(-own.anchor, 1.0, NO_ROTATION);
        var end = start;
        if list == 3u {
            if !nears_entry(sweep, emitter, address) {
                continue;
            }
            start = stored_pose(address + 2u, own.anchor);
            end = stored_pose(address + 4u, own.anchor);
            address = heap[address + 1u].x;
        } else if (heap[address].z & COLLIDER_LOCAL) != 0u {
            start = own.instance_start_pose;
            end = own.instance_pose;
        }
        let head = heap[address];
        if (own.level != 0u && (head.z & COLLIDER_STAND_IN) != 0u) || (head.x == COLLIDER_ACTOR && time.ignores_moving) {
            continue;
        }
        var found: MovingContact;
        if head.x == COLLIDER_ACTOR {
            found = sweep_actor(sweep, own.anchor, head.y, time.span);
        } else {
            found = sweep_rigid(sweep, address, start, end, time);
        }
        if found.contact.at < best.contact.at {
            best = found;
        }
    }
    return best;
}
