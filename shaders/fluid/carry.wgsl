// The force `Fluid`: before the particles take a step, it draws their velocities toward the gas's.

@group(1) @binding(4) var velocity: texture_3d<f32>;
@group(1) @binding(5) var<storage, read_write> status: FluidStatus;

// The address of the emitter's `dispatch.index`th fluid force. They lie among its constant forces.
fn dispatched_force() -> u32 {
    let settings = &emitters[dispatch.emitter].settings;
    var skipped = 0u;
    for (var index = 0u; index < settings.force_ends.x; index++) {
        let address = settings.forces + index * FORCE_ROWS;
        if heap[address].x == FORCE_FLUID {
            if skipped == dispatch.index {
                return address;
            }
            skipped++;
        }
    }
    return 0u;
}

@compute @workgroup_size(PAGE_SLOTS)
fn carry_particles(invocation: Invocation) {
    let slot_number = group_index(invocation) * PAGE_SLOTS + invocation.local;
    if slot_number >= dispatched_slots() {
        return;
    }
    let page = dispatched_page(slot_number);
    let slot = slot_in(page, invocation.local);
    let place = stream_values(slot, 0u);
    let motion = stream_values(slot, 1u);
    if invocation.local >= page.filled || place.w < 0.0 || place.w >= death_age(motion.w) {
        return;
    }
    if has_flag(FLUID_RUNS_FOR_PARTICLES) {
        status.is_carrying = 1u;
    }
    let space = simulation_space(slot.emitter);
    let grid = grid_pose();
    let shift = select(emitters[slot.emitter].anchor_shift, vec3(0.0), is_local(slot.emitter));
    let at = point_from_world(grid, point_to_world(space, place.xyz + shift));
    if status.steps_left == 0u || any(at < vec3(0.5)) || any(at > vec3f(padded_cells()) - 0.5) {
        return;
    }
    let force = load_fluid_force(dispatched_force(), life_fraction_of(slot, place.w + 0.5, motion.w));
    let flow = vector_from_world(space, vector_to_world(grid, sample_velocity(velocity, at) / fluid.to_effect.scale));
    let carried = mix(flow, motion.xyz, exp(-force.rate * max(force.over_life, 0.0) * STEP_SECONDS));
    pool[slot.index + PAGE_SLOTS] = bitcast<vec4u>(vec4(carried, motion.w));
}
