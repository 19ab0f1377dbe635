// Counts the births that each link gives, in the order of the parents' ids, so that no child's id
// depends on which thread ran first.
//
// `scratch` gets an entry for each link and parent page: the births up to the end of that page, and
// in `y` and `z` a bit for each of its lanes that gives any.

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> pool: array<vec4u>;
@group(0) @binding(2) var<storage> pages: array<Page>;
@group(0) @binding(3) var<storage> runs: array<Run>;
@group(0) @binding(4) var<storage> emitters: array<Emitter>;
@group(0) @binding(5) var<storage> heap: array<vec4u>;
/// The index in `births` of each link, in the order of their entries in `scratch`.
@group(0) @binding(6) var<storage> links: array<u32>;
@group(0) @binding(7) var<storage, read_write> births: array<Births>;
@group(0) @binding(8) var<storage, read_write> scratch: array<vec4u>;

/// More than any pool holds. Sums stop here rather than wrap.
const MOST_BIRTHS = 0x7fffffffu;

/// A thread takes an entry of `scratch`.
@compute @workgroup_size(GROUP_THREADS)
fn count_children(invocation: Invocation) {
    if thread_index(invocation) >= batch.count {
        return;
    }
    let entry = batch.first + thread_index(invocation);
    var found = 0u;
    for (var stride = 1u << firstLeadingBit(batch.searched); stride > 0u; stride >>= 1u) {
        if found + stride < batch.searched && births[links[found + stride]].events <= entry {
            found += stride;
        }
    }
    let source = births[links[found]];
    let link = link_at(source.link);
    let page = pages[runs[source.parent_run].first_page + entry - source.events];
    let spawned = runs[page.run].first_born + runs[page.run].born;
    let filled = u32(clamp(bitcast<i32>(spawned - page.first_id), 0, i32(PAGE_SLOTS)));
    var total = 0u;
    var lanes = vec2u(0u);
    for (var lane = 0u; lane < filled; lane++) {
        let count = children_of(slot_in(page, lane), link);
        total += count;
        lanes |= select(vec2u(0u), vec2u(1u << (lane % 32u)), vec2u(lane / 32u) == vec2u(0u, 1u)) * min(count, 1u);
    }
    scratch[entry] = vec4u(total, lanes, 0u);
}

var<workgroup> partial_sums: array<u32, GROUP_THREADS>;

/// A workgroup takes a link, and turns its pages' counts into running sums.
@compute @workgroup_size(GROUP_THREADS)
fn sum_children(invocation: Invocation) {
    if group_index(invocation) >= batch.count {
        return;
    }
    let source = links[batch.first + group_index(invocation)];
    let entries = runs[births[source].parent_run].page_count;
    let share = (entries + GROUP_THREADS - 1u) / GROUP_THREADS;
    let first = births[source].events + min(invocation.local * share, entries);
    let end = births[source].events + min((invocation.local + 1u) * share, entries);

    var sum = 0u;
    for (var entry = first; entry < end; entry++) {
        sum = min(sum + scratch[entry].x, MOST_BIRTHS);
    }
    partial_sums[invocation.local] = sum;
    workgroupBarrier();
    if invocation.local == 0u {
        var before = 0u;
        for (var thread = 0u; thread < GROUP_THREADS; thread++) {
            let own = partial_sums[thread];
            partial_sums[thread] = before;
            before = min(before + own, MOST_BIRTHS);
        }
        births[source].count = before;
    }
    workgroupBarrier();
    sum = partial_sums[invocation.local];
    for (var entry = first; entry < end; entry++) {
        sum = min(sum + scratch[entry].x, MOST_BIRTHS);
        scratch[entry].x = sum;
    }
}
