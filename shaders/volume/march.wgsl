// Marches each pixel's ray through one fluid, from the front, and skips the bricks that are empty.

// False for the views that baking takes data from.
override IS_COLOR: bool;

@group(2) @binding(1) var bricks: texture_3d<f32>;
@group(2) @binding(2) var lighting: texture_3d<f32>;
@group(2) @binding(3) var<storage> walls: array<u32>;

const OPAQUE = 0.997;
// In cells, from a wall to where no gas behind it shows.
const FILTER_REACH = 1.75;
// Henyey and Greenstein's asymmetry: smoke is brighter when it is seen against the sun.
const FORWARD_SCATTERING = 0.2;

// A pixel's ray in cell coordinates. Its parameter is depth: the metres in front of the camera.
struct Ray {
    origin: vec3f,
    direction: vec3f,
    // The depths between which the fluid can be seen.
    span: vec2f,
}

fn pixel_ray(pixel: vec2u) -> Ray {
    let projection = params.projection;
    let at = ((vec2f(pixel) + 0.5) / params.target_size - 0.5) * vec2(2.0, -2.0);
    let focal = vec2(projection[0].x, projection[1].y);
    let origin = volume.view_to_cells * vec4((at * projection[3].w - projection[3].xy) / focal, 0.0, 1.0);
    let direction = volume.view_to_cells * vec4((projection[2].xy - at * projection[2].w) / focal, -1.0, 0.0);
    var span = span_in_grid(origin.xyz, direction.xyz);
    span.x = max(span.x, -view_z(f32(is_depth_reversed())));
    if params.has_depth != 0u {
        span.y = min(span.y, -scene_z_at(pixel));
    }
    return Ray(origin.xyz, direction.xyz, span);
}

fn scene_point(pixel: vec2u) -> vec3f {
    let ray = pixel_ray(pixel);
    return ray.origin - ray.direction * scene_z_at(pixel);
}

// To the neighbouring pixel that is more likely to show the same surface.
fn scene_tangent(pixel: vec2u, own: vec3f, step: vec2u) -> vec3f {
    let before = scene_point(select(pixel - step, pixel + step, any(pixel < step))) - own;
    let after = scene_point(pixel + step) - own;
    return select(after, before, length(before) < length(after));
}

// The plane of the surface that ends a ray inside the grid, facing the camera. Without one, all is far above it.
fn scene_plane(pixel: vec2u, ray: Ray) -> vec4f {
    if params.has_depth == 0u || -scene_z_at(pixel) > ray.span.y {
        return vec4(0.0, 0.0, 0.0, 1e9);
    }
    let own = ray.origin + ray.direction * ray.span.y;
    let across = cross(scene_tangent(pixel, own, vec2(1u, 0u)), scene_tangent(pixel, own, vec2(0u, 1u)));
    let normal = direction_or(faceForward(across, ray.direction, across), -normalize(ray.direction));
    return vec4(normal, -dot(normal, own));
}

// A cubic B-spline from eight linear samples. Linear filtering blurs a front that lies between cells more than one
// through their centres, which the steep ramp of a flame's light shows as stripes.
fn smooth_gas(at: vec3f) -> vec4f {
    let f = fract(at - 0.5);
    let g = 1.0 - f;
    let inner_low = (4.0 - 6.0 * f * f + 3.0 * f * f * f) / 6.0;
    let outer_high = f * f * f / 6.0;
    let low_weight = g * g * g / 6.0 + inner_low;
    let w = 1.0 - low_weight;
    let low = at + (inner_low / low_weight - 1.0 - f) * volume.smoothing;
    let high = at + (outer_high / w + g) * volume.smoothing;
    let front = mix(
        mix(sample_cells(gas, low), sample_cells(gas, vec3(high.x, low.yz)), w.x),
        mix(sample_cells(gas, vec3(low.x, high.y, low.z)), sample_cells(gas, vec3(high.xy, low.z)), w.x),
        w.y,
    );
    let back = mix(
        mix(sample_cells(gas, vec3(low.xy, high.z)), sample_cells(gas, vec3(high.x, low.y, high.z)), w.x),
        mix(sample_cells(gas, vec3(low.x, high.yz)), sample_cells(gas, high), w.x),
        w.y,
    );
    return mix(front, back, w.z);
}

fn gas_at(at: vec3f) -> vec4f {
    if volume.smoothing > 0.0 {
        return smooth_gas(at);
    }
    return sample_cells(gas, at);
}

// Filtering reaches through a thin wall. Where the gas is thicker behind one, it is held to what is well in front.
fn gas_before(plane: vec4f, at: vec3f) -> vec4f {
    let here = gas_at(at);
    let height = dot(plane, vec4(at, 1.0));
    let back = at - plane.xyz * (height + 1.0);
    if height > FILTER_REACH || any(back < vec3(1.0)) || any(back > volume.size - 1.0) {
        return here;
    }
    let front = sample_cells(gas, at + plane.xyz * (FILTER_REACH - height));
    return select(here, min(here, front), sample_cells(gas, back) > here);
}

fn sun_phase(direction: vec3f) -> f32 {
    let g = FORWARD_SCATTERING;
    return (1.0 - g * g) * pow(1.0 + g * g - 2.0 * g * dot(normalize(direction), volume.to_sun), -1.5);
}

