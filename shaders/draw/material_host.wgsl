// What the renderer gives to linked material kernels. shaders/library/host.wgsl lists these functions.

// Each material's uniforms, texture slots and attribute slots, as mote-kernel packs them. It is a
// texture for the reason that material_varyings.wgsl gives.
@group(2) @binding(0) var material_data: texture_2d<u32>;
@group(2) @binding(1) var<storage> pool: array<vec4u>;
@group(2) @binding(2) var<storage> emitters: array<EmitterInstance>;

const SAMPLER_NEAREST = 1u;
const SAMPLER_CLAMP = 2u;
const SAMPLER_MIRROR = 4u;

// The particle at a point of a quad. Along a ribbon's segment, it is a mix of two.
struct MaterialInputs {
    // The indices in `pool` of the particles at the quad's two edges.
    slots: vec2u,
    id: u32,
    emitter: u32,
    age: f32,
    lifetime: f32,
    life: f32,
    // With straight alpha.
    color: vec4f,
}

var<private> host_surface: Surface;
var<private> host_inputs: MaterialInputs;
var<private> host_is_discarded: bool;

fn host_uniform(index: u32) -> vec4u {
    return textureLoad(material_data, data_texel(header.numbers.x + index), 0);
}

fn attribute_words(slot: u32, stream: u32, first_lane: u32) -> vec4u {
    let words = pool[slot + stream * PAGE_SLOTS];
    let lanes = (first_lane + vec4(0u, 1u, 2u, 3u)) % 4u;
    return vec4(words[lanes.x], words[lanes.y], words[lanes.z], words[lanes.w]);
}

// `row` is the attribute's slot, which `MaterialAttribute::resolve` describes.
fn host_attribute(row: u32) -> vec4u {
    let place = host_uniform(row);
    let initial = host_uniform(row + 1u);
    let first_stream = emitters[host_inputs.emitter].settings.attribute_stream;
    if place.x == 0xffffffffu || first_stream == 0u || has(emitters[host_inputs.emitter].flags, EMITTER_NEW_STREAMS) {
        return initial;
    }
    let first = attribute_words(host_inputs.slots.x, first_stream + place.x, place.y) ^ initial;
    if host_inputs.slots.x == host_inputs.slots.y {
        return first;
    }
    let second = attribute_words(host_inputs.slots.y, first_stream + place.x, place.y) ^ initial;
    if place.z == 0u {
        return select(first, second, host_surface.along > 0.5);
    }
    return bitcast<vec4u>(mix(bitcast<vec4f>(first), bitcast<vec4f>(second), host_surface.along));
}

fn host_particle_key() -> u32 {
    return hash_u32(hash_u32(host_inputs.id) ^ header.numbers.w);
}

// A material's random numbers stay the same all through a particle's life.
fn host_step() -> u32 {
    return 0u;
}

// Where the view's own origin is in the true world.
fn view_origin() -> vec3f {
    return emitters[host_inputs.emitter].anchor - emitters[host_inputs.emitter].view_offset;
}

fn host_emitter_transform() -> mat4x3f {
    let pose = emitters[host_inputs.emitter].pose;
    return mat4x3(
        vector_to_world(pose, vec3(1.0, 0.0, 0.0)),
        vector_to_world(pose, vec3(0.0, 1.0, 0.0)),
        vector_to_world(pose, vec3(0.0, 0.0, 1.0)),
        pose.translation + view_origin(),
    );
}

fn host_discard() {
    host_is_discarded = true;
}

// A texture's slot holds its origin and size in the atlas, then its layer, its coarsest level and its own size.
fn host_texture_size(row: u32) -> vec2u {
    return host_uniform(row + 1u).zw;
}

// A texture's slot at one mip level.
struct SlotSampler {
    origin: vec2f,
    size: vec2f,
    layer: u32,
    level: f32,
    // Taps stay this far inside the region: half a texel at the coarser mip level.
    inset: f32,
}

fn slot_sampler(row: u32, mode: u32, wanted_level: f32) -> SlotSampler {
    let region = bitcast<vec4f>(host_uniform(row));
    let layer_and_level = host_uniform(row + 1u).xy;
    var level = clamp(wanted_level, 0.0, f32(layer_and_level.y));
    if has(mode, SAMPLER_NEAREST) {
        level = round(level);
    }
    return SlotSampler(region.xy, region.zw, layer_and_level.x, level, 0.5 * exp2(ceil(level)));
}

// Whole 256ths add to the origin exactly, so the result does not depend on the atlas's layout.
fn atlas_uv(slot: SlotSampler, texel: vec2f) -> vec2f {
    return (slot.origin + round(texel * 256.0) / 256.0) * params.atlas_texel_size;
}

fn slot_texel(slot: SlotSampler, uv: vec2f) -> vec4f {
    return textureSampleLevel(atlas, linear_sampler, uv, slot.layer, slot.level);
}

// One bilinear tap. Within half a texel of a repeating texture's edge, the opposite edge is mixed in.
struct SlotTap {
    // In texels.
    inside: vec2f,
    // On each axis, the share that comes from the opposite edge.
    beyond: vec2f,
}

