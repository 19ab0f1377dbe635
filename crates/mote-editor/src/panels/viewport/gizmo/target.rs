//! What the gizmo acts on.

use glam::{Affine3A, DQuat, DVec3, EulerRot};

use crate::document::Document;

/// The selected emitter or instance, as the gizmo sees it.
#[derive(Clone)]
pub struct GizmoTarget {
    pub position: [f64; 3],
    pub rotation: [f64; 3],
    pub scale: [f64; 3],
    /// An instance has no shape, scales only evenly, and slides over the level when held by its centre.
    pub is_instance: bool,
    pub shape: mote_effect::Shape,
}

impl GizmoTarget {
    pub fn selected(document: &Document) -> Option<Self> {
        let emitter = document.selected_emitter().map(|(_, it)| Self {
            position: it.position,
            rotation: it.rotation,
            scale: it.scale,
            is_instance: false,
            shape: it.shape.clone(),
        });
        emitter.or(document.selected_instance().map(|(_, it)| Self {
            position: it.position,
            rotation: it.rotation,
            scale: [it.scale; 3],
            is_instance: true,
            shape: mote_effect::Shape::Point,
        }))
    }

    pub fn orientation(&self) -> DQuat {
        let [x, y, z] = self.rotation.map(f64::to_radians);
        DQuat::from_euler(EulerRot::XYZEx, x, y, z)
    }

    pub fn transform(&self) -> Affine3A {
        let [scale, position] =
            [self.scale, self.position].map(|vector| DVec3::from(vector).as_vec3());
        Affine3A::from_scale_rotation_translation(scale, self.orientation().as_quat(), position)
    }
}
