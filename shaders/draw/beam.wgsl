// The spines of beams. Each is worked out from its two ends and its particle's key, so nothing is stored.
//
// A beam is a tree of branches: the trunk, its forks, and their twigs. A particle's quads are the
// trunk's segments, and then those of each fork followed by its twigs.

const HAS_BEAMS = true;

// This takes three channels.
const CHANNEL_BEAM_SCATTER = 56u;
// Forks leave between these fractions of what they leave.
const FORK_ROOTS = vec2(0.12, 0.85);

// One unbranched run of a beam, in world space.
struct Branch {
    start: vec3f,
    // From its start to its end.
    span: vec3f,
    bend: vec3f,
    // Unit vectors across it, along which the noise pushes.
    right: vec3f,
    up: vec3f,
    key: u32,
    // The fraction of the trunk at which it starts, and how much of the trunk's length it has.
    first_along: f32,
    share: f32,
    // The fraction of its own length that is drawn.
    reach: f32,
    // At its root, as shares of the trunk's.
    width: f32,
    opacity: f32,
    is_fork: bool,
    segments: i32,
    // The segment that is being built.
    segment: i32,
}

// The value of one cell of noise, from -1 to 1 on each axis. Each axis swings at a rate of its own.
fn beam_noise_cell(key: u32, cell: f32, swings: f32) -> vec2f {
    let bits = hash_u32(key + bitcast<u32>(i32(cell)) * 0x9e3779b1u);
    let random = vec4f((vec4(bits) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 256.0;
    return sin(fract(random.xy + swings * (0.5 + random.zw)) * FULL_TURN);
}

// The noise at a fraction of a branch, less the line between its values at the two ends, which pins those.
fn beam_noise(drawable: Drawable, branch: Branch, age: f32, fraction: f32) -> vec2f {
    let beam = &materials[drawable.material].beam;
    let metres = length(branch.span) / drawable.scale;
    let weights = vec3(1.0, fraction - 1.0, -fraction);
    var cells = (vec3(fraction, 0.0, 1.0) * metres - beam.scroll * age) * beam.frequency;
    // A short fork with the trunk's noise would be a scribble.
    var amplitude = beam.amplitude * drawable.scale * select(1.0, sqrt(min(branch.share, 1.0)), branch.is_fork);
    var sum = vec2(0.0);
    for (var octave = 0u; octave < beam.octaves; octave++) {
        let key = hash_u32(branch.key + octave);
        // The shift keeps the octaves' corners apart.
        let shifted = cells + f32(key >> 24u) / 256.0;
        for (var place = 0; place < 3; place++) {
            let cell = floor(shifted[place]);
            let t = shifted[place] - cell;
            let blend = mix(t, t * t * (3.0 - 2.0 * t), beam.smoothness);
            let value = mix(beam_noise_cell(key, cell, age * beam.writhe), beam_noise_cell(key, cell + 1.0, age * beam.writhe), blend);
            sum += value * (amplitude * weights[place]);
        }
        cells *= 2.0;
        amplitude *= beam.roughness;
    }
    return sum;
}

fn branch_position(drawable: Drawable, branch: Branch, age: f32, fraction: f32) -> vec3f {
    let noise = beam_noise(drawable, branch, age, fraction);
    let bow = 4.0 * fraction * (1.0 - fraction);
    return branch.start + branch.span * fraction + branch.bend * bow + branch.right * noise.x + branch.up * noise.y;
}

// Any level axis across a beam would flip as the beam passes the vertical. This one flips only for a
// beam that runs along one oblique direction.
fn axis_across(direction: vec3f) -> vec3f {
    return direction_or(cross(direction, vec3(0.48, 0.64, 0.6)), vec3(0.8, -0.6, 0.0));
}

// Where a particle's beam starts, in world space.
fn beam_start(drawable: Drawable, particle: DrawnParticle) -> vec3f {
    let beam = &materials[drawable.material].beam;
    let instance = emitters[drawable.emitter].instance_pose;
    let depth = pow(max(keyed_random(particle.key, CHANNEL_BEAM_SCATTER + 2u), 1e-12), 1.0 / 3.0);
    let scatter = random_direction(particle.key, CHANNEL_BEAM_SCATTER) * (beam.scatter * depth);
    let start = path_settings(emitters[drawable.emitter].block).beam_start + scatter;
    return select(instance.translation, particle.position, beam.is_relative != 0u) + vector_to_world(instance, start);
}

fn beam_trunk(drawable: Drawable, particle: DrawnParticle) -> Branch {
    let beam = &materials[drawable.material].beam;
    var trunk: Branch;
    trunk.start = beam_start(drawable, particle);
    trunk.span = particle.position - trunk.start;
    trunk.bend = beam.bend * drawable.scale;
    // Rounding must not leave it just short of a strike that starts at this very moment.
    trunk.key = hash_u32(particle.key + u32(particle.age * beam.strikes * (1.0 + 1e-6)) * 0x85ebca77u);
    trunk.share = 1.0;
    trunk.reach = saturate(sample_curve(beam.reach_curve, normalized_age(particle)).x);
    trunk.width = 1.0;
    trunk.opacity = 1.0;
    trunk.segments = i32(beam.segments);
    return trunk;
}

// Fork number `nth` of `count`. Each leaves from a vertex in its own stretch of the parent, so they never bunch.
fn fork_of(drawable: Drawable, parent: Branch, age: f32, nth: u32, count: u32) -> Branch {
    let beam = &materials[drawable.material].beam;
    var fork: Branch;
    fork.key = hash_u32(parent.key ^ hash_u32(nth + 0x51ed270bu));
    let wanted = mix(FORK_ROOTS.x, FORK_ROOTS.y, (f32(nth) + keyed_random(fork.key, 0u)) / f32(count));
    let root = floor(wanted * f32(parent.segments) + 0.5) / f32(parent.segments);
    let share = keyed_range(beam.fork_length, fork.key, 1u);
    let angle = keyed_range(beam.fork_angle, fork.key, 2u);
    let around = keyed_random(fork.key, 3u) * FULL_TURN;
    let aside = (parent.right * cos(around) + parent.up * sin(around)) * length(parent.span);
    fork.start = branch_position(drawable, parent, age, root);
    fork.span = (parent.span * cos(angle) + aside * sin(angle)) * share;
    fork.first_along = parent.first_along + root * parent.share;
    fork.share = parent.share * share;
    // It grows as fast as its parent, and is whole when that is.
    fork.reach = saturate((parent.reach - root) / max(min(share, 1.0 - root), 1e-6));
    fork.width = parent.width * beam.fork_width * select(1.0, 1.0 - root, parent.is_fork);
    fork.opacity = parent.opacity * beam.fork_opacity;
    fork.is_fork = true;
    fork.segments = i32(beam.fork_segments);
    return fork;
}

// The branch that one of a particle's quads lies on.
fn find_branch(drawable: Drawable, particle: DrawnParticle, part: u32) -> Branch {
    let material = &materials[drawable.material];
    let beam = &material.beam;
    let in_forks = part - min(part, beam.segments);
    let family = beam.twigs + 1u;
    let number = in_forks / beam.fork_segments;
    let depth = select(0, 1 + i32(number % family != 0u), part >= beam.segments);
    let numbers = vec2(number / family, max(number % family, 1u) - 1u);
    let counts = vec2((material.quads_per_particle - beam.segments) / (beam.fork_segments * family), beam.twigs);
    var branch = beam_trunk(drawable, particle);
    for (var level = 0; level <= depth; level++) {
        let direction = direction_or(branch.span, vec3(0.0, 1.0, 0.0));
        branch.right = axis_across(direction);
        branch.up = cross(branch.right, direction);
        if level < depth {
            branch = fork_of(drawable, branch, particle.age, numbers[level], counts[level]);
        }
    }
    branch.segment = i32(select(part, in_forks % beam.fork_segments, branch.is_fork));
    return branch;
}

// A beam's points have their fraction of the branch in place of an age.
fn beam_point(segment: Segment, point: i32) -> SpinePoint {
    let branch = segment.branch;
    let fraction = min(f32(clamp(point, 0, branch.segments)) / f32(branch.segments), branch.reach);
    let linked = point > 0 && point <= branch.segments && f32(point - 1) < branch.reach * f32(branch.segments);
    return SpinePoint(branch_position(segment.drawable, branch, segment.particle.age, fraction), linked, fraction);
}

// The fraction of the whole beam that a fraction of a branch counts as, for curves and textures.
fn along_beam(branch: Branch, fraction: f32) -> f32 {
    return branch.first_along + fraction * branch.share;
}

// The metres from the beam's start, measured straight so that noise does not make a tiled texture crawl.
fn beam_metres(branch: Branch, fraction: f32) -> f32 {
    return along_beam(branch, fraction) * length(branch.span) / max(branch.share, 1e-9);
}

// What multiplies the width and the alpha at a fraction of a branch.
fn beam_taper(branch: Branch, fraction: f32) -> vec2f {
    return vec2(branch.width * select(1.0, 1.0 - fraction, branch.is_fork), branch.opacity);
}
