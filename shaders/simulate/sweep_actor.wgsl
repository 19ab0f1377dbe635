// Finds where a moving ball first meets an actor, whose triangles move and deform during the sweep.
//
// With each vertex on a straight line, a point's height above a triangle is a cubic in time, over the
// triangle's area. As in sweep.wgsl, the triangle is a slab that overlaps its neighbours.

/// A contact with a surface that may be moving.
struct MovingContact {
    contact: Contact,
    /// How far that point of the surface would go in a whole step.
    motion: vec3f,
    /// How its normal has yet to change before the step ends.
    tilt: vec3f,
}

/// The columns of each matrix are the particle's centre and two edges, all from the triangle's first corner.
struct SweptTriangle {
    start: mat3x3f,
    change: mat3x3f,
}

/// How many triangles of actors this thread has tested against a particle with no radius.
var<private> point_tests: u32;

fn no_contact() -> Contact {
    return Contact(2.0, vec3f(0.0), 0.0, 0.0);
}

fn triangle_at(triangle: SweptTriangle, at: f32) -> mat3x3f {
    return triangle.start + triangle.change * at;
}

fn triangle_normal(now: mat3x3f) -> vec3f {
    return direction_or(cross(now[1], now[2]), vec3f(0.0));
}

fn cubic_at(cubic: vec4f, at: vec2f) -> vec2f {
    return cubic.x + at * (cubic.y + at * (cubic.z + at * cubic.w));
}

/// Where a cubic turns, in order and clamped to the sweep.
fn turning_points(cubic: vec4f) -> vec2f {
    let scaled = cubic.yzw / max(max(abs(cubic.y), abs(cubic.z)), max(abs(cubic.w), 1e-30));
    let discriminant = scaled.y * scaled.y - 3.0 * scaled.z * scaled.x;
    if discriminant <= 0.0 {
        return vec2f(1.0);
    }
    let pivot = -(scaled.y + select(-1.0, 1.0, scaled.y >= 0.0) * sqrt(discriminant));
    let roots = saturate(vec2f(pivot, scaled.x) * safe_inverse(vec3f(3.0 * scaled.z, pivot, 1.0)).xy);
    return vec2f(min(roots.x, roots.y), max(roots.x, roots.y));
}

/// The last times within `span` at which a falling cubic is still above each of two levels.
fn last_times_above(cubic: vec4f, levels: vec2f, span: vec2f) -> vec2f {
    var times = span.xx;
    var stride = span.y - span.x;
    for (var halving = 0u; halving < 22u; halving++) {
        stride *= 0.5;
        times += select(vec2f(0.0), vec2f(stride), cubic_at(cubic, times + stride) > levels);
    }
    return times;
}

/// How far inside each of the three edges the particle lies.
fn edge_depths(now: mat3x3f) -> vec3f {
    let normal = triangle_normal(now);
    return vec3f(
        dot(now[0], direction_or(cross(normal, now[1]), vec3f(0.0))),
        dot(now[0] - now[1], direction_or(cross(normal, now[2] - now[1]), vec3f(0.0))),
        dot(now[0], direction_or(cross(now[2], normal), vec3f(0.0))),
    );
}

/// The weights of the second and third corners at the triangle's point that is nearest the particle.
fn nearest_weights(now: mat3x3f) -> vec2f {
    let area = cross(now[1], now[2]);
    let projected = vec2f(dot(cross(now[0], now[2]), area), dot(cross(now[1], now[0]), area)) / max(dot(area, area), 1e-36);
    if all(projected > vec2f(0.0)) && projected.x + projected.y < 1.0 {
        return projected;
    }
    let edges = mat3x3f(now[1], now[2], now[2] - now[1]);
    let reaches = vec3f(dot(now[0], edges[0]), dot(now[0], edges[1]), dot(now[0] - now[1], edges[2]));
    let along = saturate(reaches / max(vec3f(dot(edges[0], edges[0]), dot(edges[1], edges[1]), dot(edges[2], edges[2])), vec3f(1e-30)));
    let gaps = vec3f(distance(now[0], edges[0] * along.x), distance(now[0], edges[1] * along.y), distance(now[0] - now[1], edges[2] * along.z));
    if gaps.z < min(gaps.x, gaps.y) {
        return vec2f(1.0 - along.z, along.z);
    }
    return select(vec2f(0.0, along.y), vec2f(along.x, 0.0), gaps.x < gaps.y);
}

