// All shading, behind `shade_surface`. It takes no implicit derivative, so that fragment and compute
// shaders can both call it.

// The `FEATURE_` bits that this shader variant has.
override FEATURES: u32;

// One pixel of one quad. Positions and directions are in view space.
struct Surface {
    quad: u32,
    material: u32,
    // The material's.
    features: u32,
    state: MaterialState,
    sharpness: vec2f,
    // From 0 at the quad's first edge to 1 at its second.
    along: f32,
    // The particle's, premultiplied.
    color: vec4f,
    // With straight alpha. Only a mesh has one.
    vertex_color: vec4f,
    uv: vec2f,
    gradients: UvGradients,
    position: vec3f,
    position_ddx: vec3f,
    position_ddy: vec3f,
    normal: vec3f,
    pixel: vec2u,
}

// A shading normal in two parts, which add up to it.
struct Bump {
    tangential: vec3f,
    outward: vec3f,
}

struct Shading {
    // Premultiplied.
    color: vec4f,
    // Zero in a variant without light.
    bump: Bump,
}

fn uses(surface: Surface, feature: u32) -> bool {
    return has(FEATURES, feature) && has(surface.features, feature);
}

fn between_edges(surface: Surface, packed: u32) -> f32 {
    let values = unpack2x16unorm(packed);
    return values.x + (values.y - values.x) * surface.along;
}

// From -1 to 1, right and up. A strip has a centre only across its width, and a mesh has none.
fn from_center(surface: Surface) -> vec2f {
    let axes = select(vec2(f32(!uses(surface, FEATURE_STRIP)), 1.0), vec2(0.0), uses(surface, FEATURE_MESH));
    return (surface.uv - 0.5) * vec2(2.0, -2.0) * axes;
}

fn frame_blend(surface: Surface) -> f32 {
    return select(0.0, fract(surface.state.frame), has(FEATURES, FEATURE_FRAME_BLEND));
}

// Where to sample this flipbook frame and the next, after scrolling and motion vectors.
fn frame_uvs(surface: Surface) -> vec4f {
    var uv = surface.uv;
    if uses(surface, FEATURE_WRAP) {
        uv = fract(uv + unpack2x16unorm(surface.state.scroll));
    }
    if !uses(surface, FEATURE_MOTION_VECTORS) {
        return uv.xyxy;
    }
    let region = materials[surface.material].motion_vectors;
    let frame = floor(surface.state.frame);
    let stored = vec4(sample_cell(region, frame, uv, surface.gradients).xy, sample_cell(region, next_frame(region, frame), uv, surface.gradients).xy);
    let blend = frame_blend(surface);
    return uv.xyxy + (stored * 2.0 - 1.0) * materials[surface.material].motion_strength * vec2(-blend, 1.0 - blend).xxyy;
}

// The texture's premultiplied colour, or the form's default profile.
fn base_texel(surface: Surface, uvs: vec4f) -> vec4f {
    if uses(surface, FEATURE_TEXTURE) {
        return sample_flipbook(materials[surface.material].texture, floor(surface.state.frame), frame_blend(surface), uvs, surface.gradients);
    }
    if uses(surface, FEATURE_SIX_WAY) {
        return sample_flipbook(materials[surface.material].six_way_a, floor(surface.state.frame), frame_blend(surface), uvs, surface.gradients).aaaa;
    }
    if uses(surface, FEATURE_STRIP) {
        return vec4(line_profile(from_center(surface).y, surface.sharpness.x));
    }
    return vec4(soft_profile(from_center(surface) * surface.sharpness));
}

fn erosion_fade(surface: Surface, alpha: f32) -> f32 {
    var thickness = alpha;
    if uses(surface, FEATURE_NOISE) {
        let uv = fract(surface.uv + unpack2x16unorm(surface.state.noise_scroll));
        thickness = sample_cell(materials[surface.material].noise, 0.0, uv, surface.gradients).r;
    }
    let softness = materials[surface.material].erosion_softness;
    return saturate((thickness + softness - between_edges(surface, surface.state.erosion) * (1.0 + softness)) / softness);
}

// The look's own colour, premultiplied: before fades and light.
fn standard_color(surface: Surface, uvs: vec4f) -> vec4f {
    let texel = base_texel(surface, uvs);
    var color = surface.color * texel;
    if uses(surface, FEATURE_MESH) {
        color *= vec4(surface.vertex_color.rgb, 1.0) * surface.vertex_color.a;
    }
    if uses(surface, FEATURE_EROSION) {
        color *= erosion_fade(surface, texel.a);
    }
    return color;
}

// The metres along the view's axis from the surface to the opaque scene behind it.
fn depth_behind(surface: Surface) -> f32 {
    return surface.position.z - view_z(textureLoad(scene_depth, min(surface.pixel, textureDimensions(scene_depth) - 1u), 0).r);
}

// The texture's right and up, and the normal of the side that is seen. They come from the gradients,
// so they are right on mirrored and two-sided surfaces.
fn tangent_frame(surface: Surface) -> mat3x3f {
    let ddx = surface.gradients.ddx;
    let ddy = surface.gradients.ddy;
    let scale = sign(ddx.x * ddy.y - ddx.y * ddy.x) * 1e6;
    let right = direction_or((surface.position_ddx * ddy.y - surface.position_ddy * ddx.y) * scale, vec3(0.0));
    let up = direction_or((surface.position_ddx * ddy.x - surface.position_ddy * ddx.x) * scale, vec3(0.0));
    let normal = direction_or(surface.normal, vec3(0.0, 0.0, 1.0));
    let is_back = dot(normal, cross(surface.position_ddy, surface.position_ddx)) < 0.0;
    return mat3x3(right, up, select(normal, -normal, is_back));
}

// Without a normal map, a sprite is shaded as a ball and a strip as a tube.
fn surface_bump(surface: Surface, uvs: vec4f) -> Bump {
    let offset = from_center(surface);
    var local = vec3(offset, sqrt(max(1.0 - dot(offset, offset), 0.04)));
    if uses(surface, FEATURE_NORMAL_MAP) {
        let region = materials[surface.material].normal_map;
        local = sample_flipbook(region, floor(surface.state.frame), frame_blend(surface), uvs, surface.gradients).xyz * 2.0 - 1.0;
    }
    let frame = tangent_frame(surface);
    return Bump(frame[0] * local.x + frame[1] * local.y, frame[2] * local.z);
}

fn shading_normal(surface: Surface, bump: Bump) -> vec3f {
    let is_plane = uses(surface, FEATURE_FLAT) && !uses(surface, FEATURE_NORMAL_MAP);
    return direction_or(bump.outward + select(bump.tangential, vec3(0.0), is_plane), vec3(0.0, 0.0, 1.0));
}

fn shade_surface(surface: Surface) -> Shading {
    let uvs = frame_uvs(surface);
    var shading: Shading;
    if has(FEATURES, FEATURE_LIGHT) {
        shading.bump = surface_bump(surface, uvs);
    }
    shading.color = surface_color(surface, uvs, shading.bump);
    if uses(surface, FEATURE_SOFT_EDGE) && params.has_depth != 0u {
        shading.color *= smoothstep(0.0, 1.0, depth_behind(surface) / materials[surface.material].soft_edge);
    }
    if uses(surface, FEATURE_LIGHT) {
        shading.color = vec4(lit_color(surface, uvs, shading_normal(surface, shading.bump), shading.color), shading.color.a);
    }
    return shading;
}
