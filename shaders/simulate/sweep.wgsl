// Finds the first surface that a moving ball meets. Every surface has two sides.
//
// Nothing here tests whether a line crosses a face exactly, since rounding lets such lines slip
// between faces. A particle is kept a skin's depth clear of every surface, so its side is never in
// doubt, and a triangle is a solid slab that overlaps its neighbours by a share of that skin.

const COLLIDER_PLANE = 0u;
const COLLIDER_CAPSULE = 1u;
const COLLIDER_MESH = 2u;
/// Its head has a `PosedActor` in place of the BVH. sweep_actor.wgsl sweeps it.
const COLLIDER_ACTOR = 3u;

/// Less than any clearance, so that the side of one floor tile never stands in the sweep over the next.
const EDGE_OVERLAP = 0.25;

const COLLIDER_LOCAL = 1u;
const COLLIDER_STAND_IN = 2u;

const LEAF = 0x80000000u;

struct Sweep {
    start: vec3f,
    displacement: vec3f,
    radius: f32,
    skin: f32,
}

struct Contact {
    /// The fraction of the sweep. Above 1 until something is met.
    at: f32,
    /// Toward the particle's side.
    normal: vec3f,
    /// How far the particle must move along the normal to be properly clear.
    lift: f32,
    /// 1 / the radius of a hollow that the particle is inside, or 0.
    curvature: f32,
}

/// Well above the rounding error of coordinates of this size.
fn skin_at(point: vec3f) -> f32 {
    let size = abs(point);
    return 1e-4 + 4e-6 * max(size.x, max(size.y, size.z));
}

/// Whether a move from one clearance to another needs stopping. The outer half of the skin is free,
/// so that rounding never stops a particle that slides along a surface.
fn sinks(sweep: Sweep, clearance: f32, end_clearance: f32) -> bool {
    return end_clearance < min(clearance, sweep.radius + 0.5 * sweep.skin);
}

fn lift_from(sweep: Sweep, clearance: f32) -> f32 {
    return max(sweep.radius + 0.75 * sweep.skin - clearance, 0.0);
}

/// Sweeps against a whole plane, given the start's height above it. What starts on it counts as in front.
fn sweep_plane(sweep: Sweep, normal: vec3f, height: f32) -> Contact {
    let side = select(-1.0, 1.0, height >= -0.0625 * sweep.skin);
    let clearance = height * side;
    let change = dot(sweep.displacement, normal) * side;
    if !sinks(sweep, clearance, clearance + change) {
        return Contact(2.0, normal, 0.0, 0.0);
    }
    let at = saturate((sweep.radius + sweep.skin - clearance) / change);
    return Contact(at, normal * side, lift_from(sweep, clearance + change * at), 0.0);
}

fn offset_from_segment(point: vec3f, start: vec3f, end: vec3f) -> vec3f {
    let along = end - start;
    return point - start - along * saturate(dot(point - start, along) / max(dot(along, along), 1e-30));
}

/// Sweeps against a capsule from outside. The distance to it is convex along the sweep, so Newton's steps
/// close in without ever passing the surface.
fn sweep_capsule(sweep: Sweep, start: vec3f, end: vec3f, radius: f32) -> Contact {
    var contact: Contact;
    for (var attempt = 0u; attempt < 16u && contact.at <= 1.0; attempt++) {
        let offset = offset_from_segment(sweep.start + sweep.displacement * contact.at, start, end);
        let clearance = length(offset) - radius;
        contact.normal = direction_or(offset, vec3f(0.0, 1.0, 0.0));
        contact.lift = lift_from(sweep, clearance);
        let change = dot(sweep.displacement, contact.normal);
        if !sinks(sweep, clearance, clearance + change * (1.0 - contact.at)) {
            contact.at = 2.0;
        } else if clearance > sweep.radius + 1.25 * sweep.skin {
            contact.at += (sweep.radius + sweep.skin - clearance) / change;
        } else {
            break;
        }
    }
    return contact;
}

