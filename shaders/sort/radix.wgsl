// One pass of a stable radix sort of (key, value) pairs: `count`, `scan`, then `scatter`.
//
// Each workgroup owns one contiguous span of the input. No workgroup waits for another and no
// subgroup operation is used, so the sort is right on every adapter.

const THREADS = 256u;
const DIGITS = 256u;
const MASK_WORDS = THREADS / 32u;
// `scan` gives each workgroup a few digits, and splits each digit's column among many threads.
const SCAN_DIGITS = 8u;
const SCAN_SEGMENTS = THREADS / SCAN_DIGITS;

@group(0) @binding(0) var<uniform> shift: u32;
@group(0) @binding(1) var<storage> pair_count: u32;
@group(0) @binding(2) var<storage> source: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> sorted: array<vec2u>;
// The number of spans, then for each span how many of its keys have each digit.
@group(0) @binding(4) var<storage, read_write> counts: array<u32>;
// A row of each digit's total, then for each span how many earlier keys have each digit.
@group(0) @binding(5) var<storage, read_write> offsets: array<u32>;

var<workgroup> histogram: array<atomic<u32>, DIGITS>;
// For each digit, one bit for each thread that holds it.
var<workgroup> digit_masks: array<atomic<u32>, DIGITS * MASK_WORDS>;
var<workgroup> sums: array<u32, THREADS>;
var<workgroup> coarse_sums: array<u32, 16>;
var<workgroup> next_position: array<u32, DIGITS>;

fn digit_of(key: u32) -> u32 {
    return (key >> shift) & (DIGITS - 1u);
}

// The start and end of a workgroup's part of the input.
fn span(group: u32, groups: u32) -> vec2u {
    let total = min(pair_count, arrayLength(&source));
    let size = (total + groups * THREADS - 1u) / (groups * THREADS) * THREADS;
    return min(vec2(group, group + 1u) * size, vec2(total));
}

@compute @workgroup_size(THREADS)
fn count(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    atomicStore(&histogram[thread], 0u);
    workgroupBarrier();
    let range = span(group.x, groups.x);
    for (var index = range.x + thread; index < range.y; index += THREADS) {
        atomicAdd(&histogram[digit_of(source[index].x)], 1u);
    }
    workgroupBarrier();
    counts[1u + group.x * DIGITS + thread] = atomicLoad(&histogram[thread]);
    if group.x == 0u && thread == 0u {
        counts[0] = groups.x;
    }
}

@compute @workgroup_size(THREADS)
fn scan(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let column = thread % SCAN_DIGITS;
    let segment = thread / SCAN_DIGITS;
    let digit = group.x * SCAN_DIGITS + column;
    let spans = counts[0];
    let size = (spans + SCAN_SEGMENTS - 1u) / SCAN_SEGMENTS;
    let range = min(vec2(segment, segment + 1u) * size, vec2(spans));

    var sum = 0u;
    for (var row = range.x; row < range.y; row++) {
        sum += counts[1u + row * DIGITS + digit];
    }
    sums[thread] = sum;
    workgroupBarrier();

    var running = 0u;
    for (var other = 0u; other < segment; other++) {
        running += sums[other * SCAN_DIGITS + column];
    }
    if segment == SCAN_SEGMENTS - 1u {
        offsets[digit] = running + sum;
    }
    for (var row = range.x; row < range.y; row++) {
        offsets[(row + 1u) * DIGITS + digit] = running;
        running += counts[1u + row * DIGITS + digit];
    }
}

// How many keys of the whole input have a digit below the thread's number.
fn keys_below(thread: u32) -> u32 {
    sums[thread] = offsets[thread];
    workgroupBarrier();
    var below = 0u;
    for (var other = thread & ~15u; other < thread; other++) {
        below += sums[other];
    }
    if thread % 16u == 15u {
        coarse_sums[thread / 16u] = below + sums[thread];
    }
    workgroupBarrier();
    for (var other = 0u; other < thread / 16u; other++) {
        below += coarse_sums[other];
    }
    return below;
}

@compute @workgroup_size(THREADS)
fn scatter(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let range = span(group.x, groups.x);
    if range.x == range.y {
        return;
    }
    for (var word = 0u; word < MASK_WORDS; word++) {
        atomicStore(&digit_masks[word * DIGITS + thread], 0u);
    }
    var ahead = source[min(range.x + thread, range.y - 1u)];
    next_position[thread] = keys_below(thread) + offsets[(group.x + 1u) * DIGITS + thread];

    let own_word = thread / 32u;
    let own_bit = 1u << (thread % 32u);
    for (var first = range.x; first < range.y; first += THREADS) {
        // Loading a round ahead hides the memory's latency behind the barriers.
        let pair = ahead;
        ahead = source[min(first + THREADS + thread, range.y - 1u)];
        let present = first + thread < range.y;
        let digit = digit_of(pair.x);
        if present {
            atomicOr(&digit_masks[own_word * DIGITS + digit], own_bit);
        }
        workgroupBarrier();

        var rank = 0u;
        var total = 0u;
        for (var word = 0u; word < MASK_WORDS; word++) {
            let mask = atomicLoad(&digit_masks[word * DIGITS + digit]);
            rank = select(rank, total + countOneBits(mask & (own_bit - 1u)), word == own_word);
            total += countOneBits(mask);
        }
        let position = next_position[digit] + rank;
        workgroupBarrier();

        if present {
            sorted[position] = pair;
            atomicStore(&digit_masks[own_word * DIGITS + digit], 0u);
            if rank + 1u == total {
                next_position[digit] = position + 1u;
            }
        }
        workgroupBarrier();
    }
}
