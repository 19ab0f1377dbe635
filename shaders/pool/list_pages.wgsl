// Expands the runs' spans into one entry for each page. A thread takes a page.

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> spans: array<Span>;
@group(0) @binding(2) var<storage> runs: array<Run>;
@group(0) @binding(3) var<storage> tallies: array<Tally>;
@group(0) @binding(4) var<storage, read_write> pages: array<Page>;

@compute @workgroup_size(GROUP_THREADS)
fn list_pages(invocation: Invocation) {
    let index = thread_index(invocation);
    if index >= batch.count {
        return;
    }
    var found = 0u;
    for (var stride = 1u << firstLeadingBit(batch.searched); stride > 0u; stride >>= 1u) {
        if found + stride < batch.searched && spans[found + stride].first_page <= index {
            found += stride;
        }
    }
    let span = spans[found];
    let within = index - span.first_page;
    let first_id = span.first_id + within * PAGE_SLOTS;
    var filled = 0u;
    if (runs[span.run].flags & RUN_FRESH) == 0u {
        // Ids wrap, so only their difference has a sign.
        let past_first = bitcast<i32>(tallies[runs[span.run].tally].spawned - first_id);
        filled = u32(clamp(past_first, 0, i32(PAGE_SLOTS)));
    }
    pages[index] = Page(span.row + within * runs[span.run].streams, span.run, first_id, filled);
}