/// Keeps the particle's centre on its side of the triangle.
fn sweep_center(sweep: Sweep, triangle: SweptTriangle) -> Contact {
    let start = triangle.start;
    let change = triangle.change;
    let areas = mat3x3f(cross(start[1], start[2]), cross(start[1], change[2]) + cross(change[1], start[2]), cross(change[1], change[2]));
    let cubic = vec4f(start[0] * areas, 0.0) + vec4f(0.0, change[0] * areas);
    let times = vec4f(0.0, turning_points(cubic), 1.0);
    for (var piece = 0u; piece < 3u; piece++) {
        let span = vec2f(times[piece], times[piece + 1u]);
        let sizes = vec2f(length(areas * vec3f(1.0, span.x, span.x * span.x)), length(areas * vec3f(1.0, span.y, span.y * span.y)));
        let heights = cubic_at(cubic, span) / max(sizes, vec2f(1e-18));
        let side = select(-1.0, 1.0, heights.x >= -0.0625 * sweep.skin);
        if heights.y * side >= min(heights.x * side, 0.5 * sweep.skin) || max(sizes.x, sizes.y) < 1e-14 {
            continue;
        }
        let in_slab = last_times_above(cubic * side, vec2f(1.0, -1.0) * (sweep.skin * max(sizes.x, sizes.y)), span);
        let entering = edge_depths(triangle_at(triangle, in_slab.x)) + EDGE_OVERLAP * sweep.skin;
        let leaving = edge_depths(triangle_at(triangle, in_slab.y)) + EDGE_OVERLAP * sweep.skin;
        let crossings = entering * safe_inverse(entering - leaving);
        let first = select(vec3f(0.0), select(crossings, vec3f(2.0), leaving < vec3f(0.0)), entering < vec3f(0.0));
        let last = select(vec3f(1.0), crossings, (leaving < vec3f(0.0)) & (entering >= vec3f(0.0)));
        let inside = max(first.x, max(first.y, first.z));
        if inside <= min(last.x, min(last.y, last.z)) {
            let at = mix(in_slab.x, in_slab.y, inside);
            let now = triangle_at(triangle, at);
            let normal = triangle_normal(now) * side;
            // Widening gives a sliver's sharp corners long spikes, which are cut off here.
            let beside = now * vec3f(1.0, -nearest_weights(now));
            if any(normal != vec3f(0.0)) && length(beside - normal * dot(beside, normal)) < 4.0 * sweep.skin {
                return Contact(at, normal, lift_from(sweep, dot(now[0], normal)), 0.0);
            }
        }
    }
    return no_contact();
}

/// Keeps a ball of some radius clear, by Newton's steps toward the triangle's nearest point.
fn sweep_ball(sweep: Sweep, triangle: SweptTriangle) -> Contact {
    var at = 0.0;
    for (var attempt = 0u; attempt < 8u && at <= 1.0; attempt++) {
        let now = triangle_at(triangle, at);
        let weights = vec3f(1.0, -nearest_weights(now));
        let clearance = length(now * weights);
        if clearance < 0.25 * sweep.skin {
            break;
        }
        let normal = now * weights / clearance;
        let change = dot(triangle.change * weights, normal);
        if !sinks(sweep, clearance, clearance + change * (1.0 - at)) {
            break;
        }
        if clearance <= sweep.radius + 1.25 * sweep.skin || attempt == 7u {
            return Contact(at, normal, lift_from(sweep, clearance), 0.0);
        }
        at += (sweep.radius + sweep.skin - clearance) / change;
    }
    return no_contact();
}

fn from_first_corner(point: vec3f, corners: mat3x3f) -> mat3x3f {
    return mat3x3f(point - corners[0], corners[1] - corners[0], corners[2] - corners[0]);
}

