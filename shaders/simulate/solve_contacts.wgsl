// Collisions between particles, as balls. A step's worth of their motion is predicted in substeps, each
// a dispatch, since a spring can be stiffer by the square of their number. What the contacts did to a
// ball then goes to `update_particles`, which moves it in earnest.
//
// After the grids, `scratch` has `CONTACT_ROWS` for each sorted row of any grid.

/// Twice (position, velocity). A substep reads one pair and writes the other.
const CONTACT_STATES = 0u;
/// The sums so far of (its changes of velocity, whether it has touched a ball) and of its displacements.
const CONTACT_IMPULSE = 4u;
const CONTACT_SHIFT = 5u;
/// Words: the number of balls within reach, and then the sorted rows of the first `MAX_LISTED`.
const CONTACT_LIST = 6u;
const CONTACT_ROWS = 10u;
const MAX_LISTED = 15u;

const CONTACT_SUBSTEPS = 8u;
const SUBSTEP_SECONDS = STEP_SECONDS / f32(CONTACT_SUBSTEPS);

// A fast new contact is an impact, and is undone at once. Any other is a damped spring, which holds a
// pile up. These are shares for one substep, about the most that a close packing can have and stay stable.
const STIFFNESS = 0.125;
const DAMPING = 0.18;
const STABLE_CONTACTS = 12.0;
/// In diameters a second. Particles that are born on one spot ease apart at about this speed.
const PARTING_SPEED = 10.0;

/// A ball in one substep, and what its contacts add up to.
struct Ball {
    position: vec3f,
    velocity: vec3f,
    diameter: f32,
    bounce: f32,
    /// A contact is new if it began within this time, and an impact if it closes faster than `slowest_impact`.
    window: f32,
    slowest_impact: f32,
    /// Particles on one spot part along lines of their own.
    own_direction: vec3f,
    impact: vec3f,
    overlap: vec3f,
    spring: vec3f,
    contacts: f32,
}

fn contact_row(index: u32, row: u32) -> u32 {
    return GRID_ROWS * dispatch.count + row * dispatch.count + index;
}

fn contact_vector(index: u32, row: u32) -> vec3f {
    return bitcast<vec3f>(scratch[contact_row(index, row)].xyz);
}

fn set_contact_vector(index: u32, row: u32, vector: vec3f, last: u32) {
    scratch[contact_row(index, row)] = vec4u(bitcast<vec3u>(vector), last);
}

/// Whether sorted row `index` of the grids holds a living ball.
fn is_ball(index: u32) -> bool {
    return index < dispatch.count && (pairs[index].x & NO_CELL) == 0u
        && emitters[listed_slot(pairs[index].y).emitter].settings.ball_radius > 0.0;
}

/// Lists the balls that each may touch in this step.
@compute @workgroup_size(GROUP_THREADS)
fn list_contacts(invocation: Invocation) {
    let index = thread_index(invocation);
    if !is_ball(index) {
        return;
    }
    let emitter = listed_slot(pairs[index].y).emitter;
    let to_index = emitters[emitter].first_grid_slot - grid_list(emitter, GRID_PLACES);
    let own = index - to_index;
    let position = bitcast<vec3f>(scratch[own].xyz);
    let reach = contact_reach(emitter);
    var count = 0u;
    var walk: CellWalk;
    for (var nth = 0u; nth < 27u; nth++) {
        for (walk = enter_cell(emitter, walk, cell_of(emitter, position), nth); has_next(walk); walk.next += 1u) {
            let offset = position - bitcast<vec3f>(scratch[walk.next].xyz);
            if dot(offset, offset) <= reach * reach && walk.next != own {
                count += 1u;
                if count <= MAX_LISTED {
                    scratch[contact_row(index, CONTACT_LIST + count / 4u)][count % 4u] = walk.next + to_index;
                }
            }
        }
    }
    scratch[contact_row(index, CONTACT_LIST)].x = count;
    set_contact_vector(index, CONTACT_STATES, position, 0u);
    scratch[contact_row(index, CONTACT_STATES + 1u)] = scratch[own + grid_slots(emitter)];
    set_contact_vector(index, CONTACT_IMPULSE, vec3f(0.0), 0u);
    set_contact_vector(index, CONTACT_SHIFT, vec3f(0.0), 0u);
}

fn touch(ball: ptr<function, Ball>, other: u32, state: u32) {
    let offset = ball.position - contact_vector(other, state);
    let depth = ball.diameter - length(offset);
    if depth <= 0.0 {
        return;
    }
    let away = direction_or(offset, ball.own_direction);
    let closing = dot(contact_vector(other, state + 1u) - ball.velocity, away);
    if closing > ball.slowest_impact && depth <= closing * ball.window {
        ball.impact += away * (0.5 * closing * (1.0 + ball.bounce));
        ball.overlap += away * (0.5 * depth);
    } else {
        let easing = saturate(2.0 + 2.0 * closing / (PARTING_SPEED * ball.diameter));
        ball.spring += away * (max(STIFFNESS * depth / SUBSTEP_SECONDS + DAMPING * closing, 0.0) * easing);
    }
    ball.contacts += 1.0;
}

