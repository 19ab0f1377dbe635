// A material for a ribbon between two nodes: streaks that are brightest at the tip, and fray with age.

// From the faintest streak to the hottest.
// @default((0, 0.01, 0.02, 0.35), (0.35, 0.03, 0.45, 2), (0.7, 0.5, 2.6, 6), (1, 9, 13, 16))
var<uniform> colors: Gradient;

fn shade(s: Surface) -> vec4f {
    let outward = 1.0 - s.uv.y;
    // The time of birth stays with its place on the arc, so the streaks do not slide.
    let streaks = fractal_noise(vec3f(outward * 11.0, (s.time - s.age) * 7.0, 0.5), 2);
    let body = outward * (0.62 + 0.55 * streaks) + 0.45 * smoothstep(0.9, 0.97, outward);
    let heat = saturate(body - 0.85 * s.life + 0.12);
    let alpha = smoothstep(0.0, 0.45, heat) * smoothstep(0.0, 0.02, s.uv.y) * (1.0 - s.life * s.life);
    return vec4f(sample_gradient(colors, heat).rgb, alpha) * s.particle_color;
}
