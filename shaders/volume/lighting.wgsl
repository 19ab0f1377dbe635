// Works out the light that reaches the smoke.

@group(2) @binding(0) var medium: texture_3d<f32>;
@group(2) @binding(1) var bricks: texture_3d<f32>;
// The light of the flames, and the share of the sky that is seen. It has the medium's size.
@group(2) @binding(2) var glow: texture_3d<f32>;
@group(2) @binding(3) var written: texture_storage_3d<rgba16float, write>;

// Cones along the six axes and the eight diagonals cover the sphere when they widen by this much.
const CONES = 14u;
const CONE_SPREAD = 0.8;
// Light that has scattered many times sees the smoke as this much thinner.
const SCATTERED_THINNING = 0.2;
// Each step toward the sun is this much longer than the last.
const SUN_STEP_GROWTH = 1.18;

fn is_empty(at: vec3f) -> bool {
    return textureLoad(bricks, vec3u(at / brick_side()), 0).x == 0.0;
}

// The medium's mean over about `width` cells.
fn medium_at(at: vec3f, width: f32) -> vec4f {
    return sample_coarse(medium, volume.medium_cells, at, max(log2(width / volume.medium_cells), 0.0)) / MEDIUM_UNITS;
}

fn with_scattering(depth: f32) -> f32 {
    return mix(exp(-depth), exp(-depth * SCATTERED_THINNING), volume.scattering);
}

fn cone_direction(cone: u32) -> vec3f {
    if cone < 8u {
        return (vec3f((vec3(cone) >> vec3(0u, 1u, 2u)) & vec3(1u)) * 2.0 - 1.0) * 0.57735027;
    }
    return vec3f(vec3(cone % 3u) == vec3(0u, 1u, 2u)) * (f32(cone % 2u) * 2.0 - 1.0);
}

// The flames' light along a cone, and the share of light that passes through it.
fn trace_cone(start: vec3f, direction: vec3f) -> vec4f {
    let end = span_in_grid(start, direction).y;
    var light = vec3(0.0);
    var depth = 0.0;
    for (var reached = 0.0; reached < end;) {
        let width = max(reached * CONE_SPREAD, volume.medium_cells);
        let stride = min(width, end - reached);
        let found = medium_at(start + direction * (reached + 0.5 * stride), width) * stride;
        light += found.rgb * with_scattering(depth + 0.5 * found.a);
        depth += found.a;
        reached += width;
    }
    return vec4(light, with_scattering(depth * volume.shadow));
}

// Voxel cone tracing. It depends on no view, so it is done once for each step that is drawn.
@compute @workgroup_size(4, 4, 4)
fn gather_glow(@builtin(global_invocation_id) texel: vec3u) {
    if any(texel >= textureDimensions(written)) {
        return;
    }
    let at = (vec3f(texel) + 0.5) * volume.medium_cells;
    var sum = vec4(0.0, 0.0, 0.0, 1.0);
    if !is_empty(at) {
        sum = vec4(0.0);
        for (var cone = 0u; cone < CONES; cone++) {
            let direction = cone_direction(cone);
            // More of the ambient light comes from above.
            let weights = vec4(vec3(1.0), 1.0 + 0.7 * dot(direction, volume.up));
            sum += trace_cone(clamp(at, vec3(1.0), volume.size - 1.0), direction) * weights / f32(CONES);
        }
    }
    textureStore(written, texel, nearest_half(sum));
}

fn sunlit_share(start: vec3f) -> f32 {
    let end = span_in_grid(start, volume.to_sun).y;
    var depth = 0.0;
    var stride = volume.lighting_cells;
    for (var reached = 0.0; reached < end && depth * volume.shadow < 20.0; stride *= SUN_STEP_GROWTH) {
        let length = min(stride, end - reached);
        let at = start + volume.to_sun * (reached + 0.5 * length);
        if stride < volume.medium_cells * 1.5 {
            depth += sample_cells(gas, at).x * volume.extinction * edge_fade(at) * length;
        } else {
            depth += medium_at(at, 0.6 * stride).a * length;
        }
        reached += stride;
    }
    return with_scattering(depth * volume.shadow);
}

// The lights of particles and of the host, by the falloff of shaders/light/lookup.wgsl.
fn point_lights_at(at: vec3f) -> vec3f {
    let position = (volume.cells_to_view * vec4(at, 1.0)).xyz;
    var sum = vec3(0.0);
    var walk = walk_cluster(SECTION_LIGHTS, position);
    for (var index = next_source(&walk); index != NO_SOURCE; index = next_source(&walk)) {
        if index - volume.first_own_light >= volume.own_lights {
            let source = load_source(SECTION_LIGHTS, index);
            let offset = source.position - position;
            sum += source.color * light_falloff(source, dot(offset, offset), volume.lighting_cells * volume.world_cell_side);
        }
    }
    return sum;
}

// Writes all the light but the sun's, and the share of the sun's that arrives.
@compute @workgroup_size(4, 4, 4)
fn light_volume(@builtin(global_invocation_id) texel: vec3u) {
    if any(texel >= textureDimensions(written)) {
        return;
    }
    let at = clamp((vec3f(texel) + 0.5) * volume.lighting_cells, vec3(1.0), volume.size - 1.0);
    var light = vec4(params.ambient, 1.0);
    if !is_empty(at) {
        let around = sample_coarse(glow, volume.medium_cells, at, 0.0);
        light = vec4(params.ambient * around.a + around.rgb * volume.smoke_light, sunlit_share(at));
        if has_section(SECTION_LIGHTS) {
            // Smoke takes light from every side, and thick smoke shades itself from it as from the sky.
            light += vec4(point_lights_at(at) * (0.5 * around.a), 0.0);
        }
    }
    textureStore(written, texel, nearest_half(light));
}
