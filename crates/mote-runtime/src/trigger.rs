//! What a trigger carries.

use glam::{Vec3, Vec4};

/// Where a trigger happens, and its colour. With it, one instance serves every hit.
///
/// ```
/// use mote_runtime::{TriggerPayload, glam::Vec3};
///
/// let hit = TriggerPayload::at(Vec3::new(4.0, 1.0, 0.0)).with_normal(Vec3::X).with_color([1.0, 0.2, 0.1, 1.0]);
/// assert_eq!(hit.normal, Some(Vec3::X));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TriggerPayload {
    /// In the world. Without it, each emitter bursts where it stands.
    pub position: Option<Vec3>,
    /// The way that the surface faces there, in the world. It may have any length.
    pub normal: Option<Vec3>,
    /// Linear, with straight alpha. It tints the emitters that have `take_color`.
    pub color: Option<Vec4>,
}

impl TriggerPayload {
    /// A trigger at a point of the world.
    pub fn at(position: Vec3) -> Self {
        Self { position: Some(position), ..Self::default() }
    }

    /// The same, on a surface that faces this way.
    pub fn with_normal(self, normal: Vec3) -> Self {
        Self { normal: Some(normal), ..self }
    }

    /// The same, with a colour.
    pub fn with_color(self, color: impl Into<Vec4>) -> Self {
        Self { color: Some(color.into()), ..self }
    }

    /// Without the parts that are not finite, and with a normal of length 1 or none.
    pub(crate) fn usable(self) -> Self {
        Self {
            position: self.position.filter(|it| it.is_finite()),
            normal: self.normal.and_then(Vec3::try_normalize),
            color: self.color.filter(|it| it.is_finite()),
        }
    }
}
