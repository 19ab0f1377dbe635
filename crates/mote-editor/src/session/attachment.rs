//! Where an attached emitter's parent stands at the playhead, for its handles.

use glam::Affine3A;
use mote_effect::Emitter;
use mote_runtime::{NodeTransform, Rig, Transform};

use super::Tab;

impl Tab {
    /// From the space that an emitter's position is given in to the effect's. `None` if that is the effect's own.
    pub fn parent_of(&self, emitter: &Emitter) -> Option<Affine3A> {
        let (effect, attach) = (self.document.effect()?, emitter.attach.as_ref()?);
        let actor = effect.actor_named(&attach.actor)?;
        let rig = self.loaded.rig(actor)?;
        let pose = rig.play(actor, effect.prewarm + self.playback.time());
        Some(rig.node_matrices(&pose, Rig::placement(actor))[rig.node(&attach.node)?])
    }

    /// The same for the active emitter, with one scale for all axes.
    pub fn parent_of_selection(&self) -> Option<Transform> {
        let (_, emitter) = self.document.selected_emitter()?;
        let NodeTransform { translation, rotation, scale } =
            NodeTransform::from_matrix(self.parent_of(emitter)?);
        Some(Transform { translation, rotation, scale: scale.abs().max_element().max(1e-6) })
    }
}
