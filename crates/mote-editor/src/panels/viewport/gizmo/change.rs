//! Applies what a drag has done to the gizmo to each of the selected items.

use glam::{DQuat, DVec3, EulerRot};
use mote_effect::{Described, Shape, Value};
use mote_stage::Scenery;

use super::target::GizmoTarget;
use crate::session::GroundFollower;
use crate::widgets::snapped;

/// What a drag has done since it began.
pub enum GizmoChange {
    Move(DVec3),
    /// Moves instances by a horizontal offset, and keeps each at its height above the level.
    Slide(DVec3),
    /// Puts a lone instance on a point of the level.
    Place(DVec3),
    /// The share by which each axis has grown.
    Scale(DVec3),
    Rotate(DQuat),
    Shape(Value),
    /// Moves one face of a fluid's box: its new size, and how far that moves its centre.
    Face([f64; 3], DVec3),
}

/// One selected item, as it was when the drag began.
#[derive(Clone)]
pub struct DraggedItem {
    pub index: usize,
    pub start: GizmoTarget,
    pub ground: Option<GroundFollower>,
    /// Whether its rotation has keyframes, between which it must turn the short way.
    pub is_turning: bool,
}

/// How a change is applied.
pub struct Rules<'a> {
    /// The point that several items turn and grow about. Without it, each stays where it is.
    pub pivot: Option<DVec3>,
    /// Whether the results are rounded to the coarse steps.
    pub snap: bool,
    pub scenery: &'a Scenery,
}

/// The coarse steps of a position, in metres, and of a scale.
pub const POSITION_STEP: f64 = 0.25;
const SCALE_STEP: f64 = 0.1;
const FINE_STEP: f64 = 0.001;

impl GizmoChange {
    /// The label of its undo step.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Move(_) | Self::Slide(_) | Self::Place(_) => "Move",
            Self::Scale(_) => "Scale",
            Self::Rotate(_) => "Rotate",
            Self::Shape(_) => "Resize Shape",
            Self::Face(..) => "Resize Box",
        }
    }

    /// Snaps the change itself. Snapping each of several items would pull their formation apart.
    pub fn snapped(self) -> Self {
        let each = |vector: DVec3, step| vector.map(|number| snapped(number, step));
        match self {
            Self::Move(offset) => Self::Move(each(offset, POSITION_STEP)),
            Self::Slide(offset) => Self::Slide(each(offset, POSITION_STEP)),
            Self::Scale(growth) => Self::Scale(each(growth, SCALE_STEP)),
            other => other,
        }
    }

    /// The item's fields that change, with their new values.
    pub fn fields(&self, item: &DraggedItem, rules: &Rules<'_>) -> Vec<(&'static str, Value)> {
        let (start, position) = (&item.start, DVec3::from(item.start.position));
        let step = |coarse| if rules.snap { coarse } else { FINE_STEP };
        let moved = |offset| ("position", changed(start.position, offset, step(POSITION_STEP)));
        let arm = rules.pivot.map(|pivot| position - pivot);
        let (field, offset) = match *self {
            Self::Move(offset) => (moved(offset), None),
            Self::Slide(offset) => {
                let height =
                    item.ground.and_then(|it| it.height_at(rules.scenery, position + offset));
                (moved(offset.with_y(height.map_or(0.0, |height| height - position.y))), None)
            }
            Self::Place(hit) => {
                // Snapping the height would lift it off the surface.
                let steps = [step(POSITION_STEP), FINE_STEP, step(POSITION_STEP)];
                (("position", [0, 1, 2].map(|i| snapped(hit[i], steps[i])).to_value()), None)
            }
            Self::Scale(growth) if start.is_instance => {
                let factor = (1.0 + growth[growth.abs().max_position()]).max(0.01);
                let scale = snapped(start.scale[0] * factor, step(SCALE_STEP)).max(0.01);
                (("scale", scale.to_value()), arm.map(|arm| arm * (factor - 1.0)))
            }
            Self::Scale(growth)
                if let (true, Shape::Box { size, .. }) = (start.is_fluid, &start.shape) =>
            {
                let growth = growth.max(DVec3::splat(-0.99));
                (
                    ("size", changed(*size, DVec3::from(*size) * growth, FINE_STEP)),
                    arm.map(|arm| arm * growth),
                )
            }
            Self::Face(size, offset) => {
                return vec![
                    ("size", size.to_value()),
                    ("position", changed(start.position, offset, FINE_STEP / 2.0)),
                ];
            }
            Self::Scale(growth) => {
                let base = DVec3::from(start.scale.map(|it| if it == 0.0 { 1.0 } else { it }));
                let growth = growth.max(DVec3::NEG_ONE);
                let scale = changed(start.scale, base * growth, step(SCALE_STEP));
                (("scale", scale), arm.map(|arm| arm * growth))
            }
            Self::Rotate(turn) => {
                let mut angles = euler_degrees(turn * start.orientation());
                if item.is_turning {
                    angles = nearest_equal_angles(angles, start.rotation);
                }
                (("rotation", angles.to_value()), arm.map(|arm| turn * arm - arm))
            }
            Self::Shape(ref shape) => (("shape", shape.clone()), None),
        };
        std::iter::once(field).chain(offset.map(moved)).collect()
    }
}

/// Only the numbers that the drag is about get rounded.
fn changed(start: [f64; 3], change: DVec3, step: f64) -> Value {
    let number = |i: usize| {
        if change[i].abs() < 1e-5 { start[i] } else { snapped(start[i] + change[i], step) }
    };
    [0, 1, 2].map(number).to_value()
}

/// A turn about Y alone reads (0, 120, 0), and not as the equal (180, 60, 180).
fn euler_degrees(orientation: DQuat) -> [f64; 3] {
    let angles = <[f64; 3]>::from(orientation.to_euler(EulerRot::XYZEx)).map(f64::to_degrees);
    let [x, y, z] = angles;
    let wrapped = |angle: f64| if angle > 180.0 { angle - 360.0 } else { angle };
    let other = [x + 180.0, 180.0 - y, z + 180.0].map(wrapped);
    let is_simpler = other[0].abs() + other[2].abs() < x.abs() + z.abs();
    if is_simpler { other } else { angles }.map(|angle| snapped(angle, 0.01))
}

/// Of all the angles that give the same orientation, those that are nearest to `near`.
fn nearest_equal_angles([x, y, z]: [f64; 3], near: [f64; 3]) -> [f64; 3] {
    let near = DVec3::from(near);
    let [first, second] = [DVec3::new(x, y, z), DVec3::new(x + 180.0, 180.0 - y, z + 180.0)]
        .map(|angles| angles + ((near - angles) / 360.0).round() * 360.0);
    let nearest = if first.distance(near) <= second.distance(near) { first } else { second };
    nearest.to_array().map(|angle| snapped(angle, 0.01))
}
