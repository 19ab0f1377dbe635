// The records, constants and bindings that all drawing passes share. Those that the CPU writes are
// mirrored in mote-runtime's draw/records.rs.

// The camera, and one batch of one render queue.
struct DrawParams {
    world_to_view: mat4x4f,
    projection: mat4x4f,
    // A depth buffer value d is at view-space z = (d * x + y) / (d * z + w).
    unproject: vec4f,
    // For the views of depth: in x the metres from the camera that are shown as 0, and in y the metres in a unit.
    depth_view: vec4f,
    // In view space.
    to_sun: vec3f,
    // A pixel's height in metres where clip w is 1.
    pixel_size: f32,
    sun: vec3f,
    // 1 for a perspective camera, 0 for an orthographic one.
    perspective: f32,
    ambient: vec3f,
    // Not 0 if `scene_depth` holds the scene's depth.
    has_depth: u32,
    // The most clip units by which one metre can move a point across the frustum's sides.
    frustum_margin: vec2f,
    atlas_texel_size: vec2f,
    // In pixels.
    target_size: vec2f,
    // The longest side of a sprite that splat.wgsl draws, or 0 if it draws none.
    splat_pixels: f32,
    show: u32,
    sorted: u32,
    drawable_count: u32,
    cluster_count: u32,
    // The bits at the top of a sort key that hold the layer.
    layer_bits: u32,
    // The position in the drawing order of this batch's first quad.
    first_quad: u32,
    batch_size: u32,
    batch_count: u32,
    // The vertices of each quad in an unindexed draw, or 0 for an indexed one.
    vertices_per_quad: u32,
    // Offsets in `work`: see work_buffer.wgsl.
    first_ribbon_entry: u32,
    first_batch_item: u32,
    first_extra: u32,
    extras_per_quad: u32,
    // A bit for each section of `light_grid` that is filled.
    light_sections: u32,
    // For light/gather.wgsl: the section, and the lights that come before those of particles.
    gathered_section: u32,
    host_lights: u32,
    // Not 0 if this queue's particles are among the fluids of `volume_layers`.
    has_volumes: u32,
    // The rest are for the shaders in shaders/tiles.
    tile_flags: u32,
    // The finest level of bins that a sort key can number, and that is no smaller than a workgroup of the walk.
    first_bin_level: u32,
    // The most quads that a tile takes in one dispatch.
    max_tile_quads: u32,
    // Differs from one batch of a queue to the next, and is never 0.
    batch_serial: u32,
}

// The distortion map is filled, and bends this queue.
const TILES_DISTORTED = 1u;
// Another dispatch may go on from this one's layers.
const TILES_CONTINUED = 2u;
// Another batch lies behind this one.
const TILES_MORE_BEHIND = 4u;
const TILES_COUNT_SAMPLES = 8u;

const SHOW_COLOR = 0u;
const SHOW_OVERDRAW = 1u;
const SHOW_WIREFRAME = 2u;
const SHOW_NORMALS = 3u;
const SHOW_MOTION = 4u;
const SHOW_EMISSION = 5u;
const SHOW_DEPTH = 6u;
const SHOW_OCCLUDER_DEPTH = 7u;
const SHOW_FLUID_SUNLIGHT = 8u;

// Where a texture's grid of flipbook cells is in the atlas, in texels.
struct AtlasRegion {
    origin: vec2f,
    cell_size: vec2f,
    layer: f32,
    // The coarsest mip level in which the cells are still separate.
    max_level: f32,
    columns: f32,
    frames: f32,
}

// A curve or gradient: its first texel in `curves`, and a factor for all its values.
struct CurveRef {
    first: u32,
    scale: f32,
}

// The `first` of a curve that is 1 throughout.
const FLAT_CURVE = 0u;

// A particle's size and angle on one axis. The first three are ranges, and angles are in degrees.
struct AxisMotion {
    size: vec2f,
    angle: vec2f,
    spin: vec2f,
    size_curve: CurveRef,
    angle_curve: CurveRef,
}

// Filled in only with `OPTION_AXES`.
struct Axes {
    x: AxisMotion,
    y: AxisMotion,
    z: AxisMotion,
    padding: vec2f,
}

struct Decal {
    // Half the box's height.
    depth: f32,
    // In radians.
    max_angle: f32,
    // 1 to fold the texture over slopes, and 0 to project it straight.
    unfold: f32,
    padding: f32,
}