/// Sweeps against a capsule from inside, where only the sweep's end can tell whether it leaves.
fn sweep_hollow(sweep: Sweep, start: vec3f, end: vec3f, radius: f32) -> Contact {
    let room = radius - sweep.radius - sweep.skin;
    let first = length(offset_from_segment(sweep.start, start, end));
    let last = length(offset_from_segment(sweep.start + sweep.displacement, start, end));
    if !sinks(sweep, radius - first, radius - last) {
        return Contact(2.0, vec3f(0.0), 0.0, 0.0);
    }
    var at = 0.0;
    for (var stride = 0.5; stride > 1e-5; stride *= 0.5) {
        let tried = length(offset_from_segment(sweep.start + sweep.displacement * (at + stride), start, end));
        at += select(0.0, stride, tried <= max(room, first));
    }
    let offset = offset_from_segment(sweep.start + sweep.displacement * at, start, end);
    let normal = direction_or(-offset, vec3f(0.0, 1.0, 0.0));
    return Contact(at, normal, lift_from(sweep, radius - length(offset)), 1.0 / max(room, sweep.skin));
}

fn keep_earlier(best: ptr<function, Contact>, contact: Contact) {
    if contact.at < best.at {
        *best = contact;
    }
}

/// Narrows `span` to the fractions of the sweep that are inside an edge, give or take the overlap.
fn clip_to_edge(span: vec2f, sweep: Sweep, normal: vec3f, overlap: f32, start: vec3f, end: vec3f) -> vec2f {
    let inward = direction_or(cross(normal, end - start), vec3f(0.0));
    let depth = dot(sweep.start - start, inward) + overlap;
    let change = dot(sweep.displacement, inward);
    if abs(change) < 1e-20 {
        return select(vec2f(2.0, -1.0), span, depth >= 0.0);
    }
    let crossing = -depth / change;
    return select(vec2f(span.x, min(span.y, crossing)), vec2f(max(span.x, crossing), span.y), change > 0.0);
}

/// The heap has three corners, whose `w`s are the unit normal. The sweep is relative to `origin`.
fn sweep_triangle(best: ptr<function, Contact>, whole_sweep: Sweep, origin: vec3f, address: u32) {
    let a = heap_values(address) - vec4f(origin, 0.0);
    let b = heap_values(address + 1u) - vec4f(origin, 0.0);
    let c = heap_values(address + 2u) - vec4f(origin, 0.0);
    let normal = vec3f(a.w, b.w, c.w);
    let low = min(a.xyz, min(b.xyz, c.xyz));
    let high = max(a.xyz, max(b.xyz, c.xyz));
    // Far corners round a height only as far as they lie along the normal, so a vast floor keeps a thin skin.
    let extent = max(-low, high);
    let overlap = EDGE_OVERLAP * max(whole_sweep.skin, skin_at(extent) - 1e-4);
    var sweep = whole_sweep;
    sweep.skin = max(sweep.skin, skin_at(extent * normal) - 1e-4);
    let reach = sweep.radius + sweep.skin;
    let height = dot(sweep.start - a.xyz, normal);
    let end_height = height + dot(sweep.displacement, normal);
    if min(height, end_height) > reach || max(height, end_height) < -reach {
        return;
    }

    var contact = sweep_plane(sweep, normal, height);
    if contact.at < best.at {
        // The box cuts off the spikes that widening gives a sliver's sharp corners.
        var span = crossing_of_box(sweep.start, safe_inverse(sweep.displacement), low - 2.0 * reach - overlap, high + 2.0 * reach + overlap);
        let clearance = dot(sweep.start - a.xyz, contact.normal);
        let far_side = (-sweep.skin - clearance) / dot(sweep.displacement, contact.normal);
        span = vec2f(max(span.x, contact.at), min(span.y, min(far_side, 1.0)));
        span = clip_to_edge(span, sweep, normal, overlap, a.xyz, b.xyz);
        span = clip_to_edge(span, sweep, normal, overlap, b.xyz, c.xyz);
        span = clip_to_edge(span, sweep, normal, overlap, c.xyz, a.xyz);
        if span.x <= span.y {
            contact.at = span.x;
            keep_earlier(best, contact);
        }
    }
    if sweep.radius > 0.0 {
        var corners = array(a.xyz, b.xyz, c.xyz);
        for (var edge = 0u; edge < 3u; edge++) {
            keep_earlier(best, sweep_capsule(sweep, corners[edge], corners[(edge + 1u) % 3u], 0.0));
        }
    }
}

