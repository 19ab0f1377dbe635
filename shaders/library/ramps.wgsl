// Curves and gradients, which reach the GPU as evenly spaced samples among the packed uniforms.

const RAMP_SPANS = 128u;

/// A uniform that is edited as a curve.
struct Curve {
    first_row: u32,
}

/// A uniform that is edited as a colour gradient.
struct Gradient {
    first_row: u32,
}

// Drivers turn a variable index into a vector into branches, so this selects.
fn curve_point(curve: Curve, index: u32) -> f32 {
    let row = host_uniform(curve.first_row + index / 4u);
    let pair = select(row.xy, row.zw, (index & 2u) != 0u);
    return bitcast<f32>(select(pair.x, pair.y, (index & 1u) != 0u));
}

/// A curve's value at `t`, from 0 to 1.
fn sample_curve(curve: Curve, t: f32) -> f32 {
    let place = saturate(t) * f32(RAMP_SPANS);
    let span = min(u32(place), RAMP_SPANS - 1u);
    return mix(curve_point(curve, span), curve_point(curve, span + 1u), place - f32(span));
}

/// A gradient's colour at `t`, from 0 to 1.
fn sample_gradient(gradient: Gradient, t: f32) -> vec4f {
    let place = saturate(t) * f32(RAMP_SPANS);
    let span = min(u32(place), RAMP_SPANS - 1u);
    let row = gradient.first_row + span;
    return mix(bitcast<vec4f>(host_uniform(row)), bitcast<vec4f>(host_uniform(row + 1u)), place - f32(span));
}
