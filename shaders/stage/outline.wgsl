// Colliders that are not stand-ins, as lines.

const OUTLINE_COLOR = vec4(0.12, 0.42, 0.2, 0.8);
// Half the width of an outline's quad, in pixels. Its coverage falls to 0 there.
const OUTLINE_REACH = 1.1;

// Three numbers a vertex.
@group(1) @binding(0) var<storage> coordinates: array<f32>;

fn mesh_position(index: u32) -> vec3f {
    return vec3(coordinates[index * 3u], coordinates[index * 3u + 1u], coordinates[index * 3u + 2u]);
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
