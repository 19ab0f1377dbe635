// Geometry of a ring that stands upright, in the XY plane.
#pragma once

float3 ring_point(float turns, float radius) {
    return radius * float3(cos(TAU * turns), sin(TAU * turns), 0);
}

// The velocity that takes `place` around the ring's axis at `spin` turns a second, and toward it at `inward`.
// It aims at the next point of the spiral, since following the tangent would fling particles out.
float3 spiral_velocity(float3 place, float spin, float inward, float dt) {
    float lapse = max(dt, 1e-3);
    float3 across = float3(place.xy, 0);
    float3 turned = rotate_around(safe_normalize(across), float3(0, 0, 1), 360 * spin * lapse);
    return (turned * max(length(across) - inward * lapse, 0) - across) / lapse;
}
