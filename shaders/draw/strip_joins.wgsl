// Shapes a strip's segments so that they meet in round joins and do not overlap at corners.
//
// Segments meet on the line that bisects their corner, in a mitre that the fragment shader rounds off.
// On the inside of a corner, each edge stops at the strip's medial axis, where another part of the
// spine becomes the nearer one. The texture is cropped there, not squeezed.

// The longest mitre, in half widths. A sharper corner gets a cap.
const MITRE_LIMIT = 8.0;
// How far along the spine, each way, an edge looks for parts that it could overlap: in half widths
// and in points. Parts that are further apart simply cross.
const SEARCH_LENGTH = 2.0 * MITRE_LIMIT;
const SEARCH_POINTS = 64;
// An edge goes on to a medial axis that is within this many half widths, though the fragment shader
// crops it at one. Otherwise the side from it to a shortened edge would cut a notch out of the strip.
const MAX_REACH = 4.0;
// Points nearer to each other than this many half widths give no reliable direction.
const SAME_POINT = 0.02;
// Parts nearer to each other than this many half widths have no reliable side.
const SAME_LINE = 1e-3;

// A spine point's surroundings, flattened into the plane that the strip lies in there.
struct Joint {
    point: i32,
    // In view space, as are the vectors.
    position: vec3f,
    facing: vec3f,
    half_width: f32,
}

// The offset from a joint to the point `steps` further along the spine, and in w whether a segment
// leads to that point from the joint's side.
fn offset_along(segment: Segment, joint: Joint, steps: i32) -> vec4f {
    let point = spine_point(segment, joint.point + steps);
    var linked = point.linked;
    if steps < 0 {
        linked = spine_point(segment, joint.point + steps + 1).linked;
    }
    let offset = point_in_view(point.position) - joint.position;
    return vec4(offset - joint.facing * dot(offset, joint.facing), f32(linked));
}

// The offset to the nearest distinct point, toward the head for a `sense` of -1 and the tail for 1,
// and in w how many points away it is. All zero if there is none.
fn next_distinct_point(segment: Segment, joint: Joint, sense: i32) -> vec4f {
    for (var steps = 1; steps <= SEARCH_POINTS; steps++) {
        let offset = offset_along(segment, joint, steps * sense);
        if offset.w == 0.0 {
            break;
        }
        if length(offset.xyz) > max(SAME_POINT * joint.half_width, 1e-6) {
            return vec4(offset.xyz, f32(steps));
        }
    }
    return vec4(0.0);
}

// How far a point can go from the origin along +Y before the line segment from `a` to `b` comes within
// `ratio` times that distance of it.
fn distance_to_medial_axis(a: vec2f, b: vec2f, ratio: f32) -> f32 {
    let span = b - a;
    let span_squared = max(dot(span, span), 1e-30);
    var normal = vec2(-span.y, span.x) * inverseSqrt(span_squared);
    normal = select(normal, -normal, dot(normal, a) < 0.0);
    // The centre of the growing disc when it touches the whole line.
    let center = vec2(0.0, dot(normal, a) / max(ratio + normal.y, 1e-4));
    let nearest = a + span * saturate(dot(center - a, span) / span_squared);
    let discriminant = nearest.y * nearest.y - (1.0 - ratio * ratio) * dot(nearest, nearest);
    if nearest.y <= 0.0 || discriminant < 0.0 {
        return 1e30;
    }
    return dot(nearest, nearest) / (nearest.y + sqrt(discriminant));
}

// How far an edge can reach against and along `across`, given the spine beyond `neighbor`.
fn clearance(segment: Segment, joint: Joint, sense: i32, neighbor: vec4f, tangent: vec3f, across: vec3f, ratio: f32) -> vec2f {
    var reach = vec2(1e30);
    var a = vec2(dot(neighbor.xyz, tangent), dot(neighbor.xyz, across));
    var walked = length(a);
    let first = select(i32(neighbor.w) + 1, SEARCH_POINTS + 1, neighbor.w == 0.0);
    for (var steps = first; steps <= SEARCH_POINTS && walked < SEARCH_LENGTH * joint.half_width; steps++) {
        let offset = offset_along(segment, joint, steps * sense);
        if offset.w == 0.0 {
            break;
        }
        let b = vec2(dot(offset.xyz, tangent), dot(offset.xyz, across));
        if max(abs(a.y), abs(b.y)) > SAME_LINE * joint.half_width {
            let mirror = vec2(1.0, -1.0);
            reach = min(reach, vec2(distance_to_medial_axis(a * mirror, b * mirror, ratio), distance_to_medial_axis(a, b, ratio)));
        } else if a.x * b.x <= 0.0 {
            // The spine has doubled back over itself. Its two parts run opposite ways, so if each
            // gives up this side they draw one half each.
            reach.y = 0.0;
        }
        walked += distance(a, b);
        a = b;
    }
    return reach;
}

