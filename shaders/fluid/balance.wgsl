// Sums the smoke before and after advection, and settles what the rest of the step multiplies it by.
//
// Semi-Lagrangian advection gains and loses a little in every step. Scaling all the smoke by the ratio
// of the two sums keeps its total. The sums are taken in a fixed order, so they repeat exactly.

@group(1) @binding(0) var advected_gas: texture_3d<f32>;
@group(1) @binding(1) var impulses: texture_3d<f32>;
// The two sums over each workgroup's cells.
@group(1) @binding(2) var<storage, read_write> partial_sums: array<vec2f>;
@group(1) @binding(3) var<storage, read_write> status: FluidStatus;
// Its first word, which is a ghost cell's, says whether any particle has fed the fluid in this step.
@group(1) @binding(4) var<storage, read_write> smoke_deposits: array<u32>;

// A workgroup sums 8 by 8 columns of this many cells.
const SUMMED_LAYERS = 16u;
const SUM_THREADS = 64u;
// A larger error than this is no rounding, and spreading it over all the smoke would show.
const MAX_SMOKE_CORRECTION = 0.05;
// A moving wall takes a whole layer of cells at once, whose smoke it has been pushing ahead over several steps.
const MAX_MOVING_WALL_CORRECTION = 0.5;
// The gas fades out over this share of the time that it lingers for.
const FADING_SHARE = 0.25;

var<workgroup> thread_sums: array<vec2f, SUM_THREADS>;

fn sum_of_threads() -> vec2f {
    var sum = vec2(0.0);
    for (var thread = 0u; thread < SUM_THREADS; thread++) {
        sum += thread_sums[thread];
    }
    return sum;
}

fn summing_groups() -> vec3u {
    let side = vec3(8u, 8u, SUMMED_LAYERS);
    return (fluid.cells + side - 1u) / side;
}

@compute @workgroup_size(8, 8)
fn sum_smoke(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    var sum = vec2(0.0);
    for (var layer = 0u; layer < SUMMED_LAYERS; layer++) {
        // Past the grid this reads ghost cells, which are empty.
        let cell = min(vec3(id.xy, id.z * SUMMED_LAYERS + layer), fluid.cells) + 1u;
        sum += vec2(textureLoad(impulses, cell, 0).w, textureLoad(advected_gas, cell, 0).x);
    }
    thread_sums[thread] = sum;
    workgroupBarrier();
    if thread == 0u {
        let groups = summing_groups();
        partial_sums[group.x + groups.x * (group.y + groups.y * group.z)] = sum_of_threads();
    }
}

@compute @workgroup_size(SUM_THREADS)
fn balance_smoke(@builtin(local_invocation_index) thread: u32) {
    let groups = summing_groups();
    var sum = vec2(0.0);
    for (var index = thread; index < groups.x * groups.y * groups.z; index += SUM_THREADS) {
        sum += partial_sums[index];
    }
    thread_sums[thread] = sum;
    workgroupBarrier();
    if thread != 0u {
        return;
    }
    let total = sum_of_threads();
    let ratio = select(1.0, total.x / max(total.y, 1e-20), total.y > 0.0);
    let most = select(MAX_SMOKE_CORRECTION, MAX_MOVING_WALL_CORRECTION, has_flag(FLUID_HAS_MOVING_WALLS));
    status.smoke_scale = clamp(ratio, 1.0 - most, 1.0 + most);

    let is_fed = (smoke_deposits[0] | status.is_carrying) != 0u;
    status.is_carrying = 0u;
    smoke_deposits[0] = 0u;
    status.is_starting = u32(is_fed && status.steps_left == 0u);
    status.steps_left = select(clamp(status.steps_left, 1u, fluid.linger_steps) - 1u, fluid.linger_steps, is_fed);
    let left = f32(status.steps_left);
    status.fade = select(1.0, left / (left + 1.0), left < FADING_SHARE * f32(fluid.linger_steps));
}
