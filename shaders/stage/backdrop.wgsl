// The dark studio and its grid in metres, traced for each pixel.

const ZENITH = vec3(0.0035, 0.0042, 0.0068);
const HORIZON = vec3(0.0125, 0.0148, 0.0215);
const FLOOR = vec3(0.0062, 0.0068, 0.0092);
const LINE = vec3(0.105, 0.115, 0.14);
const X_AXIS = vec3(0.20, 0.035, 0.035);
const Z_AXIS = vec3(0.03, 0.075, 0.22);

// What lies behind everything, along a unit ray.
fn far_away(ray: vec3f) -> vec3f {
    let haze = 1.0 / (1.0 + ray.y * ray.y * 40.0);
    return mix(shot.background, mix(select(FLOOR, ZENITH, ray.y > 0.0), HORIZON, haze), shot.studio);
}

@fragment
fn backdrop(screen: Screen) -> @location(0) vec4f {
    let across = screen.uv * 2.0 - 1.0;
    let ray = normalize(shot.ahead.xyz + across.x * shot.right.xyz - across.y * shot.up.xyz);
    let steepness = abs(ray.y);
    var color = far_away(ray);

    let ground = shot.eye.xz + ray.xz * abs(shot.eye.y) / max(steepness, 1e-4);
    let pixel_size = max(sqrt(dpdx(ground) * dpdx(ground) + dpdy(ground) * dpdy(ground)), vec2(1e-7));
    if ray.y * shot.eye.y < 0.0 {
        let shown = shot.grid * smoothstep(0.01, 0.3, steepness);
        let metres = max(0.22 * rule(ground, pixel_size), 0.42 * rule(ground / 10.0, pixel_size / 10.0));
        color = mix(color, LINE, max(metres, 0.42 * rule(ground / 100.0, pixel_size / 100.0)) * shown);
        let axes = saturate(1.2 - abs(ground) / pixel_size) * shown * 0.6;
        color = mix(mix(color, X_AXIS, axes.y), Z_AXIS, axes.x);
    }
    return vec4(color, 1.0);
}
