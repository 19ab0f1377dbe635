// Random numbers that are the same each time an effect plays.

var<private> random_stream: u32;
var<private> random_calls: u32;

// Starts the numbers of one hook of one kernel.
fn random_begin(salt: u32) {
    random_stream = hash_u32(host_particle_key() ^ hash_u32(host_step() ^ hash_u32(salt)));
    random_calls = 0u;
}

fn random_fraction(bits: u32) -> f32 {
    return f32(bits >> 8u) / 16777216.0;
}

/// A new number from 0 up to 1, at each call.
fn random() -> f32 {
    random_calls += 0x632be5abu;
    return random_fraction(hash_u32(random_stream + random_calls));
}

/// Three new numbers from 0 up to 1.
fn random3() -> vec3f {
    return vec3f(random(), random(), random());
}

/// A new number from `low` up to `high`.
fn random_range(low: f32, high: f32) -> f32 {
    return mix(low, high, random());
}

/// A new number on a bell curve about 0, with a standard deviation of 1.
fn random_normal() -> f32 {
    return sqrt(max(-2.0 * log(1.0 - random()), 0.0)) * cos(TAU * random());
}

/// A number from 0 up to 1 that this particle keeps all its life. Each `salt` gives another.
fn particle_random(salt: u32) -> f32 {
    return random_fraction(hash_u32(host_particle_key() ^ hash_u32(salt ^ 0xa511e9b3u)));
}

/// Three numbers from 0 up to 1 that this particle keeps all its life.
fn particle_random3(salt: u32) -> vec3f {
    return vec3f(particle_random(salt), particle_random(salt ^ 0x40000000u), particle_random(salt ^ 0x80000000u));
}
