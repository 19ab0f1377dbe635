// What a material kernel is given, and the helpers that only it has.

/// One pixel of a particle. Positions and directions are in world space.
struct Surface {
    color: vec4f,
    uv: vec2f,
    position: vec3f,
    normal: vec3f,
    to_camera: vec3f,
    vertex_color: vec4f,
    age: f32,
    lifetime: f32,
    id: u32,
    time: f32,
    depth_behind: f32,
    life: f32,
    particle_color: vec4f,
    shading_normal: vec3f,
    center: vec3f,
    screen_uv: vec2f,
    rest_position: vec3f,
}

/// One vertex of a mesh or strip, in world space.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    vertex_color: vec4f,
    age: f32,
    lifetime: f32,
    id: u32,
    time: f32,
    life: f32,
    center: vec3f,
}

/// Coordinates at which a repeating texture slides right and up, at `speed` repeats a second.
fn pan(uv: vec2f, speed: vec2f, seconds: f32) -> vec2f {
    return uv + fract(speed * vec2f(-seconds, seconds));
}

/// Turns clockwise from the top, from 0 to 1, and the distance from the middle, which is 1 at the sides.
fn polar_uv(uv: vec2f) -> vec2f {
    let offset = uv * 2.0 - 1.0;
    // Some GPUs give no number for the angle of a zero vector.
    return vec2f(fract(atan2(offset.x, 1e-20 - offset.y) / TAU), length(offset));
}

/// Coordinates at which a texture is turned anticlockwise about its middle. The angle is in degrees.
fn rotate_uv(uv: vec2f, angle: f32) -> vec2f {
    let turn = vec2f(cos(radians(angle)), sin(radians(angle)));
    let offset = uv - 0.5;
    return offset * turn.x + vec2f(-offset.y, offset.x) * turn.y + 0.5;
}

/// 0 where the surface faces the camera, and 1 at its outline. A higher `power` makes the rim thinner.
fn fresnel(s: Surface, power: f32) -> f32 {
    return pow(max(1.0 - abs(dot(s.shading_normal, s.to_camera)), 1e-6), power);
}

/// 0 where the surface meets the level, and 1 from `metres` in front of it.
fn depth_fade(s: Surface, metres: f32) -> f32 {
    return saturate(s.depth_behind / max(metres, 1e-6));
}

/// 0 where `value` is below `edge` and 1 above it, with a boundary that is one pixel soft.
fn smooth_edge(edge: f32, value: f32) -> f32 {
    return saturate((value - edge) / max(fwidth(value - edge), 1e-6) + 0.5);
}

/// Cells one unit wide: the distances to the nearest centre and to the next, and a number from 0 to 1 for the cell.
fn voronoi_noise(point: vec2f) -> vec3f {
    var found = vec3f(8.0, 8.0, 0.0);
    for (var index = 0; index < 9; index++) {
        let cell = floor(point) + vec2f(vec2i(index % 3, index / 3) - 1);
        let corner = bitcast<vec2u>(vec2i(cell));
        let center = unpack4x8unorm(hash_u32(corner.x + hash_u32(corner.y)));
        let reach = distance(point, cell + center.xy);
        found = select(vec3f(found.x, min(found.y, reach), found.z), vec3f(reach, found.x, center.z), reach < found.x);
    }
    return found;
}

/// The look's texture at any coordinates, in this particle's flipbook frame. With no texture, the form's soft shape.
fn look_texture(uv: vec2f) -> vec4f {
    return host_look_texture(uv, dpdx(uv), dpdy(uv));
}

/// `look_texture`, with the changes of `uv` from one pixel to the next given.
fn look_texture_grad(uv: vec2f, uv_ddx: vec2f, uv_ddy: vec2f) -> vec4f {
    return host_look_texture(uv, uv_ddx, uv_ddy);
}

/// What the look's erosion leaves, from 0 to 1, of a texel with this alpha.
fn look_erosion(alpha: f32) -> f32 {
    return host_look_erosion(alpha);
}
