//! Finds the level's surface above and below a point.

use glam::DVec3;
use mote_stage::Scenery;

/// Rays start this far up, in metres, so that a point on a surface is not taken to be under it.
const LIFT: f64 = 0.02;

/// The height of the first surface below `point`, not counting the colliders of `instance`.
pub fn floor_below(scenery: &Scenery, point: DVec3, instance: usize) -> Option<f64> {
    Some(scenery.raycast(point + DVec3::Y * LIFT, DVec3::NEG_Y, Some(instance))?.y)
}

/// The height of the first surface above `point`, not counting the colliders of `instance`.
pub fn surface_above(scenery: &Scenery, point: DVec3, instance: usize) -> Option<f64> {
    Some(scenery.raycast(point + DVec3::Y * LIFT, DVec3::Y, Some(instance))?.y)
}

/// Keeps an instance at its height above the level while it slides over steps and pits.
#[derive(Clone, Copy)]
pub struct GroundFollower {
    instance: usize,
    clearance: f64,
    /// The height that the floor is sought from: the camera's, unless the instance began under a roof.
    top: f64,
}

impl GroundFollower {
    /// `None` where there is nothing to stand on.
    pub fn new(
        scenery: &Scenery,
        position: DVec3,
        instance: usize,
        eye_height: f64,
    ) -> Option<Self> {
        let clearance = position.y - floor_below(scenery, position, instance)?;
        let roof = surface_above(scenery, position, instance).unwrap_or(f64::INFINITY);
        let top = eye_height.min(roof - 2.0 * LIFT).max(position.y);
        Some(Self { instance, clearance, top })
    }

    /// The instance's height once it stands over or under `point`.
    pub fn height_at(&self, scenery: &Scenery, point: DVec3) -> Option<f64> {
        Some(floor_below(scenery, point.with_y(self.top), self.instance)? + self.clearance)
    }
}
