// The tone mapping operators. Each takes and gives linear light with sRGB's primaries.

const TONE_MAP_ACES = 0u;
const TONE_MAP_AGX = 1u;
const TONE_MAP_NEUTRAL = 2u;
const TONE_MAP_OFF = 3u;

// Stephen Hill's fit of the ACES reference and sRGB output transforms, exposed so that mid grey stays near its place.
fn aces(light: vec3f) -> vec3f {
    const TO_RENDERING = mat3x3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const TO_DISPLAY = mat3x3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    let x = TO_RENDERING * light / 0.6;
    return saturate(TO_DISPLAY * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081)));
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve over 16.5 stops.
fn agx(light: vec3f) -> vec3f {
    const INSET = mat3x3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    const OUTSET = mat3x3(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074);
    let x = saturate((log2(max(INSET * light, vec3(1e-10))) + 12.47393) / 16.5);
    let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(clamp(OUTSET * curve, vec3(1e-6), vec3(1.0)), vec3(2.2));
}

// Khronos PBR Neutral.
fn neutral(light: vec3f) -> vec3f {
    const KNEE = 0.76;
    const DESATURATION = 0.15;
    let least = min(min(light.r, light.g), min(light.b, 0.08));
    let color = light - (least - 6.25 * least * least);
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    let shown_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(shown_peak), color * (shown_peak / peak), 1.0 / (DESATURATION * (peak - shown_peak) + 1.0));
}

fn tone_map(light: vec3f) -> vec3f {
    switch stage.tone_map {
        case TONE_MAP_ACES: { return aces(light); }
        case TONE_MAP_AGX: { return agx(light); }
        case TONE_MAP_NEUTRAL: { return neutral(light); }
        default: { return light; }
    }
}
