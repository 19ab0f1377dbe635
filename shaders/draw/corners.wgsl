// The corners of sprites, strips, meshes and decals, for the vertex shaders and for tiles.

// Which `SHOW_` view this shader variant draws.
override SHOW = SHOW_COLOR;

struct Vertex {
    // Its position, as weights on the four vectors of the quad's edges.
    weights: vec4f,
    position: vec3f,
    normal: vec3f,
    coordinates: vec4f,
    // A mesh has no use for `along` or for the last two `coordinates`, so they carry its position in the model. This is its z.
    rest_z: f32,
    color: vec4f,
    // Each is 0 along one side of the quad or triangle.
    edge_distances: vec4f,
    // What skinning and a material's `displace` add to its velocity, for the view of motion vectors.
    added_velocity: vec3f,
}

// `corner` has the side in bit 0 and the edge in bit 1.
fn quad_corner(quad: u32, is_strip: bool, corner: u32) -> Vertex {
    let end = corner >> 1u;
    let side = f32(corner & 1u);
    let edge = quads[quad].edges[end];
    var vertex: Vertex;
    vertex.weights = vec2(1.0, side * 2.0 - 1.0).xyxy * vec2(f32(1u - end), f32(end)).xxyy;
    vertex.position = edge.middle + edge.half_width * (side * 2.0 - 1.0);
    let normal = cross(edge.half_width, quads[quad].edges[1].middle - quads[quad].edges[0].middle);
    vertex.normal = direction_or(normal, vec3(0.0, 0.0, 1.0));
    vertex.edge_distances = vec4(side, 1.0 - side, f32(end), 1.0 - f32(end));
    vertex.coordinates = vec4(side, 1.0 - f32(end), 1.0, 0.0);
    if is_strip {
        let extras = first_extra_of(quad);
        vertex.coordinates = vec4(quads[quad].u[end], bitcast<vec3f>(vec3(work[extras][corner], work[extras + 2u][end], work[extras + 1u][corner])));
        // The two edges of a segment at a sharp corner can wind opposite ways.
        vertex.normal = select(vertex.normal, -vertex.normal, dot(vertex.normal, toward_camera(vertex.position)) < 0.0);
    }
    return vertex;
}

fn unpack_octahedral(packed: u32) -> vec3f {
    let stored = unpack2x16snorm(packed);
    let z = 1.0 - abs(stored.x) - abs(stored.y);
    let fold = vec2(saturate(-z));
    return normalize(vec3(stored + select(fold, -fold, stored >= vec2(0.0)), z));
}

// For an actor that has no normals. `first_corner` is that of the triangle in `mesh_vertices`.
fn posed_face_normal(first_posed: f32, first_corner: u32) -> vec3f {
    var corners: mat3x3f;
    for (var corner = 0u; corner < 3u; corner++) {
        corners[corner] = posed_vertex_texel(first_posed, bitcast<f32>(mesh_vertex_texel(first_corner + corner, 1u).x), 0u).xyz;
    }
    return direction_or(cross(corners[1] - corners[0], corners[2] - corners[0]), vec3(0.0, 1.0, 0.0));
}

// Triangles past the model's last collapse to a point.
fn mesh_corner(quad: u32, corner: u32) -> Vertex {
    let material = &materials[quads[quad].material_and_sharpness & MATERIAL_MASK];
    let edges = quads[quad].edges;
    let axes = mat3x3(edges[0].half_width, edges[1].middle, edges[1].half_width);
    let index = min(u32(quads[quad].u.x) * 3u + corner, material.triangles * 3u - 1u);
    let first = mesh_vertex_texel(material.first_vertex + index, 0u);
    let second = mesh_vertex_texel(material.first_vertex + index, 1u);
    let cofactors = mat3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    var vertex: Vertex;
    let rest = bitcast<vec3f>(first.xyz);
    var normal = unpack_octahedral(first.w);
    vertex.weights = vec4(1.0, rest);
    vertex.coordinates = vec4(bitcast<vec2f>(second.xy), rest.xy);
    vertex.rest_z = rest.z;
    vertex.color = vec4(unpack2x16float(second.z), unpack2x16float(second.w));
    let first_posed = quads[quad].u.y;
    if first_posed > 0.0 {
        let number = vertex.coordinates.x;
        let place = posed_vertex_texel(first_posed, number, 0u);
        let more = posed_vertex_texel(first_posed, number, 1u);
        normal = vec3(place.w, more.xy);
        if all(normal == vec3(0.0)) {
            normal = posed_face_normal(first_posed, material.first_vertex + index / 3u * 3u);
        }
        vertex.weights = vec4(1.0, place.xyz + normal * material.inflate);
        vertex.coordinates = vec4(more.zw, rest.xy);
        vertex.color *= posed_vertex_texel(first_posed, number, 2u);
        if SHOW == SHOW_MOTION {
            vertex.added_velocity = axes * posed_vertex_texel(first_posed, number, 3u).xyz;
        }
    }
    vertex.position = edges[0].middle + axes * vertex.weights.yzw;
    vertex.normal = direction_or(cofactors * normal / max(dot(axes[0], axes[0]), 1e-30), vec3(0.0, 0.0, 1.0));
    vertex.edge_distances = vec4f(vec4(index % 3u) == vec4(0u, 1u, 2u, 2u));
    return vertex;
}

