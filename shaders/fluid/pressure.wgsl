// Makes the flow incompressible, but for what burning adds: multigrid V-cycles with red-black
// Gauss-Seidel smoothing. Each step starts from no pressure, since the last step's makes a blast wobble.
//
// `dispatch.index` is twice a level, plus a colour.

@group(1) @binding(0) var<storage> walls: array<u32>;
@group(1) @binding(1) var<storage> stencils: array<vec4u>;
// Both hold all the levels. Pressure is scaled so that its difference over a face is a velocity.
@group(1) @binding(2) var<storage, read_write> pressure: array<f32>;
@group(1) @binding(3) var<storage, read_write> right_sides: array<f32>;
@group(1) @binding(4) var forced_velocity: texture_3d<f32>;
@group(1) @binding(5) var velocity: texture_storage_3d<rgba16float, write>;

const OVER_RELAXATION = 1.15;
// The coarsest level has at most this many cells on a side, and one workgroup solves it.
const COARSEST_SIDE = 8u;
const COARSEST_SWEEPS = 20u;
const COARSEST_OVER_RELAXATION = 1.6;
const COARSEST_PADDED = COARSEST_SIDE + 2u;
const COARSEST_STRIDES = vec3(1u, COARSEST_PADDED, COARSEST_PADDED * COARSEST_PADDED);

var<workgroup> coarsest: array<f32, COARSEST_PADDED * COARSEST_PADDED * COARSEST_PADDED>;

fn is_red(cell: vec3u) -> bool {
    return (cell.x + cell.y + cell.z) % 2u == 0u;
}

// Of two cells side by side, the one with this colour. Red is 0.
fn cell_of_color(pair: vec3u, color: u32) -> vec3u {
    return vec3(2u * pair.x + (pair.y + pair.z + color + 1u) % 2u, pair.yz) + 1u;
}

fn neighbors_of(index: u32, strides: vec3u) -> mat2x3f {
    let low = index - strides;
    let high = index + strides;
    return mat2x3(pressure[low.x], pressure[low.y], pressure[low.z], pressure[high.x], pressure[high.y], pressure[high.z]);
}

fn residual(level: u32, index: u32, stencil: Stencil) -> f32 {
    let around = neighbors_of(index, level_strides(level));
    let own = pressure[index];
    return right_sides[index] + dot(stencil.low, around[0] - own) + dot(stencil.high, around[1] - own);
}

// It also takes the first red sweep, which from no pressure needs no neighbour.
fn begin_level(level: u32, cell: vec3u, right_side: f32) {
    let index = level_index(level, cell);
    right_sides[index] = right_side;
    pressure[index] = select(0.0, OVER_RELAXATION * right_side * inverse_diagonal(stencil_of(level, cell)), is_red(cell));
}

@compute @workgroup_size(32, 2, 2)
fn find_divergence(@builtin(global_invocation_id) id: vec3u) {
    let cell = id + 1u;
    if is_interior(cell) {
        let low = textureLoad(forced_velocity, cell, 0);
        let high = vec3(textureLoad(forced_velocity, cell + X, 0).x, textureLoad(forced_velocity, cell + Y, 0).y, textureLoad(forced_velocity, cell + Z, 0).z);
        begin_level(0u, cell, low.w * fluid.to_effect.scale * STEPS_PER_SECOND - dot(high - low.xyz, vec3(1.0)));
    }
}

@compute @workgroup_size(16, 4, 2)
fn relax_pressure(@builtin(global_invocation_id) id: vec3u) {
    let level = dispatch.index / 2u;
    let cell = cell_of_color(id, dispatch.index % 2u);
    if is_in_level(level, cell) {
        let index = level_index(level, cell);
        let stencil = stencil_of(level, cell);
        pressure[index] += OVER_RELAXATION * residual(level, index, stencil) * inverse_diagonal(stencil);
    }
}

// Gives a level the sums of its children's residuals.
@compute @workgroup_size(16, 4, 2)
fn restrict_residual(@builtin(global_invocation_id) id: vec3u) {
    let level = dispatch.index / 2u;
    let cell = id + 1u;
    if !is_in_level(level, cell) {
        return;
    }
    var sum = 0.0;
    for (var children = stencils[stencil_entry(level_index(level, cell))].w; children != 0u; children &= children - 1u) {
        let child = first_child(cell) + child_offset(firstTrailingBit(children));
        sum += residual(level - 1u, level_index(level - 1u, child), stencil_of(level - 1u, child));
    }
    begin_level(level, cell, sum);
}

