// Sums the step's outcomes into the tallies, and writes the report that the CPU reads late.

struct OpenTally {
    spawned: u32,
    dropped: u32,
    /// Deaths, non-finite particles and hits.
    events: array<atomic<u32>, 3>,
    lowest_non_finite: atomic<u32>,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> pages: array<Page>;
@group(0) @binding(2) var<storage> runs: array<Run>;
@group(0) @binding(3) var<storage, read_write> outcomes: array<Outcome>;
@group(0) @binding(4) var<storage, read_write> tallies: array<OpenTally>;
/// A tally for each run, then a bit for each page that is empty.
@group(0) @binding(5) var<storage, read_write> report: array<atomic<u32>>;
@group(0) @binding(6) var<storage> pool: array<vec4f>;

const TALLY_WORDS = 6u;
const MASK_WORDS = GROUP_THREADS / 32u;

/// The sums for the run of the group's first page, which in a large run is that of them all.
var<workgroup> leading_sums: array<atomic<u32>, 3>;
var<workgroup> empty_bits: array<atomic<u32>, MASK_WORDS>;

fn count_events(run: u32, kind: u32, count: u32) {
    if count != 0u {
        atomicAdd(&tallies[runs[run].tally].events[kind], count);
        atomicAdd(&report[run * TALLY_WORDS + 2u + kind], count);
    }
}

/// A thread takes a page, and leaves its outcome cleared for the next step.
@compute @workgroup_size(GROUP_THREADS)
fn census(invocation: Invocation) {
    let local = invocation.local;
    let first = group_index(invocation) * GROUP_THREADS;
    if first >= batch.count {
        return;
    }
    if local < 3u {
        atomicStore(&leading_sums[local], 0u);
    }
    if local < MASK_WORDS {
        atomicStore(&empty_bits[local], 0u);
    }
    workgroupBarrier();

    let leading_run = pages[first].run;
    let page = first + local;
    if page < batch.count {
        if atomicLoad(&outcomes[page].occupied) == 0u {
            atomicOr(&empty_bits[local / 32u], 1u << (local % 32u));
        }
        let events = atomicLoad(&outcomes[page].events);
        atomicStore(&outcomes[page].occupied, 0u);
        atomicStore(&outcomes[page].events, 0u);
        let run = pages[page].run;
        if extractBits(events, 8u, 8u) != 0u {
            var lane = 0u;
            while lane + 1u < PAGE_SLOTS && pool[pages[page].row * PAGE_SLOTS + lane].w != SPOILT {
                lane++;
            }
            atomicMax(&tallies[runs[run].tally].lowest_non_finite, ~(pages[page].first_id + lane));
            atomicMax(&report[run * TALLY_WORDS + 5u], ~(pages[page].first_id + lane));
        }
        for (var kind = 0u; kind < 3u; kind++) {
            let count = extractBits(events, kind * 8u, 8u);
            if count != 0u && run == leading_run {
                atomicAdd(&leading_sums[kind], count);
            } else {
                count_events(run, kind, count);
            }
        }
    }
    workgroupBarrier();

    if local < 3u {
        count_events(leading_run, local, atomicLoad(&leading_sums[local]));
    }
    if local < MASK_WORDS && first + local * 32u < batch.count {
        atomicStore(&report[batch.searched * TALLY_WORDS + first / 32u + local], atomicLoad(&empty_bits[local]));
    }
}
