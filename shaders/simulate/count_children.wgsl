// Counts the births that each event gives, in the order of the parents' ids, so that no child's id
// depends on which thread ran first.
//
// `scratch` gets an entry for each event and parent page: the births up to the end of that page, and
// in `y` and `z` a bit for each of its lanes that gives any.

@group(0) @binding(0) var<uniform> dispatch: DispatchRange;
@group(0) @binding(1) var<storage> pool: array<vec4u>;
@group(0) @binding(2) var<storage> pages: array<Page>;
@group(0) @binding(3) var<storage> emitters: array<EmitterInstance>;
@group(0) @binding(4) var<storage> heap: array<vec4u>;
/// The dispatch's table has the index in `births` of each event, in the order of their entries in `scratch`.
@group(0) @binding(5) var<storage> uploaded: array<u32>;
@group(0) @binding(6) var<storage, read_write> births: array<Births>;
@group(0) @binding(7) var<storage, read_write> scratch: array<vec4u>;

/// More than any pool holds. Running sums stop here rather than wrap, but an event's total has 64 bits.
const MAX_BIRTHS = 0x7fffffffu;

/// A thread takes an entry of `scratch`.
@compute @workgroup_size(GROUP_THREADS)
fn count_children(invocation: Invocation) {
    if thread_index(invocation) >= dispatch.count {
        return;
    }
    let entry = dispatch.first + thread_index(invocation);
    var found = 0u;
    for (var stride = 1u << firstLeadingBit(dispatch.table_length); stride > 0u; stride >>= 1u) {
        if found + stride < dispatch.table_length && births[uploaded[dispatch.table + found + stride]].first_count <= entry {
            found += stride;
        }
    }
    let source = births[uploaded[dispatch.table + found]];
    let event = load_parent_event(source.event);
    let page = pages[emitters[source.parent].first_page + entry - source.first_count];
    let spawned = emitters[page.emitter].first_born + emitters[page.emitter].born;
    let filled = u32(clamp(bitcast<i32>(spawned - page.first_id), 0, i32(PAGE_SLOTS)));
    var total = 0u;
    var lanes = vec2u(0u);
    for (var lane = 0u; lane < filled; lane++) {
        let count = children_of(slot_in(page, lane), event);
        total += count;
        lanes |= select(vec2u(0u), vec2u(1u << (lane % 32u)), vec2u(lane / 32u) == vec2u(0u, 1u)) * min(count, 1u);
    }
    scratch[entry] = vec4u(total, lanes, 0u);
}

var<workgroup> partial_sums: array<vec2u, GROUP_THREADS>;

/// A workgroup takes an event, and turns its pages' counts into running sums.
@compute @workgroup_size(GROUP_THREADS)
fn sum_children(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    if unfolded(group, groups) >= dispatch.count {
        return;
    }
    let source = uploaded[dispatch.table + unfolded(group, groups)];
    let entries = emitters[births[source].parent].page_count;
    let share = (entries + GROUP_THREADS - 1u) / GROUP_THREADS;
    let first = births[source].first_count + min(local * share, entries);
    let end = births[source].first_count + min((local + 1u) * share, entries);

    var total = vec2u(0u);
    for (var entry = first; entry < end; entry++) {
        total = add_wide(total, vec2u(scratch[entry].x, 0u));
    }
    partial_sums[local] = total;
    workgroupBarrier();
    if local == 0u {
        var before = vec2u(0u);
        for (var thread = 0u; thread < GROUP_THREADS; thread++) {
            let own = partial_sums[thread];
            partial_sums[thread] = before;
            before = add_wide(before, own);
        }
        births[source].count = before;
    }
    workgroupBarrier();
    let earlier = partial_sums[local];
    var sum = select(min(earlier.x, MAX_BIRTHS), MAX_BIRTHS, earlier.y != 0u);
    for (var entry = first; entry < end; entry++) {
        sum = min(sum + scratch[entry].x, MAX_BIRTHS);
        scratch[entry].x = sum;
    }
}
