//! Handles for the points of the selected emitter: a beam's start, a segment's ends and its path.
//!
//! A path also has a plus between each two points and past each end, which adds one. A right click removes one.

use egui::{Align2, CursorIcon, Pos2, Response, Stroke, Ui, vec2};
use glam::{Affine3A, DVec3, Vec3};
use lucide_icons::Icon;
use mote_effect::{Described, Emitter, FieldPath, Form, Overrides, Shape, Spline};
use mote_runtime::authoring::spline_spans;

use super::gizmo::{GizmoTarget, POSITION_STEP};
use super::knob::{Knob, KnobPart, PICK_RADIUS};
use super::projection::Projection;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::theme::color;
use crate::widgets::{paint_icon, paint_tag, snapped};

#[derive(Clone)]
struct Point {
    /// From the emitter to its field.
    field: FieldPath,
    name: String,
    value: [f64; 3],
    /// From the space that the field is measured in.
    to_world: Affine3A,
    /// Its index, if it is one of the path's.
    in_path: Option<usize>,
}

#[derive(Clone)]
struct PointDrag {
    point: Point,
    part: KnobPart,
    from: Pos2,
}

/// From the space that an emitter's beam has its start in, to the effect's.
pub fn beam_space(emitter: &Emitter) -> Affine3A {
    match emitter.look.form {
        Form::Beam { relative: true, .. } => Affine3A::from_translation(vector(emitter.position)),
        _ => Affine3A::IDENTITY,
    }
}

fn vector(numbers: [f64; 3]) -> Vec3 {
    DVec3::from(numbers).as_vec3()
}

/// Returns whether a handle has the pointer.
pub fn show(ui: &Ui, view: &Response, projection: &Projection, cx: &PanelContext<'_>) -> bool {
    let document = &cx.tab.document;
    let Some((effect, (index, own))) = document.effect().zip(document.selected_emitter()) else {
        return false;
    };
    if points_of(own).is_empty() {
        return false;
    }
    let clock = cx.tab.playback.time() + effect.prewarm;
    let values = effect.parameter_numbers_at(&Overrides::new(), &Default::default(), clock);
    let mut fields = effect.driven_fields(&());
    fields.retain(|field| field.emitter == index);
    let played = effect.driven_by(&fields, &values);
    let emitter = &played.emitters[index];
    // A point that a parameter moves has that parameter's handle instead.
    let mut points = points_of(emitter);
    points.retain(|point| {
        let drives = fields.iter().filter(|it| it.path == point.field);
        drives.flat_map(|it| it.parameters()).all(|at| at >= effect.parameters.len())
    });
    // `projection` looks into an attached emitter's node, which a beam's start does not turn with.
    if let Some(parent) = cx.tab.parent_of_selection() {
        let position = parent.point(vector(emitter.position)).as_dvec3().into();
        let in_effect = beam_space(&Emitter { position, ..emitter.clone() });
        let beams = points.iter_mut().filter(|it| it.field.first() == Some(&"look".into()));
        beams.for_each(|point| point.to_world = parent.matrix().inverse() * in_effect);
    }
    paint_lines(&ui.painter_at(view.rect), projection, emitter);
    let on_point = drag_points(ui, view, projection, cx, &points);
    on_point
        || emitter
            .path
            .as_ref()
            .is_some_and(|path| add_buttons(ui, view, projection, cx, (emitter, path)))
}

fn points_of(emitter: &Emitter) -> Vec<Point> {
    let (to_world, root) = (GizmoTarget::of_emitter(emitter).transform(), FieldPath::default());
    let point = |field, name: &str, value, to_world| Point {
        field,
        name: name.to_owned(),
        value,
        to_world,
        in_path: None,
    };
    let mut points = Vec::new();
    if let Form::Beam { from, .. } = emitter.look.form {
        points.push(point(
            root.then("look").then("form").then("from"),
            "From",
            from,
            beam_space(emitter),
        ));
    }
    if let Shape::Segment { from, to, .. } = emitter.shape {
        points.push(point(root.then("shape").then("from"), "From", from, to_world));
        points.push(point(root.then("shape").then("to"), "To", to, to_world));
    }
    for (index, value) in emitter.path.iter().flat_map(|it| &it.points).enumerate() {
        let field = root.then("path").then("points").then(index);
        points.push(Point {
            in_path: Some(index),
            ..point(field, &(index + 1).to_string(), *value, to_world)
        });
    }
    points
}

