// What `debug(value)` becomes. Counts and extremes do not depend on the order of the threads.
//
// A call's words: calls; calls with a value that is not finite; four times the value's width, plus
// its type; four highest keys; four lowest keys, inverted. Keys order as the values do.

const DEBUG_WORDS = 11u;

fn debug_keys(site: u32, keys: vec4u, width: u32, value_type: u32) {
    let first = site * DEBUG_WORDS;
    host_debug_add(first, 1u);
    host_debug_max(first + 2u, width * 4u + value_type);
    for (var lane = 0u; lane < width; lane++) {
        host_debug_max(first + 3u + lane, keys[lane]);
        host_debug_max(first + 7u + lane, ~keys[lane]);
    }
}

fn debug_unsigned(site: u32, value: vec4u, width: u32) {
    debug_keys(site, value, width, 0u);
}

fn debug_signed(site: u32, value: vec4i, width: u32) {
    debug_keys(site, bitcast<vec4u>(value) ^ vec4u(0x80000000u), width, 1u);
}

fn debug_floats(site: u32, value: vec4f, width: u32) {
    let bits = bitcast<vec4u>(value);
    if any((bits & vec4u(0x7f800000u)) == vec4u(0x7f800000u)) {
        host_debug_add(site * DEBUG_WORDS, 1u);
        host_debug_add(site * DEBUG_WORDS + 1u, 1u);
    } else {
        debug_keys(site, select(bits | vec4u(0x80000000u), ~bits, bits >= vec4u(0x80000000u)), width, 2u);
    }
}
