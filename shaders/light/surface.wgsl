// Lights one pixel of a particle: by its normal, or by six-way light maps.

// The light at a pixel, other than the ambient light.
struct LocalLight {
    points: PointLighting,
    // The share of the sun's light that the casters let through.
    sunlit: f32,
}

// Estimates the mean of max(cosine + wrap, 0) over some lights from their mean direction. It is exact
// for one light, and nearly so for light from all around.
fn mean_diffuse(normal: vec3f, direction: vec3f, wrap: f32) -> f32 {
    let mean = dot(normal, direction) + wrap;
    let variance = 0.25 * saturate(0.998 - dot(direction, direction));
    return 0.5 * (mean + sqrt(mean * mean + variance)) / (1.0 + wrap);
}

// `at` is in texels. It leaves `diffuse` to the caller.
fn read_light_map(at: vec2f) -> LocalLight {
    let uv = at / vec2f(textureDimensions(light_map));
    let total = textureSampleLevel(light_map, linear_sampler, uv, 0.0);
    let direction = textureSampleLevel(light_map, linear_sampler, uv + vec2(0.5, 0.0), 0.0);
    return LocalLight(PointLighting(total.rgb, direction.xyz, vec3(0.0), direction.w), total.a);
}

// The lighting at `offset` from where it was summed. It is exact for one light.
fn moved_lighting(lighting: PointLighting, offset: vec3f) -> PointLighting {
    let step = offset * lighting.nearness;
    let nearer = inverseSqrt(max(1.0 - 2.0 * dot(lighting.direction, step) + dot(step, step), 0.25));
    return PointLighting(lighting.total * (nearer * nearer), (lighting.direction - step) * nearer, vec3(0.0), lighting.nearness * nearer);
}

fn local_light(surface: Surface, normal: vec3f, wrap: f32) -> LocalLight {
    var light = LocalLight(PointLighting(), 1.0);
    if params.light_sections == 0u {
        return light;
    }
    let side = floor(ideal_tile_side());
    let first_sample = tile_origin(surface.quad, side) + 0.5;
    // The light map's, and how much it counts beside the light that is summed for this very pixel.
    var mapped = light;
    var weight = 0.0;
    if !uses(surface, FEATURE_MESH | FEATURE_DECAL) && (!HAS_CUTOUTS || has_light_tile(surface.material, surface.features)) {
        let at = select(vec2(surface.uv.x, 1.0 - surface.uv.y), vec2(0.5, surface.along), uses(surface, FEATURE_STRIP));
        mapped = read_light_map(first_sample + saturate(at) * (side - 1.0));
        weight = 1.0;
    } else if HAS_CUTOUTS && is_opaque_mesh(surface.material, surface.features) {
        // Near its origin, both on screen and beside the distance of the lights, a mesh takes the light from there.
        // That covers most debris, whose tiny triangles would each walk the grid for a whole block of pixels.
        let offset = surface.position - quads[surface.quad].edges[0].middle;
        mapped = read_light_map(first_sample);
        let reach = length(offset) * max(mapped.points.nearness * 8.0, 1.0 / (32.0 * pixel_size_at(surface.position)));
        weight = 1.0 - smoothstep(1.0, 2.0, reach);
        mapped.points = moved_lighting(mapped.points, offset);
    }
    mapped.points.diffuse = mapped.points.total * mean_diffuse(normal, mapped.points.direction, wrap);
    if weight == 1.0 {
        return mapped;
    }
    if has_section(SECTION_LIGHTS) {
        light.points = sum_point_lights(surface.position, normal, wrap);
    }
    if has_section(SECTION_CASTERS) {
        light.sunlit = caster_transmittance(surface.position, params.to_sun);
    }
    light.points.diffuse = mix(light.points.diffuse, mapped.points.diffuse, weight);
    light.sunlit = mix(light.sunlit, mapped.sunlit, weight);
    return light;
}

// Seen against a light, thin parts let the most through.
fn backlight(surface: Surface, to_light: vec3f, alpha: f32) -> f32 {
    let behind = saturate(-dot(toward_camera(surface.position), to_light));
    return surface.constants.translucency * behind * behind * (1.0 - 0.7 * alpha);
}

fn light_by_normal(surface: Surface, normal: vec3f, alpha: f32, local: LocalLight) -> vec3f {
    let wrap = surface.constants.translucency;
    let sun = saturate((dot(normal, params.to_sun) + wrap) / (1.0 + wrap)) + backlight(surface, params.to_sun, alpha);
    let sky = 1.0 + 0.35 * dot(normal, params.world_to_view[1].xyz);
    let points = local.points.diffuse + local.points.total * backlight(surface, local.points.direction, alpha);
    return params.ambient * sky + params.sun * (sun * local.sunlit) + points;
}

// A pixel's brightness when lit along the positive and the negative axes of `frame`.
struct SixWay {
    frame: mat3x3f,
    positive: vec3f,
    negative: vec3f,
    emission: f32,
}

fn sample_six_way(surface: Surface, uvs: vec4f) -> SixWay {
    var first_map = surface.constants.texture;
    if uses(surface, FEATURE_TEXTURE) {
        first_map = sampler_of(surface, materials[surface.material].six_way_a);
    }
    let a = sample_flipbook(first_map, frame_blend(surface), uvs);
    let b = sample_flipbook(surface.constants.lighting_map, frame_blend(surface), uvs);
    return SixWay(surface.tangent_frame, vec3(a.rg, b.b), vec3(b.rg, a.b), b.a);
}

// What `direction` lacks of unit length counts as light from all around.
fn six_way_response(maps: SixWay, direction: vec3f) -> f32 {
    let local = direction * maps.frame;
    let weights = local * local;
    let scattered = saturate(1.0 - dot(local, local)) / 6.0;
    return dot(weights, select(maps.negative, maps.positive, local > vec3(0.0))) + dot(maps.positive + maps.negative, vec3(scattered));
}

fn light_by_six_way(maps: SixWay, local: LocalLight) -> vec3f {
    // More of the ambient light comes from above.
    let sky = params.ambient * six_way_response(maps, params.world_to_view[1].xyz * 0.5);
    let sun = params.sun * (six_way_response(maps, params.to_sun) * local.sunlit);
    return sky + sun + local.points.total * six_way_response(maps, local.points.direction);
}

// `color` is premultiplied, and so is the result.
fn lit_color(surface: Surface, uvs: vec4f, normal: vec3f, color: vec4f) -> vec3f {
    let amount = mix(surface.constants.light_amounts.x, surface.constants.light_amounts.y, surface.along);
    let local = local_light(surface, normal, surface.constants.translucency);
    if uses(surface, FEATURE_SIX_WAY) {
        let maps = sample_six_way(surface, uvs);
        let glow = materials[surface.material].six_way_emission * (maps.emission * color.a);
        return color.rgb * mix(vec3(1.0), light_by_six_way(maps, local), amount) + glow;
    }
    return color.rgb * mix(vec3(1.0), light_by_normal(surface, normal, color.a, local), amount);
}
