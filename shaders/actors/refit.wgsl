// Fits the boxes of posed actors' BVHs, in two passes whatever their depth, and with no atomics.
//
// Nodes come before their children, so a node's subtree is the run of nodes up to its link. The first pass
// unites leaves within chunks of nodes. The second completes the few nodes whose subtrees leave their chunks.
// Each chunk's own box follows the nodes. A job is (its first workgroup, the `PosedActor`).

const LEAF = 0x80000000u;
const LARGEST_HALF = 65504.0;

/// The boxes at the step's start and end.
alias MovingBounds = array<Bounds, 2>;

var<workgroup> leaf_starts: array<vec3u, GROUP_THREADS>;
var<workgroup> leaf_ends: array<vec3u, GROUP_THREADS>;

fn empty_bounds() -> MovingBounds {
    let empty = Bounds(vec3f(LARGEST_HALF), vec3f(-LARGEST_HALF));
    return MovingBounds(empty, empty);
}

fn pack_bounds(bounds: Bounds) -> vec3u {
    let sides = transpose(mat2x3f(bounds.low, bounds.high));
    return vec3u(pack2x16float(sides[0]), pack2x16float(sides[1]), pack2x16float(sides[2]));
}

fn united(bounds: Bounds, packed: vec3u) -> Bounds {
    let other = unpack_bounds(packed);
    return Bounds(min(bounds.low, other.low), max(bounds.high, other.high));
}

fn united_with_node(bounds: MovingBounds, address: u32) -> MovingBounds {
    return MovingBounds(united(bounds[0], heap[address].xyz), united(bounds[1], heap[address + 1u].xyz));
}

fn store_node(address: u32, bounds: MovingBounds, link: u32) {
    heap[address] = vec4u(pack_bounds(bounds[0]), link);
    heap[address + 1u] = vec4u(pack_bounds(bounds[1]), 0u);
}

/// In units of the actor's reach, and widened so that it holds the triangle whichever way half floats round.
fn triangle_bounds(corners: mat3x3f, reach: f32) -> Bounds {
    let low = min(corners[0], min(corners[1], corners[2])) / reach;
    let high = max(corners[0], max(corners[1], corners[2])) / reach;
    return Bounds(low - abs(low) / 1000.0 - 1.3e-4, high + abs(high) / 1000.0 + 1.3e-4);
}

fn link_of(actor: PosedActor, node: u32) -> u32 {
    return heap[actor.links + node / 4u][node % 4u];
}

fn subtree_end(node: u32, link: u32) -> u32 {
    return select(link, node + 1u, link >= LEAF);
}

@compute @workgroup_size(GROUP_THREADS)
fn fit_chunks(invocation: Invocation) {
    let job = uploaded[find_job(group_index(invocation), 1u)];
    let actor = load_posed_actor(job.y);
    let chunk = group_index(invocation) - job.x;
    let first = chunk * GROUP_THREADS;
    let node = first + invocation.local;
    let link = select(0u, link_of(actor, min(node, actor.node_count - 1u)), node < actor.node_count);
    var bounds = empty_bounds();
    if link >= LEAF {
        let vertices = heap[load_skin(actor.skin).triangles + (link - LEAF)].xyz;
        for (var end = 0u; end < 2u; end++) {
            bounds[end] = triangle_bounds(vectors_at(posed_rows(job.y, vertices, end)), actor.reach);
        }
    }
    leaf_starts[invocation.local] = pack_bounds(bounds[0]);
    leaf_ends[invocation.local] = pack_bounds(bounds[1]);
    workgroupBarrier();
    if node >= actor.node_count {
        return;
    }
    // The first thread goes on past its own subtree, for the whole chunk's box.
    let own_end = min(subtree_end(node, link) - first, GROUP_THREADS);
    bounds = empty_bounds();
    for (var index = invocation.local; index < select(own_end, GROUP_THREADS, invocation.local == 0u); index++) {
        bounds = MovingBounds(united(bounds[0], leaf_starts[index]), united(bounds[1], leaf_ends[index]));
        if index + 1u == own_end {
            store_node(actor.nodes + node * 2u, bounds, link);
        }
    }
    if invocation.local == 0u {
        store_node(actor.nodes + (actor.node_count + chunk) * 2u, bounds, 0u);
    }
}

/// It reads only its own node, the chunks' boxes, and nodes that the first pass completed.
@compute @workgroup_size(GROUP_THREADS)
fn fit_across_chunks(invocation: Invocation) {
    let job = uploaded[find_job(group_index(invocation), 1u)];
    let actor = load_posed_actor(job.y);
    let node = thread_index(invocation) - job.x * GROUP_THREADS;
    if node >= actor.node_count {
        return;
    }
    let link = link_of(actor, node);
    let end = subtree_end(node, link);
    let next_chunk = node / GROUP_THREADS + 1u;
    if end <= next_chunk * GROUP_THREADS {
        return;
    }
    var bounds = united_with_node(empty_bounds(), actor.nodes + node * 2u);
    for (var chunk = next_chunk; chunk < end / GROUP_THREADS; chunk++) {
        bounds = united_with_node(bounds, actor.nodes + (actor.node_count + chunk) * 2u);
    }
    for (var index = end / GROUP_THREADS * GROUP_THREADS; index < end; index = subtree_end(index, link_of(actor, index))) {
        bounds = united_with_node(bounds, actor.nodes + index * 2u);
    }
    store_node(actor.nodes + node * 2u, bounds, link);
}
