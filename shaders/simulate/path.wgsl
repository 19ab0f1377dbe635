// Reads an emitter's path, and places births along it or along a segment.
//
// The heap has (the number of vertices, the length, whether it is closed), and then a row for each
// vertex of a polyline: its position in the emitter's space, and its distance from the start.

struct PathPoint {
    position: vec3f,
    // The unit tangent.
    direction: vec3f,
}

/// The id of the particle that this thread gives birth to.
var<private> birth_id: u32;

/// The address of an emitter's path, or 0. The rows there read as a path of no length.
fn path_of(emitter: u32) -> u32 {
    if (emitters[emitter].settings.flags & SETTINGS_HAS_PATHS) == 0u {
        return 0u;
    }
    return path_settings(emitters[emitter].block).path;
}

fn path_length(path: u32) -> f32 {
    return bitcast<f32>(heap[path].y);
}

fn is_path_closed(path: u32) -> bool {
    return heap[path].z != 0u;
}

/// The point at a fraction of the path's length.
fn sample_path(path: u32, fraction: f32) -> PathPoint {
    let spans = max(heap[path].x, 2u) - 1u;
    let along = saturate(fraction) * path_length(path);
    var found = 0u;
    for (var stride = 1u << firstLeadingBit(spans); stride > 0u; stride >>= 1u) {
        if found + stride < spans && heap_values(path + 1u + found + stride).w <= along {
            found += stride;
        }
    }
    let start = heap_values(path + 1u + found);
    let span = heap_values(path + 2u + found) - start;
    let position = start.xyz + span.xyz * saturate((along - start.w) / max(span.w, 1e-20));
    return PathPoint(position, direction_or(span.xyz, vec3f(0.0, 1.0, 0.0)));
}

/// The fraction of the way at which a particle is born: one of so many `places` in turn, or else `random`.
fn birth_fraction(places: f32, is_closed: bool, id: u32, random: f32) -> f32 {
    if places < 1.0 {
        return random;
    }
    return f32(id % u32(places)) / max(places - f32(!is_closed), 1.0);
}

/// A birth on a segment or a path, whose `shape_size` is (radius, places, whether it heads outward).
fn place_along_line(emitter: u32, random: vec4f) -> Placement {
    let settings = &emitters[emitter].settings;
    let size = settings.shape_size;
    var point: PathPoint;
    if settings.shape == SHAPE_PATH {
        let path = path_of(emitter);
        point = sample_path(path, birth_fraction(size.y, is_path_closed(path), birth_id, random.x));
    } else {
        let ends = path_settings(emitters[emitter].block);
        let span = (ends.segment_end - ends.segment_start) * settings.shape_scale;
        point.position = ends.segment_start * settings.shape_scale + span * birth_fraction(size.y, false, birth_id, random.x);
        point.direction = direction_or(span, vec3f(0.0, 1.0, 0.0));
    }
    let outward = rotate_by(rotation_from_up(point.direction), around_y(random.y));
    return Placement(point.position + outward * (size.x * sqrt(random.z)), select(point.direction, outward, size.z != 0.0));
}
