// Sums a fluid into point lights and shadow casters, for the stage and for lit particles.
// A workgroup takes one of 4 by 4 by 4 parts of the box, and gives one of each.

@group(2) @binding(0) var medium: texture_3d<f32>;
@group(2) @binding(1) var glow: texture_3d<f32>;
// The lights, and then the casters.
@group(2) @binding(2) var<storage, read_write> sources: array<LightSource>;

const VOLUME_SOURCES = 64u;
const PARTS = 4u;
const PART_THREADS = 64u;
// A light's range ends where it is this faint. Many add up there, so it is fainter than could be seen.
const FAINTEST_LIGHT = 0.0004;
const NO_LIGHT = LightSource(vec3(1e9), 0.0, vec3(0.0), 0.0);

// Sums of a weight times an offset from the part's corner, and of the weight. Then of the weight times the squared offset.
struct Moments {
    first: vec4f,
    second: f32,
}

struct PartSums {
    color: vec3f,
    light: Moments,
    smoke: Moments,
}

var<workgroup> thread_sums: array<PartSums, PART_THREADS>;

fn moments_of(offset: vec3f, weight: f32) -> Moments {
    return Moments(vec4(offset, 1.0) * weight, dot(offset, offset) * weight);
}

fn add_moments(a: Moments, b: Moments) -> Moments {
    return Moments(a.first + b.first, a.second + b.second);
}

fn add_sums(a: PartSums, b: PartSums) -> PartSums {
    return PartSums(a.color + b.color, add_moments(a.light, b.light), add_moments(a.smoke, b.smoke));
}

// The centre in view space, and the root mean square distance from it in metres.
fn ball_of(moments: Moments, corner: vec3f) -> vec4f {
    let mean = moments.first.xyz / moments.first.w;
    let spread = sqrt(max(moments.second / moments.first.w - dot(mean, mean), 0.0) + 0.25) * volume.medium_cells;
    return vec4((volume.cells_to_view * vec4((corner + mean) * volume.medium_cells, 1.0)).xyz, spread * volume.world_cell_side);
}

@compute @workgroup_size(4, 4, 4)
fn sum_volume_sources(@builtin(workgroup_id) part: vec3u, @builtin(local_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let used = vec3u(ceil(volume.size / volume.medium_cells));
    let first = used * part / PARTS;
    let end = used * (part + 1u) / PARTS;
    var sums: PartSums;
    for (var z = first.z + id.z; z < end.z; z += 4u) {
        for (var y = first.y + id.y; y < end.y; y += 4u) {
            for (var x = first.x + id.x; x < end.x; x += 4u) {
                let texel = vec3(x, y, z);
                let found = textureLoad(medium, texel, 0) / MEDIUM_UNITS;
                // Flames deep in soot light little outside it.
                let escaping = found.rgb * textureLoad(glow, texel, 0).a;
                let offset = vec3f(texel - first) + 0.5;
                sums = add_sums(sums, PartSums(escaping, moments_of(offset, luminance_of(escaping)), moments_of(offset, found.a)));
            }
        }
    }
    thread_sums[thread] = sums;
    workgroupBarrier();
    if thread != 0u {
        return;
    }
    for (var other = 1u; other < PART_THREADS; other++) {
        sums = add_sums(sums, thread_sums[other]);
    }
    // From a texel's value for a cell's length, to the integral over its volume in square metres.
    let area = pow(volume.medium_cells, 3.0) * volume.world_cell_side * volume.world_cell_side;
    var light = NO_LIGHT;
    let color = sums.color * (area * volume.stage_light / 3.14159265);
    if luminance_of(color) > 1e-9 {
        let ball = ball_of(sums.light, vec3f(first));
        light = LightSource(ball.xyz, sqrt(max(color.r, max(color.g, color.b)) / FAINTEST_LIGHT) + 2.0 * ball.w, color, 1.5 * ball.w);
    }
    var caster = NO_LIGHT;
    if sums.smoke.first.w * volume.shadow > 1e-3 {
        // A caster's density falls as 1 - r², and it is wide enough to blend with those beside it.
        let ball = ball_of(sums.smoke, vec3f(first));
        let radius = 2.0 * ball.w;
        let depth = sums.smoke.first.w * area * volume.shadow / (1.2566371 * radius * radius);
        caster = LightSource(in_sun_space(ball.xyz, params.to_sun), radius, vec3(depth), 0.0);
    }
    let index = part.x + PARTS * (part.y + PARTS * part.z);
    sources[index] = light;
    sources[VOLUME_SOURCES + index] = caster;
}
