// Burns with drifting noise, and dissolves behind a hot edge.

// Save this file, and the effect changes at once. A mistake shows in Problems, and the last
// version that worked keeps drawing.

// Each uniform is a row in the inspector, described by the comment on its line.
cbuffer Params {
    float detail = 3;                         // @range(1, 10) Blobs of noise across the surface.
    float speed = 1;                          // @range(0, 4) How fast the noise rises.
    float edge_width = 0.12;                  // @range(0.01, 0.5) How wide the hot edge is.
    float3 edge_color = float3(4, 0.8, 0.1);  // Values above 1 glow.
    Curve burnt;                              // @default((0, 0.2), (1, 0.8)) How much is gone, from birth to death.
};

// Runs for each pixel, and returns linear colour with straight alpha. `return s.color;` draws the plain look.
// `s` has color, uv, position, normal, to_camera, vertex_color, age, lifetime, life, id, time and depth_behind.
float4 shade(Surface s) {
    float3 place = float3(s.uv * detail + float2(0, s.age * speed), particle_random(0) * 50);
    float noise = fractal_noise(place, 3) * 0.7 + 0.5;

    // The faint parts of the look and the dark parts of the noise go first.
    float left = sqrt(s.color.a) * noise * 1.5 - sample_curve(burnt, s.life) * 1.3;
    float heat = 1 - saturate(left / edge_width);
    float3 color = lerp(s.color.rgb * edge_color * (0.06 * noise * noise), edge_color, heat * heat);
    return float4(color, smooth_edge(0, left) * s.particle_color.a);

    // Try these:
    //   return s.color * fresnel(s, 3);
    //   return s.color * look_texture(pan(polar_uv(s.uv), float2(0.2, -1), s.age));
    //   return float4(s.color.rgb, 1 - depth_fade(s, 0.3));
}

// This would move the vertices of a mesh or a strip:
//   void displace(inout Vertex v) { v.position += v.normal * 0.1 * sin(v.time * 4); }