// Outward from the smoke, or from flames where there is none, in view space.
fn gas_normal(at: vec3f) -> vec3f {
    let step = vec2(1.5, 0.0);
    let changes = mat3x4(
        sample_cells(gas, at - step.xyy) - sample_cells(gas, at + step.xyy),
        sample_cells(gas, at - step.yxy) - sample_cells(gas, at + step.yxy),
        sample_cells(gas, at - step.yyx) - sample_cells(gas, at + step.yyx),
    );
    let outward = vec4(1.0, 0.0, 0.0, 0.05) * changes;
    return direction_or((volume.cells_to_view * vec4(outward, 0.0)).xyz, vec3(0.0, 0.0, 1.0));
}

// What the views of fragment.wgsl and bake_views.wgsl show of a stretch whose colour is `color`.
fn shown_data(at: vec3f, depth: f32, color: vec4f, sunlit: f32) -> vec4f {
    // Flames hide nothing, but must count where they are all that is seen.
    let weight = max(color.a, 1.0 - exp(-luminance_of(color.rgb)));
    let moment = clamp((depth - params.depth_view.x) / params.depth_view.y, -200.0, 200.0);
    switch params.show {
        case SHOW_NORMALS: {
            return vec4(gas_normal(at) * 0.5 + 0.5, 1.0) * weight;
        }
        case SHOW_MOTION: {
            let clip = params.projection * (volume.cells_to_view * vec4(at, 1.0));
            let change = params.projection * (volume.cells_to_view * vec4(flow_at(at) / volume.cell_side, 0.0));
            let w = max(clip.w, 1e-6);
            return vec4((change.xy - clip.xy * (change.w / w)) * vec2(0.5, -0.5) / w, 0.0, 1.0) * weight;
        }
        case SHOW_DEPTH, SHOW_OCCLUDER_DEPTH: {
            return vec4(moment, moment * moment, 0.0, 1.0) * select(color.a, weight, params.show == SHOW_DEPTH);
        }
        case SHOW_FLUID_SUNLIGHT: {
            return vec4(sunlit, 1.0, 0.0, 1.0) * color.a;
        }
        default: {
            return color;
        }
    }
}

// Interleaved gradient noise. Offsetting each pixel's samples by it turns bands into a fine grain.
fn jitter(pixel: vec2u) -> f32 {
    return fract(52.9829189 * fract(dot(vec2f(pixel), vec2(0.06711056, 0.00583715))));
}

fn march_ray(pixel: vec2u, ray: Ray) {
    let cells_per_metre = length(ray.direction);
    let stride = volume.step / cells_per_metre;
    let sun = params.sun * sun_phase(ray.direction);
    let inverse_direction = safe_inverse(ray.direction);
    let far_corner = vec3f(inverse_direction > vec3(0.0));
    // Stretch n starts n strides from here. The first and the last are cut short.
    let first = ray.span.x - stride * jitter(pixel);
    let count = ceil((ray.span.y - first) / stride);
    let plane = scene_plane(pixel, ray);
    var brick_end = 0.0;
    var nth = 0.0;
    while nth < count && total.a < OPAQUE {
        let near = max(first + nth * stride, ray.span.x);
        let far = min(first + (nth + 1.0) * stride, ray.span.y);
        let depth = 0.5 * (near + far);
        var at = ray.origin + ray.direction * depth;
        if nth >= brick_end {
            let brick = floor(at / brick_side());
            let exits = ((brick + far_corner) * brick_side() - ray.origin) * inverse_direction;
            brick_end = max(ceil((min(exits.x, min(exits.y, exits.z)) - first) / stride - 0.5), nth + 1.0);
            if textureLoad(bricks, vec3u(brick), 0).x == 0.0 {
                nth = brick_end;
                continue;
            }
        }
        nth += 1.0;
        if volume.look_back > 0.0 {
            at += flow_at(at) * volume.look_back;
        }
        let found = optics(gas_before(plane, at), at) * ((far - near) * cells_per_metre);
        if all(found < vec4(1e-5)) {
            continue;
        }
        let light = sample_coarse(lighting, volume.lighting_cells, at, 0.0);
        let scattered = volume.albedo * (light.rgb + sun * light.a) * found.a;
        var color = vec4(found.rgb + scattered, found.a) * mean_transmittance(found.a);
        if !IS_COLOR {
            color = shown_data(at, depth, color, light.a * sun_phase(ray.direction));
        }
        merge_others(pixel, depth);
        add_stretch(max(near, min(total_depth, far)), far, color);
    }
    // What is left could still show a bright light through thick smoke.
    if total.a >= OPAQUE {
        total /= total.a;
    }
}

@compute @workgroup_size(8, 8)
fn march_volume(@builtin(global_invocation_id) id: vec3u) {
    let pixel = volume.first_pixel + id.xy;
    if any(pixel >= volume.end_pixel) {
        return;
    }
    let ray = pixel_ray(pixel);
    begin_knots(pixel);
    if ray.span.x < ray.span.y {
        march_ray(pixel, ray);
    }
    end_knots(pixel);
}
