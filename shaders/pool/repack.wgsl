// Copies every held page to its place in a new pool. A thread takes a slot.

/// Pages that follow each other in both pools.
struct PageMove {
    first_page: u32,
    old_row: u32,
    old_streams: u32,
    new_row: u32,
    new_streams: u32,
    copied_streams: u32,
}

@group(0) @binding(0) var<uniform> dispatch: DispatchRange;
@group(0) @binding(1) var<storage> moves: array<PageMove>;
@group(0) @binding(2) var<storage> old_pool: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> new_pool: array<vec4u>;

@compute @workgroup_size(GROUP_THREADS)
fn repack(invocation: Invocation) {
    let page = thread_index(invocation) / PAGE_SLOTS;
    if page >= dispatch.count {
        return;
    }
    var found = 0u;
    for (var stride = 1u << firstLeadingBit(dispatch.table_length); stride > 0u; stride >>= 1u) {
        if found + stride < dispatch.table_length && moves[found + stride].first_page <= page {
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
