// The scratch buffer in which a render queue is culled and compacted.
//
// A drawable is one material on one emitter. An item is one quad that it might draw, and a cluster is
// 64 items of one drawable. `work` holds, in order: the count of visible items, the drawables, the
// clusters, the blocks of 256 clusters, the ribbons' points, the sorted items of the batch being
// built, and that batch's extras.

const THREADS = GROUP_THREADS;
const CLUSTER_ITEMS = PAGE_SLOTS;

@group(2) @binding(0) var<storage, read_write> work: array<vec4u>;

// See `load_drawable` for the entry's words.
fn drawable_entry(drawable: u32) -> u32 {
    return 1u + drawable;
}

// Holds two words of visibility bits, the count of visible items before it in its block, and its drawable.
fn cluster_entry(cluster: u32) -> u32 {
    return drawable_entry(params.drawable_count) + cluster;
}

// Holds the count of its own visible items, and of those in all earlier blocks.
fn block_entry(block: u32) -> u32 {
    return cluster_entry(params.cluster_count) + block;
}
