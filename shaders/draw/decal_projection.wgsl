// Draws a decal: a rectangle on screen covers its box, and each pixel is shaded where the depth
// buffer says that the level is.

// A decal fades over this share of its depth, and of its greatest angle.
const DECAL_FADE = 0.25;

// The box's three half axes, in view space.
fn decal_axes(quad: u32) -> mat3x3f {
    let edges = quads[quad].edges;
    return mat3x3(edges[0].half_width, edges[1].middle, edges[1].half_width);
}

// A corner of the rectangle, in clip space. It has the depth of the box's nearest corner, so the depth
// test rejects whatever stands in front of the box.
fn decal_clip_position(quad: u32, corner: u32) -> vec4f {
    let near_plane = f32(is_depth_reversed());
    let side = vec2(corner & 1u, corner >> 1u) == vec2(1u);
    var low = vec3(1e9);
    var high = vec3(-1e9);
    for (var index = 0u; index < 8u; index++) {
        let signs = vec3f(vec3(index, index >> 1u, index >> 2u) & vec3(1u)) * 2.0 - 1.0;
        let point = quads[quad].edges[0].middle + decal_axes(quad) * signs;
        if point.z >= view_z(near_plane) {
            return vec4(select(vec2(-1.0), vec2(1.0), side), near_plane, 1.0);
        }
        let clip = params.projection * vec4(point, 1.0);
        low = min(low, clip.xyz / clip.w);
        high = max(high, clip.xyz / clip.w);
    }
    let at = clamp(select(low.xy, high.xy, side), vec2(-1.0), vec2(1.0));
    return vec4(at, saturate(select(low.z, high.z, near_plane == 1.0)), 1.0);
}

// The view-space position of the opaque scene at a pixel.
fn scene_position(pixel: vec2i) -> vec3f {
    let size = vec2i(textureDimensions(scene_depth));
    let z = max(view_z(textureLoad(scene_depth, clamp(pixel, vec2(0), size - 1), 0).r), -1e9);
    let ndc = ((vec2f(pixel) + 0.5) / vec2f(size) - 0.5) * vec2(2.0, -2.0);
    let on_axis = params.projection * vec4(0.0, 0.0, z, 1.0);
    return vec3((ndc * on_axis.w - on_axis.xy) / vec2(params.projection[0].x, params.projection[1].y), z);
}

// How the scene's position changes over one `step`. Of the two neighbours, the one nearer in depth is
// on the same surface, so a silhouette gives no false slope.
fn scene_derivative(pixel: vec2i, position: vec3f, step: vec2i) -> vec3f {
    let forward = scene_position(pixel + step) - position;
    let backward = position - scene_position(pixel - step);
    let is_inside = vec2(all(pixel >= step), all(pixel + step < vec2i(textureDimensions(scene_depth))));
    return select(backward, forward, is_inside.y && (!is_inside.x || abs(forward.z) < abs(backward.z)));
}

// Moves `surface` onto the level, and returns how much of the decal shows there.
fn project_decal(surface: ptr<function, Surface>, center: vec3f, axes: mat3x3f, unfolds: f32) -> f32 {
    let pixel = vec2i(surface.pixel);
    surface.position = scene_position(pixel);
    surface.position_ddx = scene_derivative(pixel, surface.position, vec2(1, 0));
    surface.position_ddy = scene_derivative(pixel, surface.position, vec2(0, 1));
    surface.normal = direction_or(cross(surface.position_ddy, surface.position_ddx), vec3(0.0, 0.0, 1.0));

    let half_size = vec3(length(axes[0]), length(axes[1]), length(axes[2]));
    let to_local = transpose(mat3x3(axes[0] / half_size.x, axes[1] / half_size.y, axes[2] / half_size.z));
    let local = to_local * (surface.position - center);
    let normal = to_local * surface.normal;
    // Turning a slope flat, about the line where it meets the decal's plane, keeps the texture's scale on it.
    let unfold = normal.xy * (unfolds / max(1.0 + normal.z, 0.25));
    let uv_scale = vec2(0.5, -0.5) / half_size.xy;
    let to_uv = mat3x2(vec2(uv_scale.x, 0.0), vec2(0.0, uv_scale.y), -unfold * uv_scale);
    let from_middle = to_uv * local;
    surface.uv = from_middle + 0.5;
    surface.gradients = UvGradients(to_uv * (to_local * surface.position_ddx), to_uv * (to_local * surface.position_ddy));

    let is_inside = all(abs(from_middle) < vec2(0.5)) && all(abs(local) < half_size);
    let margins = 1.0 - vec2(abs(local.z) / half_size.z, acos(clamp(normal.z, -1.0, 1.0)) / materials[surface.material].decal.max_angle);
    let fades = smoothstep(vec2(0.0), vec2(DECAL_FADE), margins);
    return select(0.0, fades.x * fades.y, is_inside);
}
