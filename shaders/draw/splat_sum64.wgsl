// Sums light with one 64-bit atomic a pixel: 21 bits of red, 21 of green and 22 of blue. The pixel's words
// in `splat_buffer` count what each channel carries out, so a sum is exact however large it grows.

const BITS = 21u;
const MASK = (1u << BITS) - 1u;

@group(3) @binding(1) var<storage, read_write> packed: array<atomic<u64>>;

fn unpacked(sum: u64) -> vec3u {
    return vec3(u32(sum) & MASK, u32(sum >> BITS) & MASK, u32(sum >> (2u * BITS)));
}

fn add_light(pixel: u32, units: vec3u) {
    let before = unpacked(atomicAdd(&packed[pixel], u64(units.r) + (u64(units.g) << BITS) + (u64(units.b) << (2u * BITS))));
    let red = (before.r + units.r) >> BITS;
    let green = (before.g + units.g + red) >> BITS;
    let blue = (before.b + units.b + green) >> (BITS + 1u);
    if (red | green | blue) != 0u {
        store_max(CARRIED, 1u);
        add_words(pixel, vec3(red, green, blue));
    }
}

fn take_light(pixel: u32) -> vec3f {
    let low = atomicLoad(&packed[pixel]);
    if low != u64(0) {
        atomicStore(&packed[pixel], u64(0));
    }
    var carried = vec3(0u);
    if atomicLoad(&splat_buffer[CARRIED]) != 0u {
        carried = take_words(pixel);
    }
    // What one channel carried out also went into the next.
    let sum = vec3<u64>(unpacked(low)) + (vec3<u64>(carried) << vec3(BITS, BITS, BITS + 1u));
    return vec3f(sum - min(vec3<u64>(vec3(0u, carried.rg)), sum)) / LIGHT_UNITS;
}
