//! What the gizmo acts on.

use glam::{Affine3A, DQuat, DVec3, EulerRot};
use mote_effect::{Content, Emitter, Instance, Shape};

use crate::document::Document;

/// An emitter, a fluid, an instance or the centre of several, as the gizmo sees it.
#[derive(Clone)]
pub struct GizmoTarget {
    pub position: [f64; 3],
    pub rotation: [f64; 3],
    pub scale: [f64; 3],
    /// An instance has no shape, scales only evenly, and slides over the level when held by its centre.
    pub is_instance: bool,
    /// A fluid's shape is its box, and scaling it changes the box's size.
    pub is_fluid: bool,
    pub shape: Shape,
    /// The scale of the node that carries an emitter, which its position has and its shape has not.
    pub parent_scale: f64,
}

impl GizmoTarget {
    pub fn of_emitter(emitter: &Emitter) -> Self {
        let Emitter { position, rotation, scale, .. } = *emitter;
        Self {
            position,
            rotation,
            scale,
            is_instance: false,
            is_fluid: false,
            shape: emitter.shape.clone(),
            parent_scale: 1.0,
        }
    }

    fn of_fluid(fluid: &mote_effect::Fluid) -> Self {
        let mote_effect::Fluid { position, rotation, size, .. } = *fluid;
        let shape = Shape::Box { size, surface: false };
        Self {
            position,
            rotation,
            scale: [1.0; 3],
            is_instance: false,
            is_fluid: true,
            shape,
            parent_scale: 1.0,
        }
    }

    pub fn of_instance(instance: &Instance) -> Self {
        let Instance { position, rotation, scale, .. } = *instance;
        Self {
            position,
            rotation,
            scale: [scale; 3],
            is_instance: true,
            is_fluid: false,
            shape: Shape::Point,
            parent_scale: 1.0,
        }
    }

    /// The selected items that are not locked, with their indices, as they stand at `time`.
    pub fn selected(document: &Document, time: f64) -> Vec<(usize, Self)> {
        let target = |index: usize| match document.content() {
            Content::Effect(_) if let Some(fluid) = document.fluid_at(index) => {
                Self::of_fluid(fluid)
            }
            Content::Effect(_) => Self::of_emitter(&document.emitter_at(index, time)),
            Content::Scene(_) => Self::of_instance(&document.instance_at(index, time)),
        };
        // The gizmo works in one space, which is that of the active emitter's parent.
        let parent = |index: usize| {
            let attach = document.emitters().get(index)?.attach.as_ref()?;
            Some((&attach.actor, &attach.node))
        };
        let active = document.selected_index().and_then(parent);
        document
            .unlocked_selection()
            .filter(|index| parent(*index) == active)
            .map(|index| (index, target(index)))
            .collect()
    }

    /// Where the gizmo stands: on a lone item, or at the mean of several, which a turn does not move.
    pub fn pivot(items: &[(usize, Self)]) -> Option<Self> {
        let (_, first) = items.first()?;
        if items.len() == 1 {
            return Some(first.clone());
        }
        let sum: DVec3 = items.iter().map(|(_, it)| DVec3::from(it.position)).sum();
        let position = (sum / items.len() as f64).into();
        Some(Self { position, rotation: [0.0; 3], scale: [1.0; 3], shape: Shape::Point, ..*first })
    }

    pub fn orientation(&self) -> DQuat {
        let [x, y, z] = self.rotation.map(f64::to_radians);
        DQuat::from_euler(EulerRot::XYZEx, x, y, z)
    }

    pub fn transform(&self) -> Affine3A {
        let [scale, position] =
            [self.scale, self.position].map(|vector| DVec3::from(vector).as_vec3());
        let scale = scale / self.parent_scale as f32;
        Affine3A::from_scale_rotation_translation(scale, self.orientation().as_quat(), position)
    }
}
