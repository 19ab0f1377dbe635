// Looks gas up where it came from, without ever looking through a wall. The includer binds `walls`.

struct Departure {
    at: vec3f,
    // No wall is near enough to matter.
    is_clear: bool,
}

// The eight cells around a point: their blend, and their range.
struct Surroundings {
    value: vec4f,
    low: vec4f,
    high: vec4f,
}

// Moves by less than a cell along one axis, or as far as the face in the way.
fn slide(at: vec3f, offset: vec3f, axis: vec3u) -> vec3f {
    let cell = floor(at);
    let moved = clamp(at + offset * vec3f(axis), vec3(0.5), vec3f(padded_cells()) - 0.5);
    if all(floor(moved) == cell) {
        return moved;
    }
    let face = dot(select(LOW_FACES, HIGH_FACES, offset > vec3(0.0)), axis);
    return select(moved, clamp(moved, cell + 0.001, cell + 0.999), (walls[cell_index(vec3u(at))] & face) != 0u);
}

fn depart(cell: vec3u, displacement: vec3f) -> Departure {
    var at = vec3f(cell) + 0.5;
    let reach = largest(abs(displacement));
    if !has_flag(FLUID_HAS_WALLS) || clearance(walls[cell_index(cell)]) > reach + 1.0 {
        return Departure(clamp(at + displacement, vec3(0.5), vec3f(padded_cells()) - 0.5), true);
    }
    let strides = min(u32(reach * 1.01) + 1u, 4u * u32(MAX_TRAVEL));
    let stride = clamp(displacement / f32(strides), vec3(-0.995), vec3(0.995));
    for (var taken = 0u; taken < strides; taken++) {
        at = slide(slide(slide(at, stride, Y), stride, X), stride, Z);
    }
    return Departure(at, clearance(walls[cell_index(vec3u(at))]) > 1.0);
}

// The neighbour on the side that `upward` gives, or the cell itself where a wall is between them.
fn beside(cell: vec3u, axis: vec3u, upward: vec3<bool>, is_clear: bool) -> vec3u {
    if !is_clear && (walls[cell_index(cell)] & dot(select(LOW_FACES, HIGH_FACES, upward), axis)) != 0u {
        return cell;
    }
    return select(max(cell, axis) - axis, min(cell + axis, fluid.cells + 1u), upward);
}

fn blend_surroundings(first: Surroundings, second: Surroundings, share: f32) -> Surroundings {
    return Surroundings(first.value + (second.value - first.value) * share, min(first.low, second.low), max(first.high, second.high));
}

fn along_x(grid: texture_3d<f32>, cell: vec3u, offset: vec3f, is_clear: bool) -> Surroundings {
    let own = textureLoad(grid, cell, 0);
    let other = textureLoad(grid, beside(cell, X, offset > vec3(0.0), is_clear), 0);
    return Surroundings(own + (other - own) * abs(offset.x), min(own, other), max(own, other));
}

fn along_y(grid: texture_3d<f32>, cell: vec3u, offset: vec3f, is_clear: bool) -> Surroundings {
    let other = beside(cell, Y, offset > vec3(0.0), is_clear);
    return blend_surroundings(along_x(grid, cell, offset, is_clear), along_x(grid, other, offset, is_clear), abs(offset.y));
}

// Each of the eight cells is reached from the point's own through open faces.
fn surroundings(grid: texture_3d<f32>, departure: Departure) -> Surroundings {
    let cell = vec3u(departure.at);
    let offset = fract(departure.at) - 0.5;
    let other = beside(cell, Z, offset > vec3(0.0), departure.is_clear);
    return blend_surroundings(along_y(grid, cell, offset, departure.is_clear), along_y(grid, other, offset, departure.is_clear), abs(offset.z));
}

fn gas_at(grid: texture_3d<f32>, departure: Departure) -> vec4f {
    if departure.is_clear {
        return sample_grid(grid, departure.at);
    }
    return surroundings(grid, departure).value;
}

// What a cubic through four cells along an axis adds to the line through the middle two.
fn bend_along(grid: texture_3d<f32>, departure: Departure, axis: vec3u) -> vec4f {
    let cell = vec3u(departure.at);
    let offset = fract(departure.at) - 0.5;
    let next_cell = beside(cell, axis, offset > vec3(0.0), departure.is_clear);
    let behind = textureLoad(grid, beside(cell, axis, offset <= vec3(0.0), departure.is_clear), 0);
    let own = textureLoad(grid, cell, 0);
    let next = textureLoad(grid, next_cell, 0);
    let beyond = textureLoad(grid, beside(next_cell, axis, offset > vec3(0.0), departure.is_clear), 0);
    let share = dot(abs(offset), vec3f(axis));
    return ((2.0 - share) * (behind + next - 2.0 * own) + (1.0 + share) * (own + beyond - 2.0 * next)) * (share * (share - 1.0) / 6.0);
}

// Takes linear filtering to cubic, with 10 cells where the full cubic needs 64. Unlike MacCormack's
// correction, it needs no second pass, leaves no ripples behind slow gas, and is as good for fast gas.
fn cubic_correction(grid: texture_3d<f32>, departure: Departure) -> vec4f {
    return bend_along(grid, departure, X) + bend_along(grid, departure, Y) + bend_along(grid, departure, Z);
}