fn relax_coarsest(cell: vec3u, stencil: Stencil, right_side: f32) {
    let index = dot(cell, COARSEST_STRIDES);
    let low = index - COARSEST_STRIDES;
    let high = index + COARSEST_STRIDES;
    let own = coarsest[index];
    let below = vec3(coarsest[low.x], coarsest[low.y], coarsest[low.z]) - own;
    let above = vec3(coarsest[high.x], coarsest[high.y], coarsest[high.z]) - own;
    let error = right_side + dot(stencil.low, below) + dot(stencil.high, above);
    coarsest[index] = own + COARSEST_OVER_RELAXATION * error * inverse_diagonal(stencil);
}

// A thread takes a red cell and a black one. Those past the level's edge have no stencil, and stay 0.
@compute @workgroup_size(COARSEST_SIDE / 2u, COARSEST_SIDE, COARSEST_SIDE)
fn solve_coarsest(@builtin(local_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let level = dispatch.index / 2u;
    for (var index = thread; index < COARSEST_STRIDES.z * COARSEST_PADDED; index += GROUP_THREADS) {
        coarsest[index] = 0.0;
    }
    let red = cell_of_color(id, 0u);
    let black = cell_of_color(id, 1u);
    var red_stencil: Stencil;
    var black_stencil: Stencil;
    var sides = vec2(0.0);
    if is_in_level(level, red) {
        red_stencil = stencil_of(level, red);
        sides.x = right_sides[level_index(level, red)];
    }
    if is_in_level(level, black) {
        black_stencil = stencil_of(level, black);
        sides.y = right_sides[level_index(level, black)];
    }
    for (var sweep = 0u; sweep < COARSEST_SWEEPS; sweep++) {
        workgroupBarrier();
        relax_coarsest(red, red_stencil, sides.x);
        workgroupBarrier();
        relax_coarsest(black, black_stencil, sides.y);
    }
    if is_in_level(level, red) {
        pressure[level_index(level, red)] = coarsest[dot(red, COARSEST_STRIDES)];
    }
    if is_in_level(level, black) {
        pressure[level_index(level, black)] = coarsest[dot(black, COARSEST_STRIDES)];
    }
}

// Adds the next level's pressure to this one's. It slopes toward a neighbour as far as their face is open.
@compute @workgroup_size(32, 2, 2)
fn prolong_pressure(@builtin(global_invocation_id) id: vec3u) {
    let level = dispatch.index / 2u;
    let cell = id + 1u;
    if !is_in_level(level, cell) {
        return;
    }
    var parent = (cell + 1u) / 2u;
    let children = stencils[stencil_entry(level_index(level + 1u, parent))].w;
    if (children & (1u << dot(cell - first_child(parent), vec3(1u, 3u, 9u)))) == 0u {
        parent = parent_of(level, cell);
    }
    if !is_in_level(level + 1u, parent) {
        return;
    }
    let offset = cell_center(level, cell) - cell_center(level + 1u, parent);
    let upward = offset > vec3(0.0);
    let stencil = stencil_of(level + 1u, parent);
    let shares = min(abs(offset) * select(stencil.low, stencil.high, upward) / face_areas(level + 1u, parent), vec3(0.5));
    let index = level_index(level + 1u, parent);
    let others = select(index - level_strides(level + 1u), index + level_strides(level + 1u), upward);
    let own = pressure[index];
    pressure[level_index(level, cell)] += own + dot(shares, vec3(pressure[others.x], pressure[others.y], pressure[others.z]) - own);
}

@compute @workgroup_size(32, 2, 2)
fn project_velocity(@builtin(global_invocation_id) cell: vec3u) {
    if any(cell >= padded_cells()) {
        return;
    }
    let index = cell_index(cell);
    let below = max(vec3(index), level_strides(0u)) - level_strides(0u);
    var conductance = vec3f(real_faces(cell)) * (vec3f((cell == vec3(1u)) | (cell > fluid.cells)) + 1.0);
    if has_flag(FLUID_HAS_WALLS) {
        conductance *= vec3f((vec3(walls[index]) & LOW_FACES) == vec3(0u));
    }
    let forced = textureLoad(forced_velocity, cell, 0);
    let faces = forced.xyz - conductance * (pressure[index] - vec3(pressure[below.x], pressure[below.y], pressure[below.z]));
    textureStore(velocity, cell, nearest_half(vec4(clamp(faces, vec3(-max_speed()), vec3(max_speed())), forced.w)));
}
