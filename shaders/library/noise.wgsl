// Gradient noise with cells one unit wide.
//
// One hash at each corner of a cell yields three gradients, so three fields and their exact
// derivatives cost little more than one.

// This gain gives the peaks of classic Perlin noise. The rare value beyond is cut off.
const NOISE_GAIN = 1.7;

struct NoiseCell {
    // The hash inputs of the cell's low and high planes on each axis.
    low: vec3u,
    high: vec3u,
    offset: vec3f,
    weight: vec3f,
    weight_slope: vec3f,
}

// Three fields, and their derivatives along each axis.
struct NoiseSample {
    value: vec3f,
    along_x: vec3f,
    along_y: vec3f,
    along_z: vec3f,
}

fn noise_cell(point: vec3f) -> NoiseCell {
    let strides = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    let corner = floor(point);
    let t = point - corner;
    let low = bitcast<vec3u>(vec3i(corner)) * strides;
    let ease = t * (1.0 - t);
    return NoiseCell(low, low + strides, t, t * t * t * (t * (t * 6.0 - 15.0) + 10.0), 30.0 * ease * ease);
}

fn noise_hash(keys: vec4u) -> vec4u {
    var bits = keys + 0x68bc21ebu;
    bits = (bits ^ (bits >> vec4u(15u))) * 0x2c1b3c6du;
    return (bits ^ (bits >> vec4u(13u))) * 0x297a2d39u;
}

// Slopes of ±1/4 or ±3/4, from the two bits at the top of the mantissa.
// Building the float directly avoids conversions, which GPUs run at a fraction of their full rate.
fn noise_slopes(bits: vec4u) -> vec4f {
    return bitcast<vec4f>((bits & vec4u(0x00600000u)) | vec4u(0x40000000u)) - 2.75;
}

fn noise_corner(key: u32, offset: vec3f) -> NoiseSample {
    let bits = noise_hash(vec4u(key)).xxxx;
    let shifts = vec4u(9u, 7u, 5u, 0u);
    let x = noise_slopes(bits >> shifts).xyz;
    let y = noise_slopes((bits << vec4u(6u)) >> shifts).xyz;
    let z = noise_slopes((bits << vec4u(12u)) >> shifts).xyz;
    return NoiseSample(x * offset.x + y * offset.y + z * offset.z, x, y, z);
}

fn noise_blend(a: NoiseSample, b: NoiseSample, weight: f32) -> NoiseSample {
    return NoiseSample(
        mix(a.value, b.value, weight),
        mix(a.along_x, b.along_x, weight),
        mix(a.along_y, b.along_y, weight),
        mix(a.along_z, b.along_z, weight),
    );
}

fn noise_edge(cell: NoiseCell, key: u32, offset: vec3f) -> NoiseSample {
    let a = noise_corner(key + cell.low.x, offset);
    let b = noise_corner(key + cell.high.x, offset - vec3f(1.0, 0.0, 0.0));
    var blend = noise_blend(a, b, cell.weight.x);
    blend.along_x += (b.value - a.value) * cell.weight_slope.x;
    return blend;
}

fn noise_face(cell: NoiseCell, key: u32, offset: vec3f) -> NoiseSample {
    let a = noise_edge(cell, key + cell.low.y, offset);
    let b = noise_edge(cell, key + cell.high.y, offset - vec3f(0.0, 1.0, 0.0));
    var blend = noise_blend(a, b, cell.weight.y);
    blend.along_y += (b.value - a.value) * cell.weight_slope.y;
    return blend;
}

fn noise_sample(point: vec3f) -> NoiseSample {
    let cell = noise_cell(point);
    let a = noise_face(cell, cell.low.z, cell.offset);
    let b = noise_face(cell, cell.high.z, cell.offset - vec3f(0.0, 0.0, 1.0));
    var blend = noise_blend(a, b, cell.weight.z);
    blend.along_z += (b.value - a.value) * cell.weight_slope.z;
    return blend;
}

// The first field's value alone, on one face of a cell, with its four corners in one vector.
// A driver takes longer to cut `noise_face` down to this than to compile it.
fn noise_face_value(cell: NoiseCell, key: u32, offset_z: f32) -> f32 {
    let bits = noise_hash(vec2u(cell.low.x, cell.high.x).xyxy + vec2u(cell.low.y, cell.high.y).xxyy + key);
    let along_x = noise_slopes(bits >> vec4u(9u)) * (cell.offset.x - vec4f(0.0, 1.0, 0.0, 1.0));
    let along_y = noise_slopes(bits >> vec4u(3u)) * (cell.offset.y - vec4f(0.0, 0.0, 1.0, 1.0));
    let corners = along_x + along_y + noise_slopes(bits << vec4u(3u)) * offset_z;
    let edges = mix(corners.xz, corners.yw, cell.weight.x);
    return mix(edges.x, edges.y, cell.weight.y);
}

/// Three unrelated Perlin noises, each within -1 to 1.
fn perlin_noise3(point: vec3f) -> vec3f {
    return clamp(noise_sample(point).value * NOISE_GAIN, vec3f(-1.0), vec3f(1.0));
}

/// Smooth noise within -1 to 1, with features about one unit apart.
fn perlin_noise(point: vec3f) -> f32 {
    let cell = noise_cell(point);
    let near = noise_face_value(cell, cell.low.z, cell.offset.z);
    let far = noise_face_value(cell, cell.high.z, cell.offset.z - 1.0);
    return clamp(mix(near, far, cell.weight.z) * NOISE_GAIN, -1.0, 1.0);
}

/// Perlin noise with finer layers added, each twice as fine and half as strong. At most 8 octaves.
fn fractal_noise(point: vec3f, octaves: i32) -> f32 {
    var sum = 0.0;
    var total = 0.0;
    var strength = 1.0;
    var place = point;
    for (var octave = 0; octave < clamp(octaves, 1, 8); octave++) {
        sum += perlin_noise(place) * strength;
        total += strength;
        strength *= 0.5;
        // The shift keeps the layers' zeros apart.
        place = place * 2.0 + vec3f(17.31, 5.77, 11.13);
    }
    return sum / total;
}

/// A swirling flow, about 1 long, that never gathers or thins out the particles that follow it.
fn curl_noise(point: vec3f) -> vec3f {
    let n = noise_sample(point);
    return 0.7 * vec3f(n.along_y.z - n.along_z.y, n.along_z.x - n.along_x.z, n.along_x.y - n.along_y.x);
}
