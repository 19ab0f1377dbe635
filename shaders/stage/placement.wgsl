// Places the copies of a mesh. Positions are relative to `stage.origin`, near the camera, so they stay
// precise far from the world's origin.

// One copy of a mesh. The translation is a double: `translation.xyz`, plus the three axes' `w`.
struct Placement {
    x_axis: vec4f,
    y_axis: vec4f,
    z_axis: vec4f,
    // `w` is 1 for an endless plane.
    translation: vec4f,
}

@group(2) @binding(0) var<storage> placements: array<Placement>;

fn axes(placement: Placement) -> mat3x3f {
    return mat3x3(placement.x_axis.xyz, placement.y_axis.xyz, placement.z_axis.xyz);
}

fn relative_position(placement: Placement, local: vec3f) -> vec3f {
    let remainder = vec3(placement.x_axis.w, placement.y_axis.w, placement.z_axis.w);
    let translation = (placement.translation.xyz - stage.origin) + remainder;
    let offset = axes(placement) * local;
    if placement.translation.w == 0.0 {
        return offset + translation;
    }
    // An endless plane is centred under the camera, and widens as the camera rises.
    let normal = placement.y_axis.xyz;
    let height = dot(translation - stage.eye, normal);
    return stage.eye + normal * height + offset * max(abs(height) / 50.0, 1.0);
}
