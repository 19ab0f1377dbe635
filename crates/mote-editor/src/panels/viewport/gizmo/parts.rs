//! The arrows, rings and knobs, as they lie on the screen.

use egui::{Color32, Painter, Pos2, Shape, Stroke};
use glam::Vec3;

use super::target::GizmoTarget;
use crate::panels::viewport::projection::{Projection, arc, distance_to_segment};
use crate::panels::viewport::shapes::ShapeHandle;
use crate::session::Tool;
use crate::theme::color;

/// The length of an arrow, in points.
pub const ARM: f32 = 76.0;

#[derive(Clone, Copy)]
pub enum HandleKind {
    Axis(usize),
    /// The plane across this axis.
    Plane(usize),
    Ring(usize),
    Stretch(usize),
    /// Moves across the view, or scales evenly.
    Center,
    Shape(ShapeHandle),
}

/// A handle, projected to the screen.
pub struct ScreenHandle {
    pub kind: HandleKind,
    tint: Color32,
    segments: Vec<[Pos2; 2]>,
    knob: Option<Pos2>,
}

impl ScreenHandle {
    /// Knobs are small, so they win over a line that passes near.
    pub fn distance(&self, place: Pos2) -> f32 {
        let lines = self.segments.iter().map(|segment| distance_to_segment(place, *segment));
        lines.chain(self.knob.map(|knob| knob.distance(place) - 5.0)).fold(f32::INFINITY, f32::min)
    }
}

pub fn parts(
    projection: &Projection,
    target: &GizmoTarget,
    tool: Tool,
    handles: &[ShapeHandle],
) -> Vec<ScreenHandle> {
    let to_world = target.transform();
    let origin = Vec3::from(to_world.translation);
    let arm = ARM * projection.metres_per_point(origin);
    let sight = projection.eye_to(origin).normalize_or_zero();
    let part = |kind, tint, points: &[Vec3], knob: Option<Vec3>| ScreenHandle {
        kind,
        tint,
        segments: projection.segments(points),
        knob: knob.and_then(|knob| projection.project(knob)),
    };
    let mut parts = Vec::new();
    for (axis, tint) in color::AXES.into_iter().enumerate() {
        let [along, first, second] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * arm);
        let (kind, along) = match tool {
            Tool::Rotate => {
                let ring = arc(origin, first, second, 360.0);
                // The far half of a ring would only be in the way.
                let near = ring.split(|point| (*point - origin).dot(sight) > 0.25 * arm);
                let segments = near.flat_map(|run| projection.segments(run)).collect();
                parts.push(ScreenHandle {
                    kind: HandleKind::Ring(axis),
                    tint,
                    segments,
                    knob: None,
                });
                continue;
            }
            Tool::Move => (HandleKind::Axis(axis), along),
            Tool::Scale => (HandleKind::Stretch(axis), target.orientation().as_quat() * along),
        };
        // An arrow seen end on, or a plane seen edge on, cannot be dragged with any control.
        let alignment = (along / arm).dot(sight).abs();
        if alignment < 0.98 {
            parts.push(part(
                kind,
                tint,
                &[origin + along * 0.18, origin + along],
                Some(origin + along),
            ));
        }
        if tool == Tool::Move && alignment > 0.2 {
            let corners = [(0.3, 0.3), (0.48, 0.3), (0.48, 0.48), (0.3, 0.48), (0.3, 0.3)];
            parts.push(part(
                HandleKind::Plane(axis),
                tint,
                &corners.map(|(a, b)| origin + first * a + second * b),
                None,
            ));
        }
    }
    if tool != Tool::Rotate {
        parts.push(part(HandleKind::Center, color::TEXT, &[], Some(origin)));
    }
    // A handle that would hide the gizmo's centre waits until its shape has some size.
    let clear = |at: &Vec3| at.distance(origin) > 0.15 * arm;
    for handle in handles {
        let at = Some(to_world.transform_point3(handle.at)).filter(clear);
        parts.push(part(HandleKind::Shape(*handle), color::HANDLE, &[], at));
    }
    parts
}

pub fn paint(painter: &Painter, part: &ScreenHandle, lit: bool) {
    let tint = if lit { Color32::WHITE } else { part.tint };
    if let (HandleKind::Plane(_), 4) = (part.kind, part.segments.len()) {
        let corners = part.segments.iter().map(|[from, _]| *from).collect();
        painter.add(Shape::convex_polygon(corners, tint.gamma_multiply(0.3), (1.0, tint)));
        return;
    }
    // A dark edge keeps a handle in sight over bright particles.
    for segment in &part.segments {
        painter.line_segment(*segment, (4.0, color::BACKDROP));
    }
    for segment in &part.segments {
        painter.line_segment(*segment, (2.0, tint));
    }
    let Some(knob) = part.knob else { return };
    match (part.kind, part.segments.first()) {
        (HandleKind::Axis(_), Some([from, _])) => {
            let along = (knob - *from).normalized();
            let (base, side) = (knob - along * 5.0, along.rot90() * 5.0);
            painter.add(Shape::convex_polygon(
                vec![knob + along * 8.0, base - side, base + side],
                tint,
                Stroke::NONE,
            ))
        }
        (HandleKind::Stretch(_), _) => {
            painter.rect_filled(egui::Rect::from_center_size(knob, egui::Vec2::splat(9.0)), 1, tint)
        }
        (HandleKind::Center, _) => painter.circle(knob, 6.0, color::BACKDROP, (1.5, tint)),
        _ => painter.circle(knob, 4.0, tint, (1.0, color::CHROME)),
    };
}
