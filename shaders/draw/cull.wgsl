// Marks the items that are in view, and writes their sort keys. A thread takes an item.

@group(2) @binding(1) var<storage, read_write> keys: array<u32>;

@compute @workgroup_size(THREADS)
fn cull(invocation: Invocation) {
    let item = thread_index(invocation);
    let cluster = item / CLUSTER_ITEMS;
    let index = find_drawable(cluster);
    let drawable = load_drawable(index);
    var wanted = cluster < params.cluster_count;
    let owns_cluster = wanted && !is_splatted(drawable);
    if wanted && !owns_cluster {
        // `splat` has already marked the items that it left for quads. They lack only their keys.
        wanted = params.sorted != 0u && has(work[cluster_entry(cluster)][item % CLUSTER_ITEMS / 32u], 1u << (item % 32u));
    }
    var is_quad = false;
    if wanted {
        let primitive = item_primitive(drawable, locate_item(drawable, item));
        is_quad = is_in_frustum(primitive);
        if params.sorted != 0u {
            keys[item] = sort_key(drawable, primitive);
        }
    }
    write_visibility(item, index, owns_cluster, is_quad);
}
