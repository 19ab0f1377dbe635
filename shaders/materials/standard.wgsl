// The standard material. mote-runtime's draw/standard_material.rs fills these uniforms from a look.

const WRAP_REPEAT = 0u;
const WRAP_ONCE = 2u;
const VERTEX_DISSOLVE = 1u;
const VERTEX_IGNORE = 2u;

struct Layer {
    tiling: vec2f,
    scroll: vec2f,
    is_set: u32,
    random_start: u32,
}

struct Params {
    premultiplied: u32,
    is_mesh: u32,
    vertex_mode: u32,
    polar: u32,
    wrap: u32,
    tiling: vec2f, // @default(1)
    offset: vec2f,
    slide: vec2f,
    distortion: vec2f,
    second: Layer,
    second_adds: u32,
    second_amount: f32,
    has_mask: u32,
    inverts_mask: u32,
    noise: Layer,
    second_noise: Layer,
    fade_range: vec2f,
    has_fade: u32,
    has_gradient: u32,
    direction: vec2f,
    has_dissolve: u32,
    roughness: f32,
    softness: f32,
    edge_width: f32,
    // This and the next are 0 for a part that is off.
    rim_power: f32,
    contact_width: f32,
    rim_alphas: vec2f,
    vertex_offset: f32,
    edge: vec4f,
    rim: vec4f,
    contact: vec4f,
    slide_over_life: Curve,
    distortion_over_life: Curve,
    dissolve_over_life: Curve,
    offset_over_life: Curve,
    gradient: Gradient,
}

var<uniform> params: Params;
var second_texture: texture_2d<f32>;
var mask_texture: texture_2d<f32>; // @raw
var noise_texture: texture_2d<f32>; // @raw
var second_noise_texture: texture_2d<f32>; // @raw
var repeating: sampler;
var clamped: sampler; // @clamp

// Texture coordinates, with their changes from one pixel to the next.
struct Coordinates {
    uv: vec2f,
    ddx: vec2f,
    ddy: vec2f,
}

// The surface's own coordinates or its polar ones, whose gradients must not see the jump from 1 to 0.
fn base_coordinates(uv: vec2f) -> Coordinates {
    let is_polar = params.polar != 0u;
    let base = select(uv, polar_uv(uv), is_polar);
    var changes = vec4f(dpdx(base), dpdy(base));
    if is_polar {
        changes -= round(changes) * vec4f(1.0, 0.0, 1.0, 0.0);
    }
    return Coordinates(base, changes.xy, changes.zw);
}

fn sample_layer(image: texture_2d<f32>, layer: Layer, salt: u32, at: Coordinates, age: f32) -> vec4f {
    let start = particle_random3(salt).xy * f32(layer.random_start);
    let uv = pan(at.uv * layer.tiling + start, layer.scroll, age);
    return textureSampleGrad(image, repeating, uv, at.ddx * layer.tiling, at.ddy * layer.tiling);
}

fn has_noise() -> bool {
    return params.noise.is_set != 0u;
}

// The two noises. One that is missing takes the other's value, and with neither they are a half.
fn noises(at: Coordinates, age: f32) -> vec2f {
    var values = vec2f(0.5);
    if has_noise() {
        values = sample_layer(noise_texture, params.noise, 1u, at, age).rr;
    }
    if params.second_noise.is_set != 0u {
        values.y = sample_layer(second_noise_texture, params.second_noise, 2u, at, age).r;
    }
    return values;
}

fn main_texel(at: Coordinates, life: f32) -> vec4f {
    let shift = params.offset + params.slide * sample_curve(params.slide_over_life, life);
    let uv = at.uv * params.tiling + shift * vec2f(-1.0, 1.0);
    let inside = clamp(uv, vec2f(0.0), vec2f(0.99999));
    // Rounding must not carry a pixel on the texture's very edge over to the far side.
    let is_beyond = abs(uv - inside) > vec2f(1e-4);
    let place = select(inside, fract(uv), is_beyond & vec2(params.wrap == WRAP_REPEAT));
    let texel = look_texture_grad(place, at.ddx * params.tiling, at.ddy * params.tiling);
    return select(texel, vec4f(0.0), params.wrap == WRAP_ONCE && any(is_beyond));
}

// From 0 where the dissolve starts to 1 where it ends.
fn dissolve_order(uv: vec2f, noise: f32, alpha: f32) -> f32 {
    let way = params.direction * vec2f(1.0, -1.0);
    let reach = abs(way.x) + abs(way.y);
    if reach == 0.0 {
        return select(alpha, noise, has_noise());
    }
    return mix(saturate(dot(uv - 0.5, way) / reach + 0.5), noise, select(0.0, params.roughness, has_noise()));
}

