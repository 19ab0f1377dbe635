// From interpolated varyings to a `Surface`, for the fragment shaders and for tiles.

// A strip's UV, and in z whether the pixel is inside the strip. Past a segment's end, v follows the
// distance from that end, which makes the join round. Dividing for each pixel keeps the texture of a
// tapering strip from kinking along the quad's diagonal.
fn strip_uv(in: Varyings) -> vec3f {
    let segment_length = strip_segment_length(in);
    let past_end = max(max(-in.coordinates.w, in.coordinates.w - segment_length), 0.0);
    let offset = vec2(in.coordinates.y, past_end) / max(in.coordinates.z, 1e-9);
    let radius = length(offset);
    // v stays short of 0 and 1, where a wrapping texture would show its other edge.
    let v = 0.5 + min(radius, 0.9999) * select(0.5, -0.5, offset.x < 0.0);
    return vec3(in.coordinates.x, v, f32(radius <= 1.001));
}

// The UV that gradients are taken of. A strip's v is neither rounded nor clamped here, and so is smooth.
fn smooth_uv(coordinates: vec4f, features: u32) -> vec2f {
    return coordinates.xy * vec2(1.0, select(1.0, 0.5 / max(coordinates.z, 1e-9), has(FEATURES & features, FEATURE_STRIP)));
}

// It leaves `scene_z` to the caller.
fn interpolated_surface(in: Varyings, gradients: UvGradients, position_ddx: vec3f, position_ddy: vec3f) -> Surface {
    read_material_varyings(in);
    var surface: Surface;
    surface.quad = in.indices.x;
    surface.material = in.indices.y & MATERIAL_MASK;
    surface.features = in.indices.z;
    surface.state = quads[in.indices.x].state;
    surface.sharpness = unpack_sharpness(in.indices.y);
    surface.along = in.position_and_along.w;
    surface.color = in.color;
    surface.vertex_color = in.vertex_color;
    surface.uv = in.coordinates.xy;
    if uses(surface, FEATURE_STRIP) {
        let uv_and_coverage = strip_uv(in);
        surface.uv = uv_and_coverage.xy;
        surface.color *= uv_and_coverage.z;
    }
    if uses(surface, FEATURE_MESH) {
        surface.rest_position = vec3(in.coordinates.zw, surface.along);
        surface.along = 0.0;
    }
    surface.gradients = gradients;
    surface.position = in.position_and_along.xyz;
    surface.position_ddx = position_ddx;
    surface.position_ddy = position_ddy;
    surface.normal = in.normal;
    surface.pixel = vec2u(in.clip.xy);
    if uses(surface, FEATURE_DECAL) {
        surface.color *= project_decal(&surface, in.position_and_along.xyz, mat3x3(in.coordinates.xyz, in.normal, in.vertex_color.xyz), in.coordinates.w);
    }
    surface.tangent_frame = tangent_frame(surface);
    surface.constants = quad_constants(surface);
    return surface;
}

// It comes from the gradients, so it is right on mirrored and two-sided surfaces.
fn tangent_frame(surface: Surface) -> mat3x3f {
    let ddx = surface.gradients.ddx;
    let ddy = surface.gradients.ddy;
    let scale = sign(ddx.x * ddy.y - ddx.y * ddy.x) * 1e6;
    let right = direction_or((surface.position_ddx * ddy.y - surface.position_ddy * ddx.y) * scale, vec3(0.0));
    let up = direction_or((surface.position_ddx * ddy.x - surface.position_ddy * ddx.x) * scale, vec3(0.0));
    let normal = direction_or(surface.normal, vec3(0.0, 0.0, 1.0));
    let is_back = dot(normal, cross(surface.position_ddy, surface.position_ddx)) < 0.0;
    return mat3x3(right, up, select(normal, -normal, is_back));
}

// How far a distorting surface displaces what is behind it, as a fraction of the view.
fn displacement_of(surface: Surface, shading: Shading) -> vec2f {
    let direction = shading.bump.tangential + select(vec3(0.0), shading.bump.outward, uses(surface, FEATURE_MESH));
    let to_camera = toward_camera(surface.position);
    let metres = (direction - to_camera * dot(direction, to_camera)).xy * (materials[surface.material].blend_amount * shading.color.a);
    return metres * vec2(params.projection[0].x, -params.projection[1].y) * (0.5 / clip_w(surface.position));
}

// The factor by which a multiplying surface of this premultiplied colour scales what is behind it.
fn multiply_factor(color: vec4f) -> vec4f {
    return vec4(color.rgb + (1.0 - color.a), 1.0);
}
