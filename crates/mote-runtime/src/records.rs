//! The structs that the simulation shares with its shaders. `shaders/pool` describes their fields.

use glam::Vec3;

use crate::{
    gpu::{HeapField, gpu_structs},
    transform::Transform,
    trigger,
};

pub(crate) const PAGE_SLOTS: u32 = 64;
/// One stream of one page.
pub(crate) const ROW_BYTES: u64 = PAGE_SLOTS as u64 * 16;
pub(crate) const CURVE_SAMPLES: usize = 128;

/// The rows of the scratch buffer that each slot of a neighbour grid takes, and that colliding balls add.
pub(crate) const GRID_ROWS: u32 = 4;
pub(crate) const CONTACT_ROWS: u32 = 10;
pub(crate) const CONTACT_SUBSTEPS: u32 = 8;

/// What one workgroup of `prepare_step` or `prepare_view` takes: this many pages, or this many emitters.
pub(crate) const PREPARE_THREADS: u32 = 64;
pub(crate) const EMITTERS_PER_GROUP: u32 = 8;

// The sizes of the structs that only the GPU reads and writes.
pub(crate) const PAGE_BYTES: u64 = 16;
pub(crate) const OUTCOME_BYTES: u64 = 8;
pub(crate) const BIRTHS_BYTES: u64 = 128;
pub(crate) const EMITTER_BYTES: u64 = 528;

pub(crate) const EMITTER_RESET: u32 = 1;
pub(crate) const EMITTER_NEW_STREAMS: u32 = 2;
pub(crate) const EMITTER_HAS_PARENTS: u32 = 4;
pub(crate) const EMITTER_HOLDING: u32 = 8;
pub(crate) const EMITTER_MEETS_SHARED: u32 = 256;
pub(crate) const EMITTER_TELEPORTS_SHIFT: u32 = 16;

pub(crate) const SETTINGS_LOCAL: u32 = 1;
pub(crate) const SETTINGS_DIES_ON_HIT: u32 = 2;
pub(crate) const SETTINGS_SURFACE_ONLY: u32 = 4;
pub(crate) const SETTINGS_HAS_EXTRAS: u32 = 8;
pub(crate) const SETTINGS_HOLDS: u32 = 16;
pub(crate) const SETTINGS_HAS_PATHS: u32 = 0x100;
pub(crate) const SETTINGS_FOLLOWS: u32 = 0x200;
/// The row of a parameter block that its [`PathSettings`] start at.
pub(crate) const PATH_SETTINGS_ROW: usize =
    (size_of::<EmitterSettings>() + size_of::<ExtraSettings>()) / 16;

/// Declares the shared structs. Shaders load the first from the heap, so its fields are listed too.
macro_rules! records {
    (struct $name:ident { $($field:ident: $type:ty,)* } $($others:tt)*) => {
        gpu_structs! { struct $name { $($field: $type,)* } $($others)* }

        impl $name {
            pub const FIELDS: &[HeapField] =
                &[$(HeapField::of::<$type>(std::mem::offset_of!($name, $field) / 4)),*];
        }
    };
}

