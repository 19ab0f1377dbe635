// Turns a texture that a full kernel keeps in a buffer into RGBA floats, for the atlas to copy.

@group(0) @binding(0) var<storage> texels: array<f32>;
/// The floats in a texel, and the words from one texel to the next.
@group(0) @binding(1) var<uniform> format: vec4u;
@group(0) @binding(2) var shown: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(8, 8)
fn show_texture(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(shown);
    if any(id.xy >= size) {
        return;
    }
    let first = (id.y * size.x + id.x) * format.y;
    var color = vec4f(0.0, 0.0, 0.0, 1.0);
    for (var channel = 0u; channel < format.x; channel++) {
        color[channel] = texels[first + channel];
    }
    textureStore(shown, id.xy, bitcast<vec4u>(select(color, color.rrrr, format.x == 1u)));
}
