// The levels of the multigrid. Each halves the one before it, and has ghost cells of its own.
// The includer binds `walls` and `stencils`.
//
// A cell's equation is: the sum over its faces of conductance × (its pressure − the neighbour's) is its
// right-hand side. A wall has no conductance, and an open side of the box has the pressure 0.
//
// A wall that ran between a coarse cell's children would vanish from the coarse level, and the flow
// would then hardly feel it. So a child that a wall cuts off from its lower sibling joins the next
// coarse cell instead, which moves the wall onto a coarse face.

// The conductances of a cell's faces.
struct Stencil {
    low: vec3f,
    high: vec3f,
}

// A face with under this share of the opposite one's conductance counts as a wall.
const WALL_CONDUCTANCE = 0.25;

fn level_strides(level: u32) -> vec3u {
    let size = fluid.levels[level].xy + 2u;
    return vec3(1u, size.x, size.x * size.y);
}

fn level_index(level: u32, cell: vec3u) -> u32 {
    return fluid.levels[level].w + dot(cell, level_strides(level));
}

fn is_in_level(level: u32, cell: vec3u) -> bool {
    return all(cell - 1u < fluid.levels[level].xyz);
}

// A coarse cell's entry in `stencils` has six half floats, and a bit for each of its children among
// the 3 by 3 by 3 cells from `first_child`.
fn stencil_entry(index: u32) -> u32 {
    return index - fluid.levels[1].w;
}

fn first_child(parent: vec3u) -> vec3u {
    return 2u * parent - 2u;
}

fn child_offset(bit: u32) -> vec3u {
    return vec3(bit % 3u, bit / 3u % 3u, bit / 9u);
}

fn stencil_of(level: u32, cell: vec3u) -> Stencil {
    let index = level_index(level, cell);
    if level > 0u {
        let words = stencils[stencil_entry(index)];
        let x = unpack2x16float(words.x);
        let y = unpack2x16float(words.y);
        let z = unpack2x16float(words.z);
        return Stencil(vec3(x.x, y.x, z.x), vec3(x.y, y.y, z.y));
    }
    // A side of the box is only half a cell away.
    var stencil = Stencil(vec3f(cell == vec3(1u)) + 1.0, vec3f(cell == fluid.cells) + 1.0);
    if has_flag(FLUID_HAS_WALLS) {
        let word = vec3(walls[index]);
        stencil.low *= vec3f((word & LOW_FACES) == vec3(0u));
        stencil.high *= vec3f((word & HIGH_FACES) == vec3(0u));
    }
    return stencil;
}

fn diagonal(stencil: Stencil) -> f32 {
    return dot(stencil.low + stencil.high, vec3(1.0));
}

// A cell that walls shut in on every side has no pressure.
fn inverse_diagonal(stencil: Stencil) -> f32 {
    return select(0.0, 1.0 / max(diagonal(stencil), 1e-6), diagonal(stencil) > 0.0);
}

// The axes along which a cell is the second of two siblings, and a wall cuts it off from the first.
fn cut_axes(level: u32, cell: vec3u) -> vec3u {
    let stencil = stencil_of(level, cell);
    return (1u - cell % 2u) * vec3u(stencil.low < WALL_CONDUCTANCE * min(stencil.high, vec3(f32(1u << level))));
}

// A cell also follows the lower siblings that it is open to. Outside a room's edge it would otherwise
// stay behind, with the sibling that is inside.
fn parent_of(level: u32, cell: vec3u) -> vec3u {
    var shift = cut_axes(level, cell);
    let open = (1u - cell % 2u) - shift;
    for (var bits = 1u; bits < 8u; bits++) {
        let down = (vec3(bits) >> vec3(0u, 1u, 2u)) & vec3(1u);
        if all(down <= open) {
            shift |= cut_axes(level, cell - down);
        }
    }
    return (cell + 1u + shift) / 2u;
}

// These count cells of the finest level from the box's corner. The last cell of a level may be cut
// short, and a ghost cell lies in the side of the box.
fn cell_bounds(level: u32, cell: vec3u) -> mat2x3f {
    let low = (max(cell, vec3(1u)) - 1u) << vec3(level);
    return mat2x3(vec3f(min(low, fluid.cells)), vec3f(min(cell << vec3(level), fluid.cells)));
}

fn cell_center(level: u32, cell: vec3u) -> vec3f {
    return cell_bounds(level, cell) * vec2(0.5);
}

fn face_areas(level: u32, cell: vec3u) -> vec3f {
    let sides = cell_bounds(level, cell) * vec2(-1.0, 1.0);
    return sides.yzx * sides.zxy;
}