records! {
    struct EmitterSettings {
        position: Vec3,
        seed: u32,
        rotation: [f32; 4],
        anchor_offset: Vec3,
        flags: u32,
        shape_size: Vec3,
        shape: u32,
        shape_scale: Vec3,
        shape_mesh: u32,
        color: [f32; 4],
        other_color: [f32; 4],
        lifetime: [f32; 2],
        speed: [f32; 2],
        size: [f32; 2],
        inherit_velocity: f32,
        speed_scale: f32,
        force_ends: [u32; 4],
        forces: u32,
        speed_over_life: u32,
        uniforms: u32,
        streams: u32,
        color_stream: u32,
        size_stream: u32,
        normal_stream: u32,
        attribute_stream: u32,
        hit_stream: u32,
        heading_stream: u32,
        ribbon_stream: u32,
        trail_stream: u32,
        trail_samples: u32,
        trail_stride: u32,
        colliders: u32,
        bounce: f32,
        friction: f32,
        collision_radius: f32,
        neighbor_radius: f32,
        ball_radius: f32,
        flocking: Vec3,
        ball_bounce: f32,
    }

    struct ExtraSettings {
        rotation_stream, scale_stream, life_stream: u32,
        hold_at: f32,
    }

    struct PathSettings {
        previous_position: Vec3,
        path: u32,
        previous_rotation: [f32; 4],
        beam_start: Vec3,
        follow_stream: u32,
        segment_start: Vec3,
        follow_end: u32,
        segment_end: Vec3,
        has_follow_speed: u32,
        follow_speed: [f32; 2],
        unused: [u32; 2],
    }

    struct TriggerPayload {
        position: Vec3,
        given: u32,
        normal: Vec3,
        taken: u32,
        color: [f32; 4],
    }

    struct Pose {
        translation: Vec3,
        scale: f32,
        rotation: [f32; 4],
    }

    struct InstanceRow {
        start_pose, pose: Pose,
        seed, teleports: u32,
        unused: [u32; 2],
    }

    struct EmitterRow {
        settings, instance, streams, actors: u32,
    }

    struct Counters {
        anchor: Vec3,
        spawned: u32,
        dropped: [u32; 2],
        died, non_finite, hits, lowest_non_finite: u32,
        unused: [u32; 2],
    }

    struct DispatchRange {
        first, count, table, table_length: u32,
    }

    struct PrepareDispatch {
        emitter_count, page_count, spans, span_count, births, triggers, level, flag_mask: u32,
        view_origin: Vec3,
        view_poses: u32,
    }

    struct ActorBinding {
        flags, posed, areas, colliders, mask, colors, skin_stream, unused: u32,
        stick, offset: f32,
        first_drawn_vertex: u32,
        drawn_radius: f32,
    }

    struct PosedActor {
        origin: Vec3,
        reach: f32,
        skin, nodes, links, node_count: u32,
    }

    struct PageMove {
        first_page, old_row, old_streams, new_row, new_streams, copied_streams: u32,
    }
}

// `shaders/pool/prepare.wgsl` reads the next four as plain rows of words.

/// What changes from step to step about an emitter that takes part. The fields are those of `EmitterInstance`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct ListedEmitter {
    pub row: u32,
    pub flags: u32,
    pub step: u32,
    pub time: f32,
    pub first_page: u32,
    pub page_count: u32,
    pub first_births: u32,
    pub births_count: u32,
    pub id_limit: u32,
    pub grid: u32,
    pub first_grid_slot: u32,
    pub debug: u32,
}

/// Pages that follow each other in an emitter and in the pool.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct ListedSpan {
    /// Its index in the flat list of pages.
    pub first_page: u32,
    pub row: u32,
    pub first_id: u32,
    /// The index of its [`ListedEmitter`].
    pub emitter: u32,
}

/// Births that the CPU has scheduled, evenly spaced in time.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct BirthRequest {
    pub count: u32,
    /// In steps, at the end of the step.
    pub first_age: f32,
    pub age_spacing: f32,
    /// The index, from 1, of its [`ListedTrigger`]. 0 for other births.
    pub trigger: u32,
}

/// A trigger that gives one burst, and where its instance stood.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct ListedTrigger {
    pose: Pose,
    payload: TriggerPayload,
}

impl ListedTrigger {
    /// `takes` says whether the burst takes the position, the normal and the colour.
    pub fn new(transform: Transform, payload: &trigger::TriggerPayload, takes: [bool; 3]) -> Self {
        let trigger::TriggerPayload { position, normal, color } = *payload;
        // The `TRIGGER_` bits of `shaders/pool/records.wgsl`.
        let bits = |[a, b, c]: [bool; 3]| u32::from(a) | u32::from(b) << 1 | u32::from(c) << 2;
        let given = bits([position.is_some(), normal.is_some(), color.is_some()]);
        let payload = TriggerPayload {
            position: position.unwrap_or_default(),
            given,
            normal: normal.unwrap_or_default(),
            taken: given & bits(takes),
            color: color.map_or([1.0; 4], Into::into),
        };
        Self { pose: transform.into(), payload }
    }
}

impl BirthRequest {
    /// The request for the children of a parent event, which the GPU counts. `event_row` is in the
    /// child's parameter block, and `first_count` in the scratch buffer.
    pub fn for_children(event_row: u32, listed_parent: u32, first_count: u32) -> Self {
        bytemuck::cast([event_row, listed_parent, first_count, u32::MAX])
    }
}

impl From<Transform> for Pose {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation, scale, rotation: rotation.to_array() }
    }
}

impl From<Pose> for Transform {
    fn from(Pose { translation, scale, rotation }: Pose) -> Self {
        Self { translation, scale, rotation: glam::Quat::from_array(rotation) }
    }
}

/// The twin of `hash_u32` in `shaders/library/hash.wgsl`.
pub(crate) fn hash(value: u32) -> u32 {
    let bits = value.wrapping_add(0x9e37_79b9);
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}
