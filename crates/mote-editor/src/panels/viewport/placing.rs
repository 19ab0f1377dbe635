//! Placing effects in a scene by clicking on its level.

use egui::{CursorIcon, Key, Pos2, Response, Stroke, Ui};
use glam::{DVec3, Vec3};
use mote_effect::{EffectFile, Instance};

use super::projection::{Projection, arc};
use crate::action::Action;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::theme::color;
use crate::widgets::snapped;

/// The point of the level or of a stand-in under `place`, or else of the ground at y = 0.
fn ground_under(projection: &Projection, cx: &PanelContext<'_>, place: Pos2) -> Option<DVec3> {
    let on_ground = || Some(projection.on_plane(place, Vec3::ZERO, Vec3::Y)?.as_dvec3());
    projection.on_scenery(place, &cx.tab.loaded.scenery, None).or_else(on_ground)
}

/// Marks where a click would place the chosen effect, and places it on a click.
pub fn show(ui: &Ui, view: &Response, projection: &Projection, cx: &PanelContext<'_>) {
    if view.secondary_clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
        return cx.send(Action::StopPlacing);
    }
    let pointer = view.hover_pos().filter(|_| !view.dragged());
    let ground = pointer.and_then(|place| ground_under(projection, cx, place));
    let (Some(origin), Some(mut ground)) = (&cx.tab.view.placing, ground) else { return };
    if cx.preferences.snap != ui.input(|input| input.modifiers.command) {
        [ground.x, ground.z] = [ground.x, ground.z].map(|at| snapped(at, 0.25));
    }
    let (position, ground) = (ground.to_array().map(|at| snapped(at, 0.001)), ground.as_vec3());
    ui.set_cursor_icon(CursorIcon::Crosshair);
    let radius = 22.0 * projection.metres_per_point(ground);
    let ring = arc(ground, Vec3::X * radius, Vec3::Z * radius, 360.0);
    for line in [&ring[..], &[ground, ground + Vec3::Y * radius * 1.5]] {
        projection.paint_line(&ui.painter_at(view.rect), line, Stroke::new(1.5, color::ACCENT));
    }
    if view.clicked() {
        let effect = EffectFile(origin.reference(cx.tab.document.folder()));
        cx.edit("Place", Edit::Place(Instance { effect, position, ..Instance::default() }));
    }
}
