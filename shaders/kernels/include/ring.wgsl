// Geometry of a ring that stands upright, in the XY plane.

fn ring_point(turns: f32, radius: f32) -> vec3f {
    return radius * vec3f(cos(TAU * turns), sin(TAU * turns), 0.0);
}

// The velocity that takes `place` around the ring's axis at `spin` turns a second, and toward it at `inward`.
// It aims at the next point of the spiral, since following the tangent would fling particles out.
fn spiral_velocity(place: vec3f, spin: f32, inward: f32, dt: f32) -> vec3f {
    let lapse = max(dt, 1e-3);
    let across = vec3f(place.xy, 0.0);
    let turned = rotate_around(safe_normalize(across), vec3f(0.0, 0.0, 1.0), 360.0 * spin * lapse);
    return (turned * max(length(across) - inward * lapse, 0.0) - across) / lapse;
}
