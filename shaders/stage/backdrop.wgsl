// The dark studio or the sky, and the grid in metres, traced for each pixel.

const ZENITH = vec3(0.0035, 0.0042, 0.0068);
const HORIZON = vec3(0.0125, 0.0148, 0.0215);
const FLOOR = vec3(0.0062, 0.0068, 0.0092);
const LINE = vec3(0.105, 0.115, 0.14);
const X_AXIS = vec3(0.20, 0.035, 0.035);
const Z_AXIS = vec3(0.03, 0.075, 0.22);

// What lies behind everything, along a unit ray.
fn sky(ray: vec3f) -> vec3f {
    let haze = 1.0 / (1.0 + ray.y * ray.y * 40.0);
    if stage.backdrop == BACKDROP_SKY {
        // Light from the sun's side of the sky gathers in the haze.
        let toward_sun = saturate(dot(ray, stage.to_sun));
        let glow = stage.sun * (toward_sun * toward_sun * (0.02 + 0.1 * haze) / (1.0 + 30.0 * (1.0 - toward_sun)));
        return mix(select(stage.sky_below, stage.zenith, ray.y > 0.0), stage.background, haze) + glow;
    }
    return select(stage.background, mix(select(FLOOR, ZENITH, ray.y > 0.0), HORIZON, haze), stage.backdrop == BACKDROP_STUDIO);
}

@fragment
fn backdrop(screen: Screen) -> @location(0) vec4f {
    let across = screen.uv * 2.0 - 1.0;
    let ray = normalize(stage.ahead.xyz + across.x * stage.right.xyz - across.y * stage.up.xyz);
    let steepness = abs(ray.y);
    var color = sky(ray);

    let height = stage.origin.y + stage.eye.y;
    let relative = stage.eye.xz + ray.xz * abs(height) / max(steepness, 1e-4);
    let pixel_size = max(sqrt(dpdx(relative) * dpdx(relative) + dpdy(relative) * dpdy(relative)), vec2(1e-7));
    if ray.y * height < 0.0 {
        let ground = relative + stage.grid_offset;
        let shown = stage.grid * smoothstep(0.01, 0.3, steepness);
        let metres = max(0.22 * grid_coverage(ground, pixel_size), 0.42 * grid_coverage(ground / 10.0, pixel_size / 10.0));
        color = mix(color, LINE, max(metres, 0.42 * grid_coverage(ground / 100.0, pixel_size / 100.0)) * shown);
        let axes = saturate(1.2 - abs(relative + stage.origin.xz) / pixel_size) * shown * 0.6;
        color = mix(mix(color, X_AXIS, axes.y), Z_AXIS, axes.x);
    }
    return vec4(color, 1.0);
}
