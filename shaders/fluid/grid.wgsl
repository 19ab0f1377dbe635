// What every pass of the gas solver shares. mote-runtime's sim/fluid/records.rs mirrors the structs.
//
// A grid has a layer of ghost cells around it, which hold no gas and no pressure, so its own cells
// count from 1. In cell coordinates, cell c spans c to c + 1. Velocity is staggered: a texel holds the
// speeds through its cell's three low faces, in metres a second along the grid's axes.
// A texel of gas is (smoke, heat, fuel, flame).

// One step of one fluid.
struct FluidStep {
    // From cell coordinates to the effect's space. Its scale is a cell's side.
    to_effect: Pose,
    // From the effect's space to the true world.
    instance: Pose,
    // The same at the start of the step, less the translation of `instance`.
    previous_instance: Pose,
    // From cell coordinates to those of the last step, for gas that stays behind when its box moves.
    to_previous: Pose,
    // Without the ghost cells.
    cells: vec3u,
    step: u32,
    up: vec3f,
    buoyancy: f32,
    wind: vec3f,
    // The share of the difference from the wind that one step removes.
    drag: f32,
    // The share of each channel of gas that outlasts one step.
    kept: vec4f,
    // The smoke, heat and fuel that one unit of a deposit stands for.
    deposit_units: vec3f,
    weight: f32,
    noise_offset: vec3f,
    // Features of turbulence in one cell.
    noise_frequency: f32,
    turbulence: f32,
    vorticity: f32,
    ignition: f32,
    // The share of lit fuel that burns in one step.
    burn_share: f32,
    burn_heat: f32,
    burn_smoke: f32,
    expansion: f32,
    linger_steps: u32,
    // The heap addresses of three lists of colliders.
    colliders: u32,
    level: u32,
    actors: u32,
    // A bit for each side of the box that is closed, as in a word of walls.
    closed_sides: u32,
    unused: vec3u,
    flags: u32,
    // For each level of the multigrid: its cells, and its first word in the pressure buffers.
    levels: array<vec4u, MAX_LEVELS>,
}

// What differs between the dispatches of a step.
struct FluidDispatch {
    // For a source: smoke, heat and fuel in deposit units a step, and its push in a step.
    amounts: vec4f,
    // An axis, a level and a colour, or which of an emitter's fluid forces is meant.
    index: u32,
    // The listed emitter, and the threads that share each of its particles.
    emitter: u32,
    lanes: u32,
    size_scale: f32,
    size_curve: u32,
    amount_curve: u32,
    unused: vec2u,
}

// What a fluid keeps from step to step besides its grids.
struct FluidStatus {
    // The steps that it will still run for if nothing feeds it.
    steps_left: u32,
    // Not 0 in the step that it starts to run in.
    is_starting: u32,
    // What this step multiplies all gas by as the fluid ends, and smoke by to keep its total.
    fade: f32,
    smoke_scale: f32,
    // Not 0 if it runs for the particles that it carries, and any was alive in this step.
    is_carrying: u32,
}

const MAX_LEVELS = 12u;
const FLUID_HAS_WALLS = 1u;
const FLUID_HAS_PUSH = 2u;
// It has no source, so the particles that it carries keep it running.
const FLUID_RUNS_FOR_PARTICLES = 4u;
const FLUID_MEETS_SHARED = 8u;
const FLUID_HAS_MOVING_WALLS = 16u;
// Its gas follows its instance.
const FLUID_IS_LOCAL = 32u;
// Gas moves at most this many cells along an axis in a step.
const MAX_TRAVEL = 32.0;

// A push is summed over blocks of 2 by 2 by 2 cells, in these units.
const PUSH_UNITS = 8192.0;

const X = vec3(1u, 0u, 0u);
const Y = vec3(0u, 1u, 0u);
const Z = vec3(0u, 0u, 1u);

@group(0) @binding(0) var<uniform> fluid: FluidStep;
@group(0) @binding(1) var<uniform> dispatch: FluidDispatch;
@group(0) @binding(2) var linear_sampler: sampler;

fn has_flag(flag: u32) -> bool {
    return (fluid.flags & flag) != 0u;
}

fn padded_cells() -> vec3u {
    return fluid.cells + 2u;
}

fn cell_index(cell: vec3u) -> u32 {
    let size = padded_cells();
    return cell.x + size.x * (cell.y + size.y * cell.z);
}

// The first of a block's four words of push, which follow the deposits of fuel.
fn push_index(cell: vec3u) -> u32 {
    let size = padded_cells();
    let blocks = (size + 1u) / 2u;
    let block = cell / 2u;
    return size.x * size.y * size.z + 4u * (block.x + blocks.x * (block.y + blocks.y * block.z));
}

fn is_interior(cell: vec3u) -> bool {
    return all(cell - 1u < fluid.cells);
}

// Which of a texel's three faces belong to a cell that is no ghost.
fn real_faces(cell: vec3u) -> vec3<bool> {
    let from_first = cell - 1u;
    return vec3(all(from_first < fluid.cells + X), all(from_first < fluid.cells + Y), all(from_first < fluid.cells + Z));
}

fn largest(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

fn max_speed() -> f32 {
    return min(MAX_TRAVEL * fluid.to_effect.scale * STEPS_PER_SECOND, LARGEST_HALF);
}

fn sample_grid(grid: texture_3d<f32>, at: vec3f) -> vec4f {
    return textureSampleLevel(grid, linear_sampler, at / vec3f(padded_cells()), 0.0);
}

fn sample_velocity(faces: texture_3d<f32>, at: vec3f) -> vec3f {
    return vec3(
        sample_grid(faces, at + vec3(0.5, 0.0, 0.0)).x,
        sample_grid(faces, at + vec3(0.0, 0.5, 0.0)).y,
        sample_grid(faces, at + vec3(0.0, 0.0, 0.5)).z,
    );
}

// A neighbour's texel, or the cell's own at the edge of the texture.
fn load_below(grid: texture_3d<f32>, cell: vec3u, axis: vec3u) -> vec4f {
    return textureLoad(grid, max(cell, axis) - axis, 0);
}

// Four numbers from 0 up to 1.
fn dither(seed: u32) -> vec4f {
    return (vec4f((vec4(hash_u32(seed)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) + 0.5) / 256.0;
}

// Rounds to normal half floats, up or down at random. Rounding to the nearest would lose every
// change of under half a last place, such as slow fading or a weak source.
fn dithered_half(values: vec4f, cell: vec3u, salt: u32) -> vec4f {
    let held = clamp(values, vec4(-LARGEST_HALF), vec4(LARGEST_HALF));
    let power = bitcast<vec4f>(bitcast<vec4u>(held) & vec4(0x7f800000u));
    let least = vec4(1.0 / 16384.0);
    let place = select(power / 1024.0, least, power < least);
    return floor(held / place + dither(cell_index(cell) + (fluid.step * 4u + salt) * 0x9e3779b9u)) * place;
}
