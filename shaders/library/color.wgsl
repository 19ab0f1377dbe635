// Colours. Mote's are linear, and may exceed 1.

/// The linear colour of one picked on a screen.
fn srgb_to_linear(srgb: vec3f) -> vec3f {
    return select(pow((max(srgb, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

/// A colour from hue (in turns from red), saturation and value.
fn hsv_to_rgb(hsv: vec3f) -> vec3f {
    let pure = saturate(abs(fract(hsv.x + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return hsv.z * mix(vec3f(1.0), pure, hsv.y);
}

/// How bright a colour looks.
fn luminance(rgb: vec3f) -> f32 {
    return dot(rgb, vec3f(0.2126, 0.7152, 0.0722));
}

/// The hue of something that glows with heat: red at 1,000 K, white at 6,500 K. Its largest part is 1.
fn blackbody(kelvin: f32) -> vec3f {
    // Planck's law at a red, a green and a blue wavelength, over its value at 6,500 K.
    let scale = 1.4388e7 / vec3f(620.0, 535.0, 450.0);
    let glow = (exp(scale / 6500.0) - 1.0) / (exp(scale / clamp(kelvin, 500.0, 40000.0)) - 1.0);
    return glow / max(glow.r, max(glow.g, glow.b));
}
