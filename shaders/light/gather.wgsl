// Lists the particles that are lights, or those that cast shadows. A thread takes a slot.
//
// Past the budget this is priority sampling. A source's priority is its importance over a random number
// that it keeps for life. Those near a threshold fade out, and the rest are brightened by what they stand
// for, so the total is kept. The threshold follows the priorities continuously, so no source pops.

const CHANNEL_PRIORITY = 48u;
// Priorities are counted in this many bins, four to each doubling.
const PRIORITY_BINS = THREADS;
const LEAST_PRIORITY = 1.0 / 4294967296.0;

struct Selection {
    histogram: array<atomic<u32>, PRIORITY_BINS>,
    threshold: f32,
    // Each slot's priority as bits, or 0. Then each workgroup's count of the sources that it keeps.
    words: array<u32>,
}

@group(2) @binding(1) var<storage, read_write> selection: Selection;
@group(2) @binding(2) var<storage, read_write> list: SourceList;

struct Candidate {
    // In view space.
    source: LightSource,
    // 0 for a slot that holds no source.
    importance: f32,
    random: f32,
}

fn slot_count() -> u32 {
    return params.cluster_count * CLUSTER_ITEMS;
}

fn load_candidate(slot: u32) -> Candidate {
    let drawable = load_drawable(find_drawable(slot / CLUSTER_ITEMS));
    let particle = load_particle(drawable, slot - drawable.first_cluster * CLUSTER_ITEMS);
    let settings = materials[drawable.material].source;
    let color = particle_color(drawable, particle);
    let scale = drawable.scale;
    var source = LightSource(point_in_view(particle.position), settings.range * scale, max(color.rgb, vec3(0.0)), settings.radius * scale);
    // A scaled instance lights its scaled surroundings as before.
    source.color *= saturate(color.a) * settings.intensity * scale * scale;
    var power = luminance_of(source.color);
    if params.gathered_section == SECTION_CASTERS {
        source.range = 0.5 * abs(particle_size(drawable, particle));
        source.color = vec3(saturate(color.a) * settings.shadow);
        power = source.color.x * source.range * source.range;
    }
    let gap = max(length(source.position) - source.range, 0.0);
    let importance = power / (1.0 + gap * gap);
    // Comparing bits also rejects what is not a number.
    let is_finite = all(bitcast<vec3u>(abs(vec3(power, source.range, dot(source.position, source.position)))) < vec3(bitcast<u32>(1e24)));
    let is_source = particle.alive && is_finite && source.range > 1e-6 && importance > LEAST_PRIORITY;
    return Candidate(source, select(0.0, importance, is_source), max(keyed_random(particle.key, CHANNEL_PRIORITY), 1e-7));
}

@compute @workgroup_size(THREADS)
fn weigh_sources(invocation: Invocation) {
    let slot = thread_index(invocation);
    if slot >= slot_count() {
        return;
    }
    let candidate = load_candidate(slot);
    let priority = candidate.importance / candidate.random;
    selection.words[slot] = bitcast<u32>(priority);
    if priority > 0.0 {
        let bin = min(u32(4.0 * (log2(priority) + 32.0)), PRIORITY_BINS - 1u);
        atomicAdd(&selection.histogram[bin], 1u);
    }
}

// Finds the priority that the budget's last source has, and eases it in as the count goes to twice the budget.
@compute @workgroup_size(THREADS)
fn choose_threshold(@builtin(local_invocation_index) thread: u32) {
    let bin = PRIORITY_BINS - 1u - thread;
    let count = atomicExchange(&selection.histogram[bin], 0u);
    let sums = prefix_sum(thread, count);
    if sums.y <= SOURCE_BUDGET {
        if thread == 0u {
            selection.threshold = 0.0;
        }
    } else if sums.x <= SOURCE_BUDGET && sums.x + count > SOURCE_BUDGET {
        let within = 1.0 - f32(SOURCE_BUDGET - sums.x) / f32(count);
        let excess = saturate(f32(sums.y - SOURCE_BUDGET) / f32(SOURCE_BUDGET));
        selection.threshold = exp2((f32(bin) + within) / 4.0 - 32.0) * excess;
    }
}

fn is_kept(slot: u32) -> bool {
    return slot < slot_count() && bitcast<f32>(selection.words[slot]) > selection.threshold;
}

@compute @workgroup_size(THREADS)
fn count_sources(invocation: Invocation) {
    let slot = thread_index(invocation);
    let kept = prefix_sum(invocation.local, u32(is_kept(slot))).y;
    if invocation.local == 0u && slot < slot_count() {
        selection.words[slot_count() + group_index(invocation)] = kept;
    }
}

// A source's fade, over the mean fade of all that are as important.
fn sampling_weight(candidate: Candidate) -> f32 {
    if candidate.importance >= 2.0 * selection.threshold {
        return 1.0;
    }
    let share = candidate.importance / selection.threshold;
    let mean = select(2.0 - 0.25 * share - 1.0 / share, 0.75 * share, share <= 1.0);
    return saturate(2.0 - 2.0 * candidate.random / share) / mean;
}

// Keeps the order of the slots, so that sums of light are the same in every run.
@compute @workgroup_size(THREADS)
fn write_sources(invocation: Invocation) {
    let slot = thread_index(invocation);
    let groups = (slot_count() + THREADS - 1u) / THREADS;
    var earlier = 0u;
    for (var group = invocation.local; group < min(group_index(invocation), groups); group += THREADS) {
        earlier += selection.words[slot_count() + group];
    }
    let first = prefix_sum(invocation.local, earlier).y;
    workgroupBarrier();
    let kept = is_kept(slot);
    let sums = prefix_sum(invocation.local, u32(kept));
    if kept && first + sums.x < 2u * SOURCE_BUDGET {
        let candidate = load_candidate(slot);
        var source = candidate.source;
        source.color *= sampling_weight(candidate);
        if params.gathered_section == SECTION_CASTERS {
            source.position = in_sun_space(source.position, params.to_sun);
        }
        list.sources[params.host_lights + first + sums.x] = source;
    }
    if slot == slot_count() - 1u {
        list.count = params.host_lights + min(first + sums.y, 2u * SOURCE_BUDGET);
    }
}
