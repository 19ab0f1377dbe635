// Lists the pairs of a bin and a quad, and after their sort finds each bin's range.

// A batch has room for two pairs a quad, and this many more.
const SPARE_PAIRS = 1u << 20u;
// A large quad covers most tiles of the bins that it touches, so finer bins would spare those tiles few tests.
const MAX_MEAN_PAIRS = 32u;
const GROUP_START = 15u;

// Chooses the level of bins, and finds where each workgroup's pairs start.
@compute @workgroup_size(THREADS)
fn place_pairs(@builtin(local_invocation_index) thread: u32) {
    let count = batch_quad_count();
    let room = min(2u * count + SPARE_PAIRS, MAX_MEAN_PAIRS * count);
    var level = params.first_bin_level;
    while count + atomicLoad(&binning.extra_pairs[level]) > room {
        level++;
    }
    let groups = (count + THREADS - 1u) / THREADS;
    let share = (groups + THREADS - 1u) / THREADS;
    let own = min(vec2(thread, thread + 1u) * share, vec2(groups));
    var extra = 0u;
    for (var group = own.x; group < own.y; group++) {
        extra += binning.groups[group][level];
    }
    let sum = prefix_sum(thread, extra);
    var before = sum.x;
    for (var group = own.x; group < own.y; group++) {
        binning.groups[group][GROUP_START] = group * THREADS + before;
        before += binning.groups[group][level];
    }
    if thread == 0u {
        binning.pair_count = count + sum.y;
        binning.level = level;
    }
}

var<workgroup> quad_starts: array<u32, THREADS>;

// A workgroup takes 256 quads, and shares their pairs out evenly among its threads.
@compute @workgroup_size(THREADS)
fn write_pairs(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first_quad = group.x * THREADS;
    if first_quad >= batch_quad_count() {
        return;
    }
    let level = binning.level;
    var own = vec2(0u);
    if first_quad + thread < batch_quad_count() {
        own = bin_span(load_bounds(first_quad + thread), level);
    }
    let sum = prefix_sum(thread, own.x * own.y);
    quad_starts[thread] = sum.x;
    workgroupBarrier();

    let first_pair = binning.groups[group.x][GROUP_START];
    for (var pair = thread; pair < sum.y; pair += THREADS) {
        var owner = 0u;
        for (var step = THREADS / 2u; step > 0u; step /= 2u) {
            owner += select(0u, step, quad_starts[owner + step] <= pair);
        }
        let bounds = load_bounds(first_quad + owner);
        var bin = MAX_BINS;
        if !is_empty(bounds) {
            let columns = bin_span(bounds, level).x;
            let nth = pair - quad_starts[owner];
            bin = bin_index(bin_of(bounds.first, level) + vec2(nth % columns, nth / columns), level);
            add_light_bound(bin, bounds);
        }
        pairs[first_pair + pair] = vec2(bin, first_quad + owner);
    }
}

fn add_light_bound(index: u32, bounds: QuadBounds) {
    let bin = &binning.bins[index];
    if bounds.adds_light {
        // Any thread that passes the limit sets the sum back to it, so that is where it ends.
        if atomicAdd(&bin.added_light, bounds.light) + bounds.light >= SATURATED {
            atomicStore(&bin.added_light, SATURATED);
        }
    } else if atomicLoad(&bin.covering_light) < bounds.light {
        atomicMax(&bin.covering_light, bounds.light);
    }
}

@compute @workgroup_size(THREADS)
fn find_ranges(invocation: Invocation) {
    let count = binning.pair_count;
    for (var pair = thread_index(invocation); pair < count; pair += invocation.groups.x * THREADS) {
        let bin = pairs[pair].x;
        if bin != MAX_BINS && (pair == 0u || pairs[pair - 1u].x != bin) {
            binning.bins[bin].start = pair;
        }
        if bin != MAX_BINS && (pair + 1u == count || pairs[pair + 1u].x != bin) {
            binning.bins[bin].end = pair + 1u;
        }
    }
}
