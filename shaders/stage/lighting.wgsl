// Lights a solid by the sun, the environment and the particles' lights. A light's unit is what a white
// matte surface gives back when it faces it, so the BRDFs here are times pi.

@group(3) @binding(0) var light_grid: texture_2d<u32>;
// Two cascades, side by side: one around the camera's target, and one around all the scenery.
@group(3) @binding(1) var shadow_map: texture_depth_2d;
@group(3) @binding(2) var shadow_sampler: sampler_comparison;

// Whether this shader variant has the shadow map, and the particles' lights and shadows.
override SHADOWED: bool = true;
override PARTICLE_LIGHTS: bool = true;

// Positions and directions are in world axes.
struct Solid {
    position: vec3f,
    normal: vec3f,
    // The triangle's own normal, on the side that is seen.
    face: vec3f,
    to_eye: vec3f,
    albedo: vec3f,
    // The specular colour, seen head on.
    reflectance: vec3f,
    roughness: f32,
}

// The share of the sun that the scenery lets through.
fn scenery_shadow(solid: Solid) -> f32 {
    let near = (stage.relative_to_shadow[0] * vec4(solid.position, 1.0)).xy;
    let cascade = u32(any(abs(near) > vec2(0.98)));
    let side = f32(textureDimensions(shadow_map).y);
    let to_shadow = stage.relative_to_shadow[cascade];
    let texel_metres = 2.0 / (side * length(vec3(to_shadow[0].x, to_shadow[1].x, to_shadow[2].x)));
    // Stepping off the surface by the filter's reach keeps it from shadowing itself.
    let place = (to_shadow * vec4(solid.position + solid.face * (2.5 * texel_metres), 1.0)).xyz;
    let uv = place.xy * vec2(0.25, -0.5) + vec2(0.25 + 0.5 * f32(cascade), 0.5);
    var sum = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let offset = (vec2f(vec2(tap & 1u, tap >> 1u)) - 0.5) * vec2(0.6, 1.2) / side;
        sum += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + offset, min(place.z, 1.0));
    }
    return select(sum / 4.0, 1.0, any(abs(place.xy) > vec2(0.998)));
}

// GGX, times the cosine. `spread` widens the highlight, for light from many directions.
fn highlight(solid: Solid, to_light: vec3f, spread: f32) -> vec3f {
    let halfway = unit_or(to_light + solid.to_eye, solid.normal);
    let alpha = clamp(solid.roughness * solid.roughness + spread, 0.01, 1.0);
    let facing = saturate(vec3(dot(solid.normal, to_light), dot(solid.normal, solid.to_eye), dot(solid.normal, halfway)));
    let peak = alpha / (1.0 + facing.z * facing.z * (alpha * alpha - 1.0));
    let visibility = 0.5 / max(mix(2.0 * facing.x * facing.y, facing.x + facing.y, alpha), 1e-4);
    return fresnel(solid, saturate(dot(halfway, solid.to_eye)), 1.0) * (peak * peak * visibility * facing.x);
}

// Schlick's approximation. A surface with no reflectance has none at a grazing angle either.
fn fresnel(solid: Solid, cosine: f32, gloss: f32) -> vec3f {
    let grazing = max(solid.reflectance, saturate(25.0 * solid.reflectance) * gloss);
    let squared = (1.0 - cosine) * (1.0 - cosine);
    return mix(solid.reflectance, grazing, squared * squared * (1.0 - cosine));
}

fn environment_irradiance(normal: vec3f) -> vec3f {
    // More ambient light falls from above and along Z, which keeps shadowed faces apart.
    let ambient = stage.ambient * (1.0 + 0.35 * normal.y + 0.2 * abs(normal.z));
    return ambient + mix(stage.sky_below, stage.sky_above, 0.5 + 0.5 * normal.y);
}

fn environment_light(solid: Solid) -> vec3f {
    let mirrored = reflect(-solid.to_eye, solid.normal);
    let sharp = stage.ambient * (1.0 + 0.7 * mirrored.y) + select(vec3(0.0), sky(mirrored), stage.backdrop == BACKDROP_SKY);
    let seen = mix(sharp, environment_irradiance(mirrored), solid.roughness);
    let reflected = fresnel(solid, saturate(dot(solid.normal, solid.to_eye)), 1.0 - solid.roughness);
    return solid.albedo * environment_irradiance(solid.normal) + seen * reflected;
}

fn reflected_light(solid: Solid) -> vec3f {
    var light = environment_light(solid);
    var sunlit = 1.0;
    if SHADOWED {
        sunlit = scenery_shadow(solid);
    }
    if PARTICLE_LIGHTS {
        let to_view = mat3x3(stage.relative_to_view[0].xyz, stage.relative_to_view[1].xyz, stage.relative_to_view[2].xyz);
        let position = to_view * solid.position + stage.relative_to_view[3].xyz;
        if (stage.light_sections & (1u << SECTION_LIGHTS)) != 0u {
            let points = sum_point_lights(position, to_view * solid.normal, 0.0);
            // One highlight stands for all the lights. It is exact for a single one.
            let direction = points.direction * to_view;
            let spread = sqrt(saturate(1.0 - length(direction)));
            light += solid.albedo * points.diffuse + points.total * highlight(solid, unit_or(direction, solid.normal), spread);
        }
        if (stage.light_sections & (1u << SECTION_CASTERS)) != 0u {
            sunlit *= caster_transmittance(position, to_view * stage.to_sun);
        }
    }
    let diffuse = solid.albedo * saturate(dot(solid.normal, stage.to_sun));
    return light + stage.sun * sunlit * (diffuse + highlight(solid, stage.to_sun, 0.0));
}
