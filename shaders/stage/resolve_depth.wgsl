// Copies one sample of the multisampled depth into the depth buffer that particles are drawn with.

@group(1) @binding(0) var samples: texture_depth_multisampled_2d;

@fragment
fn resolve_depth(screen: Screen) -> @builtin(frag_depth) f32 {
    return textureLoad(samples, vec2u(screen.pixel.xy), 0);
}
