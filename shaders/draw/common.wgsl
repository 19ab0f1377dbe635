// What the passes that make quads share with those that draw them.

// One camera, and one batch of one queue.
struct Job {
    world_to_view: mat4x4f,
    projection: mat4x4f,
    // A depth d is at z = (d * x + y) / (d * z + w).
    unproject: vec4f,
    to_sun: vec3f,
    // A pixel's height in metres, where the clip w is 1.
    pixel: f32,
    sun: vec3f,
    // 1 for a perspective camera, 0 for an orthographic one.
    perspective: f32,
    ambient: vec3f,
    // 1 if the scene's depth can be read.
    has_depth: f32,
    // How far a metre can carry a point across the view's sides, in clip units.
    reach: vec2f,
    atlas_texel: f32,
    sorted: u32,
    drawables: u32,
    tiles: u32,
    // The bits at the top of a sort key that hold the layer.
    layer_bits: u32,
    // The place in the drawing order of this batch's first quad.
    first_quad: u32,
    batch_size: u32,
    batches: u32,
    // The vertices of each quad in an unindexed draw, or 0 for an indexed one.
    mesh_vertices: u32,
    // Where the batch's items are in `work`.
    first_staged: u32,
    // The target's, in pixels.
    size: vec2f,
    // The longest side of a particle that `splat.wgsl` draws, or 0 if it draws none.
    splat_pixels: f32,
    show: u32,
}

const SHOW_COLOR = 0u;
const SHOW_OVERDRAW = 1u;
const SHOW_WIREFRAME = 2u;
const SHOW_NORMALS = 3u;
const SHOW_MOTION = 4u;

// Where a picture's cells are in the atlas, in texels.
struct Sheet {
    origin: vec2f,
    cell: vec2f,
    layer: f32,
    // The smallest mip level in which the cells are still apart.
    top_level: f32,
}

struct Look {
    axis: vec3f,
    form: u32,
    texture: Sheet,
    normal_map: Sheet,
    noise: Sheet,
    motion: Sheet,
    pivot: vec2f,
    angle: vec2f,
    spin: vec2f,
    scroll: vec2f,
    noise_scroll: vec2f,
    flags: u32,
    aspect: f32,
    min_pixels: f32,
    // The length of a streak or a trail.
    seconds: f32,
    trail_width: f32,
    // Pictures a metre along a strip, or 0 to stretch one picture.
    tiling: f32,
    soft_edge: f32,
    near_fade: f32,
    translucency: f32,
    erosion_softness: f32,
    // A cut-out's threshold, or a distortion's strength.
    blend_amount: f32,
    columns: u32,
    frames: u32,
    fps: f32,
    // How many quads each particle makes.
    pieces: u32,
    mesh_facing: u32,
    first_vertex: u32,
    triangles: u32,
    // Where each curve starts in `table`.
    size_curve: u32,
    other_size_curve: u32,
    color_curve: u32,
    other_color_curve: u32,
    turn_curve: u32,
    erosion_curve: u32,
    light_curve: u32,
    width_along_curve: u32,
    color_along_curve: u32,
    motion_strength: f32,
    break_length: f32,
    padding: u32,
}

const FORM_BILLBOARD = 0u;
const FORM_STRETCHED = 1u;
const FORM_AXIS = 2u;
const FORM_FLAT = 3u;
const FORM_SURFACE = 4u;
const FORM_RIBBON = 5u;
const FORM_TRAIL = 6u;
const FORM_MESH = 7u;

const ADDITIVE = 1u;
const PREMULTIPLIED = 2u;
const MULTIPLY = 4u;
const CUTOUT = 8u;
const TEXTURED = 16u;
const WRAPS = 32u;
const BY_FPS = 64u;
const RANDOM_START = 128u;
const BLEND_FRAMES = 256u;
const ERODES = 512u;
const NOISE = 1024u;
const LIT = 2048u;
const NORMAL_MAP = 4096u;
const BY_AGE = 8192u;
const NEWEST_FIRST = 16384u;
const OWN_COLOR = 32768u;
const MOTION_VECTORS = 65536u;
const SPLATS = 131072u;

// A solid mesh is drawn this many triangles at a time; a blended one, one at a time, to sort them.
const SOLID_TRIANGLES = 16u;

// One edge of a quad, in the camera's space, with its premultiplied colour in half floats.
struct Edge {
    middle: vec3f,
    red_green: u32,
    half_width: vec3f,
    blue_alpha: u32,
}

// All that drawing needs of a sprite or a strip's segment. A piece of a mesh keeps its origin and
// its three axes in the edges' four vectors, and its first triangle in `along`.
struct Quad {
    edges: array<Edge, 2>,
    // A strip's texture coordinate at each edge.
    along: vec2f,
    // The flipbook's frame, whose fraction fades into the next.
    frame: f32,
    // The look's index, under six bits each for how much of the dot's shape its width and its height can show.
    look_and_sharpness: u32,
    // Pairs of 16-bit shares: at each edge, at each edge, in x and y, in x and y.
    erosion: u32,
    light: u32,
    scroll: u32,
    noise_scroll: u32,
}

const LOOK_BITS = 20u;
const LOOK_MASK = (1u << LOOK_BITS) - 1u;

@group(1) @binding(0) var<uniform> job: Job;
@group(1) @binding(1) var<storage> looks: array<Look>;
// Sampled curves, and meshes' vertices as (position, u) then (normal, v). It is a texture because
// the particles leave no room for another storage buffer.
@group(1) @binding(2) var table: texture_2d<f32>;

const TABLE_WIDTH = 2048u;

fn table_at(index: u32) -> vec4f {
    return textureLoad(table, vec2(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}

fn has(flags: u32, flag: u32) -> bool {
    return (flags & flag) != 0u;
}

fn toward_eye(position: vec3f) -> vec3f {
    return direction_or(-position * job.perspective, vec3(0.0, 0.0, 1.0));
}

fn color_of(edge: Edge) -> vec4f {
    return vec4(unpack2x16float(edge.red_green), unpack2x16float(edge.blue_alpha));
}

fn sharpness_of(look_and_sharpness: u32) -> vec2f {
    return vec2f((vec2(look_and_sharpness) >> vec2(LOOK_BITS, LOOK_BITS + 6u)) & vec2(63u)) / 63.0;
}

// The z in the camera's space of a value in the depth buffer, as a numerator and a denominator.
fn z_ratio(depth: f32) -> vec2f {
    return job.unproject.xz * depth + job.unproject.yw;
}

fn z_of(depth: f32) -> f32 {
    let ratio = z_ratio(depth);
    return ratio.x / max(ratio.y, 1e-12);
}

fn clip_w(position: vec3f) -> f32 {
    return job.projection[2].w * position.z + job.projection[3].w;
}
