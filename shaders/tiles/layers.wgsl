// What tiles keep from one dispatch to the next, in the buffer `tile_state`: an entry for each tile,
// then two planes with an entry for each pixel. The planes exist only in a view that needs them.

const TILE_PIXELS = 8u;
const TILE_THREADS = TILE_PIXELS * TILE_PIXELS;

// Some quads, blended together. What is behind them shows as `light + transmittance * behind`.
struct Layer {
    light: vec4f,
    transmittance: vec4f,
}

const CLEAR_LAYER = Layer(vec4(0.0), vec4(1.0));

// The layer that a pixel was blending when its dispatch ended.
const PLANE_CURRENT = 0u;
// The layer in front of a pixel's distortion.
const PLANE_UNBENT = 1u;

fn tile_counts() -> vec2u {
    return (vec2u(params.target_size) + TILE_PIXELS - 1u) / TILE_PIXELS;
}

// It holds the serial of the last batch that drew in the tile, or 0, and how many of that batch's quads are done.
fn tile_entry(pixel: vec2u) -> u32 {
    return pixel.y / TILE_PIXELS * tile_counts().x + pixel.x / TILE_PIXELS;
}

fn pixel_entry(plane: u32, pixel: vec2u) -> u32 {
    let tiles = tile_counts().x * tile_counts().y;
    let within = pixel % TILE_PIXELS;
    return tiles + (plane * tiles + tile_entry(pixel)) * TILE_THREADS + within.y * TILE_PIXELS + within.x;
}

fn pack_layer(layer: Layer) -> vec4u {
    let light = nearest_half(layer.light);
    let transmittance = nearest_half(layer.transmittance);
    return vec4(pack2x16float(light.rg), pack2x16float(light.ba), pack2x16float(transmittance.rg), pack2x16float(transmittance.ba));
}

fn unpack_layer(words: vec4u) -> Layer {
    return Layer(vec4(unpack2x16float(words.x), unpack2x16float(words.y)), vec4(unpack2x16float(words.z), unpack2x16float(words.w)));
}

fn over(layer: Layer, behind: vec4f) -> vec4f {
    return nearest_half(layer.light + layer.transmittance * min(behind, vec4(LARGEST_HALF)));
}
