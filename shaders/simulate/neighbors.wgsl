// Walks a particle's neighbours in an order that is always the same, for flocking, for collisions
// between particles, and for kernels.

/// Only the oldest particles of a crowded cell are seen, so that a clump cannot stall the GPU.
const MOST_IN_A_CELL = 64u;

/// Where the particle was at the start of the step.
var<private> neighbor_centre: vec3f;

struct NeighborWalk {
    /// How many of the 27 cells around the centre have been entered.
    cells: u32,
    key: u32,
    /// The next grid slot to look at, and how many more of this cell may be.
    next: u32,
    allowance: u32,
    position: vec3f,
    velocity: vec3f,
}

var<private> neighbor_walk: NeighborWalk;

/// The first of the grid slots from `first` to `end` whose key is at least `key`.
fn first_in_cell(key: u32, first: u32, end: u32) -> u32 {
    var found = first;
    for (var stride = 1u << firstLeadingBit(end - first); stride > 0u; stride >>= 1u) {
        if found + stride <= end && scratch[2u * (found + stride - 1u)].w < key {
            found += stride;
        }
    }
    return found;
}

fn host_neighbors_restart() {
    neighbor_walk = NeighborWalk();
}

fn host_neighbors_next() -> bool {
    let run = host_slot.run;
    if !INTERACTING || runs[run].grid == 0u {
        return false;
    }
    let radius = neighbor_radius(run);
    let first = runs[run].first_grid_slot;
    let end = first + runs[run].page_count * PAGE_SLOTS;
    let walk = &neighbor_walk;
    loop {
        let entry = scratch[2u * min(walk.next, end - 1u)];
        if walk.allowance > 0u && walk.next < end && entry.w == walk.key {
            walk.next += 1u;
            walk.allowance -= 1u;
            walk.position = bitcast<vec3f>(entry.xyz);
            let offset = walk.position - neighbor_centre;
            if dot(offset, offset) <= radius * radius {
                let motion = scratch[2u * walk.next - 1u];
                walk.velocity = bitcast<vec3f>(motion.xyz);
                if motion.w != host_slot.index {
                    return true;
                }
            }
        } else if walk.cells < 27u {
            let side = vec3i(vec3u(walk.cells, walk.cells / 3u, walk.cells / 9u) % 3u) - 1;
            let key = cell_key(cell_of(neighbor_centre, radius) + side);
            // A cell that was walked to its end is followed directly by the next along X.
            if walk.allowance == 0u || key != walk.key + 1u {
                walk.next = first_in_cell(key, first, end);
            }
            walk.cells += 1u;
            walk.key = key;
            walk.allowance = MOST_IN_A_CELL;
        } else {
            break;
        }
    }
    return false;
}

fn host_neighbor_position() -> vec3f {
    return neighbor_walk.position;
}

fn host_neighbor_velocity() -> vec3f {
    return neighbor_walk.velocity;
}

fn meet_neighbors(push: ptr<function, Push>, p: ptr<function, Particle>, dt: f32) {
    let settings = emitters[host_emitter()].neighbors;
    let flocking = heap_values(settings).yzw;
    let scale = emitter_in_simulation_space(host_slot.run).scale;
    let touching = 2.0 * heap_values(settings + 1u).x * scale;
    if settings == 0u || (all(flocking == vec3f(0.0)) && touching == 0.0) {
        return;
    }
    let radius = neighbor_radius(host_slot.run);
    let bounce = heap_values(settings + 1u).y;
    // Particles on one spot part along lines of their own.
    let key = host_particle_key();
    let own_way = heading_in_cap(2.0, vec2f(keyed_random(key, 16u), keyed_random(key, 17u)));

    var crowding = vec3f(0.0);
    var to_centre = vec3f(0.0);
    var to_flow = vec3f(0.0);
    var count = 0.0;
    var impulse = vec3f(0.0);
    var overlap = vec3f(0.0);
    var contacts = 0.0;
    host_neighbors_restart();
    while host_neighbors_next() {
        let offset = p.position - neighbor_walk.position;
        let relative = p.velocity - neighbor_walk.velocity;
        let distance = length(offset);
        let away = direction_or(offset, own_way);
        crowding += away * (1.0 - distance / radius);
        to_centre -= offset;
        to_flow -= relative;
        count += 1.0;
        if distance < touching {
            impulse += away * (max(-dot(relative, away), 0.0) * 0.5 * (1.0 + bounce));
            overlap += away * (touching - distance);
            contacts += 1.0;
        }
    }
    host_neighbors_restart();

    push.acceleration += crowding * (flocking.x * scale);
    push.acceleration += to_centre * (flocking.z * scale / (radius * max(count, 1.0)));
    p.velocity += to_flow * ((1.0 - exp(-flocking.y * dt)) / max(count, 1.0));
    // Sharing out among the contacts keeps a pile from overshooting.
    p.velocity += impulse / max(contacts, 1.0);
    push.shove += overlap * (0.5 * min(dt * STEPS_PER_SECOND, 1.0) * inverseSqrt(max(contacts, 1.0)));
}
