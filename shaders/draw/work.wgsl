// The scratch buffer in which a queue's items are culled and packed, and sums over a workgroup.
//
// An item is one quad that might be drawn, and a tile is 64 items of one drawable. `work` holds the
// count of visible items, the drawables, the tiles, the blocks of 256 tiles, ribbons' points, and
// last the ordered items of the batch being built.

const THREADS = GROUP_THREADS;
const TILE = PAGE_SLOTS;

@group(2) @binding(0) var<storage, read_write> work: array<vec4u>;

// A drawable is its first tile, its look under its layer's rank, its run, and its first ribbon point.
fn drawable_start(index: u32) -> u32 {
    return 1u + index;
}

// A tile is two words of visibility bits, the visible items before it in its block, and its drawable.
fn tile_start(tile: u32) -> u32 {
    return drawable_start(job.drawables) + tile;
}

// A block is its visible items, and those of all the blocks before it.
fn block_start(block: u32) -> u32 {
    return tile_start(job.tiles) + block;
}

var<workgroup> addends: array<u32, THREADS>;
var<workgroup> subtotals: array<u32, 16>;

// The sum of `value` over the threads before this one, and over all of them.
fn sums(thread: u32, value: u32) -> vec2u {
    addends[thread] = value;
    workgroupBarrier();
    var before = 0u;
    for (var other = thread & ~15u; other < thread; other++) {
        before += addends[other];
    }
    if thread % 16u == 15u {
        subtotals[thread / 16u] = before + value;
    }
    workgroupBarrier();
    var total = 0u;
    for (var other = 0u; other < 16u; other++) {
        before += select(0u, subtotals[other], other < thread / 16u);
        total += subtotals[other];
    }
    return vec2(before, total);
}