// The settings of a beam. Its start is in the emitter's `PathSettings`, so that a game can move it.
struct Beam {
    bend: vec3f,
    scatter: f32,
    // The noise: see `BeamNoise` in mote-effect. Without any, there are no octaves.
    amplitude: f32,
    // Bends in a metre.
    frequency: f32,
    roughness: f32,
    smoothness: f32,
    strikes: f32,
    writhe: f32,
    scroll: f32,
    octaves: u32,
    // Ranges. The angle is in radians.
    fork_length: vec2f,
    fork_angle: vec2f,
    fork_width: f32,
    fork_opacity: f32,
    reach_curve: CurveRef,
    segments: u32,
    fork_segments: u32,
    twigs: u32,
    // Not 0 if the start is measured from the particle.
    is_relative: u32,
}

// What makes a particle a light or a shadow caster.
struct SourceSettings {
    intensity: f32,
    range: f32,
    radius: f32,
    shadow: f32,
}

// How an emitter's particles, or their trails, are drawn.
struct Material {
    texture: AtlasRegion,
    normal_map: AtlasRegion,
    noise: AtlasRegion,
    motion_vectors: AtlasRegion,
    six_way_a: AtlasRegion,
    six_way_b: AtlasRegion,
    six_way_emission: vec3f,
    // How far an actor's vertices are pushed along their normals.
    inflate: f32,
    source: SourceSettings,
    axes: Axes,
    decal: Decal,
    beam: Beam,
    // A sprite's axis or normal, or a ribbon's normal, in the emitter's space.
    axis: vec3f,
    form: u32,
    soft_edge: f32,
    translucency: f32,
    erosion_softness: f32,
    // A cut-out's threshold, or a distortion's strength.
    blend_amount: f32,
    pivot: vec2f,
    // Ranges, in turns and turns a second.
    angle: vec2f,
    spin: vec2f,
    scroll: vec2f,
    noise_scroll: vec2f,
    size_curve: CurveRef,
    other_size_curve: CurveRef,
    color_curve: CurveRef,
    other_color_curve: CurveRef,
    // The integral of the spin's curve.
    turn_curve: CurveRef,
    erosion_curve: CurveRef,
    light_curve: CurveRef,
    strip_width_curve: CurveRef,
    strip_color_curve: CurveRef,
    // The id of its material kernel, and where that kernel's rows start in `material_data`.
    kernel: u32,
    first_data_row: u32,
    kernel_padding: vec2u,
    features: u32,
    options: u32,
    blend: u32,
    order: u32,
    quads_per_particle: u32,
    frames: u32,
    mesh_facing: u32,
    first_vertex: u32,
    triangles: u32,
    mesh_radius: f32,
    aspect: f32,
    min_pixels: f32,
    // The length of a streak or a trail.
    seconds: f32,
    trail_width: f32,
    // Texture repeats in a metre of a strip, or 0 to stretch the texture over it.
    tiling: f32,
    break_length: f32,
    near_fade: f32,
    fps: f32,
    motion_strength: f32,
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
const FORM_DECAL = 8u;
const FORM_BEAM = 9u;

const BLEND_ADDITIVE = 0u;
const BLEND_ALPHA = 1u;
const BLEND_PREMULTIPLIED = 2u;
const BLEND_MULTIPLY = 3u;
const BLEND_CUTOUT = 4u;
const BLEND_DISTORTION = 5u;

const ORDER_DEPTH = 0u;
const ORDER_NEWEST_IN_FRONT = 1u;
const ORDER_OLDEST_IN_FRONT = 2u;

// Features are the parts of material.wgsl that a shader variant can leave out.
const FEATURE_TEXTURE = 1u;
const FEATURE_WRAP = 2u;
const FEATURE_STRIP = 4u;
const FEATURE_MESH = 8u;
const FEATURE_FLAT = 16u;
// It is a strip too. Only the shaders that build quads tell the two apart.
const FEATURE_BEAM = 0x8000000u;
// Its particles are held, or scaled or turned on three axes.
const FEATURE_EXTRAS = 0x20000000u;
const FEATURE_DECAL = 0x40000000u;
const FEATURE_MULTIPLY = 0x80000000u;
const FEATURE_FRAME_BLEND = 32u;
const FEATURE_SOFT_EDGE = 64u;
const FEATURE_EROSION = 128u;
const FEATURE_LIGHT = 256u;
const FEATURE_NOISE = 512u;
const FEATURE_NORMAL_MAP = 1024u;
const FEATURE_MOTION_VECTORS = 2048u;
const FEATURE_SIX_WAY = 0x1000000u;
// No material has it. A variant with it fogs particles by the view's fluids.
const FEATURE_VOLUMES = 0x4000000u;
// No material has it. A variant with it can blend a pixel in two layers, for distortion to bend the far one.
const FEATURE_DISTORTED = 0x100000u;
// These are for the variant that has material kernels linked in.
const FEATURE_KERNEL = 65536u;
const FEATURE_DISPLACE = 131072u;
const FEATURE_DEPTH_BEHIND = 262144u;
const FEATURE_READS_COLOR = 524288u;

// Options choose no shader variant.
const OPTION_LOOP_FRAMES = 1u;
const OPTION_RANDOM_START = 2u;
const OPTION_WHITE_TRAIL = 4u;
const OPTION_AXES = 256u;
const OPTION_SPLAT = 8u;
// Its texture may hold values above 1.
const OPTION_HDR_TEXTURE = 0x80000000u;

// The triangles in one quad of an opaque mesh. A blended mesh has one in each, so that they are sorted.
const OPAQUE_TRIANGLES = 16u;

// The values of a material that change with a particle's age. See material_state.wgsl.
struct MaterialState {
    // The flipbook's frame. Its fraction blends in the next one.
    frame: f32,
    // Texture offsets, as two 16-bit fractions.
    scroll: u32,
    noise_scroll: u32,
    // Amounts at the quad's two edges, as 16-bit fractions.
    erosion: u32,
    light: u32,
}

// One edge of a quad in view space, with its premultiplied colour in half floats.
struct Edge {
    middle: vec3f,
    red_green: u32,
    half_width: vec3f,
    blue_alpha: u32,
}

// A sprite, a strip's segment, or some of a mesh's triangles. A mesh keeps its origin and three axes
// in the edges' four vectors, and its first triangle in `u.x`. An actor has its first posed vertex in `u.y`.
struct Quad {
    edges: array<Edge, 2>,
    // A strip's texture coordinate at each edge.
    u: vec2f,
    // The material's index, below six bits each of horizontal and vertical sharpness.
    material_and_sharpness: u32,
    state: MaterialState,
}

const MATERIAL_BITS = 20u;
const MATERIAL_MASK = (1u << MATERIAL_BITS) - 1u;

// A quad's extras are entries of `work` that only some queues have: three for the shape of a strip's
// segment (strip_joins.wgsl), then two for velocities (motion.wgsl). The last four are for a material
// kernel (material_inputs.wgsl).
const STRIP_EXTRAS = 3u;
const MOTION_EXTRAS = 2u;
const MATERIAL_EXTRAS = 4u;

@group(1) @binding(0) var<uniform> params: DrawParams;
@group(1) @binding(1) var<storage> materials: array<Material>;
// These two lists are textures because the compute passes already bind eight storage buffers.
@group(1) @binding(2) var curves: texture_2d<f32>;
@group(1) @binding(3) var mesh_vertices: texture_2d<u32>;
@group(1) @binding(4) var atlas: texture_2d_array<f32>;
@group(1) @binding(5) var linear_sampler: sampler;
@group(1) @binding(6) var scene_depth: texture_2d<f32>;
// See light/grid.wgsl and light/tiles.wgsl.
@group(1) @binding(7) var light_grid: texture_2d<u32>;
@group(1) @binding(8) var light_map: texture_2d<f32>;
// The vertices of the actors that looks draw, as actors/pose_view.wgsl wrote them.
@group(1) @binding(9) var posed_vertices: texture_2d<u32>;
// See shaders/volume/fog.wgsl.
@group(1) @binding(10) var volume_layers: texture_2d_array<u32>;

const DATA_TEXTURE_WIDTH = 2048u;

fn data_texel(index: u32) -> vec2u {
    return vec2(index % DATA_TEXTURE_WIDTH, index / DATA_TEXTURE_WIDTH);
}

// A vertex is two texels: its position and octahedral normal, then its UV and its colour in half floats.
fn mesh_vertex_texel(vertex: u32, texel: u32) -> vec4u {
    return textureLoad(mesh_vertices, data_texel(vertex * 2u + texel), 0);
}

// `first` counts from 1. In `mesh_vertices`, an actor's corner has its `vertex` in place of its u.
fn posed_vertex_texel(first: f32, vertex: f32, texel: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(posed_vertices, data_texel((u32(max(first, 1.0)) - 1u + u32(vertex)) * 4u + texel), 0));
}

fn has(bits: u32, bit: u32) -> bool {
    return (bits & bit) != 0u;
}

fn has_section(section: u32) -> bool {
    return has(params.light_sections, 1u << section);
}

fn first_extra_of(quad: u32) -> u32 {
    return params.first_extra + quad * params.extras_per_quad;
}

fn first_material_extra_of(quad: u32) -> u32 {
    return first_extra_of(quad + 1u) - MATERIAL_EXTRAS;
}

fn edge_color(edge: Edge) -> vec4f {
    return vec4(unpack2x16float(edge.red_green), unpack2x16float(edge.blue_alpha));
}

// How much of the default soft profile a quad has the pixels to show, from 0 to 1 along each side.
fn unpack_sharpness(material_and_sharpness: u32) -> vec2f {
    return vec2f((vec2(material_and_sharpness) >> vec2(MATERIAL_BITS, MATERIAL_BITS + 6u)) & vec2(63u)) / 63.0;
}