// The premultiplied form of a colour, with another alpha.
fn with_alpha(color: vec4f, alpha: f32) -> vec4f {
    return vec4f(color.rgb, 1.0) * alpha;
}

fn premultiplied(color: vec4f) -> vec4f {
    return select(with_alpha(color, color.a), color, params.premultiplied != 0u);
}

// The layers are combined as premultiplied colours.
fn shade(s: Surface) -> vec4f {
    let base = base_coordinates(s.uv);
    let both = noises(base, s.age);
    let noise = (both.x + both.y) * 0.5;
    var at = base;
    at.uv += (both * 2.0 - 1.0) * params.distortion * sample_curve(params.distortion_over_life, s.life);

    var color = premultiplied(main_texel(at, s.life));
    let texture_alpha = color.a;
    if params.second.is_set != 0u {
        let texel = sample_layer(second_texture, params.second, 0u, at, s.age);
        let second = with_alpha(texel, texel.a);
        if params.second_adds != 0u {
            color += vec4f(second.rgb * (params.second_amount * color.a), 0.0);
        } else {
            color *= max(mix(vec4f(1.0), second, params.second_amount), vec4f(0.0));
        }
    }
    if params.has_fade != 0u && has_noise() {
        color *= remap(noise, params.fade_range.x, params.fade_range.y, 0.0, 1.0);
    }
    if params.has_gradient != 0u {
        let mapped = sample_gradient(params.gradient, luminance(color.rgb));
        color = with_alpha(mapped, mapped.a * color.a);
    }
    let vertex_color = select(s.vertex_color, vec4f(1.0), params.vertex_mode == VERTEX_IGNORE);
    color *= premultiplied(s.particle_color) * vec4f(vertex_color.rgb, 1.0);

    if params.rim_power > 0.0 {
        let rim = fresnel(s, params.rim_power);
        color = mix(color, with_alpha(params.rim, color.a), rim * params.rim.a);
        color *= mix(params.rim_alphas.x, params.rim_alphas.y, rim);
    }
    if params.contact_width > 0.0 {
        let nearness = 1.0 - depth_fade(s, params.contact_width);
        // A mesh glows all round its foot, whatever its texture. A sprite must not show its corners.
        let shape = s.particle_color.a * select(texture_alpha, 1.0, params.is_mesh != 0u);
        color = mix(color, with_alpha(params.contact, shape), nearness * nearness * params.contact.a);
    }
    var coverage = look_erosion(texture_alpha);
    let vertex_dissolves = params.vertex_mode == VERTEX_DISSOLVE && params.has_dissolve != 0u;
    if params.has_dissolve != 0u {
        let order = dissolve_order(base.uv, noise, texture_alpha) * select(1.0, vertex_color.a, vertex_dissolves);
        // At 0 neither the cut nor its edge shows, and at 1 nothing is left.
        let lead = params.softness + params.edge_width;
        let past_cut = order + lead - sample_curve(params.dissolve_over_life, s.life) * (1.0 + lead);
        let heat = saturate((lead - past_cut) / max(params.edge_width, 1e-6)) * f32(params.edge_width > 0.0);
        color = mix(color, with_alpha(params.edge, color.a), heat * heat * params.edge.a);
        coverage *= saturate(past_cut / params.softness);
    }
    if params.has_mask != 0u {
        let texel = textureSample(mask_texture, clamped, s.uv);
        coverage *= abs(f32(params.inverts_mask) - saturate(texel.r * texel.a));
    }
    color *= coverage * select(vertex_color.a, 1.0, vertex_dissolves);
    return select(vec4f(color.rgb / max(color.a, 1e-6), color.a), color, params.premultiplied != 0u);
}

fn displace(v: ptr<function, Vertex>) {
    let uv = select(v.uv, polar_uv(v.uv), params.polar != 0u);
    // Vertices are sparse, so they read a coarse mip level: as if 32 of them spanned the surface.
    let both = noises(Coordinates(uv, vec2f(1.0 / 32.0, 0.0), vec2f(0.0, 1.0 / 32.0)), v.age);
    let push = select(1.0, both.x + both.y - 1.0, has_noise());
    v.position += v.normal * (push * params.vertex_offset * sample_curve(params.offset_over_life, v.life));
}
