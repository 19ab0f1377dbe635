// Walks a tile's quads from front to back. A thread takes a pixel, and one_tile.wgsl or four_tiles.wgsl sizes the workgroup.
//
// In each round, the first threads each load one of the bin's quads into workgroup memory. All pixels visit a
// large quad together. A small one marks the rows and columns that it touches, and a pixel visits only those
// marked in both its row and its column, so the pixels of a tile work on different small quads at once.
//
// blend.wgsl or distort.wgsl gives `begin_pixel`, `is_open`, `takes`, `accumulate`, `end_pixel` and `HAS_MARGINS`.

@group(3) @binding(2) var<storage, read_write> tile_state: array<vec4u>;
@group(3) @binding(3) var color_target: texture_2d<f32>;
@group(3) @binding(4) var distortion_map: texture_2d<f32>;
@group(3) @binding(5) var tile_output: texture_storage_2d<rgba16float, write>;

const GROUP_TILES = GROUP_PIXELS * GROUP_PIXELS / TILE_THREADS;
// Masks have a bit for each of a round's quads. There is one for each column, one for each
// row, and one each for all the large quads and all the small ones.
const LARGE_QUADS = 2u * GROUP_PIXELS;
const SMALL_QUADS = LARGE_QUADS + 1u;
const MASKS = SMALL_QUADS + 1u;
// A large quad spans at least this many pixels each way.
const LARGE_PIXELS = 10u;

var<workgroup> masks: array<atomic<u32>, MASKS>;
// The last round after which some pixel could still show more.
var<workgroup> open_round: u32;
// The range of pairs to walk, and whether these pixels have been drawn in before.
var<workgroup> tile_work: vec3u;
var<workgroup> tile_samples: atomic<u32>;

fn load_quad(thread: u32, pair: u32, origin: vec2u) {
    let index = pairs[pair].y;
    let bounds = load_bounds(index);
    if any(bounds.last < origin) || any(bounds.first >= origin + GROUP_PIXELS) {
        return;
    }
    let quad = tile_quad(index, vec2f(origin) + 0.5);
    if !HAS_MARGINS && !has_corners(quad.features) && sprite_misses_tile(quad) {
        return;
    }
    store_round_quad(thread, quad);
    let first = (max(bounds.first, origin) - origin) & vec2(~(BLOCK_SIDE - 1u));
    let last = min(bounds.last - origin, vec2(GROUP_PIXELS - 1u)) | vec2(BLOCK_SIDE - 1u);
    let bit = 1u << thread;
    if all(bounds.last - bounds.first >= vec2(LARGE_PIXELS - 1u)) {
        atomicOr(&masks[LARGE_QUADS], bit);
        return;
    }
    atomicOr(&masks[SMALL_QUADS], bit);
    for (var column = first.x; column <= last.x; column++) {
        atomicOr(&masks[column], bit);
    }
    for (var row = first.y; row <= last.y; row++) {
        atomicOr(&masks[GROUP_PIXELS + row], bit);
    }
}

// Returns whether it shaded a sample. `z_range` runs from the opaque scene to the near plane.
fn shade_quad(slot: u32, is_second: bool, within: vec2f, pixel: vec2u, z_range: vec2f) -> bool {
    let quad = round_quad(slot);
    load_round_header(slot);
    var sample: Sample;
    if has_corners(quad.features) {
        let triangle = load_triangle(quad.index, u32(is_second), pixel);
        if !HAS_MARGINS && !any_in_block(triangle.is_covered) {
            return false;
        }
        sample = triangle_sample(vec3(quad.index, quad.material_and_sharpness, quad.features), triangle, pixel);
    } else {
        sample = sprite_sample(quad, within, pixel);
        sample.surface.constants = round_constants(slot);
    }
    sample.surface.scene_z = z_range.x;
    let z = sample.surface.position.z;
    // A decal lies on the opaque scene. The margin lets any other quad do so too.
    let is_unhidden = uses(sample.surface, FEATURE_DECAL) || (z >= z_range.x - 2e-6 * abs(z_range.x) && z <= z_range.y);
    let is_taken = takes(sample.surface, sample.is_covered && is_unhidden);
    if !any_in_block(is_taken) {
        return false;
    }
    let shading = shade_surface(sample.surface);
    if is_taken {
        accumulate(sample.surface, shading);
    }
    return true;
}

