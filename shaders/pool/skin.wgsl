// The layouts of an actor's skin in the heap: the part that never changes, and the part that each step poses.

const SKIN_VERTEX_ROWS = 4u;
/// A row of an area table holds this many blocks' running total, or four triangles'.
const AREA_BLOCK_TRIANGLES = 4u * GROUP_THREADS;

/// mote-runtime's rig/gpu_data.rs builds it.
struct Skin {
    address: u32,
    vertex_count: u32,
    triangle_count: u32,
    /// A row for each: its three vertices and its part.
    triangles: u32,
}

/// Its header is followed by two rows for each vertex: the position and the packed normal at the step's start,
/// and the same at its end. Within the step, a vertex moves in a straight line.
struct PosedActor {
    /// The point of the true world that its positions are relative to, and how far they reach from there.
    origin: vec3f,
    reach: f32,
    skin: u32,
    /// The BVH's nodes, if it is a collider, and the `links` that they are built from.
    nodes: u32,
    links: u32,
    node_count: u32,
}

const POSED_HEADER_ROWS = 2u;

fn load_skin(address: u32) -> Skin {
    let header = heap[address];
    return Skin(address, header.x, header.y, header.z);
}

/// Its rows are (position, where its influences start), (normal, their number),
/// (rest position, the number of its displacements) and (UV, colour in half floats).
fn skin_vertex(skin: Skin, vertex: u32) -> u32 {
    return skin.address + 1u + vertex * SKIN_VERTEX_ROWS;
}

fn skin_vertex_color(skin: Skin, vertex: u32) -> vec4f {
    let packed = heap[skin_vertex(skin, vertex) + 3u].zw;
    return vec4f(unpack2x16float(packed.x), unpack2x16float(packed.y));
}

fn load_posed_actor(address: u32) -> PosedActor {
    let place = heap_values(address);
    let words = heap[address + 1u];
    return PosedActor(place.xyz, place.w, words.x, words.y, words.z, words.w);
}

/// One row of each of a triangle's vertices. `end` is 0 for the step's start and 1 for its end.
fn posed_rows(posed: u32, vertices: vec3u, end: u32) -> vec3u {
    return posed + POSED_HEADER_ROWS + vertices * 2u + end;
}

fn vectors_at(rows: vec3u) -> mat3x3f {
    return mat3x3f(heap_values(rows.x).xyz, heap_values(rows.y).xyz, heap_values(rows.z).xyz);
}

/// Along a triangle's normal, and twice as long as its area.
fn area_vector(corners: mat3x3f) -> vec3f {
    return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

/// Ten bits a component. Unlike an octahedral normal, it can be zero, which means flat shading.
fn pack_skin_normal(normal: vec3f) -> u32 {
    let bits = vec3u(round(normal * 511.0) + 511.0) << vec3u(0u, 10u, 20u);
    return bits.x | bits.y | bits.z;
}

fn unpack_skin_normal(packed: u32) -> vec3f {
    return (vec3f((vec3u(packed) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) - 511.0) / 511.0;
}

fn area_blocks(skin: Skin) -> u32 {
    return (skin.triangle_count + AREA_BLOCK_TRIANGLES - 1u) / AREA_BLOCK_TRIANGLES;
}

/// An actor's BVH has a node's box at the step's start and at its end, a row each. `xyz` hold the low and
/// the high side of each axis as half floats. The first `w` is the link, as in a static BVH.
struct Bounds {
    low: vec3f,
    high: vec3f,
}

fn unpack_bounds(words: vec3u) -> Bounds {
    let sides = transpose(mat3x2f(unpack2x16float(words.x), unpack2x16float(words.y), unpack2x16float(words.z)));
    return Bounds(sides[0], sides[1]);
}
