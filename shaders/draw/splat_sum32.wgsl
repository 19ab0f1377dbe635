// Sums light with three 32-bit atomics a pixel.

fn add_light(pixel: u32, units: vec3u) {
    add_words(pixel, units);
}

fn take_light(pixel: u32) -> vec3f {
    return vec3f(take_words(pixel)) / LIGHT_UNITS;
}
