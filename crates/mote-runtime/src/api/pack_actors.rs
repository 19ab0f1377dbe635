//! Poses a playing pack's actors from a host's own skeleton.

use std::sync::Arc;

use glam::Affine3A;

use super::{engine::Engine, pack_player::PackPlayer};
use crate::{compile::LoadedScene, resources::Rig, sim::PoseError};

impl LoadedScene {
    /// The name and model of each actor of each of its instances.
    #[doc(hidden)]
    pub fn actors(&self) -> impl Iterator<Item = (&str, &Arc<Rig>)> {
        let actors = self.instances.iter().flat_map(|it| &it.effect.compiled.source.actors);
        actors.map(|actor| (actor.settings.name.as_str(), &actor.rig))
    }
}

impl PackPlayer {
    /// Poses every actor of this name. Call it in each frame, after setting the transform.
    ///
    /// `node` gives a node's matrix in the world from its index and name, so the effect may stand anywhere.
    /// `weight` does the same for a morph target. What they leave out keeps its rest pose within its parent.
    pub fn pose_actor(
        &self,
        engine: &mut Engine,
        name: &str,
        node: impl Fn(usize, &str) -> Option<Affine3A>,
        weight: impl Fn(usize) -> Option<f32>,
    ) -> Result<(), PoseError> {
        let mut is_posed = false;
        for (placed, id) in self.placed().iter().zip(self.ids()) {
            let actors = &placed.effect.compiled.source.actors;
            let Some(actor) = actors.iter().find(|it| it.settings.name == name) else { continue };
            let Some(instance) = engine.instance_mut(*id) else { continue };
            let (rig, mut pose) = (&actor.rig, actor.rig.rest_pose());
            let to_model = (instance.transform().matrix() * actor.placement).inverse();
            let names: Vec<_> = rig.node_names().collect();
            rig.set_from_model_space(&mut pose, |index| {
                Some(to_model * node(index, names[index])?)
            });
            for (index, own) in pose.weights.iter_mut().enumerate() {
                *own = weight(index).unwrap_or(*own);
            }
            instance.set_pose(name, &pose)?;
            is_posed = true;
        }
        match self.placed().first().filter(|_| !is_posed) {
            Some(it) => {
                Err(PoseError::UnknownActor(it.effect.compiled.document().no_such_actor(name)))
            }
            None => Ok(()),
        }
    }
}
