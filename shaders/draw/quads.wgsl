// The buffers that the vertex, fragment and tile shaders read.

const QUADS_PER_INSTANCE = 256u;

@group(0) @binding(0) var<storage> quads: array<Quad>;
// For the quads' extras.
@group(0) @binding(1) var<storage> work: array<vec4u>;
