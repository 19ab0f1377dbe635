// A prefix sum over a workgroup of `THREADS` threads, all of which must call it.

var<workgroup> addends: array<u32, THREADS>;
var<workgroup> subtotals: array<u32, 16>;

// The sum of `value` over the threads before this one, and over all of them.
fn prefix_sum(thread: u32, value: u32) -> vec2u {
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
