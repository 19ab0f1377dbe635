// Takes what the tiles have blended back to the colour target, and applies the distortion map.
//
// Not every adapter can read and write one texture in one pass, so tiles write to a texture of their own.

@group(2) @binding(0) var<storage> tile_state: array<vec4u>;
@group(2) @binding(1) var source: texture_2d<f32>;
@group(2) @binding(2) var distortion_map: texture_2d<f32>;
@group(3) @binding(0) var destination: texture_storage_2d<rgba16float, write>;

const RESOLVE_SIDE = 16u;
// The scene is in front of a distorting quad if it is nearer by this share of the distance.
const IN_FRONT = 0.02;

fn is_drawn(pixel: vec2u) -> bool {
    return tile_state[tile_entry(pixel)].x != 0u;
}

// Fills the other tiles from the colour target, since a displaced pixel can look anywhere.
@compute @workgroup_size(RESOLVE_SIDE, RESOLVE_SIDE)
fn copy_undrawn(@builtin(global_invocation_id) pixel: vec3u) {
    if all(pixel.xy < vec2u(params.target_size)) && !is_drawn(pixel.xy) {
        textureStore(destination, pixel.xy, textureLoad(source, pixel.xy, 0));
    }
}

fn view_distortion(pixel: vec2u) -> Distortion {
    if has(params.tile_flags, TILES_DISTORTED) {
        return distortion_at(pixel);
    }
    return Distortion();
}

fn is_changed(pixel: vec2u) -> bool {
    return is_drawn(pixel) || any(view_distortion(pixel).displacement != vec2(0.0));
}

fn resolved(pixel: vec2u) -> vec4f {
    let distortion = view_distortion(pixel);
    var color = textureLoad(source, pixel, 0);
    if any(distortion.displacement != vec2(0.0)) {
        let uv = (vec2f(pixel) + 0.5) / params.target_size - distortion.displacement;
        let seen = vec2u(clamp(uv * params.target_size, vec2(0.0), params.target_size - 1.0));
        let is_blocked = distortion_at(seen).presence != DISTORTION_VISIBLE && scene_z_at(seen) > distortion.z + IN_FRONT * abs(distortion.z);
        if !is_blocked {
            color = textureSampleLevel(source, linear_sampler, uv, 0.0);
        }
    }
    if distortion.presence != DISTORTION_NONE && is_drawn(pixel) {
        color = over(unpack_layer(tile_state[pixel_entry(PLANE_UNBENT, pixel)]), color);
    }
    return nearest_half(color);
}

@compute @workgroup_size(RESOLVE_SIDE, RESOLVE_SIDE)
fn resolve_tiles(@builtin(global_invocation_id) pixel: vec3u) {
    if all(pixel.xy < vec2u(params.target_size)) && is_changed(pixel.xy) {
        textureStore(destination, pixel.xy, resolved(pixel.xy));
    }
}

// For a colour target that a compute shader cannot write.
@fragment
fn resolve_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    if !is_changed(vec2u(pixel.xy)) {
        discard;
    }
    return resolved(vec2u(pixel.xy));
}
