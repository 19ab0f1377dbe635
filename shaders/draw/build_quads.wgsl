// Builds the quads of one batch, in drawing order. A thread takes a quad.

@group(2) @binding(1) var<storage, read_write> quads: array<Quad>;

// A workgroup fills one instance of the draw call, with empty quads past the last item.
@compute @workgroup_size(THREADS)
fn build_quads(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let count = work[0].x;
    let first = params.first_quad + group.x * THREADS;
    if first >= count {
        return;
    }
    let index = group.x * THREADS + thread;
    var quad: Quad;
    if first + thread < count {
        let number = work[params.first_batch_item + index / 4u][thread % 4u];
        let drawable = load_drawable(work[cluster_entry(number / CLUSTER_ITEMS)].w);
        let item = locate_item(drawable, number);
        quad = item_primitive(drawable, item).quad;
        if is_strip(drawable) {
            join_segment(drawable, item.particle, item.part, &quad, first_extra_of(index));
        }
        write_velocities(drawable, item.particle, item.part, quad, first_extra_of(index));
    }
    quads[index] = quad;
}
