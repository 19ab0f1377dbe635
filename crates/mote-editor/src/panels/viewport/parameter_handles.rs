//! Handles for the parameters that drive a position or a radius.
//!
//! A handle stands where the driven field puts it, so it needs no declaration and suits any drive's mode and amount.

use egui::{Align2, CursorIcon, Painter, Pos2, Response, Stroke, Ui, vec2};
use glam::{Affine3A, Vec3};
use mote_effect::{
    Described, DrivenField, Effect, FieldPath, Form, Overrides, Parameter, ParameterNumbers,
    ParameterValue, Step, Value,
};

use super::gizmo::{GizmoTarget, POSITION_STEP};
use super::knob::Knob;
use super::point_handles::beam_space;
use super::projection::{Projection, arc};
use crate::context::PanelContext;
use crate::document::Edit;
use crate::theme::color;
use crate::widgets::{paint_tag, snapped};

#[derive(Clone)]
struct ParameterHandle {
    parameter: Parameter,
    /// Where its value is stored in the document.
    path: FieldPath,
    value: ParameterNumbers,
    /// From the space that the driven field is measured in.
    to_world: Affine3A,
    kind: HandleKind,
    /// How far the knob moves in that space, on each axis, when the parameter grows by one.
    slope: Vec3,
}

#[derive(Clone, Copy)]
enum HandleKind {
    Position(Vec3),
    Radius(f32),
    /// Half the size of a box.
    Extent(Vec3),
}

#[derive(Clone)]
struct HandleDrag {
    handle: ParameterHandle,
    /// One of a position's axes, or else the knob.
    axis: Option<usize>,
    from: Pos2,
}

