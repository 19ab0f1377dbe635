// The views that only baking uses: emitted light, and the moments of depth.

// The share of a sprite's half-width that its ball is taken to fill, since textures leave a margin.
const BALL_RADIUS = 0.75;

// A pixel's own light, from its colour under no sun or ambient light. An unlit surface that is no
// brighter than white is taken for a painted one, such as grey smoke.
fn emitted_light(surface: Surface, color: vec4f) -> vec4f {
    if materials[surface.material].blend == BLEND_ADDITIVE {
        return vec4(color.rgb, 0.0);
    }
    let peak = max(color.r, max(color.g, color.b)) / max(color.a, 1e-4);
    return vec4(color.rgb * select(smoothstep(1.0, 2.0, peak), 1.0, uses(surface, FEATURE_LIGHT)), color.a);
}

// Half the metres that the view's ray spends in a sprite's ball or a strip's tube. Anything else is a thin surface.
fn half_thickness(surface: Surface) -> f32 {
    let ddx = surface.gradients.ddx;
    let ddy = surface.gradients.ddy;
    let area = abs(ddx.x * ddy.y - ddx.y * ddy.x);
    if uses(surface, FEATURE_MESH | FEATURE_FLAT | FEATURE_DECAL) || area < 1e-12 {
        return 0.0;
    }
    let width = length(surface.position_ddx * ddy.y - surface.position_ddy * ddx.y) / area;
    let height = length(surface.position_ddx * ddy.x - surface.position_ddy * ddx.x) / area;
    let offset = from_center(surface);
    let diameter = select(min(width, height), height, uses(surface, FEATURE_STRIP));
    return 0.5 * diameter * BALL_RADIUS * sqrt(max(1.0 - dot(offset, offset), 0.04));
}

// The mean and mean square of the depth at which the pixel stops a ray, premultiplied by `alpha`.
fn depth_moments(surface: Surface, alpha: f32) -> vec4f {
    let half = half_thickness(surface) / params.depth_view.y;
    // A denser ball stops the ray nearer its front, and within a shorter stretch.
    let depth = (-surface.position.z - params.depth_view.x) / params.depth_view.y - 0.6 * half * alpha;
    let variance = half * half * (1.0 - 0.6 * alpha) / 3.0;
    let mean = clamp(depth, -200.0, 200.0);
    return vec4(mean, min(mean * mean + variance, LARGEST_HALF), 0.0, 1.0) * alpha;
}

fn baked_view(surface: Surface, color: vec4f) -> vec4f {
    if SHOW == SHOW_EMISSION {
        return emitted_light(surface, color);
    }
    let is_left_out = SHOW != SHOW_DEPTH && materials[surface.material].blend == BLEND_ADDITIVE;
    if SHOW == SHOW_FLUID_SUNLIGHT {
        return vec4(vec3(0.0), select(color.a, 0.0, is_left_out));
    }
    return depth_moments(surface, select(color.a, 0.0, is_left_out));
}