/// `span` gives the fractions of the step at which the sweep starts and ends.
fn swept_triangle(sweep: Sweep, corners: mat3x3f, travel: mat3x3f, span: vec2f) -> SweptTriangle {
    return SweptTriangle(from_first_corner(sweep.start, corners + travel * span.x), from_first_corner(sweep.displacement, travel * (span.y - span.x)));
}

/// Whether a line meets a box that changes steadily, before `limit`. `line` has its start and its displacement.
fn meets_moving_box(line: mat2x3f, margin: f32, first: Bounds, last: Bounds, span: vec2f, limit: f32) -> bool {
    let low_change = last.low - first.low;
    let high_change = last.high - first.high;
    let low_rate = safe_inverse(line[1] - low_change * (span.y - span.x));
    let high_rate = safe_inverse(high_change * (span.y - span.x) - line[1]);
    let at_low = (first.low + low_change * span.x - margin - line[0]) * low_rate;
    let at_high = (line[0] - first.high - high_change * span.x - margin) * high_rate;
    let enter = max(select(vec3f(0.0), at_low, low_rate > vec3f(0.0)), select(vec3f(0.0), at_high, high_rate > vec3f(0.0)));
    let leave = min(select(vec3f(limit), at_low, low_rate < vec3f(0.0)), select(vec3f(limit), at_high, high_rate < vec3f(0.0)));
    return max(max(enter.x, enter.y), max(enter.z, 0.0)) <= min(min(leave.x, leave.y), min(leave.z, limit));
}

/// The sweep is relative to `anchor`, and lasts from `span.x` to `span.y` of the step.
fn sweep_actor(whole_sweep: Sweep, anchor: vec3f, posed: u32, span: vec2f) -> MovingContact {
    let actor = load_posed_actor(posed);
    let triangles = load_skin(actor.skin).triangles;
    var sweep = whole_sweep;
    sweep.start += anchor - actor.origin;
    sweep.skin = max(sweep.skin, 4e-6 * actor.reach);
    let line = mat2x3f(sweep.start, sweep.displacement) * (1.0 / actor.reach);
    let margin = (sweep.radius + 2.0 * sweep.skin) / actor.reach;

    var best = no_contact();
    var met = vec3u(0u);
    var index = 0u;
    while index < actor.node_count {
        // Threads wait here for each other, and then test their triangles together.
        var leaf = 0u;
        while index < actor.node_count && leaf == 0u {
            let node = heap[actor.nodes + index * 2u];
            let last = unpack_bounds(heap[actor.nodes + index * 2u + 1u].xyz);
            let meets = meets_moving_box(line, margin, unpack_bounds(node.xyz), last, span, min(best.at, 1.0));
            let is_leaf = node.w >= LEAF;
            leaf = select(0u, node.w, meets && is_leaf);
            index = select(node.w, index + 1u, meets || is_leaf);
        }
        if leaf != 0u {
            let vertices = heap[triangles + (leaf - LEAF)].xyz;
            let corners = vectors_at(posed_rows(posed, vertices, 0u));
            let triangle = swept_triangle(sweep, corners, vectors_at(posed_rows(posed, vertices, 1u)) - corners, span);
            var contact = sweep_center(sweep, triangle);
            if sweep.radius > 0.0 {
                keep_earlier(&contact, sweep_ball(sweep, triangle));
            } else {
                point_tests++;
            }
            if contact.at < best.at {
                best = contact;
                met = vertices;
            }
        }
    }
    if best.at > 1.0 {
        return MovingContact(best, vec3f(0.0), vec3f(0.0));
    }
    let corners = vectors_at(posed_rows(posed, met, 0u));
    let last_corners = vectors_at(posed_rows(posed, met, 1u));
    let now = triangle_at(swept_triangle(sweep, corners, last_corners - corners, span), best.at);
    let weights = nearest_weights(now);
    let face = triangle_normal(now);
    let tilt = (direction_or(area_vector(last_corners), face) - face) * dot(face, best.normal);
    return MovingContact(best, (last_corners - corners) * vec3f(1.0 - weights.x - weights.y, weights), tilt);
}