/// Returns whether a handle has the pointer. None takes it while it `is_taken` by the gizmo.
pub fn show(
    ui: &Ui,
    view: &Response,
    projection: &Projection,
    cx: &PanelContext<'_>,
    is_taken: bool,
) -> bool {
    let (handles, id) = (handles(cx), view.id.with("parameter"));
    let (modifiers, pressed, origin) =
        ui.input(|it| (it.modifiers, it.pointer.primary_pressed(), it.pointer.press_origin()));
    let pick = |from: Pos2| {
        let picked = handles.iter().find_map(|it| Some((it, it.knob().part_at(projection, from)?)));
        picked.filter(|_| !is_taken).map(|(it, axis)| HandleDrag { handle: it.clone(), axis, from })
    };
    let mut drag = ui.data(|data| data.get_temp::<Option<HandleDrag>>(id)).flatten();
    if pressed {
        drag = origin.filter(|_| !modifiers.alt).and_then(pick);
    }
    let drag = drag.filter(|_| view.is_pointer_button_down_on());
    let lit = drag.clone().or_else(|| view.hover_pos().filter(|_| !view.dragged()).and_then(pick));
    for handle in &handles {
        let lit_part = lit.as_ref().filter(|it| it.handle.path == handle.path).map(|it| it.axis);
        handle.paint(&ui.painter_at(view.rect), projection, lit_part);
    }
    if lit.is_some() {
        ui.set_cursor_icon(if drag.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
    }
    if let (Some(drag), Some(to), true) = (&drag, view.interact_pointer_pos(), view.dragged())
        && let Some(value) = drag.value(projection, to, cx.preferences.snap != modifiers.command)
    {
        let ParameterHandle { parameter, path, .. } = &drag.handle;
        cx.edit(&parameter.name, Edit::Set { path: path.clone(), value });
    }
    ui.data_mut(|data| data.insert_temp(id, drag));
    lit.is_some()
}

/// Those of a lone selected instance, or of an effect whose parameters the inspector is showing.
/// A selected emitter shows the handles of the points that drive it.
fn handles(cx: &PanelContext<'_>) -> Vec<ParameterHandle> {
    let (document, time) = (&cx.tab.document, cx.tab.playback.time());
    if let Some(effect) = document.effect() {
        let selected = document.selected_emitter().filter(|_| !cx.preferences.designer);
        let is_shown = |parameter: &Parameter| {
            selected.is_none_or(|(_, emitter)| {
                matches!(parameter.value, ParameterValue::Vector { .. })
                    && parameter.drives.iter().any(|it| it.emitter.0 == emitter.name)
            })
        };
        if !effect.parameters.iter().any(is_shown) {
            return Vec::new();
        }
        let list = FieldPath::default().then("parameters");
        let path = |index: usize| list.then(index).then("value").then("default");
        let values = effect.parameter_numbers_at(
            &Overrides::new(),
            &Default::default(),
            time + effect.prewarm,
        );
        let mut handles = handles_of(effect, values, Affine3A::IDENTITY, path);
        handles.retain(|handle| is_shown(&handle.parameter));
        return handles;
    }
    let lone = document.selected_instance().filter(|_| document.selection().len() == 1);
    let Some((index, instance)) = lone.filter(|(_, it)| !it.locked) else { return Vec::new() };
    let Some(effect) = cx.tab.loaded.effect(&instance.effect) else { return Vec::new() };
    let overrides = document.item_path(index).then("overrides");
    let path = |index: usize| overrides.then(effect.parameters[index].name.as_str());
    let to_world = GizmoTarget::of_instance(&document.instance_at(index, time)).transform();
    let (tweaked, clock) =
        (effect.tweaked(&instance.tweaks, &()), time - instance.start + effect.prewarm);
    let values = tweaked.parameter_numbers_at(&instance.overrides, &instance.keyframes, clock);
    handles_of(&tweaked, values, to_world, path)
}

/// A parameter's handle comes from the first field that it drives that can have one.
fn handles_of(
    effect: &Effect,
    values: Vec<ParameterNumbers>,
    to_world: Affine3A,
    path: impl Fn(usize) -> FieldPath,
) -> Vec<ParameterHandle> {
    let fields = effect.driven_fields(&());
    let played = std::cell::LazyCell::new(|| effect.driven_by(&fields, &values));
    let handle = |index: usize, field: &DrivenField| {
        let parameter = &effect.parameters[index];
        let (driven, slope) = value_and_slope(field, &values, index)?;
        let names: Vec<_> = field.path.iter().filter_map(name_of).collect();
        let (kind, slope) = match (&parameter.value, &names[..]) {
            (
                ParameterValue::Vector { .. },
                ["position"]
                | ["forces", "position"]
                | ["look", "form", "from"]
                | ["shape", "from" | "to"]
                | ["path", "points"],
            ) => (HandleKind::Position(driven), slope),
            (ParameterValue::Number { .. }, ["shape" | "forces", "radius" | "range"]) => {
                (HandleKind::Radius(driven.x), slope)
            }
            (ParameterValue::Number { .. }, ["shape", "size"]) => {
                (HandleKind::Extent(driven / 2.0), slope / 2.0)
            }
            _ => return None,
        };
        let emitter = &played.emitters[field.emitter];
        // A child's shape is centred on each of its parents, and an attached one moves, so neither has one place.
        let is_in_effect =
            names[0] == "look" && matches!(emitter.look.form, Form::Beam { relative: false, .. });
        let has_parent = emitter.emission.iter().any(|it| it.parent().is_some());
        if !is_in_effect && (emitter.attach.is_some() || has_parent) {
            return None;
        }
        let own = GizmoTarget::of_emitter(emitter);
        let unscaled = GizmoTarget { scale: [1.0; 3], ..own.clone() }.transform();
        let to_effect = match (names[0], kind) {
            ("position", _) => Affine3A::IDENTITY,
            ("look", _) => beam_space(emitter),
            ("shape" | "path", _) => own.transform(),
            (_, HandleKind::Position(_)) => unscaled,
            _ => {
                let center = FieldPath(field.path[..2].to_vec()).then("position");
                let center = <[f64; 3]>::from_value(emitter.to_value().get(&center)?)?;
                unscaled * Affine3A::from_translation(center.map(|it| it as f32).into())
            }
        };
        let (parameter, path, value) = (parameter.clone(), path(index), values[index]);
        Some(ParameterHandle {
            parameter,
            path,
            value,
            to_world: to_world * to_effect,
            kind,
            slope,
        })
    };
    let first_handle = |index: usize| {
        let mut driven = fields.iter().filter(|field| field.parameters().any(|it| it == index));
        driven.find_map(|field| handle(index, field))
    };
    (0..effect.parameters.len()).filter_map(first_handle).collect()
}

fn name_of(step: &Step) -> Option<&str> {
    if let Step::Name(name) = step { Some(name) } else { None }
}

/// A field's first three numbers, and how fast each follows the parameter. `None` if none does.
fn value_and_slope(
    field: &DrivenField,
    values: &[ParameterNumbers],
    parameter: usize,
) -> Option<(Vec3, Vec3)> {
    const NUDGE: f64 = 1e-3;
    let at = |nudge: f64| {
        let (mut values, mut numbers) = (values.to_vec(), vec![0.0; field.width()]);
        values[parameter] = values[parameter].map(|number| number + nudge);
        field.evaluate(&values, &mut numbers);
        numbers.resize(3, 0.0);
        glam::DVec3::from_slice(&numbers)
    };
    let slope = ((at(NUDGE) - at(0.0)) / NUDGE).as_vec3();
    (slope != Vec3::ZERO).then(|| (at(0.0).as_vec3(), slope))
}

impl ParameterHandle {
    /// A radius's knob is on the negative X axis, clear of the gizmo's arrows.
    fn knob(&self) -> Knob {
        let at = self.to_world.transform_point3(match self.kind {
            HandleKind::Position(point) => point,
            HandleKind::Radius(radius) => Vec3::NEG_X * radius,
            HandleKind::Extent(half) => Vec3::NEG_X * half.x,
        });
        Knob { at, has_arms: matches!(self.kind, HandleKind::Position(_)) }
    }

    fn paint(&self, painter: &Painter, projection: &Projection, lit: Option<Option<usize>>) {
        let outline = match self.kind {
            HandleKind::Position(_) => Vec::new(),
            HandleKind::Radius(radius) => {
                arc(Vec3::ZERO, Vec3::X * radius, Vec3::Z * radius, 360.0)
            }
            HandleKind::Extent(half) => {
                [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
                    .map(|(x, z)| half * Vec3::new(x, 0.0, z))
                    .into()
            }
        };
        let outline: Vec<_> =
            outline.iter().map(|at| self.to_world.transform_point3(*at)).collect();
        projection.paint_line(
            painter,
            &outline,
            Stroke::new(1.0, color::HANDLE.gamma_multiply(0.7)),
        );
        let Some(knob) = self.knob().paint(painter, projection, lit) else { return };
        let name = &self.parameter.name;
        paint_tag(painter, knob - vec2(7.0, 7.0), Align2::RIGHT_BOTTOM, name, color::HANDLE);
    }
}

impl HandleDrag {
    /// The parameter's value for a pointer at `to`, held within its range.
    fn value(&self, projection: &Projection, to: Pos2, snap: bool) -> Option<Value> {
        let ParameterHandle { parameter, value, to_world, kind, slope, .. } = &self.handle;
        let (knob, step) = (self.handle.knob(), if snap { POSITION_STEP } else { 0.01 });
        let along = |axis: Vec3| {
            Some(
                projection.along(to, knob.at, axis)?
                    - projection.along(self.from, knob.at, axis)?,
            )
        };
        let changed = |index: usize, moved: f32| match moved / slope[index] {
            change if change.is_finite() && change.abs() > 1e-4 => {
                snapped(value[index] + f64::from(change), step)
            }
            _ => value[index],
        };
        let wanted = if let HandleKind::Position(_) = kind {
            let offset = knob.offset(projection, self.axis, [self.from, to])?;
            let moved = to_world.inverse().transform_vector3(offset);
            [0, 1, 2].map(|index| changed(index, moved[index])).to_value()
        } else {
            changed(0, along(to_world.transform_vector3(Vec3::NEG_X))?).to_value()
        };
        parameter.held(&wanted).ok()
    }
}