/// Walks a model's BVH, whose layout mote-runtime's bvh.rs describes. The sweep is relative to `origin`.
fn sweep_mesh(sweep: Sweep, origin: vec3f, bvh: u32) -> Contact {
    let corner = heap_values(bvh);
    let cells_per_metre = heap_values(bvh + 1u).xyz;
    let node_count = heap[bvh + 1u].w;
    let triangles = heap[bvh + 2u].x;
    let nodes = bvh + 3u;
    let start = (sweep.start + (origin - corner.xyz)) * cells_per_metre;
    let inverse_direction = safe_inverse(sweep.displacement * cells_per_metre);
    let margin = (sweep.radius + 2.0 * max(sweep.skin, corner.w)) * cells_per_metre + 0.5;

    var best = Contact(2.0, vec3f(0.0), 0.0, 0.0);
    var index = 0u;
    while index < node_count {
        // Threads wait here for each other, and then test their triangles together.
        var leaf = 0u;
        while index < node_count && leaf == 0u {
            let node = heap[nodes + index];
            let low = vec3f(node.xyz & vec3u(0xffffu)) - margin;
            let high = vec3f(node.xyz >> vec3u(16u)) + margin;
            let span = crossing_of_box(start, inverse_direction, low, high);
            let meets = max(span.x, 0.0) <= min(span.y, min(best.at, 1.0));
            let is_leaf = node.w >= LEAF;
            leaf = select(0u, node.w, meets && is_leaf);
            index = select(node.w, index + 1u, meets || is_leaf);
        }
        if leaf != 0u {
            sweep_triangle(&best, sweep, origin, triangles + (leaf - LEAF) * 3u);
        }
    }
    return best;
}

/// A collider is three rows: (kind, BVH, flags), and two that the cases name. `frame` is its space.
fn sweep_collider(sweep: Sweep, frame: Pose, address: u32) -> Contact {
    let first = heap_values(address + 1u);
    let second = heap_values(address + 2u);
    switch heap[address].x {
        // (normal, height)
        case COLLIDER_PLANE: {
            let normal = rotate_by(frame.rotation, first.xyz);
            let height = dot(frame.translation, normal) + first.w * frame.scale;
            return sweep_plane(sweep, normal, dot(sweep.start, normal) - height);
        }
        // (start, radius), (end)
        case COLLIDER_CAPSULE: {
            let start = point_to_world(frame, first.xyz);
            let end = point_to_world(frame, second.xyz);
            let radius = first.w * frame.scale;
            if length(offset_from_segment(sweep.start, start, end)) - radius >= -0.0625 * sweep.skin {
                return sweep_capsule(sweep, start, end, radius);
            }
            return sweep_hollow(sweep, start, end, radius);
        }
        // (translation, scale), rotation
        case COLLIDER_MESH, default: {
            let pose = compose(frame, Pose(first.xyz, first.w, second));
            let start = vector_from_world(pose, sweep.start);
            let displacement = vector_from_world(pose, sweep.displacement);
            let local = Sweep(start, displacement, sweep.radius / pose.scale, sweep.skin / pose.scale);
            var contact = sweep_mesh(local, point_from_world(pose, vec3f(0.0)), heap[address].y);
            contact.normal = rotate_by(pose.rotation, contact.normal);
            contact.lift *= pose.scale;
            return contact;
        }
    }
}
