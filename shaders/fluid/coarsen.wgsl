// Builds the stencils of the level `dispatch.index` from those of the level before it.

@group(1) @binding(0) var<storage> walls: array<u32>;
@group(1) @binding(1) var<storage, read_write> stencils: array<vec4u>;

// Adds a child's face to the coarse face that it crosses, if any.
fn add_face(sum: ptr<function, Stencil>, parent: vec3u, neighbor: vec3u, conductance: f32) {
    let finer = dispatch.index - 1u;
    var other = select((neighbor + 1u) / 2u, fluid.levels[dispatch.index].xyz + 1u, neighbor > fluid.levels[finer].xyz);
    if is_in_level(finer, neighbor) {
        other = parent_of(finer, neighbor);
    }
    // Beside a wall's edge the two may be diagonal neighbours, which share no face. Giving their
    // conductance to a face nearby could open the wall.
    let apart = vec3f(other) - vec3f(parent);
    if dot(apart, apart) == 1.0 {
        sum.low += max(-apart, vec3(0.0)) * conductance;
        sum.high += max(apart, vec3(0.0)) * conductance;
    }
}

// The coarse cells' centres are further apart than their children's, and open air fills the extra way.
// Scaling the whole sum by the distances instead would make a doorway far narrower than it is.
fn lengthened(conductance: vec3f, extra_distance: vec3f, area: vec3f) -> vec3f {
    return conductance / (1.0 + conductance * max(extra_distance, vec3(0.0)) / area);
}

@compute @workgroup_size(4, 4, 4)
fn coarsen_stencils(@builtin(global_invocation_id) id: vec3u) {
    let level = dispatch.index;
    let parent = id + 1u;
    if !is_in_level(level, parent) {
        return;
    }
    var sum: Stencil;
    var children = 0u;
    for (var bit = 0u; bit < 27u; bit++) {
        let child = first_child(parent) + child_offset(bit);
        if !is_in_level(level - 1u, child) {
            continue;
        }
        let stencil = stencil_of(level - 1u, child);
        if any(parent_of(level - 1u, child) != parent) || diagonal(stencil) == 0.0 {
            continue;
        }
        children |= 1u << bit;
        for (var face = 0u; face < 6u; face++) {
            let axis = vec3u(vec3(face / 2u) == vec3(0u, 1u, 2u));
            let is_high = face % 2u == 1u;
            let conductance = dot(select(stencil.low, stencil.high, is_high), vec3f(axis));
            add_face(&sum, parent, select(child - axis, child + axis, is_high), conductance);
        }
    }
    let center = cell_center(level, parent);
    let first = first_child(parent) + 1u;
    let last = min(first + 1u, fluid.levels[level - 1u].xyz);
    let extra_low = (center - cell_center(level, parent - 1u)) - (cell_center(level - 1u, first) - cell_center(level - 1u, first - 1u));
    let extra_high = (cell_center(level, parent + 1u) - center) - (cell_center(level - 1u, last + 1u) - cell_center(level - 1u, last));
    let low = min(lengthened(sum.low, extra_low, face_areas(level, parent)), vec3(LARGEST_HALF));
    let high = min(lengthened(sum.high, extra_high, face_areas(level, parent)), vec3(LARGEST_HALF));
    let packed = vec3(pack2x16float(vec2(low.x, high.x)), pack2x16float(vec2(low.y, high.y)), pack2x16float(vec2(low.z, high.z)));
    stencils[stencil_entry(level_index(level, parent))] = vec4(packed, children);
}
