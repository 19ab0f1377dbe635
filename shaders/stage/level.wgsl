// The level: flat-shaded grey triangles, dark enough for effects to stand out against.

const ALBEDO = vec3(0.034, 0.037, 0.045);
// The level fades into the studio over this many times the distance at which the camera stands.
const HAZE_DISTANCES = 3.0;

// Nine numbers a triangle.
@group(1) @binding(0) var<storage> coordinates: array<f32>;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
}

fn corner(index: u32) -> vec3f {
    return vec3(coordinates[index * 3u], coordinates[index * 3u + 1u], coordinates[index * 3u + 2u]);
}

@vertex
fn place_level(@builtin(vertex_index) index: u32) -> Surface {
    let first = index - index % 3u;
    let origin = corner(first);
    let normal = normalize(cross(corner(first + 1u) - origin, corner(first + 2u) - origin));
    let world = corner(index);
    let toward_eye = select(normal, -normal, dot(normal, shot.eye - origin) < 0.0);
    return Surface(shot.world_to_clip * vec4(world, 1.0), world, toward_eye);
}

@fragment
fn shade_level(surface: Surface) -> @location(0) vec4f {
    let normal = surface.normal;
    // More ambient light falls from above and along Z, which keeps shadowed faces apart.
    let ambient = shot.ambient * (1.0 + 0.35 * normal.y + 0.2 * abs(normal.z));
    let light = ambient + shot.sun * saturate(dot(normal, shot.to_sun));

    // The level hides the grid, so its floors carry the grid on.
    let ground = surface.world.xz;
    let lines = rule(ground, max(fwidth(ground), vec2(1e-7))) * shot.grid * step(0.9, normal.y);
    let way = surface.world - shot.eye;
    let far = length(way) / (HAZE_DISTANCES * max(length(shot.eye), 3.0));
    let haze = shot.studio * far * far / (1.0 + far * far);
    return vec4(mix(ALBEDO * light * (1.0 + 0.7 * lines), far_away(normalize(way)), haze), 1.0);
}
