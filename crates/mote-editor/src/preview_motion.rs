//! Moves a lone effect along a line or a circle, to preview it as a projectile.

use std::sync::Arc;

use glam::{Quat, Vec3};
use mote_effect::{Effect, Emission};
use mote_runtime::Transform;
use mote_runtime::authoring::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MotionPath {
    Still,
    Line,
    Circle,
}

/// Moves the whole effect, as a game would a projectile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PreviewMotion {
    pub path: MotionPath,
    pub metres_per_second: f64,
    /// The line's length, or the circle's diameter.
    pub metres_across: f64,
}

impl Default for PreviewMotion {
    fn default() -> Self {
        Self { path: MotionPath::Still, metres_per_second: 5.0, metres_across: 6.0 }
    }
}

/// Whether keyframes move one of its emitters.
pub fn has_keyed_motion(effect: &Effect) -> bool {
    let keyed = effect.parameters.iter().filter(|it| it.keyframes.is_some());
    keyed.flat_map(|it| &it.drives).any(|it| it.field.starts_with("position"))
        || effect.emitters.iter().any(|it| it.keyframes.contains_key("position"))
}

impl PreviewMotion {
    pub const CIRCLING: Self =
        Self { path: MotionPath::Circle, metres_per_second: 10.0, metres_across: 5.0 };

    /// An effect that emits by distance shows little while it stands still, unless keyframes move something.
    pub fn suited_to(effect: Option<&Arc<Effect>>) -> Self {
        let still = effect.filter(|it| !has_keyed_motion(it));
        let mut emissions = still.iter().flat_map(|it| &it.emitters).flat_map(|it| &it.emission);
        if emissions.any(|it| matches!(it, Emission::Distance { .. })) {
            Self::CIRCLING
        } else {
            Self::default()
        }
    }

    pub fn as_path(self) -> Option<Path> {
        (self.path != MotionPath::Still)
            .then(|| Arc::new(move |seconds| self.transform(seconds)) as Path)
    }

    /// The effect's transform at a time, with -Z along its velocity. On a line it goes back and forth.
    fn transform(&self, seconds: f64) -> Transform {
        let (travelled, radius) =
            (seconds * self.metres_per_second, self.metres_across.max(1e-3) / 2.0);
        let (place, heading) = match self.path {
            MotionPath::Still => return Transform::default(),
            MotionPath::Line => {
                let from_far_end = travelled.rem_euclid(4.0 * radius) - 2.0 * radius;
                (
                    Vec3::X * (radius - from_far_end.abs()) as f32,
                    from_far_end.signum() * std::f64::consts::FRAC_PI_2,
                )
            }
            MotionPath::Circle => {
                let angle = (travelled / radius).rem_euclid(std::f64::consts::TAU);
                (Quat::from_rotation_y(angle as f32) * Vec3::X * radius as f32, angle)
            }
        };
        Transform {
            translation: place,
            rotation: Quat::from_rotation_y(heading as f32),
            scale: 1.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_effect_moves_at_its_speed_and_faces_where_it_goes() {
        for path in [MotionPath::Line, MotionPath::Circle] {
            let motion = PreviewMotion { path, ..PreviewMotion::default() };
            for seconds in [0.3, 1.5, 7.0] {
                let (now, next) = (motion.transform(seconds), motion.transform(seconds + 0.001));
                let velocity = (next.translation - now.translation) / 0.001;
                assert!(
                    velocity.abs_diff_eq(now.rotation * Vec3::NEG_Z * 5.0, 0.02),
                    "{path:?} at {seconds}"
                );
            }
        }
    }
}
