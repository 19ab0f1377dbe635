// Builds the medium, its mip levels and the map of bricks that hold anything to see.

@group(2) @binding(0) var finer: texture_3d<f32>;
@group(2) @binding(1) var written: texture_storage_3d<rgba16float, write>;

// Gas counts as absent where a whole box of it would add or take less than this much light.
const UNSEEN_GAS = 1.0 / 256.0;

@compute @workgroup_size(4, 4, 4)
fn average_gas(@builtin(global_invocation_id) texel: vec3u) {
    if any(texel >= textureDimensions(written)) {
        return;
    }
    let side = u32(volume.medium_cells);
    let first = texel * side;
    let end = min(first + side, vec3u(volume.size));
    var sum = vec4(0.0);
    for (var z = first.z; z < end.z; z++) {
        for (var y = first.y; y < end.y; y++) {
            for (var x = first.x; x < end.x; x++) {
                sum += optics(textureLoad(gas, vec3(x, y, z), 0), vec3f(vec3(x, y, z)) + 0.5);
            }
        }
    }
    textureStore(written, texel, nearest_half(sum * MEDIUM_UNITS / f32(side * side * side)));
}

@compute @workgroup_size(4, 4, 4)
fn halve_medium(@builtin(global_invocation_id) texel: vec3u) {
    let size = textureDimensions(written);
    if all(texel < size) {
        textureStore(written, texel, textureSampleLevel(finer, linear_sampler, (vec3f(texel) + 0.5) / vec3f(size), 0.0));
    }
}

// A brick counts the texels around it too, since filtering reaches into it from those.
@compute @workgroup_size(4, 4, 4)
fn mark_bricks(@builtin(global_invocation_id) brick: vec3u) {
    let size = textureDimensions(written);
    if any(brick >= size) {
        return;
    }
    var sum = vec4(0.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let at = brick + ((vec3(corner) >> vec3(0u, 1u, 2u)) & vec3(1u));
        sum += textureSampleLevel(finer, linear_sampler, vec3f(at) / vec3f(size), 0.0);
    }
    let across = max(volume.size.x, max(volume.size.y, volume.size.z));
    textureStore(written, brick, vec4(f32(dot(sum, vec4(8.0 * across / MEDIUM_UNITS)) > UNSEEN_GAS)));
}
