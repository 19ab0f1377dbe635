//! Placing effects in a scene by clicking on its level.

use egui::{CursorIcon, Key, Pos2, Response, Stroke, Ui};
use glam::Vec3;
use mote_effect::{EffectFile, Instance};

use super::projection::{Projection, arc};
use crate::document::Edit;
use crate::session::Session;
use crate::theme::color;
use crate::widgets::snapped;

/// The point of the level under `place`, or else of the ground.
pub fn ground_under(projection: &Projection, session: &Session, place: Pos2) -> Option<Vec3> {
    let (eye, ray) = (projection.camera.eye(), projection.ray(place));
    let hits = session.loaded.level.iter().filter_map(|triangle| distance_to(triangle, eye, ray));
    let on_level = hits.min_by(f32::total_cmp).map(|distance| eye + ray * distance);
    on_level.or_else(|| projection.on_plane(place, Vec3::ZERO, Vec3::Y))
}

/// Möller and Trumbore's test, from either side.
fn distance_to([corner, second, third]: &[Vec3; 3], from: Vec3, ray: Vec3) -> Option<f32> {
    let (along, across, offset) = (second - corner, third - corner, from - corner);
    let (first_normal, second_normal) = (ray.cross(across), offset.cross(along));
    let solved =
        Vec3::new(offset.dot(first_normal), ray.dot(second_normal), across.dot(second_normal))
            / along.dot(first_normal);
    (solved.cmpge(Vec3::ZERO).all() && solved.x + solved.y <= 1.0).then_some(solved.z)
}

/// Marks where a click would place the chosen effect, and places it on a click.
pub fn show(ui: &Ui, view: &Response, projection: &Projection, session: &mut Session) {
    if view.secondary_clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
        session.view.placing = None;
    }
    let pointer = view.hover_pos().filter(|_| !view.dragged());
    let ground = pointer.and_then(|place| ground_under(projection, session, place));
    let (Some(origin), Some(mut ground)) = (&session.view.placing, ground) else { return };
    if session.preferences.snap != ui.input(|input| input.modifiers.command) {
        [ground.x, ground.z] = [ground.x, ground.z].map(|at| snapped(at.into(), 0.25) as f32);
    }
    ui.set_cursor_icon(CursorIcon::Crosshair);
    let radius = 22.0 * projection.metres_per_point(ground);
    let ring = arc(ground, Vec3::X * radius, Vec3::Z * radius, 360.0);
    for line in [&ring[..], &[ground, ground + Vec3::Y * radius * 1.5]] {
        projection.paint_line(&ui.painter_at(view.rect), line, Stroke::new(1.5, color::ACCENT));
    }
    if view.clicked() {
        let effect = EffectFile(origin.reference(session.document.folder()));
        let position = ground.to_array().map(|at| snapped(at.into(), 0.001));
        session.edit("Place", Edit::Place(Instance { effect, position, ..Instance::default() }));
    }
}
