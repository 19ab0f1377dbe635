//! The records and constants that the renderer shares with its shaders, which document them.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use crate::gpu::gpu_structs;

gpu_structs! {
    /// The camera, and one batch of one render queue.
    struct DrawParams {
        world_to_view, projection: Mat4,
        unproject, depth_view: Vec4,
        to_sun: Vec3,
        pixel_size: f32,
        sun: Vec3,
        perspective: f32,
        ambient: Vec3,
        has_depth: u32,
        frustum_margin, atlas_texel_size, target_size: Vec2,
        splat_pixels: f32,
        show, sorted, drawable_count, cluster_count, layer_bits: u32,
        first_quad, batch_size, batch_count, vertices_per_quad: u32,
        first_ribbon_entry, first_batch_item, first_extra, extras_per_quad: u32,
        light_sections, gathered_section, host_lights, has_volumes: u32,
        tile_flags, first_bin_level, max_tile_quads, batch_serial: u32,
    }

    /// Where a texture's cells are in the atlas.
    struct AtlasRegion {
        origin, cell_size: Vec2,
        layer, max_level, columns, frames: f32,
    }

    /// A curve's first texel, and a factor for its values.
    struct CurveRef {
        first: u32,
        scale: f32,
    }

    /// A particle's size and angle on one axis.
    struct AxisMotion {
        size, angle, spin: Vec2,
        size_curve, angle_curve: CurveRef,
    }

    struct Axes {
        x, y, z: AxisMotion,
        padding: Vec2,
    }

    struct Decal {
        depth, max_angle, unfold, padding: f32,
    }

    struct Beam {
        bend: Vec3,
        scatter, amplitude, frequency, roughness, smoothness, strikes, writhe, scroll: f32,
        octaves: u32,
        fork_length, fork_angle: Vec2,
        fork_width, fork_opacity: f32,
        reach_curve: CurveRef,
        segments, fork_segments, twigs, is_relative: u32,
    }

    /// What makes a particle a light or a shadow caster.
    struct SourceSettings {
        intensity, range, radius, shadow: f32,
    }

    /// A light in view space, or a shadow caster in sun space.
    struct LightSource {
        position: Vec3,
        range: f32,
        color: Vec3,
        radius: f32,
    }

    /// How an emitter's particles, or their trails, are drawn.
    struct Material {
        texture, normal_map, noise, motion_vectors, six_way_a, six_way_b: AtlasRegion,
        six_way_emission: Vec3,
        inflate: f32,
        source: SourceSettings,
        axes: Axes,
        decal: Decal,
        beam: Beam,
        axis: Vec3,
        form: u32,
        soft_edge, translucency, erosion_softness, blend_amount: f32,
        pivot, angle, spin, scroll, noise_scroll: Vec2,
        size_curve, other_size_curve, color_curve, other_color_curve, turn_curve: CurveRef,
        erosion_curve, light_curve, strip_width_curve, strip_color_curve: CurveRef,
        kernel, first_data_row: u32,
        kernel_padding: UVec2,
        features, options, blend, order, quads_per_particle, frames: u32,
        mesh_facing, first_vertex, triangles: u32,
        mesh_radius, aspect, min_pixels, seconds, trail_width, tiling, break_length: f32,
        near_fade, fps, motion_strength: f32,
        padding: u32,
    }

    /// How to copy one texture into the atlas.
    struct AtlasCopy {
        origin, cell_size, grid: UVec2,
        max_value: f32,
        decode_srgb, premultiply, padding: u32,
    }
}

/// Declares constants, and a check that the shaders give each the same value.
macro_rules! constants {
    ($($name:ident = $value:expr),* $(,)?) => {
        $(pub const $name: u32 = $value;)*

        #[cfg(test)]
        fn assert_constants(modules: &crate::shader_tests::Modules) {
            $(assert_eq!(modules.constant(stringify!($name)), Some($name), stringify!($name));)*
        }
    };
}

