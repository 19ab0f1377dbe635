// Separation, alignment and cohesion. A thread takes a row of the sorted grid, so that the threads of
// a group look at the same few cells: in the order of the pool, this is ten times slower.

@compute @workgroup_size(GROUP_THREADS)
fn flock(invocation: Invocation) {
    let index = thread_index(invocation);
    if index >= dispatch.count || (pairs[index].x & NO_CELL) != 0u {
        return;
    }
    let listed = pairs[index].y;
    let slot = listed_slot(listed);
    let emitter = slot.emitter;
    let radius = neighbor_radius(emitter);
    let flocking = emitters[emitter].settings.flocking;
    let own = grid_list(emitter, GRID_PLACES) + index - emitters[emitter].first_grid_slot;
    let to_motion = grid_slots(emitter);
    let position = bitcast<vec3f>(scratch[own].xyz);
    let velocity = bitcast<vec3f>(scratch[own + to_motion].xyz);
    let cell = cell_of(emitter, position);
    // Particles on one spot part along lines of their own.
    let key = particle_key(slot);
    let own_direction = direction_or(vec3f(keyed_random(key, 16u), keyed_random(key, 17u), keyed_random(key, 18u)) - 0.5, vec3f(0.0));

    var crowding = vec3f(0.0);
    var to_centre = vec3f(0.0);
    var to_flow = vec3f(0.0);
    var count = 0.0;
    var walk: CellWalk;
    let cells = select(27u, 0u, all(flocking == vec3f(0.0)));
    for (var nth = 0u; nth < cells; nth++) {
        for (walk = enter_cell(emitter, walk, cell, nth); has_next(walk); walk.next += 1u) {
            let offset = position - bitcast<vec3f>(scratch[walk.next].xyz);
            if dot(offset, offset) > radius * radius || walk.next == own {
                continue;
            }
            crowding += direction_or(offset, own_direction) * (1.0 - length(offset) / radius);
            to_centre -= offset;
            to_flow -= velocity - bitcast<vec3f>(scratch[walk.next + to_motion].xyz);
            count += 1.0;
        }
    }

    let pull = (crowding * flocking.x + to_centre * (flocking.z / (radius * max(count, 1.0)))) * emitter_in_simulation_space(emitter).scale;
    let steering = to_flow * ((1.0 - exp(-flocking.y * STEP_SECONDS)) / max(count, 1.0));
    let within = listed - emitters[emitter].first_page * PAGE_SLOTS;
    scratch[grid_list(emitter, GRID_PULLS) + within] = vec4u(bitcast<vec3u>(pull), 0u);
    scratch[grid_list(emitter, GRID_KICKS) + within] = vec4u(bitcast<vec3u>(steering), 0u);
}