// Shades a round's quads, and returns the count of samples. It takes them in runs
// of only large or only small ones, so that the pixels are in step again after each run.
// `begin_run` may hold a barrier, so every thread must take each turn of the outer loop.
fn shade_round(within: vec2u, pixel: vec2u, z_range: vec2f) -> u32 {
    var large = atomicLoad(&masks[LARGE_QUADS]);
    var small = atomicLoad(&masks[SMALL_QUADS]);
    let touching = atomicLoad(&masks[within.x]) & atomicLoad(&masks[GROUP_PIXELS + within.y]);
    let place = vec2f(within);
    var shaded = 0u;
    while (large | small) != 0u {
        let run = max(bits_below_first(large), bits_below_first(small)) & begin_run(large);
        var bits = (large | (small & touching)) & run;
        large &= ~run;
        small &= ~run;
        // The second of a quad's two triangles is in front, so it comes first.
        var is_second = false;
        // A block's pixels stay together to the end of the round, which costs less than polling them.
        while bits != 0u && (BLOCK_SIDE > 1u || is_open()) {
            let slot = firstTrailingBit(bits);
            let features = round_features(slot);
            is_second = has_corners(features) && !has(features, FEATURE_MESH) && !is_second;
            bits = select(bits & (bits - 1u), bits, is_second);
            shaded += u32(shade_quad(slot, is_second, place, pixel, z_range));
        }
    }
    return shaded;
}

// All of them, if none is set.
fn bits_below_first(bits: u32) -> u32 {
    return (bits - 1u) & ~bits;
}

// Four threads in a row take a block of 2 by 2 pixels, and 64 take a tile.
fn place_in_group(thread: u32) -> vec2u {
    let in_tile = vec2((thread & 1u) | ((thread >> 1u) & 6u), ((thread >> 1u) & 1u) | ((thread >> 3u) & 6u));
    let tile = thread / TILE_THREADS % GROUP_TILES;
    return in_tile + vec2(tile % 2u, tile / 2u) * TILE_PIXELS;
}

@compute @workgroup_size(TILE_THREADS * GROUP_TILES)
fn walk_tile(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let within = place_in_group(thread);
    let origin = group.xy * GROUP_PIXELS;
    let pixel = origin + within;
    let is_in_view = all(pixel < vec2u(params.target_size));
    let bin = &binning.bins[bin_index(bin_of(origin, binning.level), binning.level)];
    if thread == 0u {
        let state = tile_state[tile_entry(origin)];
        let done = select(0u, state.y, state.x == params.batch_serial);
        let count = min(bin.end - bin.start - done, params.max_tile_quads);
        tile_work = vec3(bin.end - done - count, bin.end - done, state.x);
        open_round = 0u;
        atomicStore(&tile_samples, 0u);
    }
    let range = workgroupUniformLoad(&tile_work);
    if range.x != range.y && thread % TILE_THREADS == 0u && is_in_view {
        tile_state[tile_entry(pixel)] = vec4(params.batch_serial, bin.end - range.x, 0u, 0u);
    }
    let is_continued = range.z != 0u;
    // A tile with no quads is left alone, unless its part of the distortion map must be cleared.
    if range.x == range.y && (is_continued || !HAS_MARGINS) {
        return;
    }

    let bin_light = f32(atomicLoad(&bin.added_light) + atomicLoad(&bin.covering_light)) / BIN_LIGHT_UNITS;
    begin_block(within);
    begin_pixel(pixel, is_continued, bin_light);
    let z_range = vec2(scene_z_at(pixel), view_z(f32(is_depth_reversed())));
    var shaded = 0u;
    for (var round = 0u; round * ROUND_QUADS < range.y - range.x; round++) {
        if thread < MASKS {
            atomicStore(&masks[thread], 0u);
        }
        workgroupBarrier();
        let from_front = round * ROUND_QUADS + thread;
        if thread < ROUND_QUADS && from_front < range.y - range.x {
            load_quad(thread, range.y - 1u - from_front, origin);
        }
        workgroupBarrier();
        shaded += shade_round(within, pixel, z_range);
        if is_open() {
            open_round = round + 1u;
        }
        if workgroupUniformLoad(&open_round) == round {
            break;
        }
    }
    if is_in_view {
        end_pixel(pixel);
    }
    if has(params.tile_flags, TILES_COUNT_SAMPLES) {
        atomicAdd(&tile_samples, shaded);
        workgroupBarrier();
        if thread == 0u {
            count_samples(SAMPLES_SHADED_IN_TILES, atomicLoad(&tile_samples));
        }
    }
}