// In view space, from the extras that motion.wgsl wrote.
fn vertex_velocity(quad: u32, weights: vec4f) -> vec3f {
    var velocity = vec3(0.0);
    for (var end = 0u; end < MOTION_EXTRAS; end++) {
        let packed = work[first_extra_of(quad) + STRIP_EXTRAS + end];
        let shared_word = unpack2x16float(packed.y);
        velocity += vec3(unpack2x16float(packed.x), shared_word.x) * weights[end * 2u];
        velocity += vec3(shared_word.y, unpack2x16float(packed.z)) * weights[end * 2u + 1u];
    }
    return velocity;
}

fn varyings_of(quad: u32, features: u32, end: u32, placed: Vertex) -> Varyings {
    let vertex = displaced(quad, features, end, placed);
    var out: Varyings;
    out.clip = params.projection * vec4(vertex.position, 1.0);
    out.indices = vec3(quad, quads[quad].material_and_sharpness, features);
    out.color = edge_color(quads[quad].edges[end]);
    out.coordinates = vertex.coordinates;
    write_material_varyings(&out);
    if has(FEATURES, FEATURE_LIGHT) {
        out.position_and_along = vec4(vertex.position, f32(end) + vertex.rest_z);
        out.normal = vertex.normal;
        out.vertex_color = vertex.color;
    }
    if SHOW == SHOW_MOTION {
        out.color = vec4(vertex_velocity(quad, vertex.weights) + vertex.added_velocity, out.color.a);
    } else if SHOW == SHOW_OVERDRAW || SHOW == SHOW_WIREFRAME {
        out.color = vertex.edge_distances;
    }
    return out;
}

// A decal has no vertices to interpolate, so its varyings carry its box. A material takes derivatives of
// what `project_decal` makes of them, and some drivers load no storage for the helper pixels of a triangle's edge.
fn decal_varyings(quad: u32, features: u32, corner: u32) -> Varyings {
    var vertex = quad_corner(quad, false, corner);
    vertex.weights = vec4(1.0, 0.0, 0.0, 0.0);
    var out = varyings_of(quad, features, 0u, vertex);
    let axes = decal_axes(quad);
    out.clip = decal_clip_position(quad, corner);
    out.position_and_along = vec4(quads[quad].edges[0].middle, 0.0);
    out.coordinates = vec4(axes[0], materials[out.indices.y & MATERIAL_MASK].decal.unfold);
    out.normal = axes[1];
    out.vertex_color = vec4(axes[2], 1.0);
    return out;
}

fn features_of(quad: u32) -> u32 {
    return materials[quads[quad].material_and_sharpness & MATERIAL_MASK].features & FEATURES;
}

// A blended mesh uses three of a quad's four corners, for one triangle.
fn corner_varyings(quad: u32, features: u32, corner: u32) -> Varyings {
    if has(features, FEATURE_MESH) {
        return varyings_of(quad, features, 0u, mesh_corner(quad, min(corner, 2u)));
    }
    if has(features, FEATURE_DECAL) {
        return decal_varyings(quad, features, corner);
    }
    return varyings_of(quad, features, corner >> 1u, quad_corner(quad, has(features, FEATURE_STRIP), corner));
}
