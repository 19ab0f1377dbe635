//! The records that drawing shares with its shaders. Their twins are in `shaders/draw`.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use crate::records::shared;

shared! {
    /// One camera, and one batch of one queue.
    struct Job {
        world_to_view, projection: Mat4,
        unproject: Vec4,
        to_sun: Vec3,
        pixel: f32,
        sun: Vec3,
        perspective: f32,
        ambient: Vec3,
        has_depth: f32,
        reach: Vec2,
        atlas_texel: f32,
        sorted, drawables, tiles, layer_bits: u32,
        first_quad, batch_size, batches, mesh_vertices, first_staged: u32,
        size: Vec2,
        splat_pixels: f32,
        show: u32,
    }

    /// Where a picture's cells are in the atlas.
    struct Sheet {
        origin, cell: Vec2,
        layer, top_level: f32,
    }

    /// A look, or its trail.
    struct Look {
        axis: Vec3,
        form: u32,
        texture, normal_map, noise, motion: Sheet,
        pivot, angle, spin, scroll, noise_scroll: Vec2,
        flags: u32,
        aspect, min_pixels, seconds, trail_width, tiling, soft_edge, near_fade: f32,
        translucency, erosion_softness, blend_amount: f32,
        columns, frames: u32,
        fps: f32,
        pieces, mesh_facing, first_vertex, triangles: u32,
        size_curve, other_size_curve, color_curve, other_color_curve, turn_curve: u32,
        erosion_curve, light_curve, width_along_curve, color_along_curve: u32,
        motion_strength, break_length: f32,
        padding: u32,
    }

    /// How to copy one picture into the atlas.
    struct Placing {
        origin, tile, grid: UVec2,
        largest: f32,
        decode_srgb, premultiply, padding: u32,
    }
}

impl Look {
    pub fn curves_mut(&mut self) -> [&mut u32; 9] {
        [
            &mut self.size_curve,
            &mut self.other_size_curve,
            &mut self.color_curve,
            &mut self.other_color_curve,
            &mut self.turn_curve,
            &mut self.erosion_curve,
            &mut self.light_curve,
            &mut self.width_along_curve,
            &mut self.color_along_curve,
        ]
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
    FORM_RIBBON = 5, FORM_TRAIL = 6, FORM_MESH = 7,
    FACING_TUMBLE = 0, FACING_UPRIGHT = 1, FACING_VELOCITY = 2, FACING_SURFACE = 3,
    ADDITIVE = 1, PREMULTIPLIED = 1 << 1, MULTIPLY = 1 << 2, CUTOUT = 1 << 3,
    TEXTURED = 1 << 4, WRAPS = 1 << 5, BY_FPS = 1 << 6, RANDOM_START = 1 << 7, BLEND_FRAMES = 1 << 8,
    ERODES = 1 << 9, NOISE = 1 << 10, LIT = 1 << 11, NORMAL_MAP = 1 << 12,
    BY_AGE = 1 << 13, NEWEST_FIRST = 1 << 14, OWN_COLOR = 1 << 15, MOTION_VECTORS = 1 << 16,
    SPLATS = 1 << 17,
    SHOW_COLOR = 0, SHOW_OVERDRAW = 1, SHOW_WIREFRAME = 2, SHOW_NORMALS = 3, SHOW_MOTION = 4,
    FIRST_PATCH = 21848, PATCH_SIDE = 32, PATCH_WORDS = 8,
    SOLID_TRIANGLES = 16, LOOK_BITS = 20, TABLE_WIDTH = 2048, CURVE_POINTS = 129, FLAT_CURVE = 0,
    THREADS = 256, TILE = 64, QUADS_PER_INSTANCE = 256, DRAW_WORDS = 5,
}

/// The size of a `Quad`, which only shaders read and write.
pub const QUAD_BYTES: u64 = 96;

#[test]
fn the_shaders_have_the_same_records_and_constants() {
    let modules = crate::shader_tests::Modules::of(super::shaders::all());
    assert_layouts(&modules);
    assert_constants(&modules);
    assert_eq!(modules.layout("Quad").0 as u64, QUAD_BYTES);
}
