//! Turns a drag of a handle into a new value for the selection.

use std::sync::Arc;

use egui::Pos2;
use glam::{DQuat, DVec3, EulerRot, Vec3};
use mote_effect::Described;
use mote_stage::Scenery;

use super::parts::{ARM, HandleKind};
use super::target::GizmoTarget;
use crate::context::PanelContext;
use crate::panels::viewport::projection::Projection;
use crate::session::Tool;
use crate::widgets::snapped;

/// Each frame of a drag works from where it began, so rounding never adds up.
#[derive(Clone)]
pub struct GizmoDrag {
    pub part: usize,
    pub kind: HandleKind,
    pub from: Pos2,
    pub target: GizmoTarget,
    /// Stand-ins move with the instance, so it slides over them as they stood at the start.
    pub scenery: Arc<Scenery>,
}

impl GizmoDrag {
    /// The undo label, and the selection's field with its new value, for a pointer at `to`.
    pub fn result(
        &self,
        projection: &Projection,
        cx: &PanelContext<'_>,
        to: Pos2,
        snap: bool,
    ) -> Option<(&'static str, &'static str, mote_effect::Value)> {
        let (target, to_world) = (&self.target, self.target.transform());
        let (origin, tool) = (Vec3::from(to_world.translation), cx.viewport.tool);
        let step = |coarse, fine| if snap { coarse } else { fine };
        let along_axis = |at, axis| {
            Some(projection.along(to, at, axis)? - projection.along(self.from, at, axis)?)
        };
        let in_plane = |normal| {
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
            ("Move", "position", changed(target.position, offset.as_dvec3(), step(0.25, 0.001)))
        };
        let scaled = |growth: Vec3| {
            if target.is_instance {
                let factor = 1.0 + f64::from(growth[growth.abs().max_position()]);
                return (
                    "Scale",
                    "scale",
                    snapped(target.scale[0] * factor, step(0.1, 0.001)).max(0.01).to_value(),
                );
            }
            let base =
                DVec3::from(target.scale.map(|scale| if scale == 0.0 { 1.0 } else { scale }));
            (
                "Scale",
                "scale",
                changed(
                    target.scale,
                    base * growth.as_dvec3().max(DVec3::NEG_ONE),
                    step(0.1, 0.001),
                ),
            )
        };
        Some(match self.kind {
            HandleKind::Axis(axis) => {
                moved(Vec3::AXES[axis] * along_axis(origin, Vec3::AXES[axis])?)
            }
            HandleKind::Plane(axis) => {
                moved(in_plane(Vec3::AXES[axis])?.reject_from(Vec3::AXES[axis]))
            }
            HandleKind::Center if tool == Tool::Move && target.is_instance => {
                // Where the only floor is the instance's own, it keeps its height.
                let ground = if self.scenery.has_floor() { origin } else { Vec3::ZERO };
                let on_ground = || Some(projection.on_plane(to, ground, Vec3::Y)?.as_dvec3());
                let own = cx.tab.document.selected_index();
                let hit = projection.on_scenery(to, &self.scenery, own).or_else(on_ground)?;
                // Snapping the height would lift it off the surface.
                let steps = [step(0.25, 0.001), 0.001, step(0.25, 0.001)];
                ("Move", "position", [0, 1, 2].map(|i| snapped(hit[i], steps[i])).to_value())
            }
            HandleKind::Center if tool == Tool::Move => moved(in_plane(projection.ahead())?),
            HandleKind::Center => {
                scaled(Vec3::splat(((to.x - self.from.x) - (to.y - self.from.y)) / ARM))
            }
            HandleKind::Stretch(axis) => {
                let arm = target.orientation().as_quat()
                    * Vec3::AXES[axis]
                    * ARM
                    * projection.metres_per_point(origin);
                scaled(Vec3::AXES[axis] * along_axis(origin, arm)?)
            }
            HandleKind::Ring(axis) => {
                let degrees = snapped(
                    self.turned(projection, origin, Vec3::AXES[axis], to)?.into(),
                    step(15.0, 0.1),
                );
                let turned = DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians())
                    * target.orientation();
                let angles = <[f64; 3]>::from(turned.to_euler(EulerRot::XYZEx));
                (
                    "Rotate",
                    "rotation",
                    angles.map(|angle| snapped(angle.to_degrees(), 0.01)).to_value(),
                )
            }
            HandleKind::Shape(handle) => {
                let growth = along_axis(
                    to_world.transform_point3(handle.at),
                    to_world.transform_vector3(handle.per_unit),
                )?;
                let (mut shape, field) =
                    (target.shape.to_value(), handle.declaration(&target.shape)?);
                let number = handle.number(&mut shape)?;
                let step = if field.unit == "°" { step(5.0, 0.1) } else { step(0.25, 0.001) };
                *number = snapped(*number + f64::from(growth), step)
                    .clamp(*field.limits.start(), *field.limits.end());
                ("Resize Shape", "shape", shape)
            }
        })
    }

    /// The degrees that the pointer has gone round `axis`.
    fn turned(&self, projection: &Projection, origin: Vec3, axis: Vec3, to: Pos2) -> Option<f32> {
        let sight = projection.eye_to(origin).normalize_or_zero();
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
