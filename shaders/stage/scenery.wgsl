// The level and stand-ins as flat-shaded grey triangles, and other colliders as lines.
// Positions are relative to `stage.origin`, near the camera, so they stay precise far from the world's origin.

// Dark enough for effects to stand out against.
const ALBEDO = vec3(0.034, 0.037, 0.045);
const OUTLINE_COLOR = vec4(0.12, 0.42, 0.2, 0.8);
// Half the width of an outline's quad, in pixels. Its coverage falls to 0 there.
const OUTLINE_REACH = 1.1;

// One copy of a mesh. The translation is a double: `translation.xyz`, plus the three axes' `w`.
struct Placement {
    x_axis: vec4f,
    y_axis: vec4f,
    z_axis: vec4f,
    // `w` is 1 for an endless plane.
    translation: vec4f,
}

// Three numbers a vertex.
@group(1) @binding(0) var<storage> coordinates: array<f32>;
@group(2) @binding(0) var<storage> placements: array<Placement>;

fn mesh_position(index: u32) -> vec3f {
    return vec3(coordinates[index * 3u], coordinates[index * 3u + 1u], coordinates[index * 3u + 2u]);
}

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

struct SolidVertex {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
}

@vertex
fn solid_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> SolidVertex {
    let placement = placements[instance];
    let first = index - index % 3u;
    let corner = mesh_position(first);
    let first_edge = axes(placement) * (mesh_position(first + 1u) - corner);
    let second_edge = axes(placement) * (mesh_position(first + 2u) - corner);
    let normal = normalize(cross(first_edge, second_edge));
    let position = relative_position(placement, mesh_position(index));
    let toward_eye = select(normal, -normal, dot(normal, stage.eye - position) < 0.0);
    return SolidVertex(stage.relative_to_clip * vec4(position, 1.0), position, toward_eye);
}

// The colour depends only on the position and the normal, so coplanar surfaces show no z-fighting.
@fragment
fn solid_fragment(surface: SolidVertex) -> @location(0) vec4f {
    let normal = surface.normal;
    // More ambient light falls from above and along Z, which keeps shadowed faces apart.
    let ambient = stage.ambient * (1.0 + 0.35 * normal.y + 0.2 * abs(normal.z));
    let light = ambient + stage.sun * saturate(dot(normal, stage.to_sun));

    // Solids hide the backdrop's grid, so their floors continue it.
    let ground = surface.position.xz;
    let pixel_size = max(fwidth(ground), vec2(1e-7));
    let lines = grid_coverage(ground + stage.grid_offset, pixel_size) * stage.grid * step(0.9, normal.y);
    // A pad would not show against the floor beneath it, so all that is above that floor is lighter.
    let albedo = ALBEDO * (1.0 + 0.8 * saturate((surface.position.y - stage.floor_under_pads) * 4.0));
    let from_eye = surface.position - stage.eye;
    let far = length(from_eye) / stage.haze_distance;
    let haze = stage.studio * far * far / (1.0 + far * far);
    return vec4(mix(albedo * light * (1.0 + 0.7 * lines), sky(normalize(from_eye)), haze), 1.0);
}

struct OutlineVertex {
    @builtin(position) clip: vec4f,
    // From -1 to 1 across the line.
    @location(0) across: f32,
}

// Expands each segment to a quad of constant width on screen.
@vertex
fn outline_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> OutlineVertex {
    let placement = placements[instance];
    let first = index / 6u * 2u;
    let start = stage.relative_to_clip * vec4(relative_position(placement, mesh_position(first)), 1.0);
    let end = stage.relative_to_clip * vec4(relative_position(placement, mesh_position(first + 1u)), 1.0);
    // With reversed infinite depth, clip z is the near plane's distance.
    let near = start.z * 1.01;
    if max(start.w, end.w) <= near {
        return OutlineVertex(vec4(2.0, 2.0, 0.0, 1.0), 0.0);
    }
    let on_near_plane = mix(start, end, (near - start.w) / (end.w - start.w));
    let a = select(start, on_near_plane, start.w < near);
    let b = select(end, on_near_plane, end.w < near);
    let along = normalize((b.xy / b.w - a.xy / a.w) * stage.size + 1e-9);

    let corner = index % 6u;
    let clip = select(a, b, (corner & 1u) == 1u);
    let across = select(-1.0, 1.0, corner == 2u || corner > 3u);
    let offset = vec2(-along.y, along.x) * across * OUTLINE_REACH * 2.0 / stage.size;
    // The depth bias keeps a line that lies on a solid in front of it.
    return OutlineVertex(vec4(clip.xy / clip.w + offset, clip.z / clip.w * 1.005, 1.0), across);
}

@fragment
fn outline_fragment(line: OutlineVertex) -> @location(0) vec4f {
    return vec4(OUTLINE_COLOR.rgb, OUTLINE_COLOR.a * (1.0 - abs(line.across)));
}
