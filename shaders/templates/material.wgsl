// Burns with drifting noise, and dissolves behind a hot edge.

// Save this file, and the effect changes at once. A mistake shows in Problems, and the last
// version that worked keeps drawing.

// Each uniform is a row in the inspector, described by the comment on its line.
struct Params {
    detail: f32,       // @range(1, 10) @default(3) Blobs of noise across the surface.
    speed: f32,        // @range(0, 4) @default(1) How fast the noise rises.
    edge_width: f32,   // @range(0.01, 0.5) @default(0.12) How wide the hot edge is.
    edge_color: vec3f, // @default(4, 0.8, 0.1) Values above 1 glow.
    burnt: Curve,      // @default((0, 0.2), (1, 0.8)) How much is gone, from birth to death.
}
var<uniform> params: Params;

// Runs for each pixel, and returns linear colour with straight alpha. `return s.color;` draws the plain look.
// `s` has color, uv, position, normal, to_camera, vertex_color, age, lifetime, life, id, time and depth_behind.
fn shade(s: Surface) -> vec4f {
    let place = vec3f(s.uv * params.detail + vec2f(0.0, s.age * params.speed), particle_random(0u) * 50.0);
    let noise = fractal_noise(place, 3) * 0.7 + 0.5;

    // The faint parts of the look and the dark parts of the noise go first.
    let left = sqrt(s.color.a) * noise * 1.5 - sample_curve(params.burnt, s.life) * 1.3;
    let heat = 1.0 - saturate(left / params.edge_width);
    let color = mix(s.color.rgb * params.edge_color * (0.06 * noise * noise), params.edge_color, heat * heat);
    return vec4f(color, smooth_edge(0.0, left) * s.particle_color.a);

    // Try these:
    //   return s.color * fresnel(s, 3.0);
    //   return s.color * look_texture(pan(polar_uv(s.uv), vec2f(0.2, -1.0), s.age));
    //   return vec4f(s.color.rgb, 1.0 - depth_fade(s, 0.3));
}

// This would move the vertices of a mesh or a strip:
//   fn displace(v: ptr<function, Vertex>) { v.position += v.normal * 0.1 * sin(v.time * 4.0); }
