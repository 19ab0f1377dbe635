// The last pass of a step. It sums the pages' outcomes into each emitter's counters, and marks the
// pages that can be freed. The CPU reads both back some frames later.

/// `Counters`, with atomic counts.
struct AtomicCounters {
    anchor: vec3f,
    spawned: u32,
    dropped: vec2u,
    /// Deaths, non-finite particles and hits.
    events: array<atomic<u32>, 3>,
    lowest_non_finite: atomic<u32>,
    unused: vec2u,
}

/// `count` is the number of pages, and `table_length` that of emitters.
@group(0) @binding(0) var<uniform> dispatch: DispatchRange;
@group(0) @binding(1) var<storage> pages: array<Page>;
@group(0) @binding(2) var<storage> emitters: array<EmitterInstance>;
@group(0) @binding(3) var<storage, read_write> outcomes: array<Outcome>;
@group(0) @binding(4) var<storage, read_write> counters: array<AtomicCounters>;
/// A bit for each page whose slots have all been used and are all dead.
@group(0) @binding(5) var<storage, read_write> dead_pages: array<u32>;
@group(0) @binding(6) var<storage> pool: array<vec4f>;

const MASK_WORDS = GROUP_THREADS / 32u;

/// The sums for the emitter of the group's first page, which in a large emitter is that of them all.
var<workgroup> leading_sums: array<atomic<u32>, 3>;
var<workgroup> dead_bits: array<atomic<u32>, MASK_WORDS>;

fn count_events(emitter: u32, kind: u32, count: u32) {
    if count != 0u {
        atomicAdd(&counters[emitters[emitter].row].events[kind], count);
    }
}

fn note_first_non_finite(page: Page) {
    var lane = 0u;
    while lane + 1u < PAGE_SLOTS && pool[page.row * PAGE_SLOTS + lane].w != AGE_NON_FINITE {
        lane++;
    }
    atomicMax(&counters[emitters[page.emitter].row].lowest_non_finite, ~(page.first_id + lane));
}

/// Thread n takes emitter n and page n, whose outcome it leaves cleared for the next step.
@compute @workgroup_size(GROUP_THREADS)
fn reduce_counters(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    let first = unfolded(group, groups) * GROUP_THREADS;
    let index = first + local;
    if index < dispatch.table_length {
        counters[emitters[index].row].spawned = emitters[index].first_born + emitters[index].born;
    }
    if first >= dispatch.count {
        return;
    }
    if local < 3u {
        atomicStore(&leading_sums[local], 0u);
    }
    if local < MASK_WORDS {
        atomicStore(&dead_bits[local], 0u);
    }
    workgroupBarrier();

    let leading_emitter = pages[first].emitter;
    if index < dispatch.count {
        let page = pages[index];
        if atomicLoad(&outcomes[index].occupied) == 0u {
            let used = bitcast<i32>(emitters[page.emitter].first_born + emitters[page.emitter].born - page.first_id);
            atomicOr(&dead_bits[local / 32u], u32(used >= i32(PAGE_SLOTS)) << (local % 32u));
        }
        let events = atomicLoad(&outcomes[index].events);
        atomicStore(&outcomes[index].occupied, 0u);
        atomicStore(&outcomes[index].events, 0u);
        if extractBits(events, 8u, 8u) != 0u {
            note_first_non_finite(page);
        }
        for (var kind = 0u; kind < 3u; kind++) {
            let count = extractBits(events, kind * 8u, 8u);
            if count != 0u && page.emitter == leading_emitter {
                atomicAdd(&leading_sums[kind], count);
            } else {
                count_events(page.emitter, kind, count);
            }
        }
    }
    workgroupBarrier();

    if local < 3u {
        count_events(leading_emitter, local, atomicLoad(&leading_sums[local]));
    }
    if local < MASK_WORDS && first + local * 32u < dispatch.count {
        dead_pages[first / 32u + local] = atomicLoad(&dead_bits[local]);
    }
}
