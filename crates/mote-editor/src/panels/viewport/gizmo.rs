//! The handles that move, turn and scale the selection, and resize an emitter's shape.

use egui::{Color32, CursorIcon, Painter, Pos2, Response, Shape, Stroke, Ui};
use glam::{Affine3A, DQuat, DVec3, EulerRot, Vec3};
use mote_effect::Described;

use super::projection::{Projection, arc, distance_to_segment};
use super::shapes::{Handle, Outline};
use crate::document::{Document, Edit};
use crate::session::{Session, Tool};
use crate::theme::color;
use crate::widgets::snapped;

/// The length of an arrow, in points.
const ARM: f32 = 76.0;
const REACH: f32 = 7.0;

#[derive(Clone, Copy)]
enum Grip {
    Axis(usize),
    /// The plane across this axis.
    Plane(usize),
    Ring(usize),
    Stretch(usize),
    /// Moves across the view, or scales evenly.
    Center,
    Shape(Handle),
}

/// A grip as it lies on the screen.
struct Part {
    grip: Grip,
    tint: Color32,
    segments: Vec<[Pos2; 2]>,
    knob: Option<Pos2>,
}

impl Part {
    /// Knobs are small, so they win over a line that passes near.
    fn distance(&self, place: Pos2) -> f32 {
        let lines = self.segments.iter().map(|segment| distance_to_segment(place, *segment));
        lines.chain(self.knob.map(|knob| knob.distance(place) - 5.0)).fold(f32::INFINITY, f32::min)
    }
}

/// Each frame of a drag works from where it began, so rounding never adds up.
#[derive(Clone)]
struct Drag {
    part: usize,
    grip: Grip,
    from: Pos2,
    subject: Subject,
}

/// The selected emitter or instance, as the gizmo sees it.
#[derive(Clone)]
struct Subject {
    position: [f64; 3],
    rotation: [f64; 3],
    scale: [f64; 3],
    /// An instance has no shape, scales only evenly, and slides over the level when held by its centre.
    is_instance: bool,
    shape: mote_effect::Shape,
}

impl Subject {
    fn selected(document: &Document) -> Option<Self> {
        let emitter = document.selected_emitter().map(|(_, it)| Self {
            position: it.position,
            rotation: it.rotation,
            scale: it.scale,
            is_instance: false,
            shape: it.shape.clone(),
        });
        emitter.or(document.selected_instance().map(|(_, it)| Self {
            position: it.position,
            rotation: it.rotation,
            scale: [it.scale; 3],
            is_instance: true,
            shape: mote_effect::Shape::Point,
        }))
    }

    fn orientation(&self) -> DQuat {
        let [x, y, z] = self.rotation.map(f64::to_radians);
        DQuat::from_euler(EulerRot::XYZEx, x, y, z)
    }

    fn transform(&self) -> Affine3A {
        let [scale, position] =
            [self.scale, self.position].map(|vector| DVec3::from(vector).as_vec3());
        Affine3A::from_scale_rotation_translation(scale, self.orientation().as_quat(), position)
    }
}

