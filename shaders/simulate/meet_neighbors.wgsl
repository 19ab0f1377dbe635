// Flocking, and collisions between particles. A thread takes a row of the sorted grid, so that the
// threads of a group look at the same few cells: in the order of the pool, this is ten times slower.

// A new contact is an impact, and is undone at once. A lasting one is a damped spring, which holds a
// pile up. These are shares for one step, about the most that ten contacts can have and stay stable.
const STIFFNESS = 0.25;
const DAMPING = 0.1;
const STABLE_CONTACTS = 10.0;
/// In diameters a second. Particles that are born on one spot ease apart at about this speed.
const PARTING_SPEED = 10.0;

@compute @workgroup_size(GROUP_THREADS)
fn meet_neighbors(invocation: Invocation) {
    let index = thread_index(invocation);
    if index >= batch.count || (pairs[index].x & NO_CELL) != 0u {
        return;
    }
    let listed = pairs[index].y;
    let slot = listed_slot(listed);
    let run = slot.run;
    let settings = emitters[runs[run].emitter].neighbors;
    let scale = emitter_in_simulation_space(run).scale;
    let radius = neighbor_radius(run);
    let flocking = heap_values(settings).yzw;
    let touching = 2.0 * heap_values(settings + 1u).x * scale;
    let bounce = heap_values(settings + 1u).y;
    let own = grid_list(run, GRID_PLACES) + index - runs[run].first_grid_slot;
    let to_motion = grid_slots(run);
    let position = bitcast<vec3f>(scratch[own].xyz);
    let velocity = bitcast<vec3f>(scratch[own + to_motion].xyz);
    // Particles on one spot part along lines of their own.
    let key = particle_key(slot);
    let own_way = direction_or(vec3f(keyed_random(key, 16u), keyed_random(key, 17u), keyed_random(key, 18u)) - 0.5, vec3f(0.0));

    var crowding = vec3f(0.0);
    var to_centre = vec3f(0.0);
    var to_flow = vec3f(0.0);
    var count = 0.0;
    var impulse = vec3f(0.0);
    var spring = vec3f(0.0);
    var overlap = vec3f(0.0);
    var contacts = 0.0;
    var walk: CellWalk;
    let cells = select(27u, 0u, all(flocking == vec3f(0.0)) && touching == 0.0);
    for (var nth = 0u; nth < cells; nth++) {
        for (walk = enter_cell(run, walk, cell_of(position, radius), nth); has_next(walk); walk.next += 1u) {
            let offset = position - bitcast<vec3f>(scratch[walk.next].xyz);
            if dot(offset, offset) > radius * radius || walk.next == own {
                continue;
            }
            let relative = velocity - bitcast<vec3f>(scratch[walk.next + to_motion].xyz);
            let distance = length(offset);
            let away = direction_or(offset, own_way);
            crowding += away * (1.0 - distance / radius);
            to_centre -= offset;
            to_flow -= relative;
            count += 1.0;
            if distance < touching {
                let closing = -dot(relative, away);
                let depth = touching - distance;
                if depth <= closing * STEP_SECONDS * 1.01 {
                    impulse += away * (0.5 * closing * (1.0 + bounce));
                    overlap += away * (0.5 * depth);
                } else {
                    let easing = saturate(2.0 + 2.0 * closing / (PARTING_SPEED * touching));
                    spring += away * (max(STIFFNESS * depth * STEPS_PER_SECOND + DAMPING * closing, 0.0) * easing);
                }
                contacts += 1.0;
            }
        }
    }

    let pull = (crowding * flocking.x + to_centre * (flocking.z / (radius * max(count, 1.0)))) * scale;
    spring *= min(STABLE_CONTACTS / max(contacts, 1.0), 1.0);
    spring *= min(max(PARTING_SPEED * touching, scale) / max(length(spring), 1e-20), 1.0);
    let steering = to_flow * ((1.0 - exp(-flocking.y * STEP_SECONDS)) / max(count, 1.0));
    let kick = steering + impulse / max(contacts, 1.0) + spring;
    let shove = overlap / (max(contacts, 1.0) * radius);
    let within = listed - runs[run].first_page * PAGE_SLOTS;
    scratch[grid_list(run, GRID_PULLS) + within] = vec4u(bitcast<vec3u>(pull), pack2x16float(shove.xy));
    scratch[grid_list(run, GRID_KICKS) + within] = vec4u(bitcast<vec3u>(kick), pack2x16float(shove.zz));
}
