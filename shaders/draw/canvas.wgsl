// The canvas on which small additive particles are summed, in integers so that their order cannot matter.
//
// It holds a header, which is cleared for each drawing, and then three words for each pixel. The
// header is a flag, the cover map, and a flag for each patch of pixels.

// Light is counted in this many parts.
const UNITS = 16384.0;
// Set if any of the pixels' three words was written, where there is a wider sum before them.
const CARRIED = 0u;
// The cover map is a pyramid of square grids over the view, from 1 cell to 128 by 128.
const COVER_LEVELS = 8u;
const FIRST_COVER = 1u;
const FIRST_PATCH = 21848u;
// No splat is wider than a patch, so it marks only the patch of its top left corner.
const PATCH_SIDE = 32u;
// Flags that share a cache line would make every splat queue for it.
const PATCH_WORDS = 8u;
const SATURATED = 1u << 31u;

@group(3) @binding(0) var<storage, read_write> canvas: array<atomic<u32>>;

fn patch_counts() -> vec2u {
    return (vec2u(job.size) + PATCH_SIDE - 1u) / PATCH_SIDE;
}

fn patch_flag(place: vec2u) -> u32 {
    return FIRST_PATCH + (place.y * patch_counts().x + place.x) * PATCH_WORDS;
}

fn pixel_index(pixel: vec2u) -> u32 {
    return pixel.y * u32(job.size.x) + pixel.x;
}

fn first_word(pixel: u32) -> u32 {
    return patch_flag(vec2(0u, patch_counts().y)) + pixel * 3u;
}

fn raise(word: u32, value: u32) {
    if atomicLoad(&canvas[word]) < value {
        atomicMax(&canvas[word], value);
    }
}

// Whoever leaves a word past the limit sets it back, so it ends there even if it wraps meanwhile.
fn add_saturating(word: u32, amount: u32) {
    if amount > 0u && atomicAdd(&canvas[word], amount) >= SATURATED - amount {
        atomicStore(&canvas[word], SATURATED);
    }
}

fn add_words(pixel: u32, amounts: vec3u) {
    let word = first_word(pixel);
    add_saturating(word, amounts.r);
    add_saturating(word + 1u, amounts.g);
    add_saturating(word + 2u, amounts.b);
}

fn take_word(word: u32) -> u32 {
    let sum = atomicLoad(&canvas[word]);
    if sum != 0u {
        atomicStore(&canvas[word], 0u);
    }
    return sum;
}

// Leaves the pixel's words at zero, ready for the next drawing.
fn take_words(pixel: u32) -> vec3u {
    let word = first_word(pixel);
    return vec3(take_word(word), take_word(word + 1u), take_word(word + 2u));
}
