// Copies every held page to its place in a new pool. A thread takes a slot.

/// Pages that follow each other in both pools.
struct Move {
    first_page: u32,
    old_row: u32,
    old_streams: u32,
    new_row: u32,
    new_streams: u32,
    copied_streams: u32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> moves: array<Move>;
@group(0) @binding(2) var<storage> old_pool: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> new_pool: array<vec4u>;

@compute @workgroup_size(GROUP_THREADS)
fn repack(invocation: Invocation) {
    let page = thread_index(invocation) / PAGE_SLOTS;
    if page >= batch.count {
        return;
    }
    var found = 0u;
    for (var stride = 1u << firstLeadingBit(batch.searched); stride > 0u; stride >>= 1u) {
        if found + stride < batch.searched && moves[found + stride].first_page <= page {
            found += stride;
        }
    }
    let entry = moves[found];
    let within = page - entry.first_page;
    let lane = invocation.local % PAGE_SLOTS;
    let source = (entry.old_row + within * entry.old_streams) * PAGE_SLOTS + lane;
    let destination = (entry.new_row + within * entry.new_streams) * PAGE_SLOTS + lane;
    for (var stream = 0u; stream < entry.copied_streams; stream++) {
        new_pool[destination + stream * PAGE_SLOTS] = old_pool[source + stream * PAGE_SLOTS];
    }
}
