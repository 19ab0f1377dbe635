// Packs the visible items into (key, item) pairs, in their own order, and sizes the draws.

// Quads are drawn as instances of this many.
const QUADS_PER_INSTANCE = 256u;
const DRAW_WORDS = 5u;

@group(2) @binding(1) var<storage> keys: array<u32>;
@group(2) @binding(2) var<storage, read_write> pairs: array<vec2u>;
// The count, for the sort, then each batch's indirect draw.
@group(2) @binding(3) var<storage, read_write> draws: array<u32>;

@compute @workgroup_size(THREADS)
fn sum_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let tile = group.x * THREADS + thread;
    var visible = vec2(0u);
    if tile < job.tiles {
        visible = countOneBits(work[tile_start(tile)].xy);
    }
    let sum = sums(thread, visible.x + visible.y);
    if tile < job.tiles {
        work[tile_start(tile)].z = sum.x;
    }
    if thread == 0u {
        work[block_start(group.x)].x = sum.y;
    }
}

@compute @workgroup_size(THREADS)
fn sum_blocks(@builtin(local_invocation_index) thread: u32) {
    let blocks = (job.tiles + THREADS - 1u) / THREADS;
    var count = 0u;
    for (var first = 0u; first < blocks; first += THREADS) {
        let block = first + thread;
        let sum = sums(thread, select(0u, work[block_start(min(block, blocks - 1u))].x, block < blocks));
        if block < blocks {
            work[block_start(block)].y = count + sum.x;
        }
        count += sum.y;
    }
    if thread == 0u {
        work[0].x = count;
        draws[0] = count;
    }
    for (var batch = thread; batch < job.batches; batch += THREADS) {
        let quads = min(count - min(count, batch * job.batch_size), job.batch_size);
        let indexed = vec2(min(quads, QUADS_PER_INSTANCE) * 6u, (quads + QUADS_PER_INSTANCE - 1u) / QUADS_PER_INSTANCE);
        let draw = select(vec2(quads * job.mesh_vertices, 1u), indexed, job.mesh_vertices == 0u);
        draws[1u + batch * DRAW_WORDS] = draw.x;
        draws[2u + batch * DRAW_WORDS] = draw.y;
    }
}

@compute @workgroup_size(THREADS)
fn pack(invocation: Invocation) {
    let item = thread_index(invocation);
    if item / TILE >= job.tiles {
        return;
    }
    let tile = work[tile_start(item / TILE)];
    let upper = item % TILE >= 32u;
    let word = select(tile.x, tile.y, upper);
    let bit = 1u << (item % 32u);
    if has(word, bit) {
        let rank = countOneBits(word & (bit - 1u)) + select(0u, countOneBits(tile.x), upper);
        var key = 0u;
        if job.sorted != 0u {
            key = keys[item];
        }
        pairs[work[block_start(item / TILE / THREADS)].y + tile.z + rank] = vec2(key, item);
    }
}

// Copies one batch's items, in order, to where `build` can read them without a binding of their own.
@compute @workgroup_size(THREADS)
fn stage_batch(invocation: Invocation) {
    let entry = thread_index(invocation);
    let first = job.first_quad + entry * 4u;
    if entry * 4u < job.batch_size && first < work[0].x {
        work[job.first_staged + entry] = vec4(pairs[first].y, pairs[first + 1u].y, pairs[first + 2u].y, pairs[first + 3u].y);
    }
}
