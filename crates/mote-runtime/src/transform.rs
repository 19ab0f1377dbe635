//! Where an instance stands.

use glam::{Affine3A, DVec3, EulerRot, Quat, Vec3};

/// Scales, then turns, then moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In metres.
    pub translation: Vec3,
    /// The turn about the instance's origin.
    pub rotation: Quat,
    /// Multiplies the effect's distances, sizes, speeds and forces alike.
    pub scale: f32,
}

impl Transform {
    /// At the origin, unturned, at its own size.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// Unturned and at its own size.
    pub const fn at(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: 1.0 }
    }

    /// As a document gives it: `degrees` turns about X, then Y, then Z.
    #[doc(hidden)]
    pub fn from_document(position: [f64; 3], degrees: [f64; 3], scale: f64) -> Self {
        let [x, y, z] = degrees.map(|angle| (angle % 360.0).to_radians() as f32);
        Self {
            translation: DVec3::from(position).as_vec3(),
            rotation: Quat::from_euler(EulerRot::ZYX, z, y, x),
            scale: scale as f32,
        }
    }

    /// Takes a point of the instance's space to the world.
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.translation + self.vector(point)
    }

    /// Takes a point of the world to the instance's space, which a parameter's positions are in.
    pub fn inverse_point(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.translation) / self.scale
    }

    /// From the instance's space to the world.
    pub fn matrix(&self) -> Affine3A {
        let scale = Vec3::splat(self.scale);
        Affine3A::from_scale_rotation_translation(scale, self.rotation, self.translation)
    }

    pub(crate) fn vector(&self, vector: Vec3) -> Vec3 {
        self.rotation * vector * self.scale
    }

    /// The same, precise enough to be inverted and joined far from the origin.
    pub(crate) fn affine(&self) -> glam::DAffine3 {
        let (scale, rotation) = (DVec3::splat(self.scale.into()), self.rotation.as_dquat());
        let translation = self.translation.as_dvec3();
        glam::DAffine3::from_scale_rotation_translation(scale, rotation.normalize(), translation)
    }

    /// `inner`, which stands in this transform's space, in the world.
    pub(crate) fn around(&self, inner: &Self) -> Self {
        Self {
            translation: self.point(inner.translation),
            rotation: self.rotation * inner.rotation,
            scale: self.scale * inner.scale,
        }
    }

    /// A `fraction` past 1 carries the motion on.
    pub(crate) fn toward(&self, other: &Self, fraction: f32) -> Self {
        let blend = Self {
            translation: self.translation + (other.translation - self.translation) * fraction,
            rotation: self.rotation.lerp(other.rotation, fraction),
            scale: self.scale + (other.scale - self.scale) * fraction,
        };
        blend.usable().unwrap_or(*other)
    }

    /// The form that shaders can divide and turn by. `None` if a number is not finite.
    pub(crate) fn usable(self) -> Option<Self> {
        let rotation = Quat::from_vec4(glam::Vec4::from(self.rotation).try_normalize()?);
        (self.translation.is_finite() && self.scale.is_finite()).then_some(Self {
            rotation,
            scale: self.scale.clamp(1e-6, 1e6),
            ..self
        })
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