constants! {
    FORM_BILLBOARD = 0, FORM_STRETCHED = 1, FORM_AXIS = 2, FORM_FLAT = 3, FORM_SURFACE = 4,
    FORM_RIBBON = 5, FORM_TRAIL = 6, FORM_MESH = 7, FORM_DECAL = 8,
    FORM_BEAM = 9, FEATURE_BEAM = 1 << 27,
    FACING_TUMBLE = 0, FACING_UPRIGHT = 1, FACING_VELOCITY = 2, FACING_SURFACE = 3,
    FACING_CAMERA = 4, FACING_ACTOR = 5,
    BLEND_ADDITIVE = 0, BLEND_ALPHA = 1, BLEND_PREMULTIPLIED = 2, BLEND_MULTIPLY = 3,
    BLEND_CUTOUT = 4, BLEND_DISTORTION = 5,
    ORDER_DEPTH = 0, ORDER_NEWEST_IN_FRONT = 1, ORDER_OLDEST_IN_FRONT = 2,
    FEATURE_TEXTURE = 1, FEATURE_WRAP = 1 << 1, FEATURE_STRIP = 1 << 2, FEATURE_MESH = 1 << 3,
    FEATURE_FLAT = 1 << 4, FEATURE_FRAME_BLEND = 1 << 5, FEATURE_SOFT_EDGE = 1 << 6,
    FEATURE_EROSION = 1 << 7, FEATURE_LIGHT = 1 << 8, FEATURE_NOISE = 1 << 9,
    FEATURE_NORMAL_MAP = 1 << 10, FEATURE_MOTION_VECTORS = 1 << 11,
    OPTION_LOOP_FRAMES = 1, OPTION_RANDOM_START = 1 << 1, OPTION_WHITE_TRAIL = 1 << 2,
    OPTION_SPLAT = 1 << 3,
    FEATURE_EXTRAS = 1 << 29, FEATURE_DECAL = 1 << 30, OPTION_AXES = 1 << 8,
    FEATURE_KERNEL = 1 << 16, FEATURE_DISPLACE = 1 << 17, FEATURE_DEPTH_BEHIND = 1 << 18,
    FEATURE_READS_COLOR = 1 << 19, MATERIAL_EXTRAS = 4,
    FEATURE_SIX_WAY = 1 << 24, SECTION_LIGHTS = 0, SECTION_CASTERS = 1, SECTION_ROWS = 528,
    GRID_WIDTH = 128, SOURCE_BUDGET = 4096, MAX_HOST_LIGHTS = 1024,
    LIGHT_MAP_COLUMNS = 1024, LIGHT_MAP_SAMPLES = 1 << 17, MAX_TILE_SIDE = 32,
    SHOW_COLOR = 0, SHOW_OVERDRAW = 1, SHOW_WIREFRAME = 2, SHOW_NORMALS = 3, SHOW_MOTION = 4,
    SHOW_EMISSION = 5, SHOW_DEPTH = 6, SHOW_OCCLUDER_DEPTH = 7,
    SHOW_FLUID_SUNLIGHT = 8, FEATURE_VOLUMES = 1 << 26, FEATURE_DISTORTED = 1 << 20,
    FIRST_TILE_FLAG = 21848, SPLAT_TILE_SIDE = 32, TILE_FLAG_STRIDE = 8,
    OPAQUE_TRIANGLES = 16, MATERIAL_BITS = 20, STRIP_EXTRAS = 3, MOTION_EXTRAS = 2,
    DATA_TEXTURE_WIDTH = 2048, CURVE_POINTS = 129, FLAT_CURVE = 0,
    FEATURE_MULTIPLY = 1 << 31, OPTION_HDR_TEXTURE = 1 << 31,
    TILES_DISTORTED = 1, TILES_CONTINUED = 1 << 1, TILES_MORE_BEHIND = 1 << 2,
    TILES_COUNT_SAMPLES = 1 << 3, TILE_PIXELS = 8, MAX_BINS = 65535, MAX_QUAD_GROUPS = 8192,
    CORNER_ENTRIES = 20, SPARE_PAIRS = 1 << 20, MAX_MEAN_PAIRS = 32,
    THREADS = 256, CLUSTER_ITEMS = 64, QUADS_PER_INSTANCE = 256, DRAW_WORDS = 5,
}

/// The size of a `Quad`, which only shaders read and write.
pub const QUAD_BYTES: u64 = 96;
/// The size of one entry of the work buffer.
pub const WORK_ENTRY_BYTES: u64 = 16;

/// The size of the largest storage buffer that the renderer makes on `device`.
pub fn max_buffer_bytes(device: &wgpu::Device) -> u64 {
    crate::gpu::max_binding_bytes(device).min(1 << 31) & !0xffff
}

#[test]
fn the_shaders_have_the_same_records_and_constants() {
    let modules = crate::shader_tests::Modules::of(super::shaders::all());
    modules.assert_layouts(LAYOUTS);
    assert_constants(&modules);
    assert_eq!(modules.layout("Quad").0 as u64, QUAD_BYTES);
}
