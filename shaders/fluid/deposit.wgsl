// Adds what a source's particles give to the cells that they cover. `dispatch.lanes` threads share a
// particle. The sums are integers, so the order of the additions does not matter.

// Its first word says that the fluid has been fed: see balance.wgsl.
@group(1) @binding(4) var<storage, read_write> smoke_deposits: array<atomic<u32>>;
@group(1) @binding(5) var<storage, read_write> heat_deposits: array<atomic<u32>>;
@group(1) @binding(6) var<storage, read_write> fuel_and_push: array<atomic<u32>>;
@group(1) @binding(7) var<storage> walls: array<u32>;

// A smaller ball could fall between the centres of cells. It is spread this far, and made fainter.
const LEAST_RADIUS = 0.75;
// Up to this many cells, a ball's weights are summed. Past it, their integral is close enough.
const MAX_SUMMED_CELLS = 216u;
const BALL_VOLUME = 4.1887902;

// A ball that has moved in a line through the step, in cell coordinates.
struct SweptBall {
    start: vec3f,
    end: vec3f,
    radius: f32,
}

// A box of cells.
struct CellRange {
    first: vec3i,
    size: vec3u,
}

fn coverage(ball: SweptBall, cell: vec3i) -> f32 {
    return saturate(ball.radius + 0.5 - length(offset_from_segment(vec3f(cell) + 0.5, ball.start, ball.end)));
}

fn cells_under(ball: SweptBall, low: vec3f, high: vec3f) -> CellRange {
    let first = clamp(ceil(min(ball.start, ball.end) - ball.radius - 1.0), low, high);
    let end = clamp(ceil(max(ball.start, ball.end) + ball.radius), low, high);
    return CellRange(vec3i(first), vec3u(end - first));
}

fn nth_cell(range: CellRange, nth: u32) -> vec3i {
    let row = nth / range.size.x;
    return range.first + vec3i(vec3(nth % range.size.x, row % range.size.y, row / range.size.y));
}

fn total_coverage(ball: SweptBall) -> f32 {
    let range = cells_under(ball, vec3(-1e6), vec3(1e6));
    let size = vec3f(range.size);
    if size.x * size.y * size.z > f32(MAX_SUMMED_CELLS) {
        let squared = ball.radius * ball.radius;
        return BALL_VOLUME * (ball.radius * (squared + 0.25) + 0.75 * distance(ball.start, ball.end) * (squared + 1.0 / 12.0));
    }
    var sum = 0.0;
    for (var nth = 0u; nth < range.size.x * range.size.y * range.size.z; nth++) {
        sum += coverage(ball, nth_cell(range, nth));
    }
    return sum;
}

// An actor hides nothing, so that a ball on its skin feeds both sides, wherever rounding has put its centre.
fn first_actor(sweep: Sweep, posed: u32) -> f32 {
    return 2.0;
}

// `own_clearance` is that of the particle's cell, or 0 if it is outside the grid.
fn is_hidden(cell: vec3u, particle: vec3f, own_clearance: f32) -> bool {
    let point = vec3f(cell) + TESTED_POINT;
    let free = own_clearance + clearance(walls[cell_index(cell)]);
    return largest(abs(point - particle)) + 2.0 > free && first_obstacle(particle, point) <= 1.0;
}

fn add_to_cell(cell: vec3u, amounts: vec4f, velocity: vec3f, key: u32) {
    let index = cell_index(cell);
    let seed = key + index * 0x9e3779b9u;
    let units = vec4u(amounts * vec4(1.0, 1.0, 1.0, PUSH_UNITS) + dither(seed));
    if units.x > 0u {
        atomicAdd(&smoke_deposits[index], units.x);
    }
    if units.y > 0u {
        atomicAdd(&heat_deposits[index], units.y);
    }
    if units.z > 0u {
        atomicAdd(&fuel_and_push[index], units.z);
    }
    if units.w > 0u {
        let first = push_index(cell);
        let momentum = bitcast<vec3u>(vec3i(floor(velocity * f32(units.w) + dither(~seed).xyz)));
        atomicAdd(&fuel_and_push[first], momentum.x);
        atomicAdd(&fuel_and_push[first + 1u], momentum.y);
        atomicAdd(&fuel_and_push[first + 2u], momentum.z);
        atomicAdd(&fuel_and_push[first + 3u], units.w);
    }
}

@compute @workgroup_size(PAGE_SLOTS)
fn deposit_sources(invocation: Invocation) {
    let thread = group_index(invocation) * PAGE_SLOTS + invocation.local;
    let slot_number = thread / dispatch.lanes;
    if slot_number >= dispatched_slots() {
        return;
    }
    let page = dispatched_page(slot_number);
    let slot = slot_in(page, slot_number % PAGE_SLOTS);
    let emitter = &emitters[slot.emitter];
    if slot_number % PAGE_SLOTS >= page.filled && slot.id - emitter.first_born >= emitter.born {
        return;
    }
    // The part of this step that it lived through.
    let age = stream_values(slot, 0u).w;
    let lived = saturate(min(age, 1.0) - max(age - stream_values(slot, 1u).w * STEPS_PER_SECOND, 0.0));
    if lived <= 0.0 {
        return;
    }
    if thread % dispatch.lanes == 0u && atomicLoad(&smoke_deposits[0]) == 0u {
        atomicStore(&smoke_deposits[0], 1u);
    }

    let key = particle_key(slot);
    let now = sample_particle_at(slot, 0.0);
    let grid = grid_pose();
    let end = point_from_world(grid, now.position);
    let travel = point_from_world(grid, sample_particle_at(slot, min(age, 1.0)).position) - end;
    let size = base_size(slot, key) * dispatch.size_scale * heap_curve(dispatch.size_curve, now.life);
    let radius = min(0.5 * abs(size) / fluid.to_effect.scale, 1e5);
    let ball = SweptBall(end + travel * min(MAX_TRAVEL / max(length(travel), 1e-6), 1.0), end, max(radius, LEAST_RADIUS));
    let range = cells_under(ball, vec3(1.0), vec3f(fluid.cells + 1u));
    let count = range.size.x * range.size.y * range.size.z;
    if thread % dispatch.lanes >= count {
        return;
    }
    let strength = lived * max(heap_curve(dispatch.amount_curve, now.life), 0.0);
    let amounts = dispatch.amounts * (strength * BALL_VOLUME * radius * radius * radius / total_coverage(ball));
    let velocity = clamp(vector_from_world(grid, now.velocity) * (fluid.to_effect.scale / max_speed()), vec3(-1.0), vec3(1.0));
    var own_clearance = 0.0;
    if all(end >= vec3(0.0)) && all(end < vec3f(padded_cells())) {
        own_clearance = clearance(walls[cell_index(vec3u(end))]);
    }
    for (var nth = thread % dispatch.lanes; nth < count; nth += dispatch.lanes) {
        let cell = nth_cell(range, nth);
        let covered = coverage(ball, cell);
        if covered > 0.0 && !(has_flag(FLUID_HAS_WALLS) && is_hidden(vec3u(cell), end, own_clearance)) {
            add_to_cell(vec3u(cell), amounts * covered, velocity, hash_u32(key ^ fluid.step));
        }
    }
}
