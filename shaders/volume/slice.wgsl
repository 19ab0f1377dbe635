// Shows one field of a fluid on a plane through its box, cell by cell, in place of the gas.

// The channels of the gas come first.
const SLICE_SPEED = 4u;
const SLICE_VELOCITY = 5u;
// The speed, in metres a second, that is shown as an amount of 1 is.
const SLICE_UNIT_SPEED = 2.0;
const WALL_COLOR = vec3(0.1, 0.75, 0.9);

// From dark blue at 0, through red at 1, toward white.
fn false_color(amount: f32) -> vec3f {
    let share = amount / (1.0 + amount);
    let cold = mix(vec3(0.005, 0.005, 0.03), vec3(0.12, 0.01, 0.25), saturate(share * 5.0));
    let warm = mix(cold, vec3(0.75, 0.05, 0.03), saturate((share - 0.2) / 0.3));
    return mix(mix(warm, vec3(1.0, 0.6, 0.03), saturate(share * 4.0 - 2.0)), vec3(1.0), saturate(share * 4.0 - 3.0));
}

fn slice_color(at: vec3f, axis: vec3f) -> vec3f {
    let cell = vec3u(at);
    let size = vec3u(volume.size);
    let word = vec3(walls[cell.x + size.x * (cell.y + size.y * cell.z)]);
    let on_low = ((word & vec3(1u, 2u, 4u)) != vec3(0u)) & (fract(at) < vec3(0.25));
    let on_high = ((word & vec3(8u, 16u, 32u)) != vec3(0u)) & (fract(at) > vec3(0.75));
    if any((on_low | on_high) & (axis == vec3(0.0))) {
        return WALL_COLOR;
    }
    let flow = flow_at(floor(at) + 0.5) / SLICE_UNIT_SPEED;
    switch volume.slice_field {
        case SLICE_SPEED: {
            return false_color(length(flow));
        }
        case SLICE_VELOCITY: {
            let shares = 0.5 + 0.5 * flow / (0.5 + length(flow));
            return shares * shares;
        }
        default: {
            return false_color(textureLoad(gas, cell, 0)[volume.slice_field]);
        }
    }
}

@compute @workgroup_size(8, 8)
fn slice_volume(@builtin(global_invocation_id) id: vec3u) {
    let pixel = volume.first_pixel + id.xy;
    if any(pixel >= volume.end_pixel) {
        return;
    }
    let ray = pixel_ray(pixel);
    let axis = vec3f(vec3(volume.slice_axis) == vec3(0u, 1u, 2u));
    let plane = 1.5 + volume.slice_at * (volume.size - 3.0);
    let depth = dot((plane - ray.origin) * safe_inverse(ray.direction), axis);
    let at = ray.origin + ray.direction * depth;
    begin_knots(pixel);
    if depth >= ray.span.x && depth <= ray.span.y && all(at >= vec3(1.0)) && all(at < volume.size - 1.0) {
        merge_others(pixel, depth);
        add_stretch(depth, depth, vec4(slice_color(at, axis), 1.0));
    }
    end_knots(pixel);
}
