//! Poses effects' actors from Bevy's skeletons.

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use mote_runtime::{Engine, PoseError, authoring::PackPlayer, glam};

#[derive(SystemParam)]
pub struct Skeletons<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    nodes: Query<'w, 's, (&'static Name, &'static GlobalTransform)>,
}

impl Skeletons<'_, '_> {
    /// Gives each of the actor's nodes the place of the entity with its name, at or under `root`.
    /// While there is none, as when a scene is still loading, the actor keeps the pose that it has.
    pub fn pose(
        &self,
        player: &PackPlayer,
        engine: &mut Engine,
        actor: &str,
        root: Entity,
    ) -> Result<(), PoseError> {
        let mut named = HashMap::new();
        for (name, place) in std::iter::once(root)
            .chain(self.children.iter_descendants(root))
            .filter_map(|it| self.nodes.get(it).ok())
        {
            named.entry(name.as_str()).or_insert(place);
        }
        if named.is_empty() {
            return Ok(());
        }
        let node = |index: usize, name: &str| {
            // This is what Bevy calls a node that has no name in the file.
            let place =
                named.get(name).or_else(|| named.get(format!("GltfNode{index}").as_str()))?;
            Some(glam::Affine3A::from_cols_array(&place.affine().to_cols_array()))
        };
        player.pose_actor(engine, actor, node, |_| None)
    }
}
