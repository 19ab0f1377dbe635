// Blends a pixel's samples from front to back, until nothing more can show through.
//
// Under distortion a pixel has two layers: the samples up to the first that is behind the distorting
// quads, and the rest. Only the second goes into the output, which resolve.wgsl then displaces.

const HAS_MARGINS = false;
override HAS_MULTIPLY = (FEATURES & FEATURE_MULTIPLY) != 0u;
override HAS_TWO_LAYERS = (FEATURES & FEATURE_DISTORTED) != 0u;
// The most light that stopping early can add to a pixel, or take from it.
const UNSEEN_LIGHT = 1.0 / 1024.0;

var<private> layer: Layer;
// The transmittance below which the brightest that could be behind is unseen.
var<private> least_transmittance: f32;
// Whether `layer` is the one in front of the distortion, which begins at `bent_z`.
var<private> is_unbent: bool;
var<private> bent_z: f32;

// Only multiplying makes the channels differ, so without it one register holds all four.
fn transmittance() -> vec4f {
    return select(layer.transmittance.aaaa, layer.transmittance, HAS_MULTIPLY);
}

fn background_at(pixel: vec2u) -> vec4f {
    return textureLoad(color_target, min(pixel, vec2u(params.target_size) - 1u), 0);
}

// `bin_light` bounds the light of this batch's quads here.
fn begin_pixel(pixel: vec2u, is_continued: bool, bin_light: f32) {
    layer = CLEAR_LAYER;
    is_unbent = false;
    var brightest = max(bin_light + max_channel(background_at(pixel).rgb), 1.0);
    if HAS_TWO_LAYERS && has(params.tile_flags, TILES_DISTORTED) {
        let distortion = distortion_at(min(pixel, vec2u(params.target_size) - 1u));
        is_unbent = distortion.presence != DISTORTION_NONE;
        bent_z = bent_from_z(distortion);
    }
    if is_continued {
        layer = unpack_layer(tile_state[pixel_entry(PLANE_CURRENT, pixel)]);
        is_unbent = HAS_TWO_LAYERS && layer.transmittance.a < 0.0;
        layer.transmittance.a = select(layer.transmittance.a, -1.0 - layer.transmittance.a, is_unbent);
    }
    if has(params.tile_flags, TILES_MORE_BEHIND) {
        brightest = LARGEST_HALF;
    }
    least_transmittance = UNSEEN_LIGHT / min(brightest, LARGEST_HALF);
    if any(pixel >= vec2u(params.target_size)) {
        layer.transmittance = vec4(0.0);
        is_unbent = false;
    }
}

fn shows_more() -> bool {
    return max(max_channel(transmittance().rgb), transmittance().a) >= least_transmittance;
}

// However thick the unbent layer is, another pixel may be displaced to see the bent one.
fn is_open() -> bool {
    return is_unbent || shows_more();
}

fn takes(surface: Surface, is_visible: bool) -> bool {
    if HAS_TWO_LAYERS && is_unbent && is_visible && surface.position.z < bent_z {
        tile_state[pixel_entry(PLANE_UNBENT, surface.pixel)] = pack_layer(layer);
        layer = CLEAR_LAYER;
        is_unbent = false;
    }
    return is_visible && shows_more();
}

fn accumulate(surface: Surface, shading: Shading) {
    if uses(surface, FEATURE_MULTIPLY) {
        layer.light += layer.transmittance * fog_before_multiplying(surface, multiply_factor(shading.color));
        layer.transmittance = min(layer.transmittance * multiply_factor(shading.color), vec4(LARGEST_HALF));
    } else {
        layer.light += transmittance() * fogged(surface, shading.color);
        layer.transmittance = transmittance() * saturate(1.0 - shading.color.a);
    }
}

fn end_pixel(pixel: vec2u) {
    if has(params.tile_flags, TILES_CONTINUED) {
        // A negative alpha marks the unbent layer.
        let alpha = select(layer.transmittance.a, -1.0 - layer.transmittance.a, is_unbent);
        tile_state[pixel_entry(PLANE_CURRENT, pixel)] = pack_layer(Layer(layer.light, vec4(layer.transmittance.rgb, alpha)));
    }
    if HAS_TWO_LAYERS && is_unbent {
        tile_state[pixel_entry(PLANE_UNBENT, pixel)] = pack_layer(layer);
        layer = CLEAR_LAYER;
    }
    textureStore(tile_output, pixel, over(layer, background_at(pixel)));
}
