//! A dot for each emitter or instance that is not selected. A click selects it.

use egui::{Align2, Pos2, Response, Ui, vec2};
use glam::DVec3;

use super::projection::Projection;
use crate::action::Action;
use crate::context::PanelContext;
use crate::theme::{self, color};

/// How near the pointer has to be to pick a dot, in points.
const PICK_RADIUS: f32 = 16.0;
/// Of the dots in a square of this side, in points, only one is painted.
const CELL: f32 = 5.0;

pub fn show(
    ui: &Ui,
    view: &Response,
    projection: &Projection,
    cx: &PanelContext<'_>,
    pointer_is_taken: bool,
) {
    let (painter, document) = (ui.painter_at(view.rect), &cx.tab.document);
    let pointer = view.hover_pos().filter(|_| !pointer_is_taken && !view.dragged());
    let [columns, rows] =
        [view.rect.width(), view.rect.height()].map(|it| (it / CELL) as usize + 1);
    let mut painted = vec![false; columns * rows];
    let (mut dots, mut nearest) = (Vec::new(), None::<(f32, usize, Pos2)>);
    let selected = document.selected_index();
    let emitters = document.emitters().iter().map(|it| it.position);
    for (index, position) in
        emitters.chain(document.instances().iter().map(|it| it.position)).enumerate()
    {
        let place = projection.project(DVec3::from(position).as_vec3());
        let Some(place) = place.filter(|it| view.rect.contains(*it) && selected != Some(index))
        else {
            continue;
        };
        let distance = pointer.map_or(f32::INFINITY, |pointer| pointer.distance(place));
        if distance < nearest.map_or(PICK_RADIUS, |(least, ..)| least) {
            nearest = Some((distance, index, place));
        }
        let cell = (place - view.rect.min) / CELL;
        if !std::mem::replace(&mut painted[cell.y as usize * columns + cell.x as usize], true) {
            // egui draws a small filled circle as one textured quad, but tessellates a stroked one.
            dots.push(egui::Shape::circle_filled(place, 4.0, color::CHROME));
            dots.push(egui::Shape::circle_filled(place, 3.0, cx.tab.item_color(index)));
        }
    }
    painter.extend(dots);
    if let Some((_, index, place)) = nearest {
        let (label, name) = (place + vec2(10.0, 0.0), document.item_name(index));
        painter.circle_stroke(place, 6.0, (1.0, color::TEXT));
        painter.text(label, Align2::LEFT_CENTER, name, theme::small(), color::TEXT);
    }
    if pointer.is_some() && view.clicked() && (nearest.is_some() || document.scene().is_some()) {
        cx.send(Action::Select(nearest.map(|(_, index, _)| index)));
    }
}
