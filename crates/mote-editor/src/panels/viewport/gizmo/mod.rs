//! The handles that move, turn and scale the selection, and resize an emitter's shape.

mod drag;
mod parts;
mod target;

use egui::{CursorIcon, Pos2, Response, Stroke, Ui};

use super::projection::Projection;
use super::shapes::ShapeOutline;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::theme::color;
use drag::GizmoDrag;
use parts::{paint, parts};
use target::GizmoTarget;

const PICK_RADIUS: f32 = 7.0;

/// Returns whether it has the pointer, which the camera must then leave alone.
pub fn show(ui: &Ui, view: &Response, projection: &Projection, cx: &PanelContext<'_>) -> bool {
    let Some((index, target)) =
        cx.tab.document.selected_index().zip(GizmoTarget::selected(&cx.tab.document))
    else {
        return false;
    };
    let painter = ui.painter_at(view.rect);
    let outline = ShapeOutline::of(&target.shape);
    // The emitter's scale stretches its shape, and not its forces.
    let unscaled = GizmoTarget { scale: [1.0; 3], ..target.clone() }.transform();
    let forces = cx.tab.document.selected_emitter().map_or(&[][..], |(_, it)| &it.forces);
    for (lines, to_world, tint) in [
        (&outline.lines, target.transform(), color::HANDLE.gamma_multiply(0.55)),
        (&ShapeOutline::of_forces(forces), unscaled, color::WARNING.gamma_multiply(0.45)),
    ] {
        for line in lines {
            let points: Vec<_> = line.iter().map(|at| to_world.transform_point3(*at)).collect();
            projection.paint_line(&painter, &points, Stroke::new(1.0, tint));
        }
    }
    let tool = cx.viewport.tool;
    let parts = parts(projection, &target, tool, &outline.handles);

    let id = view.id.with("gizmo");
    let (modifiers, pressed, origin) =
        ui.input(|it| (it.modifiers, it.pointer.primary_pressed(), it.pointer.press_origin()));
    let nearest = |place: Pos2| {
        let distances = parts.iter().map(|part| part.distance(place)).enumerate();
        distances
            .filter(|(_, distance)| *distance < PICK_RADIUS)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(part, _)| part)
    };
    let mut drag = ui.data(|data| data.get_temp::<Option<GizmoDrag>>(id)).flatten();
    if pressed {
        let from = origin.filter(|_| view.is_pointer_button_down_on() && !modifiers.alt);
        drag = from.and_then(|from| {
            nearest(from).map(|part| GizmoDrag {
                part,
                kind: parts[part].kind,
                from,
                target: target.clone(),
                scenery: cx.tab.loaded.scenery.clone(),
            })
        });
    }
    let drag = drag.filter(|_| view.is_pointer_button_down_on());
    let hovered = view.hover_pos().filter(|_| !view.dragged()).and_then(nearest);
    let lit = drag.as_ref().map(|drag| drag.part).or(hovered);
    for (number, part) in parts.iter().enumerate() {
        paint(&painter, part, lit == Some(number));
    }
    if lit.is_some() {
        ui.set_cursor_icon(if drag.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
    }
    if let (Some(drag), Some(to), true) = (&drag, view.interact_pointer_pos(), view.dragged()) {
        let snap = cx.preferences.snap != modifiers.command;
        if let Some((label, field, value)) = drag.result(projection, cx, to, snap) {
            cx.edit(label, Edit::Set { path: cx.tab.document.item_path(index).then(field), value });
        }
    }
    let held = drag.is_some() || hovered.is_some();
    ui.data_mut(|data| data.insert_temp(id, drag));
    held
}
