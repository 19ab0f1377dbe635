// Poses the actors that a step gives births on or collides with, and sums their triangles' areas.

@group(0) @binding(2) var<storage, read_write> heap: array<vec4u>;

/// A thread takes a vertex. Both ends of the step are posed, so nothing here has to outlast it or be checkpointed.
@compute @workgroup_size(GROUP_THREADS)
fn pose_actors(invocation: Invocation) {
    let job = find_job(group_index(invocation), POSE_JOB_ROWS);
    let head = uploaded[job];
    let posed = uploaded[job + 1u].x;
    let skin = load_skin(head.y);
    let vertex = thread_index(invocation) - head.x * GROUP_THREADS;
    if vertex == 0u {
        heap[posed] = uploaded[job + 2u];
        heap[posed + 1u] = uploaded[job + 3u];
    }
    for (var end = 0u; end < 2u && vertex < skin.vertex_count; end++) {
        let own = pose_vertex(skin, vertex, head[2u + end], uploaded[job + 1u].y);
        heap[posed_rows(posed, vec3u(vertex), end).x] = vec4u(bitcast<vec3u>(own.position), pack_skin_normal(own.normal));
    }
}

var<workgroup> sums: array<f32, GROUP_THREADS>;

/// A job is (its first workgroup, the `PosedActor`, its area table, its mask). The table has a row for each
/// block, and then each triangle's running total within its block. A workgroup takes a block.
///
/// The sums are serial, so that a triangle with no weight adds exactly nothing, and is never picked.
@compute @workgroup_size(GROUP_THREADS)
fn sum_triangle_areas(invocation: Invocation) {
    let job = uploaded[find_job(group_index(invocation), 1u)];
    let skin = load_skin(load_posed_actor(job.y).skin);
    let block = group_index(invocation) - job.x;
    let row = block * GROUP_THREADS + invocation.local;
    var totals: vec4f;
    var total = 0.0;
    for (var lane = 0u; lane < 4u; lane++) {
        let triangle = row * 4u + lane;
        if triangle < skin.triangle_count {
            let area = length(area_vector(vectors_at(posed_rows(job.y, heap[skin.triangles + triangle].xyz, 1u))));
            total += area * select(1.0, heap_values(job.w + triangle).x, job.w != 0u);
        }
        totals[lane] = total;
    }
    sums[invocation.local] = total;
    workgroupBarrier();
    if invocation.local == 0u {
        var before = 0.0;
        for (var index = 0u; index < GROUP_THREADS; index++) {
            let own = sums[index];
            sums[index] = before;
            before += own;
        }
        if block < area_blocks(skin) {
            heap[job.z + block] = vec4u(bitcast<u32>(before), 0u, 0u, 0u);
        }
    }
    workgroupBarrier();
    if row * 4u < skin.triangle_count {
        heap[job.z + area_blocks(skin) + row] = bitcast<vec4u>(sums[invocation.local] + totals);
    }
}

/// Gives each block's row the running total of the blocks, in `y`. A workgroup takes a job.
@compute @workgroup_size(GROUP_THREADS)
fn sum_block_areas(invocation: Invocation) {
    let job = uploaded[dispatch.table + min(group_index(invocation), dispatch.table_length - 1u)];
    let blocks = select(0u, area_blocks(load_skin(load_posed_actor(job.y).skin)), group_index(invocation) < dispatch.table_length);
    var total = 0.0;
    for (var first = 0u; first < dispatch.first; first += GROUP_THREADS) {
        let block = first + invocation.local;
        let own = select(0.0, heap_values(job.z + min(block, blocks)).x, block < blocks);
        sums[invocation.local] = own;
        workgroupBarrier();
        for (var index = 0u; invocation.local == 0u && index < GROUP_THREADS && first + index < blocks; index++) {
            total += sums[index];
            sums[index] = total;
        }
        workgroupBarrier();
        if block < blocks {
            heap[job.z + block] = bitcast<vec4u>(vec4f(own, sums[invocation.local], 0.0, 0.0));
        }
        workgroupBarrier();
    }
}
