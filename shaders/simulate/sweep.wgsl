// Finds the first surface that a moving ball meets. Every surface has two sides.
//
// Nothing here tests whether a line crosses a face exactly, since rounding lets such lines slip
// between faces. A particle is kept a skin's depth clear of every surface, so its side is never in
// doubt, and a triangle is a solid slab that overlaps its neighbours by a share of that skin.

const COLLIDER_PLANE = 0u;
const COLLIDER_CAPSULE = 1u;
const COLLIDER_MESH = 2u;

/// Less than any clearance, so that the side of one floor tile never stands in the way over the next.
const EDGE_OVERLAP = 0.25;

const LEAF = 0x80000000u;

struct Sweep {
    start: vec3f,
    way: vec3f,
    radius: f32,
    skin: f32,
}

struct Contact {
    /// The fraction of the way. Above 1 until something is met.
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

/// Meets a whole plane, given the start's height above it. What starts on it counts as in front.
fn meet_plane(sweep: Sweep, normal: vec3f, height: f32) -> Contact {
    let side = select(-1.0, 1.0, height >= -0.0625 * sweep.skin);
    let clearance = height * side;
    let change = dot(sweep.way, normal) * side;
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

/// Meets a capsule from outside. The distance to it is convex along the way, so Newton's steps
/// close in without ever passing the surface.
fn meet_capsule(sweep: Sweep, start: vec3f, end: vec3f, radius: f32) -> Contact {
    var contact: Contact;
    for (var attempt = 0u; attempt < 16u && contact.at <= 1.0; attempt++) {
        let offset = offset_from_segment(sweep.start + sweep.way * contact.at, start, end);
        let clearance = length(offset) - radius;
        contact.normal = direction_or(offset, vec3f(0.0, 1.0, 0.0));
        contact.lift = lift_from(sweep, clearance);
        let change = dot(sweep.way, contact.normal);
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

/// Meets a capsule from inside, where only the way's end can tell whether it leaves.
fn meet_hollow(sweep: Sweep, start: vec3f, end: vec3f, radius: f32) -> Contact {
    let room = radius - sweep.radius - sweep.skin;
    let first = length(offset_from_segment(sweep.start, start, end));
    let last = length(offset_from_segment(sweep.start + sweep.way, start, end));
    if !sinks(sweep, radius - first, radius - last) {
        return Contact(2.0, vec3f(0.0), 0.0, 0.0);
    }
    var at = 0.0;
    for (var stride = 0.5; stride > 1e-5; stride *= 0.5) {
        let tried = length(offset_from_segment(sweep.start + sweep.way * (at + stride), start, end));
        at += select(0.0, stride, tried <= max(room, first));
    }
    let offset = offset_from_segment(sweep.start + sweep.way * at, start, end);
    let normal = direction_or(-offset, vec3f(0.0, 1.0, 0.0));
    return Contact(at, normal, lift_from(sweep, radius - length(offset)), 1.0 / max(room, sweep.skin));
}

fn keep_earlier(best: ptr<function, Contact>, contact: Contact) {
    if contact.at < best.at {
        *best = contact;
    }
}

/// Narrows `span` to the fractions of the way that are inside an edge, give or take the overlap.
fn clip_to_edge(span: vec2f, sweep: Sweep, normal: vec3f, start: vec3f, end: vec3f) -> vec2f {
    let inward = direction_or(cross(normal, end - start), vec3f(0.0));
    let depth = dot(sweep.start - start, inward) + EDGE_OVERLAP * sweep.skin;
    let change = dot(sweep.way, inward);
    if abs(change) < 1e-20 {
        return select(vec2f(2.0, -1.0), span, depth >= 0.0);
    }
    let crossing = -depth / change;
    return select(vec2f(span.x, min(span.y, crossing)), vec2f(max(span.x, crossing), span.y), change > 0.0);
}

/// The heap has three corners, whose `w`s are the unit normal.
fn meet_triangle(best: ptr<function, Contact>, whole_sweep: Sweep, place: u32) {
    let a = heap_values(place);
    let b = heap_values(place + 1u);
    let c = heap_values(place + 2u);
    let normal = vec3f(a.w, b.w, c.w);
    let low = min(a.xyz, min(b.xyz, c.xyz));
    let high = max(a.xyz, max(b.xyz, c.xyz));
    var sweep = whole_sweep;
    sweep.skin = max(sweep.skin, skin_at(max(-low, high)) - 1e-4);
    let reach = sweep.radius + sweep.skin;
    let height = dot(sweep.start - a.xyz, normal);
    let end_height = height + dot(sweep.way, normal);
    if min(height, end_height) > reach || max(height, end_height) < -reach {
        return;
    }

    var contact = meet_plane(sweep, normal, height);
    if contact.at < best.at {
        // The box cuts off the spikes that widening gives a sliver's sharp corners.
        var span = crossing_of_box(sweep.start, safe_inverse(sweep.way), low - 2.0 * reach, high + 2.0 * reach);
        let clearance = dot(sweep.start - a.xyz, contact.normal);
        let far_side = (-sweep.skin - clearance) / dot(sweep.way, contact.normal);
        span = vec2f(max(span.x, contact.at), min(span.y, min(far_side, 1.0)));
        span = clip_to_edge(span, sweep, normal, a.xyz, b.xyz);
        span = clip_to_edge(span, sweep, normal, b.xyz, c.xyz);
        span = clip_to_edge(span, sweep, normal, c.xyz, a.xyz);
        if span.x <= span.y {
            contact.at = span.x;
            keep_earlier(best, contact);
        }
    }
    if sweep.radius > 0.0 {
        var corners = array(a.xyz, b.xyz, c.xyz);
        for (var edge = 0u; edge < 3u; edge++) {
            keep_earlier(best, meet_capsule(sweep, corners[edge], corners[(edge + 1u) % 3u], 0.0));
        }
    }
}

/// Walks a tree of boxes, in the order of mote-runtime's `bvh.rs`, which describes the layout.
fn meet_mesh(sweep: Sweep, mesh: u32) -> Contact {
    let origin = heap_values(mesh);
    let cells_a_metre = heap_values(mesh + 1u).xyz;
    let nodes = mesh + 2u;
    let node_count = heap[mesh + 1u].w;
    let start = (sweep.start - origin.xyz) * cells_a_metre;
    let inverse_way = safe_inverse(sweep.way * cells_a_metre);
    let margin = (sweep.radius + 2.0 * max(sweep.skin, origin.w)) * cells_a_metre + 0.5;

    var best = Contact(2.0, vec3f(0.0), 0.0, 0.0);
    var index = 0u;
    while index < node_count {
        // Threads wait here for each other, and then test their triangles together.
        var leaf = 0u;
        while index < node_count && leaf == 0u {
            let node = heap[nodes + index];
            let low = vec3f(node.xyz & vec3u(0xffffu)) - margin;
            let high = vec3f(node.xyz >> vec3u(16u)) + margin;
            let span = crossing_of_box(start, inverse_way, low, high);
            let meets = max(span.x, 0.0) <= min(span.y, min(best.at, 1.0));
            let is_leaf = node.w >= LEAF;
            leaf = select(0u, node.w, meets && is_leaf);
            index = select(node.w, index + 1u, meets || is_leaf);
        }
        if leaf != 0u {
            meet_triangle(&best, sweep, nodes + node_count + (leaf - LEAF) * 3u);
        }
    }
    return best;
}

/// For each of the two lists, the heap has the number of colliders, then three `vec4`s for each:
/// (kind, mesh), and two more that the cases name.
fn first_contact(sweep: Sweep, own: u32, level: u32) -> Contact {
    var best = Contact(2.0, vec3f(0.0), 0.0, 0.0);
    let own_count = heap[own].x;
    for (var index = 0u; index < own_count + heap[level].x; index++) {
        let place = 1u + select(level + (index - own_count) * 3u, own + index * 3u, index < own_count);
        let first = heap_values(place + 1u);
        let second = heap_values(place + 2u);
        switch heap[place].x {
            // (normal, height)
            case COLLIDER_PLANE: {
                keep_earlier(&best, meet_plane(sweep, first.xyz, dot(sweep.start, first.xyz) - first.w));
            }
            // (start, radius), (end)
            case COLLIDER_CAPSULE: {
                let height = length(offset_from_segment(sweep.start, first.xyz, second.xyz)) - first.w;
                if height >= -0.0625 * sweep.skin {
                    keep_earlier(&best, meet_capsule(sweep, first.xyz, second.xyz, first.w));
                } else {
                    keep_earlier(&best, meet_hollow(sweep, first.xyz, second.xyz, first.w));
                }
            }
            // (translation, scale), rotation
            case COLLIDER_MESH, default: {
                let pose = Pose(first.xyz, first.w, second);
                let start = point_from_world(pose, sweep.start);
                let way = vector_from_world(pose, sweep.way);
                let local = Sweep(start, way, sweep.radius / pose.scale, sweep.skin / pose.scale);
                var contact = meet_mesh(local, heap[place].y);
                contact.normal = rotate_by(pose.rotation, contact.normal);
                contact.lift *= pose.scale;
                keep_earlier(&best, contact);
            }
        }
    }
    return best;
}
