//! An emitter's parameter block: its `EmitterSettings`, `ExtraSettings` and any `PathSettings`, then its parent events, forces and uniforms.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use mote_effect::{Emitter, Neighbors, Ranged, Space};
use mote_kernel::Row;

use super::{
    context::{Context, LoadError},
    encoding::curve_samples,
    forces::PackedForces,
    paths, shape,
    streams::Streams,
};
use crate::{
    gpu::HeapData,
    records::{self, EmitterSettings, ExtraSettings, PathSettings},
    transform::Transform,
};

/// The index of a word of [`EmitterSettings`].
macro_rules! settings_word {
    ($field:ident) => {
        std::mem::offset_of!($crate::records::EmitterSettings, $field) / 4
    };
}
pub(super) use settings_word;

/// A block that has room for the settings, and nothing after them yet.
pub(super) fn empty_block(has_paths: bool) -> HeapData {
    // `EXTRA_SETTINGS_ROW` in `shaders/pool/extras.wgsl` follows from this size.
    const { assert!(size_of::<EmitterSettings>() == 16 * 16) };
    let paths = if has_paths { size_of::<PathSettings>() } else { 0 };
    HeapData::of(&vec![0u32; records::PATH_SETTINGS_ROW * 4 + paths / 4])
}

/// What an emitter's block holds besides the emitter's own fields.
pub(super) struct BlockInputs<'a> {
    pub streams: Streams,
    pub uniforms: &'a [Row],
    pub colliders: &'a Arc<HeapData>,
    /// Where its particles are expected, in the effect's space.
    pub anchor: [f64; 3],
    /// From [`paths::flags`].
    pub path_flags: u32,
}

pub(super) struct ParameterBlock {
    pub data: HeapData,
    pub forces: PackedForces,
    pub first_uniform_word: usize,
    pub has_mesh_shape: bool,
}

/// Completes `data`, which came from [`empty_block`].
pub(super) fn pack(
    mut data: HeapData,
    emitter: &Emitter,
    inputs: BlockInputs<'_>,
    cx: Context<'_>,
) -> Result<ParameterBlock, LoadError> {
    let BlockInputs { streams, uniforms, colliders, anchor, path_flags } = inputs;
    data.point_to_row(settings_word!(forces), data.rows());
    let (forces, shape) =
        (PackedForces::new(&emitter.forces, &mut data, cx), shape::pack(&emitter.shape, cx));
    let (forces, shape) = (forces?, shape?);
    let first_uniform_word = data.rows() as usize * 4;
    data.point_to_row(settings_word!(uniforms), data.rows());
    uniforms.iter().for_each(|row| data.push_words(*row));

    let vector = |numbers: [f64; 3]| DVec3::from(numbers).as_vec3();
    let range = |range: Ranged| [range.min as f32, range.max as f32];
    let flag = |flag: u32, is_set: bool| if is_set { flag } else { 0 };
    let look = &emitter.look;
    let collision = emitter.collision.clone().unwrap_or_default();
    let Neighbors { radius, separation, alignment, cohesion, collision_radius, bounce } =
        emitter.neighbors.clone().unwrap_or_default();
    let settings = EmitterSettings {
        position: vector(emitter.position),
        seed: emitter.effective_seed(),
        rotation: Transform::from_document([0.0; 3], emitter.rotation, 1.0).rotation.to_array(),
        anchor_offset: vector(anchor) - vector(emitter.position),
        flags: path_flags
            | flag(records::SETTINGS_LOCAL, emitter.space == Space::Local)
            | flag(records::SETTINGS_DIES_ON_HIT, collision.kill)
            | flag(records::SETTINGS_SURFACE_ONLY, shape.surface_only)
            | flag(
                records::SETTINGS_HAS_EXTRAS,
                streams.rotation + streams.scale + streams.life > 0,
            )
            | flag(records::SETTINGS_HOLDS, emitter.hold_at().is_some()),
        shape_size: vector(shape.size),
        shape: shape.kind,
        shape_scale: vector(emitter.scale),
        color: look.color.0.map(|channel| channel as f32),
        other_color: look.other_color.unwrap_or(look.color).0.map(|channel| channel as f32),
        lifetime: range(emitter.lifetime),
        speed: range(emitter.speed),
        size: range(look.size),
        inherit_velocity: emitter.inherit_velocity as f32,
        speed_scale: emitter.speed_over_life.scale as f32,
        force_ends: forces.ends,
        streams: streams.count,
        color_stream: streams.color,
        size_stream: streams.size,
        normal_stream: streams.normal,
        attribute_stream: streams.attributes,
        hit_stream: streams.hit,
        heading_stream: streams.heading,
        ribbon_stream: streams.ribbon,
        trail_stream: streams.trail,
        trail_samples: streams.history.map_or(0, |history| history.samples),
        trail_stride: streams.history.map_or(0, |history| history.stride),
        bounce: collision.bounce as f32,
        friction: collision.friction as f32,
        collision_radius: collision.radius as f32,
        neighbor_radius: radius as f32,
        ball_radius: collision_radius as f32,
        flocking: Vec3::from([separation, alignment, cohesion].map(|it| it as f32)),
        ball_bounce: bounce as f32,
        ..Default::default()
    };
    let extras = ExtraSettings {
        rotation_stream: streams.rotation,
        scale_stream: streams.scale,
        life_stream: streams.life,
        hold_at: emitter.hold_at().unwrap_or(0.0) as f32,
    };
    let bytes = [bytemuck::bytes_of(&settings), bytemuck::bytes_of(&extras)].concat();
    bytemuck::cast_slice_mut(data.words_mut())[..bytes.len()].copy_from_slice(&bytes);
    if path_flags != 0 {
        paths::pack(&mut data, emitter, streams.follow);
    }
    let has_mesh_shape = shape.mesh.is_some();
    data.point_to(settings_word!(shape_mesh), shape.mesh);
    data.point_to(settings_word!(speed_over_life), curve_samples(&emitter.speed_over_life));
    data.point_to(settings_word!(colliders), emitter.collision.as_ref().map(|_| colliders.clone()));
    Ok(ParameterBlock { data, forces, first_uniform_word, has_mesh_shape })
}
