//! A small handle for one point: a dot that slides over the ground, and an arm for each axis.

use egui::{Color32, Painter, Pos2};
use glam::Vec3;

use super::projection::{Projection, distance_to_segment};
use crate::theme::color;

/// Half the length of an arm, in points.
const ARM: f32 = 26.0;
pub const PICK_RADIUS: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct Knob {
    pub at: Vec3,
    pub has_arms: bool,
}

/// One of the arms, by its axis, or else the dot.
pub type KnobPart = Option<usize>;

impl Knob {
    fn arms(self, projection: &Projection) -> Vec<(usize, [Pos2; 2])> {
        let arm = |axis: usize| {
            let reach = Vec3::AXES[axis] * ARM * projection.metres_per_point(self.at);
            Some((axis, projection.segments(&[self.at - reach, self.at + reach]).pop()?))
        };
        (0..3).filter(|_| self.has_arms).filter_map(arm).collect()
    }

    pub fn part_at(self, projection: &Projection, place: Pos2) -> Option<KnobPart> {
        if projection.project(self.at)?.distance(place) < PICK_RADIUS + 2.0 {
            return Some(None);
        }
        let arms = self.arms(projection).into_iter();
        let distances = arms.map(|(axis, arm)| (axis, distance_to_segment(place, arm)));
        let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.filter(|(_, distance)| *distance < PICK_RADIUS).map(|(axis, _)| Some(axis))
    }

    /// Returns where the dot is on the screen.
    pub fn paint(
        self,
        painter: &Painter,
        projection: &Projection,
        lit: Option<KnobPart>,
    ) -> Option<Pos2> {
        let tint = |part, usual| if lit == Some(part) { Color32::WHITE } else { usual };
        for (axis, arm) in self.arms(projection) {
            painter.line_segment(arm, (2.0, tint(Some(axis), color::AXES[axis])));
        }
        let dot = projection.project(self.at)?;
        painter.circle(dot, 5.0, tint(None, color::HANDLE), (1.0, color::CHROME));
        Some(dot)
    }

    /// How far a drag of `part` has moved it.
    pub fn offset(
        self,
        projection: &Projection,
        part: KnobPart,
        [from, to]: [Pos2; 2],
    ) -> Option<Vec3> {
        if let Some(axis) = part.map(|axis| Vec3::AXES[axis]) {
            let along = |place| projection.along(place, self.at, axis);
            return Some(axis * (along(to)? - along(from)?));
        }
        // The dot keeps its height, unless the ground is seen so nearly edge on that it could not be steered.
        let is_edge_on = projection.eye_to(self.at).normalize_or_zero().y.abs() < 0.15;
        let normal = if is_edge_on { projection.ahead() } else { Vec3::Y };
        let on_plane = |place| projection.on_plane(place, self.at, normal);
        Some(on_plane(to)? - on_plane(from)?)
    }
}
