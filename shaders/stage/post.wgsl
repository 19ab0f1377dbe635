// Bloom, tone mapping and the encoding for a display.

// Far above any useful brightness, and low enough that sums of it stay finite in half floats.
const BRIGHTEST = 4096.0;
// The share of each bloom level that comes from the wider ones.
const SPREAD = 0.62;
// Tone mapping leaves everything below this as it is.
const KNEE = 0.5;

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var smooth_sampler: sampler;
@group(2) @binding(0) var glow: texture_2d<f32>;

// A pile of additive particles can overflow, and one infinite pixel would bloom over the whole view.
fn finite(color: vec3f) -> vec3f {
    return max(select(vec3(BRIGHTEST), color, color < vec3(BRIGHTEST)), vec3(0.0));
}

fn tap(uv: vec2f, texel: vec2f, x: f32, y: f32) -> vec3f {
    return textureSampleLevel(source, smooth_sampler, uv + texel * vec2(x, y), 0.0).rgb;
}

fn diagonal_taps(uv: vec2f, texel: vec2f) -> vec3f {
    return tap(uv, texel, -1.0, -1.0) + tap(uv, texel, 1.0, -1.0) + tap(uv, texel, -1.0, 1.0) + tap(uv, texel, 1.0, 1.0);
}

// Halves the picture with a binomial filter, so that a spark's glow holds steady as it crosses pixels.
@fragment
fn bloom_downsample(screen: Screen) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    return vec4(finite(diagonal_taps(screen.uv, texel * 0.75) / 4.0), 1.0);
}

// Doubles the picture. Its alpha blends it into the level above.
@fragment
fn bloom_upsample(screen: Screen) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let uv = screen.uv;
    let sides = tap(uv, texel, -1.2, 0.0) + tap(uv, texel, 1.2, 0.0) + tap(uv, texel, 0.0, -1.2) + tap(uv, texel, 0.0, 1.2);
    return vec4((sides + 2.0 * diagonal_taps(uv, texel * 0.55)) / 12.0, SPREAD);
}

fn exposed(screen: Screen) -> vec4f {
    var scene = textureLoad(source, vec2u(screen.pixel.xy), 0);
    if stage.bloom > 0.0 {
        let spread = textureSampleLevel(glow, smooth_sampler, screen.uv, 0.0).rgb;
        scene = vec4(mix(finite(scene.rgb), spread, stage.bloom), scene.a);
    }
    return vec4(scene.rgb * stage.exposure, scene.a);
}

@fragment
fn linear_light(screen: Screen) -> @location(0) vec4f {
    return exposed(screen);
}

fn shoulder(light: vec3f) -> vec3f {
    let over = max(light - KNEE, vec3(0.0));
    return min(light, vec3(KNEE)) + over * (1.0 - KNEE) / (over + 1.0 - KNEE);
}

// Compressing each channel alone turns every bright orange lemon yellow, and compressing all alike
// leaves flames flat. Half of each keeps the hue and lets it warm, and only a fierce core whitens.
fn tone_map(light: vec3f) -> vec3f {
    let peak = max(max(light.r, light.g), max(light.b, 1e-6));
    let shown_peak = shoulder(vec3(peak)).x;
    let color = mix(light * (shown_peak / peak), shoulder(light), 0.5);
    let excess = (peak - shown_peak) / 20.0;
    return mix(color, vec3(shown_peak), excess * excess / (1.0 + excess * excess + excess));
}

@fragment
fn toned_light(screen: Screen) -> @location(0) vec4f {
    let scene = exposed(screen);
    return vec4(select(scene.rgb, tone_map(finite(scene.rgb)), stage.tone_map > 0.0), scene.a);
}

fn to_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
}

// An even spread from -0.5 to 0.5, by the R2 low-discrepancy sequence.
fn dither(pixel: vec2f) -> f32 {
    return fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5;
}

@fragment
fn display(screen: Screen) -> @location(0) vec4f {
    let scene = exposed(screen);
    var light = finite(scene.rgb);
    if stage.tone_map > 0.0 {
        light = tone_map(light);
    }
    let steps = to_srgb(saturate(light)) * 255.0 + dither(screen.pixel.xy) * stage.tone_map * 0.98;
    // Rounding here makes the bytes the same on every adapter.
    return vec4(round(steps) / 255.0, saturate(scene.a));
}
