// Puts the fluids over the colour target.
//
// Not every adapter can read and write one texture in one pass, so `cover_scene` writes to a texture
// of its own, and `copy_covered` takes that back.

@group(2) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(1) var destination: texture_storage_2d<rgba16float, write>;

fn is_covered(pixel: vec2u) -> bool {
    return all(pixel < vec2u(params.target_size)) && has_volumes(textureLoad(volume_layers, pixel, 0, 0));
}

@compute @workgroup_size(16, 16)
fn cover_scene(@builtin(global_invocation_id) pixel: vec3u) {
    if is_covered(pixel.xy) {
        let fluids = volume_knot(pixel.xy, VOLUME_KNOTS - 1u);
        textureStore(destination, pixel.xy, nearest_half(fluids + textureLoad(source, pixel.xy, 0) * (1.0 - fluids.a)));
    }
}

@compute @workgroup_size(16, 16)
fn copy_covered(@builtin(global_invocation_id) pixel: vec3u) {
    if is_covered(pixel.xy) {
        textureStore(destination, pixel.xy, textureLoad(source, pixel.xy, 0));
    }
}

// For a colour target that a compute shader cannot read and write.
@fragment
fn cover_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    if !is_covered(vec2u(pixel.xy)) {
        discard;
    }
    return volume_knot(vec2u(pixel.xy), VOLUME_KNOTS - 1u);
}
