// Rotations, as unit quaternions, poses, and a little geometry.

const NO_ROTATION = vec4f(0.0, 0.0, 0.0, 1.0);

/// What a rotation adds to `vector`. For a small angle this is far more precise than a difference.
fn rotation_offset(rotation: vec4f, vector: vec3f) -> vec3f {
    return 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn rotate_by(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + rotation_offset(rotation, vector);
}

fn unrotate_by(rotation: vec4f, vector: vec3f) -> vec3f {
    return rotate_by(vec4f(-rotation.xyz, rotation.w), vector);
}

/// The shortest rotation that takes +Y to the unit vector `up`.
fn rotation_from_up(up: vec3f) -> vec4f {
    if up.y < -0.99999 {
        return vec4f(1.0, 0.0, 0.0, 0.0);
    }
    return normalize(vec4f(up.z, 0.0, -up.x, 1.0 + up.y));
}

fn vector_to_world(pose: Pose, vector: vec3f) -> vec3f {
    return rotate_by(pose.rotation, vector) * pose.scale;
}

fn point_to_world(pose: Pose, point: vec3f) -> vec3f {
    return pose.translation + vector_to_world(pose, point);
}

fn vector_from_world(pose: Pose, vector: vec3f) -> vec3f {
    return unrotate_by(pose.rotation, vector) / pose.scale;
}

fn point_from_world(pose: Pose, point: vec3f) -> vec3f {
    return vector_from_world(pose, point - pose.translation);
}

/// `inner`, which is given in the space of `outer`, in the world.
fn compose(outer: Pose, inner: Pose) -> Pose {
    let a = outer.rotation;
    let b = inner.rotation;
    let rotation = vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
    return Pose(point_to_world(outer, inner.translation), outer.scale * inner.scale, rotation);
}

/// The pose a `fraction` of the way from `start` to `end`, turning the short way. It is exact at both.
fn blend_poses(start: Pose, end: Pose, fraction: f32) -> Pose {
    if fraction <= 0.0 {
        return start;
    }
    if fraction >= 1.0 {
        return end;
    }
    let earlier = select(start.rotation, -start.rotation, dot(start.rotation, end.rotation) < 0.0);
    let translation = start.translation + (end.translation - start.translation) * fraction;
    return Pose(translation, start.scale + (end.scale - start.scale) * fraction, normalize(mix(earlier, end.rotation, fraction)));
}

/// The unit vector along `vector`, or `fallback` where it has no direction.
fn direction_or(vector: vec3f, fallback: vec3f) -> vec3f {
    let squared = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(squared, 1e-30)), squared > 1e-30);
}

fn safe_inverse(vector: vec3f) -> vec3f {
    return 1.0 / select(vector, vec3f(1e-20), abs(vector) < vec3f(1e-20));
}

/// The fractions of a line at which it enters and leaves a box. It misses if x > y.
fn crossing_of_box(start: vec3f, inverse_direction: vec3f, low: vec3f, high: vec3f) -> vec2f {
    let to_low = (low - start) * inverse_direction;
    let to_high = (high - start) * inverse_direction;
    let enter = min(to_low, to_high);
    let leave = max(to_low, to_high);
    return vec2f(max(enter.x, max(enter.y, enter.z)), min(leave.x, min(leave.y, leave.z)));
}
