// The buffers in which a batch's quads are binned.
//
// A tile is 8 by 8 pixels. A bin is a square of tiles, 2 to the power of its level wide. Each quad makes
// a pair with every bin that its bounds touch, and a stable sort by bin then lists each bin's quads in
// drawing order. The level is the finest whose pairs fit, so memory is bounded and no quad is dropped.

const THREADS = GROUP_THREADS;
// At the last level, one bin covers any render target.
const BIN_LEVELS = 13u;
const MAX_BINS = 65535u;
// The most workgroups of quads in a batch.
const MAX_QUAD_GROUPS = 8192u;
// The entries that hold the four corners of a quad that is not a sprite.
const CORNER_ENTRIES = 20u;
// The fixed-point units in a light value of 1.
const BIN_LIGHT_UNITS = 16.0;

struct Bin {
    // Its range in the sorted pairs.
    start: u32,
    end: u32,
    // Bounds on its quads' light: the sum over those that add, and the most of those that cover.
    added_light: atomic<u32>,
    covering_light: atomic<u32>,
}

// The fields up to the last bin in use are cleared for each batch.
struct Binning {
    // The sort reads this.
    pair_count: u32,
    level: u32,
    // For each level, the pairs beyond the one that every quad has.
    extra_pairs: array<atomic<u32>, 14>,
    bins: array<Bin, MAX_BINS>,
    // The low and high words of the view's counts of samples, by `SAMPLES_` index.
    samples: array<atomic<u32>, 8>,
    // For each workgroup of quads: its extra pairs at each level, then where its pairs start.
    groups: array<array<u32, 16>, MAX_QUAD_GROUPS>,
    // Each quad's `QuadBounds`, then the corners of those that are not sprites.
    entries: array<vec4u>,
}

const SAMPLES_SHADED_IN_TILES = 0u;
const SAMPLES_COVERED_IN_TILES = 1u;
const SAMPLES_RASTERISED = 2u;

@group(3) @binding(0) var<storage, read_write> binning: Binning;
// A bin and a quad.
@group(3) @binding(1) var<storage, read_write> pairs: array<vec2u>;

struct QuadBounds {
    // Its first and last pixels. The first is past the last where it has none.
    first: vec2u,
    last: vec2u,
    // A bound on its light, in fixed point.
    light: u32,
    // Whether that light piles up on other quads', or else takes its place.
    adds_light: bool,
}

fn store_bounds(quad: u32, bounds: QuadBounds) {
    let corners = vec2(bounds.first.x, bounds.last.x) | (vec2(bounds.first.y, bounds.last.y) << vec2(16u));
    binning.entries[quad] = vec4(corners, bounds.light, u32(bounds.adds_light));
}

fn load_bounds(quad: u32) -> QuadBounds {
    let words = binning.entries[quad];
    return QuadBounds(vec2(words.x & 0xffffu, words.x >> 16u), vec2(words.y & 0xffffu, words.y >> 16u), words.z, words.w != 0u);
}

fn is_empty(bounds: QuadBounds) -> bool {
    return any(bounds.first > bounds.last);
}

fn corner_entry(quad: u32, corner: u32) -> u32 {
    return params.batch_size + quad * CORNER_ENTRIES + corner * (CORNER_ENTRIES / 4u);
}

fn batch_quad_count() -> u32 {
    return min(work[0].x - min(work[0].x, params.first_quad), params.batch_size);
}

fn bin_of(pixel: vec2u, level: u32) -> vec2u {
    return (pixel / TILE_PIXELS) >> vec2(level);
}

fn bin_index(bin: vec2u, level: u32) -> u32 {
    return bin.y * (bin_of(vec2u(params.target_size) - 1u, level).x + 1u) + bin.x;
}

// The columns and rows of bins that a quad touches. One with no pixels still makes a pair, with `MAX_BINS`.
fn bin_span(bounds: QuadBounds, level: u32) -> vec2u {
    return select(bin_of(bounds.last, level) - bin_of(bounds.first, level) + 1u, vec2(1u), is_empty(bounds));
}

// Sums stay at or below this, however much is added.
const SATURATED = 1u << 30u;

fn count_samples(counter: u32, amount: u32) {
    if amount > 0u && atomicAdd(&binning.samples[counter * 2u], amount) > ~amount {
        atomicAdd(&binning.samples[counter * 2u + 1u], 1u);
    }
}

// A clip-space vector as homogeneous pixel coordinates: x and y are in pixels once divided by z.
fn homogeneous_pixel(clip: vec4f) -> vec3f {
    return vec3((clip.xy * vec2(0.5, -0.5) + 0.5 * clip.w) * params.target_size, clip.w);
}
