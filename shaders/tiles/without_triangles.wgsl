// Takes the place of triangles.wgsl, in a shader variant that draws only sprites.

struct Triangle {
    is_covered: bool,
}

fn has_corners(features: u32) -> bool {
    return false;
}

fn triangles_outline(quad: u32, features: u32, stores_corners: bool) -> Outline {
    return Outline();
}

fn load_triangle(quad: u32, first_corner: u32, pixel: vec2u) -> Triangle {
    return Triangle();
}

fn triangle_sample(indices: vec3u, triangle: Triangle, pixel: vec2u) -> Sample {
    return Sample();
}
