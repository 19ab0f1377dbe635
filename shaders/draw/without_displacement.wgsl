// Takes the place of the material kernels' `displace`, in a shader variant that has none.

fn displaced(quad: u32, features: u32, end: u32, vertex: Vertex) -> Vertex {
    return vertex;
}
