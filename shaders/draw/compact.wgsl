// Compacts the visible items into (key, item) pairs, keeping their order, and writes the indirect draws.

// Quads are drawn as instances of this many.
const QUADS_PER_INSTANCE = 256u;
const DRAW_WORDS = 5u;

@group(2) @binding(1) var<storage> keys: array<u32>;
@group(2) @binding(2) var<storage, read_write> pairs: array<vec2u>;
// The count of visible items, which the sort reads, then each batch's indirect draw.
@group(2) @binding(3) var<storage, read_write> draws: array<u32>;

@compute @workgroup_size(THREADS)
fn sum_clusters(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cluster = group.x * THREADS + thread;
    var visible = vec2(0u);
    if cluster < params.cluster_count {
        visible = countOneBits(work[cluster_entry(cluster)].xy);
    }
    let sum = prefix_sum(thread, visible.x + visible.y);
    if cluster < params.cluster_count {
        work[cluster_entry(cluster)].z = sum.x;
    }
    if thread == 0u {
        work[block_entry(group.x)].x = sum.y;
    }
}

@compute @workgroup_size(THREADS)
fn sum_blocks(@builtin(local_invocation_index) thread: u32) {
    let blocks = (params.cluster_count + THREADS - 1u) / THREADS;
    var count = 0u;
    for (var first = 0u; first < blocks; first += THREADS) {
        let block = first + thread;
        let sum = prefix_sum(thread, select(0u, work[block_entry(min(block, blocks - 1u))].x, block < blocks));
        if block < blocks {
            work[block_entry(block)].y = count + sum.x;
        }
        count += sum.y;
    }
    if thread == 0u {
        work[0].x = count;
        draws[0] = count;
    }
    for (var batch = thread; batch < params.batch_count; batch += THREADS) {
        let quads = min(count - min(count, batch * params.batch_size), params.batch_size);
        let indexed = vec2(min(quads, QUADS_PER_INSTANCE) * 6u, (quads + QUADS_PER_INSTANCE - 1u) / QUADS_PER_INSTANCE);
        let draw = select(vec2(quads * params.vertices_per_quad, 1u), indexed, params.vertices_per_quad == 0u);
        draws[1u + batch * DRAW_WORDS] = draw.x;
        draws[2u + batch * DRAW_WORDS] = draw.y;
    }
}

@compute @workgroup_size(THREADS)
fn compact(invocation: Invocation) {
    let item = thread_index(invocation);
    if item / CLUSTER_ITEMS >= params.cluster_count {
        return;
    }
    let cluster = work[cluster_entry(item / CLUSTER_ITEMS)];
    let upper = item % CLUSTER_ITEMS >= 32u;
    let word = select(cluster.x, cluster.y, upper);
    let bit = 1u << (item % 32u);
    if has(word, bit) {
        let rank = countOneBits(word & (bit - 1u)) + select(0u, countOneBits(cluster.x), upper);
        var key = 0u;
        if params.sorted != 0u {
            key = keys[item];
        }
        pairs[work[block_entry(item / CLUSTER_ITEMS / THREADS)].y + cluster.z + rank] = vec2(key, item);
    }
}

// Copies one batch's items, in order, into `work`, since `build_quads` has no binding left for `pairs`.
@compute @workgroup_size(THREADS)
fn copy_batch_items(invocation: Invocation) {
    let entry = thread_index(invocation);
    let first = params.first_quad + entry * 4u;
    if entry * 4u < params.batch_size && first < work[0].x {
        work[params.first_batch_item + entry] = vec4(pairs[first].y, pairs[first + 1u].y, pairs[first + 2u].y, pairs[first + 3u].y);
    }
}
