// All shading, behind `shade_surface`. It takes no implicit derivative, so that fragment and compute
// shaders can both call it.

// The `FEATURE_` bits that this shader variant has.
override FEATURES: u32;

// These guard the longest code. A variant without it compiles a little sooner than with `uses` as the guard.
override HAS_EROSION = (FEATURES & FEATURE_EROSION) != 0u;
override HAS_LIGHTING_MAPS = (FEATURES & (FEATURE_SIX_WAY | FEATURE_NORMAL_MAP)) != 0u;

// False in a variant that draws only blended particles.
override HAS_CUTOUTS = true;

// The values that hardly change over a few pixels of a quad, so that a tile can work them out once.
struct QuadConstants {
    // The texture, or without one, the first six-way map.
    texture: CellSampler,
    // The second six-way map, or without one, the normal map.
    lighting_map: CellSampler,
    // How much light counts at the quad's two edges.
    light_amounts: vec2f,
    inverse_soft_edge: f32,
    translucency: f32,
}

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
    // On a mesh, in the model's own space.
    rest_position: vec3f,
    uv: vec2f,
    gradients: UvGradients,
    position: vec3f,
    position_ddx: vec3f,
    position_ddy: vec3f,
    normal: vec3f,
    // Unit vectors: the texture's right and up, and the normal on the side that is seen.
    tangent_frame: mat3x3f,
    pixel: vec2u,
    // The z of the opaque scene at this pixel.
    scene_z: f32,
    constants: QuadConstants,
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
    return has(surface.features, FEATURES & feature);
}

fn sampler_of(surface: Surface, region: AtlasRegion) -> CellSampler {
    return cell_sampler(region, floor(surface.state.frame), surface.gradients);
}

// It reads only the surface's material, features, state and gradients.
fn quad_constants(surface: Surface) -> QuadConstants {
    let material = &materials[surface.material];
    var constants: QuadConstants;
    if uses(surface, FEATURE_TEXTURE | FEATURE_SIX_WAY) {
        var region = material.texture;
        if uses(surface, FEATURE_SIX_WAY) && !uses(surface, FEATURE_TEXTURE) {
            region = material.six_way_a;
        }
        constants.texture = sampler_of(surface, region);
    }
    if HAS_LIGHTING_MAPS && uses(surface, FEATURE_SIX_WAY | FEATURE_NORMAL_MAP) {
        var region = material.normal_map;
        if uses(surface, FEATURE_SIX_WAY) {
            region = material.six_way_b;
        }
        constants.lighting_map = sampler_of(surface, region);
    }
    if uses(surface, FEATURE_SOFT_EDGE) {
        constants.inverse_soft_edge = 1.0 / material.soft_edge;
    }
    if uses(surface, FEATURE_LIGHT) {
        constants.light_amounts = unpack2x16unorm(surface.state.light);
        constants.translucency = material.translucency;
    }
    return constants;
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
    return select(0.0, fract(surface.state.frame), uses(surface, FEATURE_FRAME_BLEND));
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
    return moved_frame_uvs(surface, uv);
}

// The texture's premultiplied colour, or the form's default profile.
fn base_texel(surface: Surface, uvs: vec4f) -> vec4f {
    if uses(surface, FEATURE_TEXTURE | FEATURE_SIX_WAY) {
        let texel = sample_flipbook(surface.constants.texture, frame_blend(surface), uvs);
        return select(texel, texel.aaaa, uses(surface, FEATURE_SIX_WAY) && !uses(surface, FEATURE_TEXTURE));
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
        let region = materials[surface.material].noise;
        thickness = sample_cell(cell_sampler(region, 0.0, surface.gradients), uv).r;
    }
    let softness = materials[surface.material].erosion_softness;
    return saturate((thickness + softness - between_edges(surface, surface.state.erosion) * (1.0 + softness)) / softness);
}

// What the look's textures give at a pixel.
struct LookSample {
    texel: vec4f,
    // The share that erosion leaves.
    coverage: f32,
}

fn sample_look(surface: Surface, uvs: vec4f) -> LookSample {
    var look = LookSample(base_texel(surface, uvs), 1.0);
    if HAS_EROSION && uses(surface, FEATURE_EROSION) {
        look.coverage = erosion_fade(surface, look.texel.a);
    }
    return look;
}

// The look's own colour, premultiplied: before fades and light.
fn standard_color(surface: Surface, look: LookSample) -> vec4f {
    var color = surface.color * look.texel;
    if uses(surface, FEATURE_MESH) {
        color *= vec4(surface.vertex_color.rgb, 1.0) * surface.vertex_color.a;
    }
    return color * look.coverage;
}

// The metres along the view's axis from the surface to the opaque scene behind it.
fn depth_behind(surface: Surface) -> f32 {
    return surface.position.z - surface.scene_z;
}

// Without a normal map, a sprite is shaded as a ball and a strip as a tube.
fn surface_bump(surface: Surface, uvs: vec4f) -> Bump {
    let offset = from_center(surface);
    var local = vec3(offset, sqrt(max(1.0 - dot(offset, offset), 0.04)));
    if uses(surface, FEATURE_NORMAL_MAP) && !uses(surface, FEATURE_SIX_WAY) {
        local = mapped_normal(surface, uvs);
    }
    let frame = surface.tangent_frame;
    return Bump(frame[0] * local.x + frame[1] * local.y, frame[2] * local.z);
}

fn shading_normal(surface: Surface, bump: Bump) -> vec3f {
    let is_plane = uses(surface, FEATURE_FLAT) && !uses(surface, FEATURE_NORMAL_MAP);
    return direction_or(bump.outward + select(bump.tangential, vec3(0.0), is_plane), vec3(0.0, 0.0, 1.0));
}

fn max_channel(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn shade_surface(surface: Surface) -> Shading {
    let uvs = frame_uvs(surface);
    var shading: Shading;
    if has(FEATURES, FEATURE_LIGHT) {
        shading.bump = surface_bump(surface, uvs);
    }
    shading.color = surface_color(surface, uvs, shading.bump);
    if uses(surface, FEATURE_SOFT_EDGE) && params.has_depth != 0u {
        shading.color *= smoothstep(0.0, 1.0, depth_behind(surface) * surface.constants.inverse_soft_edge);
    }
    if uses(surface, FEATURE_LIGHT) && any(shading.color != vec4(0.0)) {
        shading.color = vec4(lit_color(surface, uvs, shading_normal(surface, shading.bump), shading.color), shading.color.a);
    }
    return shading;
}
