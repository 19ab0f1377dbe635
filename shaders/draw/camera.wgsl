// Conversions between world space, view space and depth.

fn point_in_view(world: vec3f) -> vec3f {
    return (params.world_to_view * vec4(world, 1.0)).xyz;
}

fn direction_in_view(world: vec3f) -> vec3f {
    return (params.world_to_view * vec4(world, 0.0)).xyz;
}

// The unit vector from a view-space position to the camera.
fn toward_camera(position: vec3f) -> vec3f {
    return direction_or(-position * params.perspective, vec3(0.0, 0.0, 1.0));
}

// The view-space z of a depth buffer value, as a numerator and a denominator.
fn view_z_ratio(depth: f32) -> vec2f {
    return params.unproject.xz * depth + params.unproject.yw;
}

fn view_z(depth: f32) -> f32 {
    let ratio = view_z_ratio(depth);
    return ratio.x / max(ratio.y, 1e-12);
}

// The view-space z of the opaque scene.
fn scene_z_at(pixel: vec2u) -> f32 {
    return view_z(textureLoad(scene_depth, min(pixel, textureDimensions(scene_depth) - 1u), 0).r);
}

fn is_depth_reversed() -> bool {
    return view_z(1.0) > view_z(0.0);
}

fn clip_w(position: vec3f) -> f32 {
    return params.projection[2].w * position.z + params.projection[3].w;
}

// A pixel's height in metres at a view-space position.
fn pixel_size_at(position: vec3f) -> f32 {
    return params.pixel_size * max(clip_w(position), 1e-6);
}
