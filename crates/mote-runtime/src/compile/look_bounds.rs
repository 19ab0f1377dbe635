//! Roughly where a look draws a particle, for framing a camera.

use glam::{DVec3, Vec3};
use mote_effect::{Form, Look, MeshFacing};

use crate::resources::generated_model;

/// A cube about a particle of size 1, at its birth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LookBounds {
    /// From the particle, along the emitter's axes.
    pub center: Vec3,
    pub side: f32,
    /// A beam's start, and whether that is measured from the particle.
    pub beam: Option<(Vec3, bool)>,
}

impl LookBounds {
    pub(super) fn new(look: &Look) -> Self {
        let axes = look.size_by_axis.clone().unwrap_or_default();
        let most = [axes.x, axes.y, axes.z].map(|it| it.min.abs().max(it.max.abs()));
        let stretch = (DVec3::from(most) * DVec3::new(1.0, look.aspect, 1.0)).as_vec3();
        let [low, high] = generated_model(&look.form)
            .map_or([Vec3::splat(-0.5), Vec3::splat(0.5)], |model| model.bounds());
        let pivot = DVec3::new(look.pivot[0], look.pivot[1], 0.0).as_vec3();
        let is_upright = look.form.mesh_facing() == Some(&MeshFacing::Upright);
        Self {
            center: if is_upright { (low.midpoint(high) - pivot) * stretch } else { Vec3::ZERO },
            side: ((high - low) * stretch).abs().max_element(),
            beam: match look.form {
                Form::Beam { from, relative, .. } => Some((DVec3::from(from).as_vec3(), relative)),
                _ => None,
            },
        }
    }
}