fn slot_tap(row: u32, slot: SlotSampler, mode: u32, uv: vec2f) -> SlotTap {
    var place = fract(uv);
    if has(mode, SAMPLER_CLAMP) {
        place = saturate(uv);
    } else if has(mode, SAMPLER_MIRROR) {
        place = 1.0 - abs(fract(uv * 0.5) * 2.0 - 1.0);
    }
    if has(mode, SAMPLER_NEAREST) {
        let texels = vec2f(max(host_texture_size(row) >> vec2(u32(slot.level)), vec2(1u)));
        place = (min(floor(place * texels), texels - 1.0) + 0.5) / texels;
    }
    let inside = clamp(place * slot.size, vec2(slot.inset), slot.size - slot.inset);
    return SlotTap(inside, select(vec2(0.0), abs(place * slot.size - inside) * (0.5 / slot.inset), mode == 0u));
}

// A bit for each axis on which a tap takes from the opposite edge.
fn wrapped_axes(tap: SlotTap) -> u32 {
    return u32(tap.beyond.x > 0.0) | (u32(tap.beyond.y > 0.0) << 1u);
}

// The part of a tap that comes from the opposite edge on just these axes.
fn tap_part(slot: SlotSampler, tap: SlotTap, axes: u32) -> vec4f {
    let is_opposite = vec2(has(axes, 1u), has(axes, 2u));
    let shares = select(1.0 - tap.beyond, tap.beyond, is_opposite);
    return slot_texel(slot, atlas_uv(slot, select(tap.inside, slot.size - tap.inside, is_opposite))) * (shares.x * shares.y);
}

// It has no loop, for the reason that `sample_frames` gives.
fn host_sample_level(row: u32, mode: u32, uv: vec2f, level: f32) -> vec4f {
    let slot = slot_sampler(row, mode, level);
    let tap = slot_tap(row, slot, mode, uv);
    var sum = tap_part(slot, tap, 0u);
    if wrapped_axes(tap) != 0u {
        sum += tap_part(slot, tap, 1u) + tap_part(slot, tap, 2u) + tap_part(slot, tap, 3u);
    }
    return sum;
}

// Filters anisotropically, as `cell_sampler` does.
fn host_sample(row: u32, mode: u32, uv: vec2f, uv_ddx: vec2f, uv_ddy: vec2f) -> vec4f {
    let size = bitcast<vec2f>(host_uniform(row).zw);
    let ddx = uv_ddx * size;
    let ddy = uv_ddy * size;
    let is_across = dot(ddx, ddx) > dot(ddy, ddy);
    let major = max(length(select(ddy, ddx, is_across)), 1.0);
    let minor = max(abs(ddx.x * ddy.y - ddx.y * ddy.x) / major, 1.0);
    let taps = clamp(floor(major / minor + 0.37), 1.0, select(MAX_TAPS, 1.0, has(mode, SAMPLER_NEAREST)));
    let slot = slot_sampler(row, mode, log2(major / taps));
    let tap_step = select(uv_ddy, uv_ddx, is_across) / taps;
    var sum = vec4(0.0);
    for (var along = 0.5 - 0.5 * taps; along < 0.5 * taps; along += 1.0) {
        let tap = slot_tap(row, slot, mode, uv + tap_step * along);
        // Visits each subset of the wrapped axes, the empty one last. It is a nested loop for the reason that `sample_frames` gives.
        var axes = wrapped_axes(tap);
        loop {
            sum += tap_part(slot, tap, axes);
            if axes == 0u {
                break;
            }
            axes = (axes - 1u) & wrapped_axes(tap);
        }
    }
    return sum / taps;
}

// The premultiplied blend keeps colour and alpha apart, so its colours are passed as they are.
fn host_is_premultiplied() -> bool {
    return materials[host_surface.material].blend == BLEND_PREMULTIPLIED;
}

fn straight_texel(surface: Surface, texel: vec4f) -> vec4f {
    if host_is_premultiplied() {
        return texel;
    }
    if !uses(surface, FEATURE_TEXTURE) {
        return vec4(1.0, 1.0, 1.0, texel.a);
    }
    // An EXR can hold light where it has no alpha.
    let alpha = max(texel.a, select(0.0, 1e-4, any(texel.rgb > vec3(0.0))));
    return vec4(texel.rgb / max(alpha, 1e-4), alpha);
}

fn host_look_texture(uv: vec2f, ddx: vec2f, ddy: vec2f) -> vec4f {
    var surface = host_surface;
    surface.uv = uv;
    surface.gradients = UvGradients(ddx, ddy);
    surface.constants = quad_constants(surface);
    return straight_texel(surface, base_texel(surface, frame_uvs(surface)));
}

fn host_look_erosion(alpha: f32) -> f32 {
    if uses(host_surface, FEATURE_EROSION) {
        return erosion_fade(host_surface, alpha);
    }
    return 1.0;
}
