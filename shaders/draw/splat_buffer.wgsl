// The buffer in which splats are accumulated, in integers so that their order cannot matter.
//
// It holds a header, which is cleared for each draw, and then three words for each pixel. The
// header is `CARRIED`, the occluder map, and a flag for each tile of pixels.

// The fixed-point units in a light value of 1.
const LIGHT_UNITS = 16384.0;
// With 64-bit sums, this word is set once any sum has carried into its pixel's three words.
const CARRIED = 0u;
// The occluder map is a pyramid of square grids over the view, from 1 cell to 128 by 128.
const OCCLUDER_LEVELS = 8u;
const FIRST_OCCLUDER = 1u;
const FIRST_TILE_FLAG = 21848u;
// No splat is wider than a tile, so it marks only the tile of its top left corner.
const SPLAT_TILE_SIDE = 32u;
// The words from one flag to the next. Flags in one cache line would make all splats contend for it.
const TILE_FLAG_STRIDE = 8u;
const SATURATED = 1u << 31u;

@group(3) @binding(0) var<storage, read_write> splat_buffer: array<atomic<u32>>;

fn tile_counts() -> vec2u {
    return (vec2u(params.target_size) + SPLAT_TILE_SIDE - 1u) / SPLAT_TILE_SIDE;
}

fn tile_flag(tile: vec2u) -> u32 {
    return FIRST_TILE_FLAG + (tile.y * tile_counts().x + tile.x) * TILE_FLAG_STRIDE;
}

fn pixel_index(pixel: vec2u) -> u32 {
    return pixel.y * u32(params.target_size.x) + pixel.x;
}

fn first_word(pixel: u32) -> u32 {
    return tile_flag(vec2(0u, tile_counts().y)) + pixel * 3u;
}

fn store_max(word: u32, value: u32) {
    if atomicLoad(&splat_buffer[word]) < value {
        atomicMax(&splat_buffer[word], value);
    }
}

// Any thread that takes a word past the limit sets it back, so it ends at the limit even if it wraps meanwhile.
fn add_saturating(word: u32, amount: u32) {
    if amount > 0u && atomicAdd(&splat_buffer[word], amount) >= SATURATED - amount {
        atomicStore(&splat_buffer[word], SATURATED);
    }
}

fn add_words(pixel: u32, amounts: vec3u) {
    let word = first_word(pixel);
    add_saturating(word, amounts.r);
    add_saturating(word + 1u, amounts.g);
    add_saturating(word + 2u, amounts.b);
}

fn take_word(word: u32) -> u32 {
    let sum = atomicLoad(&splat_buffer[word]);
    if sum != 0u {
        atomicStore(&splat_buffer[word], 0u);
    }
    return sum;
}

// Leaves the pixel's words at zero, ready for the next draw.
fn take_words(pixel: u32) -> vec3u {
    let word = first_word(pixel);
    return vec3(take_word(word), take_word(word + 1u), take_word(word + 2u));
}