fn paint_lines(painter: &egui::Painter, projection: &Projection, emitter: &Emitter) {
    let to_world = GizmoTarget::of_emitter(emitter).transform();
    let mut lines = emitter.path.as_ref().map(spline_spans).unwrap_or_default();
    if let Shape::Segment { from, to, .. } = emitter.shape {
        lines.push(vec![from.into(), to.into()]);
    }
    for line in lines {
        let points: Vec<_> =
            line.iter().map(|it| to_world.transform_point3(it.as_vec3())).collect();
        projection.paint_line(
            painter,
            &points,
            Stroke::new(1.5, color::HANDLE.gamma_multiply(0.7)),
        );
    }
}

fn drag_points(
    ui: &Ui,
    view: &Response,
    projection: &Projection,
    cx: &PanelContext<'_>,
    points: &[Point],
) -> bool {
    // Of a path's points, only the one that the pointer last touched has arms.
    let (id, touched_id) = (view.id.with("point"), view.id.with("touched point"));
    let touched = ui.data(|data| data.get_temp::<Option<usize>>(touched_id)).flatten();
    let knob = |point: &Point| Knob {
        at: point.to_world.transform_point3(vector(point.value)),
        has_arms: point.in_path.is_none() || point.in_path == touched,
    };
    let pick = |from: Pos2| {
        let parts = points.iter().filter_map(|it| Some((it, knob(it).part_at(projection, from)?)));
        let picked = parts.min_by_key(|(_, part)| part.is_some());
        picked.map(|(point, part)| PointDrag { point: point.clone(), part, from })
    };
    let (modifiers, pressed, origin) =
        ui.input(|it| (it.modifiers, it.pointer.primary_pressed(), it.pointer.press_origin()));
    let drag = match pressed {
        true => origin.filter(|_| !modifiers.alt).and_then(pick),
        false => ui.data(|data| data.get_temp::<Option<PointDrag>>(id)).flatten(),
    };
    let drag = drag.filter(|_| view.is_pointer_button_down_on());
    let lit = drag.clone().or_else(|| view.hover_pos().filter(|_| !view.dragged()).and_then(pick));
    let painter = ui.painter_at(view.rect);
    for point in points {
        let part = lit.as_ref().filter(|it| it.point.field == point.field).map(|it| it.part);
        if let Some(dot) = knob(point).paint(&painter, projection, part) {
            paint_tag(
                &painter,
                dot - vec2(7.0, 7.0),
                Align2::RIGHT_BOTTOM,
                &point.name,
                color::HANDLE,
            );
        }
    }
    if let Some(PointDrag { point, .. }) = &lit {
        ui.set_cursor_icon(if drag.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        ui.data_mut(|data| data.insert_temp(touched_id, point.in_path));
        if let Some(index) = point.in_path.filter(|_| view.secondary_clicked()) {
            remove_point(cx, index);
        }
    }
    if let (Some(drag), Some(to), true) = (&drag, view.interact_pointer_pos(), view.dragged())
        && let Some(offset) = knob(&drag.point).offset(projection, drag.part, [drag.from, to])
    {
        let step = if cx.preferences.snap != modifiers.command { POSITION_STEP } else { 0.01 };
        let (point, moved) = (&drag.point, drag.point.to_world.inverse().transform_vector3(offset));
        let value = [0, 1, 2].map(|axis| match moved[axis] {
            change if change.is_finite() && change.abs() > 1e-4 => {
                snapped(point.value[axis] + f64::from(change), step)
            }
            _ => point.value[axis],
        });
        let paths = sharing(cx, point.in_path.is_some())
            .map(|it| FieldPath([&FieldPath::emitter(it)[..], &point.field[..]].concat()));
        cx.edit("Move Point", Edit::SetAll(paths.map(|path| (path, value.to_value())).collect()));
    }
    ui.data_mut(|data| data.insert_temp(id, drag));
    lit.is_some()
}

/// The active emitter, and for an edit of its path, the other selected ones whose paths have the same points.
fn sharing<'a>(cx: &'a PanelContext<'_>, is_path: bool) -> impl Iterator<Item = usize> + 'a {
    let document = &cx.tab.document;
    let points = move |index: usize| Some(&document.emitters().get(index)?.path.as_ref()?.points);
    let active = document.selected_index();
    let is_alike =
        move |index: usize| is_path && active.is_some_and(|it| points(it) == points(index));
    document.selection().iter().filter(move |index| Some(*index) == active || is_alike(*index))
}

fn points_path(emitter: usize) -> FieldPath {
    FieldPath::emitter(emitter).then("path").then("points")
}

fn point_count(cx: &PanelContext<'_>) -> usize {
    let path = cx.tab.document.selected_emitter().and_then(|(_, it)| it.path.as_ref());
    path.map_or(0, |it| it.points.len())
}

fn remove_point(cx: &PanelContext<'_>, index: usize) {
    let order: Vec<_> = (0..point_count(cx)).filter(|it| *it != index).collect();
    for emitter in sharing(cx, true).filter(|_| order.len() >= 2) {
        cx.edit(
            "Remove Point",
            Edit::Rearrange { path: points_path(emitter), order: order.clone() },
        );
    }
}

/// Returns whether one of them has the pointer.
fn add_buttons(
    ui: &Ui,
    view: &Response,
    projection: &Projection,
    cx: &PanelContext<'_>,
    (emitter, path): (&Emitter, &Spline),
) -> bool {
    let (spans, count) = (spline_spans(path), path.points.len());
    let middle = |span: &Vec<DVec3>| span[(span.len() - 1) / 2].midpoint(span[span.len() / 2]);
    // The index that each new point would have, and where it would be.
    let mut places: Vec<_> = (1..).zip(spans.iter().map(middle)).collect();
    if let ([first, second, ..], [.., before, last], false) =
        (&path.points[..], &path.points[..], spans.len() == count)
    {
        let beyond =
            |end: &[f64; 3], inner: &[f64; 3]| DVec3::from(*inner).lerp((*end).into(), 1.4);
        places.extend([(0, beyond(first, second)), (count, beyond(last, before))]);
    }
    let (to_world, mut is_hovered) = (GizmoTarget::of_emitter(emitter).transform(), false);
    for (index, at) in places {
        let place = projection.project(to_world.transform_point3(at.as_vec3()));
        let Some(place) = place.filter(|it| view.rect.contains(*it)) else { continue };
        let pointer = view.hover_pos().filter(|_| !view.dragged() && !is_hovered);
        let is_lit = pointer.is_some_and(|it| it.distance(place) < PICK_RADIUS);
        ui.painter().circle(place, 6.5, color::CHROME, (1.0, color::HANDLE));
        paint_icon(ui, place, Icon::Plus, 10.0, if is_lit { color::TEXT } else { color::HANDLE });
        if is_lit {
            is_hovered = true;
            ui.set_cursor_icon(CursorIcon::Copy);
            let hint = "Add a point. A right click removes one.";
            paint_tag(
                ui.painter(),
                place + vec2(10.0, 0.0),
                Align2::LEFT_CENTER,
                hint,
                color::TEXT,
            );
        }
        for emitter in sharing(cx, true).filter(|_| is_lit && view.clicked()) {
            cx.edit(
                "Add Point",
                Edit::InsertEntry {
                    path: points_path(emitter),
                    index,
                    value: at.to_array().map(|it| snapped(it, 0.01)).to_value(),
                },
            );
        }
    }
    is_hovered
}
