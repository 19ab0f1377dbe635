// Lists each ribbon's living particles, oldest first, with their distances along it.
//
// A ribbon has a header in `work` that holds its count of points and its length. Each point then
// has two entries: its world position and slot, then its distance from the tail and whether a gap
// separates it from the point before.

// Distances are whole numbers of these, so that their sums are exact in any order.
const UNITS_PER_METRE = 4096.0;

fn ribbon_header(drawable: Drawable) -> u32 {
    return params.first_ribbon_entry + drawable.offset;
}

fn ribbon_point_entry(drawable: Drawable, point: u32) -> u32 {
    return ribbon_header(drawable) + 1u + point * 2u;
}

// The position and `teleports_at_birth` of each living particle in the current round.
var<workgroup> living: array<vec4f, THREADS>;

// One workgroup takes one drawable.
@compute @workgroup_size(THREADS)
fn list_ribbon_points(invocation: Invocation) {
    let thread = invocation.local;
    let index = group_index(invocation);
    let drawable = load_drawable(min(index, params.drawable_count - 1u));
    if thread == 0u {
        let is_ribbon = index < params.drawable_count && materials[drawable.material].form == FORM_RIBBON;
        addends[0] = select(0u, emitters[drawable.emitter].page_count * PAGE_SLOTS, is_ribbon);
    }
    let slots = workgroupUniformLoad(&addends[0]);
    // The count and the length so far.
    var total = vec2(0u);
    var last_of_round = vec4(0.0);
    for (var first = 0u; first < slots; first += THREADS) {
        let slot = first + thread;
        let particle = load_particle(drawable, min(slot, slots - 1u));
        let alive = slot < slots && particle.alive;
        let own = vec4(particle.position, f32(teleports_at_birth(particle.slot)));
        let rank = prefix_sum(thread, u32(alive));
        if alive {
            living[rank.x] = own;
        }
        workgroupBarrier();
        let previous = select(living[max(rank.x, 1u) - 1u], last_of_round, rank.x == 0u);
        last_of_round = select(living[max(rank.y, 1u) - 1u], last_of_round, rank.y == 0u);
        let metres = distance(previous.xyz, own.xyz);
        let follows_gap = total.x + rank.x == 0u || previous.w != own.w || metres > materials[drawable.material].break_length;
        let units = select(0u, u32(metres * UNITS_PER_METRE + 0.5), alive && !follows_gap);
        let lengths = prefix_sum(thread, units);
        if alive {
            let entry = ribbon_point_entry(drawable, total.x + rank.x);
            work[entry] = vec4(bitcast<vec3u>(particle.position), slot);
            work[entry + 1u] = vec4(total.y + lengths.x + units, u32(follows_gap), 0u, 0u);
        }
        total += vec2(rank.y, lengths.y);
    }
    if thread == 0u && slots > 0u {
        work[ribbon_header(drawable)] = vec4(total, 0u, 0u);
    }
}