// One end of a segment. Its two vertices are at `base - mitre * reach.x` and `base + mitre * reach.y`
// from the spine point.
struct SegmentEnd {
    base: vec3f,
    mitre: vec3f,
    reach: vec2f,
    // The segment's unit axes there: across it, and from this end into it.
    across: vec3f,
    inward: vec3f,
}

// `end` is 0 for the segment's newer end and 1 for its older one.
fn segment_end(segment: Segment, joint: Joint, end: i32) -> SegmentEnd {
    var neighbors: array<vec4f, 2>;
    for (var side = 0; side < 2; side++) {
        neighbors[side] = next_distinct_point(segment, joint, side * 2 - 1);
    }
    let to_newer = direction_or(neighbors[0].xyz, -direction_or(neighbors[1].xyz, vec3(0.0)));
    let to_older = direction_or(neighbors[1].xyz, -to_newer);
    let inward = select(to_older, to_newer, end == 1);
    let across = direction_or(cross(select(-to_older, to_newer, end == 1), joint.facing), vec3(0.0, 1.0, 0.0));
    if all(to_newer == vec3(0.0)) {
        return SegmentEnd(vec3(0.0), across, vec2(joint.half_width), across, inward);
    }
    // The cosine of half the turn.
    let cosine = min(0.5 * distance(to_newer, to_older), 1.0);
    if cosine * MITRE_LIMIT < 1.0 {
        // Each segment draws the outer half of the cap.
        let inside_is_across = dot(cross(to_newer, joint.facing), to_older) > -1e-4;
        let reach = select(vec2(0.0, joint.half_width), vec2(joint.half_width, 0.0), inside_is_across);
        return SegmentEnd(normalize(to_newer + to_older) * -joint.half_width, across, reach, across, inward);
    }
    let tangent = normalize(to_newer - to_older);
    let bisector = cross(tangent, joint.facing);
    // A point on the bisector is `cosine` times its distance from both arms of the corner. The ratio is
    // a little less, so that a straight arm does not count as an obstacle.
    let ratio = cosine * mix(1.0, cosine, 0.1);
    var reach = vec2(1e30);
    for (var side = 0; side < 2; side++) {
        reach = min(reach, cosine * clearance(segment, joint, side * 2 - 1, neighbors[side], tangent, bisector, ratio));
    }
    reach = select(vec2(joint.half_width), reach, reach < vec2(MAX_REACH * joint.half_width));
    return SegmentEnd(vec3(0.0), bisector / cosine, reach, across, inward);
}

// Shapes a quad from `strip_primitive`, and writes its extras: each vertex's distance across the spine,
// then along it from the newer end, then the half width at each end and the segment's length.
fn join_segment(drawable: Drawable, particle: DrawnParticle, part: u32, quad: ptr<function, Quad>, first_extra: u32) {
    let segment = find_segment(drawable, particle, part);
    if shape_blade(segment, quad, first_extra) {
        return;
    }
    let normal = direction_in_view(rotate_by(drawable.rotation, materials[drawable.material].axis));
    let half_widths = vec2(quad.edges[0].half_width.x, quad.edges[1].half_width.x);
    // A negative width mirrors the texture across the spine.
    let mirror = select(1.0, -1.0, quad.edges[0].half_width.y + quad.edges[1].half_width.y < 0.0);
    var ends: array<SegmentEnd, 2>;
    for (var end = 0; end < 2; end++) {
        let position = quad.edges[end].middle;
        let facing = direction_or(normal, toward_camera(position));
        ends[end] = segment_end(segment, Joint(segment.newer + end, position, facing, half_widths[end]), end);
    }

    // On one side the two edges may converge. They stop where they meet, or the quad would fold.
    let span = quad.edges[1].middle - quad.edges[0].middle;
    let flat_length = max(0.5 * dot(span, ends[0].inward - ends[1].inward), 0.0);
    let convergence = (dot(ends[0].mitre, ends[0].inward) + dot(ends[1].mitre, ends[1].inward)) * vec2(-1.0, 1.0);
    let meeting = select(vec2(1e30), flat_length / max(convergence, vec2(1e-4)), convergence > vec2(1e-4));

    var across: vec4f;
    var along: vec4f;
    for (var end = 0; end < 2; end++) {
        let reach = min(ends[end].reach, meeting);
        let offsets = mat2x3(ends[end].base - ends[end].mitre * reach.x, ends[end].base + ends[end].mitre * reach.y);
        quad.edges[end].middle += (offsets[0] + offsets[1]) * 0.5;
        quad.edges[end].half_width = (offsets[1] - offsets[0]) * 0.5;
        let inward = ends[end].inward * offsets;
        // The newer end's pair is moved down to xy when the older end's arrives.
        across = vec4(across.zw, ends[end].across * offsets * mirror);
        along = vec4(along.zw, select(inward, flat_length - inward, end == 1));
    }
    work[first_extra] = bitcast<vec4u>(across);
    work[first_extra + 1u] = bitcast<vec4u>(along);
    work[first_extra + 2u] = bitcast<vec4u>(vec4(half_widths, flat_length, 0.0));
}
