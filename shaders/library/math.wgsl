// Geometry and easing.

/// Half a turn, in radians.
const PI = 3.141592653589793;

/// A whole turn, in radians.
const TAU = 6.283185307179586;

/// `normalize`, but zero for a zero vector.
fn safe_normalize(vector: vec3f) -> vec3f {
    let squared = dot(vector, vector);
    return select(vec3f(0.0), vector * inverseSqrt(squared), squared > 1e-30);
}

/// Turns a vector about an axis, anticlockwise when the axis points at you. The angle is in degrees.
fn rotate_around(vector: vec3f, axis: vec3f, angle: f32) -> vec3f {
    let pole = safe_normalize(axis);
    let side = cross(pole, vector);
    return vector + side * sin(radians(angle)) + cross(pole, side) * (1.0 - cos(radians(angle)));
}

/// Maps one range onto another, and holds at its ends.
fn remap(value: f32, from_low: f32, from_high: f32, to_low: f32, to_high: f32) -> f32 {
    let width = from_high - from_low;
    return mix(to_low, to_high, select(saturate((value - from_low) / width), step(from_low, value), width == 0.0));
}

/// The share of the way to a goal that is covered in `dt` at `rate` a second: a weight for `mix` or `lerp`.
fn damping(rate: f32, dt: f32) -> f32 {
    return 1.0 - exp(-rate * dt);
}

/// From 0 to 1, starting slowly.
fn ease_in(t: f32) -> f32 {
    let held = saturate(t);
    return held * held * held;
}

/// From 0 to 1, ending slowly.
fn ease_out(t: f32) -> f32 {
    return 1.0 - ease_in(1.0 - t);
}

/// From 0 to 1, starting and ending slowly.
fn ease_in_out(t: f32) -> f32 {
    return 0.5 * (ease_in(2.0 * t) + ease_out(2.0 * t - 1.0));
}
