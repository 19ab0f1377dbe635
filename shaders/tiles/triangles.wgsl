// Rasterises the triangles of strips, meshes and decals, from corners that are stored when they are bounded.
//
// It works in homogeneous pixel coordinates, so a triangle that reaches behind the camera needs no clipping.

fn has_corners(features: u32) -> bool {
    return has(features, FEATURE_STRIP | FEATURE_MESH | FEATURE_DECAL);
}

fn store_corner(quad: u32, corner: u32, in: Varyings) {
    let first = corner_entry(quad, corner);
    binning.entries[first] = vec4(bitcast<vec3u>(homogeneous_pixel(in.clip)), pack2x16float(in.color.rg));
    binning.entries[first + 1u] = bitcast<vec4u>(in.coordinates);
    binning.entries[first + 2u] = bitcast<vec4u>(in.position_and_along);
    binning.entries[first + 3u] = vec4(bitcast<vec3u>(in.normal), pack2x16float(in.color.ba));
    binning.entries[first + 4u] = bitcast<vec4u>(in.vertex_color);
}

// Does the work of a vertex shader.
fn triangles_outline(quad: u32, features: u32, stores_corners: bool) -> Outline {
    var outline: Outline;
    for (var corner = 0u; corner < 4u; corner++) {
        let varyings = corner_varyings(quad, features, corner);
        if stores_corners {
            store_corner(quad, corner, varyings);
        }
        outline.corners[corner] = varyings.clip;
        outline.vertex_light = max(outline.vertex_light, select(1.0, max_channel(varyings.vertex_color.rgb), has(features, FEATURE_MESH)));
    }
    return outline;
}

// One entry of each of three corners.
fn corner_values(entries: vec3u, entry: u32) -> mat3x4f {
    return mat3x4(bitcast<vec4f>(binning.entries[entries.x + entry]), bitcast<vec4f>(binning.entries[entries.y + entry]), bitcast<vec4f>(binning.entries[entries.z + entry]));
}

fn corner_color(entry: u32) -> vec4f {
    return vec4(unpack2x16float(binning.entries[entry].w), unpack2x16float(binning.entries[entry + 3u].w));
}

// Whether the origin is on the positive side of an edge, with the top-left rule for a tie. Comparing the
// products, where subtracting them could fuse, gives the opposite answer for the same edge reversed.
// So two triangles that share an edge cover each of its pixels once.
fn is_positive_side(a: vec3f, b: vec3f) -> bool {
    let left = a.xyz * b.yzx;
    let right = a.yzx * b.xyz;
    let above = left > right;
    let tied = left == right;
    return above.x || (tied.x && (above.y || (tied.y && above.z)));
}

// A triangle, relative to one pixel's centre.
struct Triangle {
    entries: vec3u,
    corners: mat3x3f,
    is_covered: bool,
}

// `first_corner` is 0 for a quad's first triangle and 1 for its second.
fn load_triangle(quad: u32, first_corner: u32, pixel: vec2u) -> Triangle {
    let entries = corner_entry(quad, first_corner) + vec3(0u, 1u, 2u) * (CORNER_ENTRIES / 4u);
    let stored = corner_values(entries, 0u);
    let center = vec3(vec2f(pixel) + 0.5, 0.0);
    let a = stored[0].xyz - center * stored[0].z;
    let b = stored[1].xyz - center * stored[1].z;
    let c = stored[2].xyz - center * stored[2].z;
    let winding = dot(a, cross(b, c));
    let sides = vec3(is_positive_side(b, c), is_positive_side(c, a), is_positive_side(a, b));
    return Triangle(entries, mat3x3(a, b, c), winding != 0.0 && all(sides == vec3(winding > 0.0)));
}

fn triangle_sample(indices: vec3u, triangle: Triangle, pixel: vec2u) -> Sample {
    let corners = triangle.corners;
    // The edge functions' changes to the right and downward, and their values here.
    let edges = transpose(mat3x3(cross(corners[1], corners[2]), cross(corners[2], corners[0]), cross(corners[0], corners[1])));
    let sums = vec3(1.0) * edges;
    let weights = edges[2] / sums.z;
    let weights_ddx = (edges[0] - weights * sums.x) / sums.z;
    let weights_ddy = (edges[1] - weights * sums.y) / sums.z;

    let coordinates = corner_values(triangle.entries, 1u);
    let positions = corner_values(triangle.entries, 2u);
    var in: Varyings;
    in.clip = vec4(vec2f(pixel) + 0.5, 0.0, 1.0);
    in.indices = indices;
    in.color = interpolate(mat3x4(corner_color(triangle.entries.x), corner_color(triangle.entries.y), corner_color(triangle.entries.z)), weights);
    in.coordinates = interpolate(coordinates, weights);
    in.position_and_along = interpolate(positions, weights);
    in.normal = interpolate(corner_values(triangle.entries, 3u), weights).xyz;
    in.vertex_color = interpolate(corner_values(triangle.entries, 4u), weights);
    write_material_varyings(&in);

    let uv = smooth_uv(in.coordinates, indices.z);
    let gradients = UvGradients(
        smooth_uv(in.coordinates + change(coordinates, weights_ddx), indices.z) - uv,
        smooth_uv(in.coordinates + change(coordinates, weights_ddy), indices.z) - uv,
    );
    return Sample(interpolated_surface(in, gradients, change(positions, weights_ddx).xyz, change(positions, weights_ddy).xyz), triangle.is_covered);
}

// Working from the first corner keeps a value that all three share exact.
fn interpolate(values: mat3x4f, weights: vec3f) -> vec4f {
    return values[0] + change(values, weights);
}

fn change(values: mat3x4f, weights: vec3f) -> vec4f {
    return (values[1] - values[0]) * weights.y + (values[2] - values[0]) * weights.z;
}