/// Returns whether it has the pointer, which the camera must then leave alone.
pub fn show(ui: &Ui, view: &Response, projection: &Projection, session: &mut Session) -> bool {
    let Some((index, subject)) =
        session.document.selected_index().zip(Subject::selected(&session.document))
    else {
        return false;
    };
    let painter = ui.painter_at(view.rect);
    let (outline, to_world) = (Outline::of(&subject.shape), subject.transform());
    for line in &outline.lines {
        let points: Vec<_> = line.iter().map(|point| to_world.transform_point3(*point)).collect();
        projection.paint_line(
            &painter,
            &points,
            Stroke::new(1.0, color::HANDLE.gamma_multiply(0.55)),
        );
    }
    // The emitter's scale stretches its shape, and not its forces.
    let unscaled = Subject { scale: [1.0; 3], ..subject.clone() }.transform();
    for line in session
        .document
        .selected_emitter()
        .iter()
        .flat_map(|(_, it)| Outline::of_forces(&it.forces))
    {
        let points: Vec<_> = line.iter().map(|point| unscaled.transform_point3(*point)).collect();
        projection.paint_line(
            &painter,
            &points,
            Stroke::new(1.0, color::WARNING.gamma_multiply(0.45)),
        );
    }
    let tool = session.view.tool;
    let parts = parts(projection, &subject, tool, &outline.handles);

    let id = view.id.with("gizmo");
    let (modifiers, pressed, origin) =
        ui.input(|it| (it.modifiers, it.pointer.primary_pressed(), it.pointer.press_origin()));
    let nearest = |place: Pos2| {
        let distances = parts.iter().map(|part| part.distance(place)).enumerate();
        distances
            .filter(|(_, distance)| *distance < REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(part, _)| part)
    };
    let mut drag = ui.data(|data| data.get_temp::<Option<Drag>>(id)).flatten();
    if pressed {
        let from = origin.filter(|_| view.is_pointer_button_down_on() && !modifiers.alt);
        drag = from.and_then(|from| {
            nearest(from).map(|part| Drag {
                part,
                grip: parts[part].grip,
                from,
                subject: subject.clone(),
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
        let snap = session.preferences.snap != modifiers.command;
        if let Some((label, field, value)) = drag.result(projection, session, to, snap) {
            session.edit(
                label,
                Edit::Set { path: session.document.item_path(index).then(field), value },
            );
        }
    }
    let held = drag.is_some() || hovered.is_some();
    ui.data_mut(|data| data.insert_temp(id, drag));
    held
}

fn parts(projection: &Projection, subject: &Subject, tool: Tool, handles: &[Handle]) -> Vec<Part> {
    let to_world = subject.transform();
    let origin = Vec3::from(to_world.translation);
    let arm = ARM * projection.metres_per_point(origin);
    let sight = (origin - projection.camera.eye()).normalize_or_zero();
    let part = |grip, tint, points: &[Vec3], knob: Option<Vec3>| Part {
        grip,
        tint,
        segments: projection.segments(points),
        knob: knob.and_then(|knob| projection.place(knob)),
    };
    let mut parts = Vec::new();
    for (axis, tint) in color::AXES.into_iter().enumerate() {
        let [along, first, second] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * arm);
        let (grip, along) = match tool {
            Tool::Rotate => {
                let ring = arc(origin, first, second, 360.0);
                // The far half of a ring would only be in the way.
                let near = ring.split(|point| (*point - origin).dot(sight) > 0.25 * arm);
                let segments = near.flat_map(|run| projection.segments(run)).collect();
                parts.push(Part { grip: Grip::Ring(axis), tint, segments, knob: None });
                continue;
            }
            Tool::Move => (Grip::Axis(axis), along),
            Tool::Scale => (Grip::Stretch(axis), subject.orientation().as_quat() * along),
        };
        // An arrow seen end on, or a plane seen edge on, cannot be dragged with any control.
        let alignment = (along / arm).dot(sight).abs();
        if alignment < 0.98 {
            parts.push(part(
                grip,
                tint,
                &[origin + along * 0.18, origin + along],
                Some(origin + along),
            ));
        }
        if tool == Tool::Move && alignment > 0.2 {
            let corners = [(0.3, 0.3), (0.48, 0.3), (0.48, 0.48), (0.3, 0.48), (0.3, 0.3)];
            parts.push(part(
                Grip::Plane(axis),
                tint,
                &corners.map(|(a, b)| origin + first * a + second * b),
                None,
            ));
        }
    }
    if tool != Tool::Rotate {
        parts.push(part(Grip::Center, color::TEXT, &[], Some(origin)));
    }
    // A handle that would hide the gizmo's centre waits until its shape has some size.
    let clear = |at: &Vec3| at.distance(origin) > 0.15 * arm;
    for handle in handles {
        let at = Some(to_world.transform_point3(handle.at)).filter(clear);
        parts.push(part(Grip::Shape(*handle), color::HANDLE, &[], at));
    }
    parts
}

fn paint(painter: &Painter, part: &Part, lit: bool) {
    let tint = if lit { Color32::WHITE } else { part.tint };
    if let (Grip::Plane(_), 4) = (part.grip, part.segments.len()) {
        let corners = part.segments.iter().map(|[from, _]| *from).collect();
        painter.add(Shape::convex_polygon(corners, tint.gamma_multiply(0.3), (1.0, tint)));
        return;
    }
    for segment in &part.segments {
        painter.line_segment(*segment, (2.0, tint));
    }
    let Some(knob) = part.knob else { return };
    match (part.grip, part.segments.first()) {
        (Grip::Axis(_), Some([from, _])) => {
            let along = (knob - *from).normalized();
            let (base, side) = (knob - along * 5.0, along.rot90() * 5.0);
            painter.add(Shape::convex_polygon(
                vec![knob + along * 8.0, base - side, base + side],
                tint,
                Stroke::NONE,
            ))
        }
        (Grip::Stretch(_), _) => {
            painter.rect_filled(egui::Rect::from_center_size(knob, egui::Vec2::splat(9.0)), 1, tint)
        }
        (Grip::Center, _) => painter.circle_stroke(knob, 6.0, (1.5, tint)),
        _ => painter.circle(knob, 4.0, tint, (1.0, color::CHROME)),
    };
}

impl Drag {
    /// The undo label, and the subject's field with its new value, for a pointer at `to`.
    fn result(
        &self,
        projection: &Projection,
        session: &Session,
        to: Pos2,
        snap: bool,
    ) -> Option<(&'static str, &'static str, mote_effect::Value)> {
        let (subject, to_world) = (&self.subject, self.subject.transform());
        let (origin, tool) = (Vec3::from(to_world.translation), session.view.tool);
        let step = |coarse, fine| if snap { coarse } else { fine };
        let slid = |at, axis| {
            Some(projection.along(to, at, axis)? - projection.along(self.from, at, axis)?)
        };
        let glided = |normal| {
            Some(
                projection.on_plane(to, origin, normal)?
                    - projection.on_plane(self.from, origin, normal)?,
            )
        };
        // Only the numbers that the drag is about get rounded.
        let changed = |start: [f64; 3], change: DVec3, step| {
            [0, 1, 2]
                .map(|i| {
                    if change[i].abs() < 1e-5 {
                        start[i]
                    } else {
                        snapped(start[i] + change[i], step)
                    }
                })
                .to_value()
        };
        let moved = |offset: Vec3| {
            ("Move", "position", changed(subject.position, offset.as_dvec3(), step(0.25, 0.001)))
        };
        let scaled = |growth: Vec3| {
            if subject.is_instance {
                let factor = 1.0 + f64::from(growth[growth.abs().max_position()]);
                return (
                    "Scale",
                    "scale",
                    snapped(subject.scale[0] * factor, step(0.1, 0.001)).max(0.01).to_value(),
                );
            }
            let base =
                DVec3::from(subject.scale.map(|scale| if scale == 0.0 { 1.0 } else { scale }));
            (
                "Scale",
                "scale",
                changed(
                    subject.scale,
                    base * growth.as_dvec3().max(DVec3::NEG_ONE),
                    step(0.1, 0.001),
                ),
            )
        };
        Some(match self.grip {
            Grip::Axis(axis) => moved(Vec3::AXES[axis] * slid(origin, Vec3::AXES[axis])?),
            Grip::Plane(axis) => moved(glided(Vec3::AXES[axis])?.reject_from(Vec3::AXES[axis])),
            Grip::Center if tool == Tool::Move && subject.is_instance => {
                moved(super::placing::ground_under(projection, session, to)? - origin)
            }
            Grip::Center if tool == Tool::Move => moved(glided(projection.ahead())?),
            Grip::Center => {
                scaled(Vec3::splat(((to.x - self.from.x) - (to.y - self.from.y)) / ARM))
            }
            Grip::Stretch(axis) => {
                let arm = subject.orientation().as_quat()
                    * Vec3::AXES[axis]
                    * ARM
                    * projection.metres_per_point(origin);
                scaled(Vec3::AXES[axis] * slid(origin, arm)?)
            }
            Grip::Ring(axis) => {
                let degrees = snapped(
                    self.turned(projection, origin, Vec3::AXES[axis], to)?.into(),
                    step(15.0, 0.1),
                );
                let turned = DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians())
                    * subject.orientation();
                let angles = <[f64; 3]>::from(turned.to_euler(EulerRot::XYZEx));
                (
                    "Rotate",
                    "rotation",
                    angles.map(|angle| snapped(angle.to_degrees(), 0.01)).to_value(),
                )
            }
            Grip::Shape(handle) => {
                let growth = slid(
                    to_world.transform_point3(handle.at),
                    to_world.transform_vector3(handle.per_unit),
                )?;
                let (mut shape, limits) =
                    (subject.shape.to_value(), handle.limits(&subject.shape)?);
                let number = handle.number(&mut shape)?;
                let step = if handle.field == "angle" { step(5.0, 0.1) } else { step(0.25, 0.001) };
                *number = snapped(*number + f64::from(growth), step)
                    .clamp(*limits.start(), *limits.end());
                ("Resize Shape", "shape", shape)
            }
        })
    }

    /// The degrees that the pointer has gone round `axis`.
    fn turned(&self, projection: &Projection, origin: Vec3, axis: Vec3, to: Pos2) -> Option<f32> {
        let sight = (origin - projection.camera.eye()).normalize_or_zero();
        if axis.dot(sight).abs() < 0.3 {
            // A ring seen nearly edge on rolls like a wheel under the pointer.
            let near_side_heading =
                sight.cross(axis).normalize() * ARM * projection.metres_per_point(origin);
            let rolled = projection.along(to, origin, near_side_heading)?
                - projection.along(self.from, origin, near_side_heading)?;
            return Some(rolled.to_degrees());
        }
        let [from, to] =
            [self.from, to].map(|place| Some(projection.on_plane(place, origin, axis)? - origin));
        let (from, to) = (from?, to?);
        Some(from.cross(to).dot(axis).atan2(from.dot(to)).to_degrees())
    }
}
