//! Turns a drag of a handle into an edit of the selection.

use std::sync::Arc;

use egui::Pos2;
use glam::{DQuat, DVec3, Vec3};
use mote_effect::Described;
use mote_stage::Scenery;

use super::change::{DraggedItem, GizmoChange, POSITION_STEP, Rules};
use super::parts::{ARM, HandleKind};
use super::target::GizmoTarget;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::panels::viewport::projection::Projection;
use crate::session::{GroundFollower, Tool};
use crate::widgets::snapped;

/// More instances than this slide at their heights, since each casts a ray at the level in every frame.
const MAX_GROUND_FOLLOWERS: usize = 256;

/// Each frame of a drag works from where it began, so rounding never adds up.
#[derive(Clone)]
pub struct GizmoDrag {
    pub part: usize,
    kind: HandleKind,
    from: Pos2,
    /// Where the gizmo stood.
    target: GizmoTarget,
    items: Arc<[DraggedItem]>,
    /// Stand-ins move with the instance, so it slides over them as they stood at the start.
    scenery: Arc<Scenery>,
}

impl GizmoDrag {
    pub fn begin(
        cx: &PanelContext<'_>,
        (part, kind): (usize, HandleKind),
        from: Pos2,
        target: GizmoTarget,
        items: Vec<(usize, GizmoTarget)>,
    ) -> Self {
        let (scenery, eye) = (cx.tab.loaded.scenery.clone(), cx.tab.view.camera.eye());
        let slides = matches!(kind, HandleKind::Center)
            && target.is_instance
            && (2..=MAX_GROUND_FOLLOWERS).contains(&items.len());
        let items = items.into_iter().map(|(index, start)| {
            let follower =
                || GroundFollower::new(&scenery, start.position.into(), index, eye.y.into());
            let is_turning =
                cx.tab.document.keyframes_of(index).is_some_and(|it| it.contains_key("rotation"));
            DraggedItem { index, ground: slides.then(follower).flatten(), start, is_turning }
        });
        Self { part, kind, from, target, items: items.collect(), scenery }
    }

    /// The undo label and the edit, for a pointer at `to`.
    pub fn edit(
        &self,
        projection: &Projection,
        cx: &PanelContext<'_>,
        to: Pos2,
        snap: bool,
    ) -> Option<(&'static str, Edit)> {
        let (change, is_several) = (self.change(projection, cx, to, snap)?, self.items.len() > 1);
        let change = if snap && is_several { change.snapped() } else { change };
        let pivot = (is_several && !cx.viewport.own_pivots).then(|| self.target.position.into());
        let rules = Rules { pivot, snap: snap && !is_several, scenery: &self.scenery };
        let values = self.items.iter().flat_map(|item| {
            let path = cx.tab.document.item_path(item.index);
            change
                .fields(item, &rules)
                .into_iter()
                .map(move |(name, value)| (path.then(name), value))
        });
        Some((change.label(), Edit::SetAll(values.collect())))
    }

    fn change(
        &self,
        projection: &Projection,
        cx: &PanelContext<'_>,
        to: Pos2,
        snap: bool,
    ) -> Option<GizmoChange> {
        let (target, to_world) = (&self.target, self.target.transform());
        let (origin, tool) = (Vec3::from(to_world.translation), cx.viewport.tool);
        let step = |coarse, fine| if snap { coarse } else { fine };
        let along_axis = |at, axis| {
            let along = |place| projection.along(place, at, axis);
            Some(f64::from(along(to)? - along(self.from)?))
        };
        let in_plane = |normal: Vec3| {
            let on_plane = |place| projection.on_plane(place, origin, normal);
            Some((on_plane(to)? - on_plane(self.from)?).reject_from(normal).as_dvec3())
        };
        Some(match self.kind {
            HandleKind::Axis(axis) => {
                GizmoChange::Move(DVec3::AXES[axis] * along_axis(origin, Vec3::AXES[axis])?)
            }
            HandleKind::Plane(axis) => GizmoChange::Move(in_plane(Vec3::AXES[axis])?),
            HandleKind::Center if tool != Tool::Move => {
                let growth = ((to.x - self.from.x) - (to.y - self.from.y)) / ARM;
                GizmoChange::Scale(DVec3::splat(growth.into()))
            }
            HandleKind::Center if !target.is_instance => {
                GizmoChange::Move(in_plane(projection.ahead())?)
            }
            HandleKind::Center if self.items.len() > 1 => GizmoChange::Slide(in_plane(Vec3::Y)?),
            HandleKind::Center => {
                // Where the only floor is the instance's own, it keeps its height.
                let ground = if self.scenery.has_floor() { origin } else { Vec3::ZERO };
                let on_ground = || Some(projection.on_plane(to, ground, Vec3::Y)?.as_dvec3());
                let own = self.items.first().map(|item| item.index);
                GizmoChange::Place(
                    projection.on_scenery(to, &self.scenery, own).or_else(on_ground)?,
                )
            }
            HandleKind::Stretch(axis) => {
                let arm = target.orientation().as_quat()
                    * Vec3::AXES[axis]
                    * ARM
                    * projection.metres_per_point(origin);
                GizmoChange::Scale(DVec3::AXES[axis] * along_axis(origin, arm)?)
            }
            HandleKind::Ring(axis) => {
                let degrees = snapped(
                    self.turned(projection, origin, Vec3::AXES[axis], to)?.into(),
                    step(15.0, 0.1),
                );
                GizmoChange::Rotate(DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians()))
            }
            HandleKind::Shape(handle) => {
                let growth = along_axis(
                    to_world.transform_point3(handle.at),
                    to_world.transform_vector3(handle.per_unit),
                )?;
                // The opposite face of a fluid's box stays where it is, such as on the floor.
                if let (true, &mote_effect::Shape::Box { mut size, .. }) =
                    (target.is_fluid, &target.shape)
                {
                    let (side, was) = (handle.component, size[handle.component]);
                    size[side] = snapped(was + growth / 2.0, step(POSITION_STEP, 0.001)).max(0.01);
                    let outward = target.orientation() * handle.per_unit.as_dvec3();
                    return Some(GizmoChange::Face(size, outward * (size[side] - was)));
                }
                let (mut shape, field) =
                    (target.shape.to_value(), handle.declaration(&target.shape)?);
                let number = handle.number(&mut shape)?;
                let step =
                    if field.unit == "°" { step(5.0, 0.1) } else { step(POSITION_STEP, 0.001) };
                *number = snapped(*number + growth, step)
                    .clamp(*field.limits.start(), *field.limits.end());
                GizmoChange::Shape(shape)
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
