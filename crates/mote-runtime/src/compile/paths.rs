//! The part of a parameter block that few emitters have: a path, the ends of a segment or a beam,
//! and where keyframes had the emitter a step ago.

use std::sync::Arc;

use glam::DVec3;
use mote_effect::{DrivenField, Emitter, Form, PathEnd, Shape, Spline};

use crate::{
    gpu::HeapData,
    records::{self, PATH_SETTINGS_ROW, PathSettings},
    resources::spline_spans,
    transform::Transform,
};

/// The index in a parameter block of a word of [`PathSettings`].
macro_rules! path_word {
    ($field:ident) => {
        $crate::records::PATH_SETTINGS_ROW * 4
            + std::mem::offset_of!($crate::records::PathSettings, $field) / 4
    };
}
pub(super) use path_word;

/// The flags that an emitter's settings get for its [`PathSettings`], or 0 if it needs none.
/// `driven` are its fields that parameters or keyframes drive.
pub(super) fn flags(emitter: &Emitter, driven: &[DrivenField]) -> u32 {
    let moves =
        driven.iter().any(|it| ["position".into(), "rotation".into()].contains(&it.path[0]));
    let has_ends = matches!(emitter.shape, Shape::Segment { .. })
        || matches!(emitter.look.form, Form::Beam { .. });
    match emitter.follow() {
        Some(_) => records::SETTINGS_HAS_PATHS | records::SETTINGS_FOLLOWS,
        None if moves || has_ends || emitter.path.is_some() => records::SETTINGS_HAS_PATHS,
        None => 0,
    }
}

/// Fills the [`PathSettings`] of a block that has room for them.
pub(super) fn pack(block: &mut HeapData, emitter: &Emitter, follow_stream: u32) {
    let vector = |numbers: [f64; 3]| DVec3::from(numbers).as_vec3();
    let pose = Transform::from_document(emitter.position, emitter.rotation, 1.0);
    let mut settings = PathSettings {
        previous_position: pose.translation,
        previous_rotation: pose.rotation.to_array(),
        follow_stream,
        ..Default::default()
    };
    if let Form::Beam { from, .. } = emitter.look.form {
        settings.beam_start = vector(from);
    }
    if let Shape::Segment { from, to, .. } = emitter.shape {
        (settings.segment_start, settings.segment_end) = (vector(from), vector(to));
    }
    if let Some(follow) = emitter.follow() {
        // The `PATH_END_` constants of `shaders/simulate/follow.wgsl`.
        settings.follow_end = match follow.at_end {
            PathEnd::Die => 0,
            PathEnd::Stop => 1,
            PathEnd::Loop => 2,
            PathEnd::Release => 3,
        };
        settings.has_follow_speed = follow.speed.is_some().into();
        settings.follow_speed = follow.speed.map_or([0.0; 2], |it| [it.min as f32, it.max as f32]);
    }
    let words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(&settings));
    block.words_mut()[PATH_SETTINGS_ROW * 4..][..words.len()].copy_from_slice(words);
    let path = emitter.path.as_ref().map(|spline| polyline(spline, emitter.scale.into()));
    block.point_to(path_word!(path), path);
}

/// The rows that `shaders/simulate/path.wgsl` reads. Lengths are measured after the stretch, so births stay even.
fn polyline(spline: &Spline, stretch: DVec3) -> Arc<HeapData> {
    let first = DVec3::from(spline.points.first().copied().unwrap_or_default());
    let spans = spline_spans(spline);
    let mut vertices = vec![first * stretch];
    vertices.extend(spans.iter().flat_map(|span| &span[1..]).map(|vertex| *vertex * stretch));
    vertices.dedup();
    vertices.resize(vertices.len().max(2), first * stretch);
    let (mut data, mut length, mut last) = (HeapData::of(&[0u32; 4]), 0.0, vertices[0]);
    for vertex in &vertices {
        length += vertex.distance(std::mem::replace(&mut last, *vertex));
        data.push_vector(vertex.as_vec3(), length as f32);
    }
    let is_closed = spans.len() == spline.points.len();
    let header = [vertices.len() as u32, (length as f32).to_bits(), is_closed.into()];
    data.words_mut()[..3].copy_from_slice(&header);
    Arc::new(data)
}
