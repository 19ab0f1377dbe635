//! The handles that move, turn and scale the selection, and resize an emitter's shape or a fluid's box.

mod change;
mod drag;
mod parts;
mod target;

pub use change::POSITION_STEP;
pub use target::GizmoTarget;

use egui::{CursorIcon, Pos2, Response, Stroke, Ui};

use super::projection::Projection;
use super::shapes::ShapeOutline;
use crate::context::PanelContext;
use crate::theme::color;
use drag::GizmoDrag;
use parts::{paint, parts};

const PICK_RADIUS: f32 = 7.0;

/// Returns whether the gizmo has the pointer, which the camera must then leave alone.
/// With `is_taken`, another handle has the pointer, and none of the gizmo's can be picked.
pub fn show(
    ui: &Ui,
    view: &Response,
    projection: &Projection,
    cx: &PanelContext<'_>,
    is_taken: bool,
) -> bool {
    let mut items = GizmoTarget::selected(&cx.tab.document, cx.tab.playback.time());
    let parent_scale = cx.tab.parent_of_selection().map_or(1.0, |it| it.scale.into());
    items.iter_mut().for_each(|(_, item)| item.parent_scale = parent_scale);
    let Some(target) = GizmoTarget::pivot(&items) else { return false };
    let painter = ui.painter_at(view.rect);
    for (index, item) in items.iter().filter(|(_, it)| !it.is_instance) {
        // The emitter's scale stretches its shape, and not its forces.
        let unscaled = GizmoTarget { scale: [1.0; 3], ..item.clone() }.transform();
        let forces = ShapeOutline::of_forces(
            cx.tab.document.emitters().get(*index).map_or(&[], |it| &it.forces),
        );
        for (lines, to_world, tint) in [
            (
                ShapeOutline::of(&item.shape).lines,
                item.transform(),
                color::HANDLE.gamma_multiply(0.55),
            ),
            (forces, unscaled, color::WARNING.gamma_multiply(0.45)),
        ] {
            for line in lines {
                let points: Vec<_> = line.iter().map(|at| to_world.transform_point3(*at)).collect();
                projection.paint_line(&painter, &points, Stroke::new(1.0, tint));
            }
        }
    }
    if let [(index, _)] = items[..] {
        paint_trajectory(&painter, projection, cx, index);
    }
    let outline = ShapeOutline::of(&target.shape);
    let tool = cx.viewport.tool;
    let parts = parts(projection, &target, tool, &outline.handles);

    let id = view.id.with("gizmo");
    let (modifiers, pressed, origin) =
        ui.input(|it| (it.modifiers, it.pointer.primary_pressed(), it.pointer.press_origin()));
    let nearest = |place: Pos2| {
        let distances = parts.iter().map(|part| part.distance(place)).enumerate();
        distances
            .filter(|(_, distance)| *distance < PICK_RADIUS && !is_taken)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(part, _)| part)
    };
    let mut drag = ui.data(|data| data.get_temp::<Option<GizmoDrag>>(id)).flatten();
    if pressed {
        let from = origin.filter(|_| view.is_pointer_button_down_on() && !modifiers.alt);
        drag = from.and_then(|from| {
            let part = nearest(from)?;
            Some(GizmoDrag::begin(cx, (part, parts[part].kind), from, target.clone(), items))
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
        if let Some((label, edit)) = drag.edit(projection, cx, to, snap) {
            cx.edit(label, edit);
        }
    }
    let held = drag.is_some() || hovered.is_some();
    ui.data_mut(|data| data.insert_temp(id, drag));
    held
}

/// The trajectory that keyframes move an item along, with a mark at each key.
fn paint_trajectory(
    painter: &egui::Painter,
    projection: &Projection,
    cx: &PanelContext<'_>,
    index: usize,
) {
    const PIECES: u32 = 16;
    let tracks = cx.tab.document.keyframes_of(index);
    let Some(track) = tracks.and_then(|it| it.get("position")) else { return };
    let position = |time: f64| glam::DVec4::from(track.sample(time)).truncate().as_vec3();
    for pair in track.keys.windows(2) {
        // The last piece stops just short, where a step has not jumped yet.
        let length = pair[1].time - pair[0].time - mote_effect::Keyframe::SAME_TIME;
        let times =
            (0..=PIECES).map(|it| pair[0].time + length * f64::from(it) / f64::from(PIECES));
        let line: Vec<_> = times.map(position).collect();
        projection.paint_line(painter, &line, Stroke::new(1.0, color::WARNING.gamma_multiply(0.7)));
    }
    for place in track.keys.iter().filter_map(|key| projection.project(position(key.time))) {
        crate::widgets::paint_diamond(painter, place, 4.0, color::WARNING, color::CHROME);
    }
}
