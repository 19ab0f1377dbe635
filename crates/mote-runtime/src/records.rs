//! The records that the CPU and the GPU share. `shaders/pool/records.wgsl` describes their fields.

use glam::Vec3;

use crate::Transform;

pub(crate) const PAGE_SLOTS: u32 = 64;
/// One stream of one page.
pub(crate) const ROW_BYTES: u64 = PAGE_SLOTS as u64 * 16;
pub(crate) const PAGE_BYTES: u64 = 16;
pub(crate) const OUTCOME_BYTES: u64 = 8;
pub(crate) const GROUP_THREADS: u32 = 256;
pub(crate) const CURVE_SAMPLES: usize = 128;

pub(crate) const RUN_FRESH: u32 = 1;
pub(crate) const RUN_ADOPTING: u32 = 2;
pub(crate) const RUN_TELEPORTS_SHIFT: u32 = 16;
pub(crate) const EMITTER_LOCAL: u32 = 1;

/// Declares the structs, and a check that each field lies where naga puts its namesake.
macro_rules! shared {
    ($($(#[$doc:meta])* struct $name:ident { $($($field:ident),+: $kind:ty,)* })*) => {
        $(
            $(#[$doc])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub(crate) struct $name {
                $($(pub $field: $kind,)+)*
            }
        )*

        #[cfg(test)]
        fn assert_layouts(modules: &crate::shader_tests::Modules) {
            $(assert_eq!(
                (size_of::<$name>(), vec![$($((stringify!($field), std::mem::offset_of!($name, $field)),)+)*]),
                modules.layout(stringify!($name)),
            );)*
        }
    };
}
pub(crate) use shared;

shared! {
    struct Pose {
        translation: Vec3,
        scale: f32,
        rotation: [f32; 4],
    }

    struct Span {
        first_page: u32,
        row: u32,
        first_id: u32,
        run: u32,
    }

    struct Run {
        start_pose: Pose,
        pose: Pose,
        emitter: u32,
        seed: u32,
        tally: u32,
        flags: u32,
        step: u32,
        time: f32,
        look_back: f32,
        streams: u32,
        first_page: u32,
        page_count: u32,
        first_births: u32,
        births_count: u32,
        id_limit: u32,
        first_born: u32,
        born: u32,
        instance_seed: u32,
        grid: u32,
        first_grid_slot: u32,
        level: u32,
        debug: u32,
    }

    struct Tally {
        spawned: u32,
        dropped: u32,
        died: u32,
        non_finite: u32,
        hits: u32,
        lowest_non_finite: u32,
    }

    struct Births {
        pose: Pose,
        count: u32,
        end: u32,
        first_age: f32,
        age_spacing: f32,
        link: u32,
        parent_run: u32,
        events: u32,
        has_pose: u32,
    }

    struct Emitter {
        shape_size: [f32; 4],
        shape_scale: Vec3,
        shape: u32,
        color: [f32; 4],
        other_color: [f32; 4],
        acceleration: Vec3,
        drag: f32,
        lifetime: [f32; 2],
        speed: [f32; 2],
        size: [f32; 2],
        inherit_velocity: f32,
        flags: u32,
        color_stream: u32,
        size_stream: u32,
        normal_stream: u32,
        attribute_stream: u32,
        hit_stream: u32,
        shape_mesh: u32,
        speed_over_life: u32,
        uniforms: u32,
        forces: u32,
        force_count: u32,
        collision: u32,
        neighbors: u32,
        trail_stream: u32,
        trail_samples: u32,
        trail_stride: u32,
        ribbon_stream: u32,
    }

    struct Batch {
        first: u32,
        count: u32,
        searched: u32,
        unused: u32,
    }

    struct Move {
        first_page: u32,
        old_row: u32,
        old_streams: u32,
        new_row: u32,
        new_streams: u32,
        copied_streams: u32,
    }
}

impl From<Transform> for Pose {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation, scale, rotation: rotation.to_array() }
    }
}

/// The twin of `hash_u32` in `shaders/library/hash.wgsl`.
pub(crate) fn hash(value: u32) -> u32 {
    let bits = value.wrapping_add(0x9e37_79b9);
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

#[test]
fn each_record_is_laid_out_as_in_the_shader() {
    let modules = crate::shader_tests::Modules::of([crate::step::shaders::REPACK.into()]);
    assert_layouts(&modules);
    assert_eq!(modules.layout("Page").0 as u64, PAGE_BYTES);
}
