// Arranges particles as one population of a spiral galaxy: its bulge, arms, clusters or dust.
// Emitters that share `radius`, `arms` and `winding` make one galaxy together.
//
// It only places them; an Orbit force turns them. It sets neither colour nor size, so a star takes
// just the 32 bytes that every particle has, and millions fit in a small pool.

struct Params {
    radius: f32,    // @range(0.5, 20) @default(4) @unit(m) The size of the disc.
    arms: u32,      // @range(1, 8) @default(2) How many arms it has.
    winding: f32,   // @range(-360, 360) @default(235) @unit(°) How far an arm turns as its distance from the core trebles.
    band: vec2f,    // @range(0, 1.5) @default(0.1, 1) The nearest and farthest from the core, as shares of the radius.
    scatter: f32,   // @range(0, 2) @default(0.18) How far stars stray from an arm. At 1 they fill the disc.
    lead: f32,      // @range(-90, 90) @default(0) @unit(°) How far ahead of the arms they lie.
    thickness: f32, // @range(0, 0.5) @default(0.015) The disc's depth, as a share of its radius.
    clumping: f32,  // @range(0, 3) @default(1) How much the arms break into knots and spurs.
    clusters: u32,  // @range(0, 2000) @default(0) Gathers the stars into this many clusters.
}
var<uniform> params: Params;

// On a bell curve about 0, from an even number between 0 and 1.
fn belled(even: vec3f) -> vec3f {
    let held = clamp(even, vec3f(0.001), vec3f(0.999));
    return 0.55 * log(held / (1.0 - held));
}

// From 0 to 1, and the same for every particle that asks with this index.
fn shared_random(index: u32) -> f32 {
    return f32(hash_u32(index + params.clusters * 7919u) >> 8u) / 16777216.0;
}

fn spawn(p: ptr<function, Particle>, ctx: Context) {
    var luck = random3();
    var stray = belled(random3());
    var within_cluster = vec3f(0.0);
    if params.clusters > 0u {
        let cluster = p.id % params.clusters * 6u;
        within_cluster = stray * 0.007 * luck.x;
        luck = vec3f(shared_random(cluster), shared_random(cluster + 1u), shared_random(cluster + 2u));
        stray = belled(vec3f(shared_random(cluster + 3u), shared_random(cluster + 4u), shared_random(cluster + 5u)));
    }

    // The lesser of two numbers thins out evenly toward the rim.
    let distance = mix(params.band.x, params.band.y, min(luck.x, luck.y));
    let arms = f32(max(params.arms, 1u));
    let arm = (floor(luck.z * arms) + 0.5 * params.scatter * stray.x) / arms;
    let angle = TAU * arm + radians(params.winding * log(distance + 0.04) / log(3.0) - params.lead);
    var place = vec3f(cos(angle) * distance, stray.y * params.thickness, sin(angle) * distance);

    // The noise is wound up like the arms, so it shears them into trailing spurs.
    let unwound = rotate_around(place, vec3f(0.0, 1.0, 0.0), 0.9 * params.winding * distance);
    let lumps = perlin_noise3(unwound * 6.0) + 0.45 * perlin_noise3(unwound * 19.0);
    place += lumps * vec3f(0.1, 0.03, 0.1) * params.clumping * sqrt(distance) + within_cluster;
    p.position = from_emitter(place * params.radius);
}