fn touch_neighbors(ball: ptr<function, Ball>, emitter: u32, index: u32, state: u32) {
    let count = scratch[contact_row(index, CONTACT_LIST)].x;
    if count <= MAX_LISTED {
        for (var nth = 1u; nth <= count; nth++) {
            touch(ball, scratch[contact_row(index, CONTACT_LIST + nth / 4u)][nth % 4u], state);
        }
        return;
    }
    // A part of the list would push a crowded ball to one side, so it walks the grid again.
    let to_index = emitters[emitter].first_grid_slot - grid_list(emitter, GRID_PLACES);
    let cell = cell_of(emitter, bitcast<vec3f>(scratch[index - to_index].xyz));
    var walk: CellWalk;
    for (var nth = 0u; nth < 27u; nth++) {
        for (walk = enter_cell(emitter, walk, cell, nth); has_next(walk); walk.next += 1u) {
            if walk.next + to_index != index {
                touch(ball, walk.next + to_index, state);
            }
        }
    }
}

/// Moves a ball for one substep, with a rough twin of `collide`, so that a pile has something to stand on.
fn move_among_colliders(ball: ptr<function, Ball>, emitter: u32) {
    let settings = &emitters[emitter].settings;
    let space = simulation_space(emitter);
    var position = point_to_world(space, ball.position);
    var velocity = vector_to_world(space, ball.velocity);
    var time = SUBSTEP_SECONDS;
    for (var met = 0u; met < 4u && any(velocity != vec3f(0.0)); met++) {
        let sweep = Sweep(position, velocity * time, settings.collision_radius * emitters[emitter].pose.scale, skin_at(position));
        let contact = first_contact(sweep, emitter, end_of_step()).contact;
        position += sweep.displacement * min(contact.at, 1.0);
        if contact.at > 1.0 {
            break;
        }
        time *= 1.0 - contact.at;
        let closing = max(-dot(velocity, contact.normal), 0.0);
        velocity += contact.normal * closing;
        velocity *= saturate(1.0 - settings.friction * closing / max(length(velocity), 1e-20));
    }
    ball.position = point_from_world(space, position);
    ball.velocity = vector_from_world(space, velocity);
}

/// Takes substep number `dispatch.first`.
@compute @workgroup_size(GROUP_THREADS)
fn solve_contacts(invocation: Invocation) {
    let index = thread_index(invocation);
    if !is_ball(index) {
        return;
    }
    let substep = dispatch.first;
    let listed = pairs[index].y;
    let slot = listed_slot(listed);
    let emitter = slot.emitter;
    let settings = &emitters[emitter].settings;
    let scale = emitter_in_simulation_space(emitter).scale;
    let acceleration = world_axes_in_simulation_space(emitter, emitters[emitter].acceleration);
    let state = CONTACT_STATES + substep % 2u * 2u;
    let key = particle_key(slot);

    var ball: Ball;
    ball.position = contact_vector(index, state);
    ball.velocity = contact_vector(index, state + 1u);
    ball.diameter = 2.0 * settings.ball_radius * scale;
    ball.bounce = settings.ball_bounce;
    ball.window = 1.01 * select(SUBSTEP_SECONDS, STEP_SECONDS, substep == 0u);
    ball.slowest_impact = 3.0 * length(acceleration) * STEP_SECONDS;
    ball.own_direction = direction_or(vec3f(keyed_random(key, 16u), keyed_random(key, 17u), keyed_random(key, 18u)) - 0.5, vec3f(0.0));
    touch_neighbors(&ball, emitter, index, state);

    let contacts = max(ball.contacts, 1.0);
    var spring = ball.spring * min(STABLE_CONTACTS / contacts, 1.0);
    spring *= min(0.5 * max(PARTING_SPEED * ball.diameter, scale) / max(length(spring), 1e-20), 1.0);
    let impulse = ball.impact / contacts + spring;
    let shift = ball.overlap / contacts;
    ball.position += shift;
    ball.velocity += impulse + acceleration * SUBSTEP_SECONDS;
    if settings.colliders != 0u && scratch[contact_row(index, CONTACT_LIST)].x > 0u {
        move_among_colliders(&ball, emitter);
    } else {
        ball.position += ball.velocity * SUBSTEP_SECONDS;
    }
    set_contact_vector(index, CONTACT_STATES + 2u - state, ball.position, 0u);
    set_contact_vector(index, CONTACT_STATES + 3u - state, ball.velocity, 0u);

    // The update applies the whole impulse from the start of the step, so the shift takes back what comes too early.
    let has_touched = scratch[contact_row(index, CONTACT_IMPULSE)].w | u32(ball.contacts > 0.0);
    let whole_impulse = contact_vector(index, CONTACT_IMPULSE) + impulse;
    var whole_shift = contact_vector(index, CONTACT_SHIFT) + shift - impulse * (f32(substep) * SUBSTEP_SECONDS);
    set_contact_vector(index, CONTACT_IMPULSE, whole_impulse, has_touched);
    set_contact_vector(index, CONTACT_SHIFT, whole_shift, 0u);
    if substep + 1u == CONTACT_SUBSTEPS && has_touched != 0u {
        // Substeps fall this much further than the update's exact parabola, and the springs have answered that.
        whole_shift += acceleration * (0.5 * SUBSTEP_SECONDS * STEP_SECONDS);
        let within = listed - emitters[emitter].first_page * PAGE_SLOTS;
        let kick = grid_list(emitter, GRID_KICKS) + within;
        let packed = whole_shift / neighbor_radius(emitter);
        scratch[grid_list(emitter, GRID_PULLS) + within].w = pack2x16float(packed.xy);
        scratch[kick] = vec4u(bitcast<vec3u>(bitcast<vec3f>(scratch[kick].xyz) + whole_impulse), pack2x16float(packed.zz));
    }
}
