//! A dot for each emitter or instance. A click selects one, and a dragged box selects several.

use egui::{Align2, Key, Modifiers, Painter, PointerButton, Pos2, Rect, Response, Shape, Ui, vec2};
use glam::DVec3;

use super::projection::Projection;
use crate::action::Action;
use crate::context::PanelContext;
use crate::document::Selection;
use crate::theme::color;
use crate::widgets::paint_tag;

/// How near the pointer has to be to pick a dot, in points.
const PICK_RADIUS: f32 = 16.0;
/// The same, where a handle lies under the pointer too.
const PICK_RADIUS_ON_HANDLE: f32 = 7.0;
/// Of the dots in a square of this side, in points, only one is painted.
const CELL: f32 = 5.0;

/// What else has a claim on the pointer.
#[derive(Clone, Copy, PartialEq)]
pub enum PointerUse {
    Free,
    OnHandle,
    Placing,
    /// A box is being dragged out.
    Boxing,
}

pub fn show(
    ui: &Ui,
    view: &Response,
    projection: &Projection,
    cx: &PanelContext<'_>,
    pointer_use: PointerUse,
) {
    let (painter, document) = (ui.painter_at(view.rect), &cx.tab.document);
    let time = cx.tab.playback.time();
    let positions = (0..document.item_count()).map(|index| {
        let position = DVec3::from(document.position_at(index, time));
        let parent = document.emitters().get(index).and_then(|it| cx.tab.parent_of(it));
        parent.map_or(position.as_vec3(), |it| it.transform_point3(position.as_vec3()))
    });
    let dots = positions.enumerate().filter_map(|(index, position)| {
        let place = projection.project(position)?;
        (view.rect.contains(place) && !document.is_hidden(index)).then_some((index, place))
    });
    let dots: Vec<_> = dots.collect();
    let pickable = || dots.iter().copied().filter(|(index, _)| !document.is_locked(*index));
    let modifiers = ui.input(|input| input.modifiers);

    let area = dragged_box(ui, view, pointer_use == PointerUse::Boxing);
    let boxed = area.map(|area| {
        let inside = pickable().filter(|(_, place)| area.contains(*place));
        with_boxed(document.selection(), inside.map(|(index, _)| index).collect(), modifiers)
    });
    let selection = boxed.as_ref().unwrap_or(document.selection());
    // The gizmo stands on a lone selected item, in place of its dot.
    let lone = document.selected_index().filter(|&index| {
        document.selection().len() == 1 && !document.is_locked(index) && area.is_none()
    });
    paint_dots(&painter, cx, dots.iter().filter(|(index, _)| Some(*index) != lone), selection);
    if let (Some(area), Some(boxed)) = (area, boxed) {
        let (fill, outline) = (color::ACCENT.gamma_multiply(0.1), (1.0, color::ACCENT));
        painter.rect(area, 0, fill, outline, egui::StrokeKind::Inside);
        if view.drag_stopped() {
            cx.send(Action::SetSelection(boxed));
        }
        return;
    }

    let toggles = modifiers.command || modifiers.shift;
    let radius = match pointer_use {
        PointerUse::Free => PICK_RADIUS,
        PointerUse::OnHandle if toggles || lone.is_none() => PICK_RADIUS_ON_HANDLE,
        _ => return,
    };
    let Some(pointer) = view.hover_pos().filter(|_| !view.dragged()) else { return };
    let nearest = pickable()
        .filter(|(index, place)| {
            (toggles || Some(*index) != lone) && pointer.distance(*place) < radius
        })
        .min_by(|a, b| pointer.distance(a.1).total_cmp(&pointer.distance(b.1)));
    if let Some((index, place)) = nearest {
        let (label, name) = (place + vec2(10.0, 0.0), document.item_name(index));
        painter.circle_stroke(place, 6.0, (1.0, color::TEXT));
        paint_tag(&painter, label, Align2::LEFT_CENTER, name, color::TEXT);
    }
    match nearest {
        _ if !view.clicked() => {}
        Some((index, _)) if toggles => {
            let mut selection = document.selection().clone();
            selection.toggle(&[index]);
            cx.send(Action::SetSelection(selection));
        }
        Some((index, _)) => cx.send(Action::Select(Some(index))),
        None if !toggles && pointer_use == PointerUse::Free && document.scene().is_some() => {
            cx.send(Action::Select(None))
        }
        None => {}
    }
}

/// The box from the press to the pointer, up to and including the frame in which it is let go.
fn dragged_box(ui: &Ui, view: &Response, is_boxing: bool) -> Option<Rect> {
    let id = view.id.with("box");
    let (origin, cancelled) =
        ui.input(|input| (input.pointer.press_origin(), input.key_pressed(Key::Escape)));
    let earlier = ui.data(|data| data.get_temp::<Option<Pos2>>(id)).flatten();
    let goes_on = view.dragged_by(PointerButton::Primary) || view.drag_stopped();
    let from = earlier.or(origin.filter(|_| is_boxing)).filter(|_| goes_on && !cancelled);
    ui.data_mut(|data| data.insert_temp(id, from.filter(|_| view.dragged())));
    Some(Rect::from_two_pos(from?, ui.pointer_interact_pos()?))
}

/// Shift adds what is in the box, and Ctrl takes it away.
fn with_boxed(before: &Selection, boxed: Selection, modifiers: Modifiers) -> Selection {
    let mut selection = before.clone();
    if modifiers.command {
        selection.retain(|index| !boxed.contains(index));
        return selection;
    }
    selection.retain(|index| modifiers.shift || boxed.contains(index));
    selection.extend(boxed.iter());
    selection
}

fn paint_dots<'a>(
    painter: &Painter,
    cx: &PanelContext<'_>,
    dots: impl Iterator<Item = &'a (usize, Pos2)>,
    selection: &Selection,
) {
    let rect = painter.clip_rect();
    let [columns, rows] = [rect.width(), rect.height()].map(|it| (it.max(0.0) / CELL) as usize + 1);
    // The selected dots are a layer of their own, above the others.
    let mut layers = [(); 2].map(|()| (vec![false; columns * rows], Vec::new()));
    for &(index, place) in dots.filter(|(_, place)| rect.contains(*place)) {
        let (cell, is_selected) = ((place - rect.min) / CELL, selection.contains(index));
        let (painted, shapes) = &mut layers[usize::from(is_selected)];
        if std::mem::replace(&mut painted[cell.y as usize * columns + cell.x as usize], true) {
            continue;
        }
        // egui draws a small filled circle as one textured quad, but tessellates a stroked one.
        if is_selected {
            shapes.push(Shape::circle_filled(place, 7.0, color::CHROME));
            shapes.push(Shape::circle_filled(place, 6.0, color::TEXT));
        }
        let is_locked = cx.tab.document.is_locked(index);
        let tint = if is_locked { color::TEXT_FAINT } else { cx.tab.item_color(index) };
        shapes.push(Shape::circle_filled(place, 4.0, color::CHROME));
        shapes.push(Shape::circle_filled(place, 3.0, tint));
    }
    painter.extend(layers.into_iter().flat_map(|(_, shapes)| shapes));
}
