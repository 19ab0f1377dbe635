// Bloom, and the tone mapped encoding for a display.

// Far above any useful brightness, and low enough that sums of it stay finite in half floats.
const BRIGHTEST = 4096.0;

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

// Halves the image with a binomial filter, so that a spark's glow holds steady as it crosses pixels.
@fragment
fn bloom_downsample(screen: Screen) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    return vec4(finite(diagonal_taps(screen.uv, texel * 0.75) / 4.0), 1.0);
}

// The part of a colour that glows, with a soft knee at the threshold.
fn glowing(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, 1e-9));
    return color * smoothstep(0.5, 1.5, peak / max(stage.bloom_threshold, 1e-9));
}

// The first halving. The threshold applies to each tap, so that a thin bright line keeps its glow.
@fragment
fn bloom_prefilter(screen: Screen) -> @location(0) vec4f {
    let texel = 0.75 / vec2f(textureDimensions(source));
    var sum = vec3(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let side = vec2f(vec2(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
        sum += glowing(finite(tap(screen.uv, texel, side.x, side.y)));
    }
    return vec4(sum / 4.0, 1.0);
}

// Doubles the image. Its alpha is the share of the level above that comes from the wider ones.
@fragment
fn bloom_upsample(screen: Screen) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let uv = screen.uv;
    let sides = tap(uv, texel, -1.2, 0.0) + tap(uv, texel, 1.2, 0.0) + tap(uv, texel, 0.0, -1.2) + tap(uv, texel, 0.0, 1.2);
    return vec4((sides + 2.0 * diagonal_taps(uv, texel * 0.55)) / 12.0, stage.bloom_spread);
}

fn exposed(screen: Screen) -> vec4f {
    var scene = textureLoad(source, vec2u(screen.pixel.xy), 0);
    if stage.bloom > 0.0 {
        let spread = textureSampleLevel(glow, smooth_sampler, screen.uv, 0.0).rgb;
        let sharp = finite(scene.rgb);
        scene = vec4(sharp + (spread - glowing(sharp)) * stage.bloom, scene.a);
    }
    return vec4(scene.rgb * stage.exposure, scene.a);
}

@fragment
fn linear_light(screen: Screen) -> @location(0) vec4f {
    return exposed(screen);
}

@fragment
fn toned_light(screen: Screen) -> @location(0) vec4f {
    let scene = exposed(screen);
    return vec4(select(scene.rgb, tone_map(finite(scene.rgb)), stage.tone_map != TONE_MAP_OFF), scene.a);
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
    let light = tone_map(finite(scene.rgb));
    let steps = to_srgb(saturate(light)) * 255.0 + dither(screen.pixel.xy) * f32(stage.tone_map != TONE_MAP_OFF) * 0.98;
    // Rounding here makes the bytes the same on every adapter.
    return vec4(round(steps) / 255.0, saturate(scene.a));
}
