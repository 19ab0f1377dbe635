// Poses actors at the exact time that a view shows, in their instances' spaces. A thread takes a vertex.

@group(0) @binding(2) var<storage> heap: array<vec4u>;
/// Each vertex has `dispatch.first` rows. Three hold its position, normal, UV and colour with no padding,
/// as the stage's vertex buffers do. A fourth is its velocity.
@group(0) @binding(3) var<storage, read_write> vertices: array<vec4f>;

@compute @workgroup_size(GROUP_THREADS)
fn pose_drawn_actors(invocation: Invocation) {
    let job = find_job(group_index(invocation), POSE_JOB_ROWS);
    let head = uploaded[job];
    let rest = uploaded[job + 1u];
    let skin = load_skin(head.y);
    let vertex = thread_index(invocation) - head.x * GROUP_THREADS;
    if vertex >= skin.vertex_count {
        return;
    }
    let own = pose_vertex(skin, vertex, head.w, rest.y);
    let first = (rest.x + vertex) * dispatch.first;
    vertices[first] = vec4f(own.position, own.normal.x);
    vertices[first + 1u] = vec4f(own.normal.yz, heap_values(skin_vertex(skin, vertex) + 3u).xy);
    vertices[first + 2u] = skin_vertex_color(skin, vertex);
    if dispatch.first > 3u {
        var earlier = own.position;
        if head.z != head.w {
            earlier = pose_vertex(skin, vertex, head.z, rest.y).position;
        }
        vertices[first + 3u] = vec4f((own.position - earlier) * STEPS_PER_SECOND, 0.0);
    }
}
