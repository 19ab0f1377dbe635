//! Checks the clips and nodes that an effect names against its actors' files.

use mote_effect::{Effect, Fault, FieldPath, Shape, SkinMask, list_names};
use mote_runtime::{Rig, authoring::Resources};

use crate::LoadedAssets;

/// An actor whose file could not be read has an error already, and gets no more.
pub(crate) fn check(effect: &Effect, resources: &Resources, loaded: &mut LoadedAssets) {
    for Fault { field, problem } in effect.actor_faults() {
        loaded.error(field, problem);
    }
    for (index, actor) in effect.actors.iter().enumerate() {
        if let Some((rig, clip)) = resources.rigs.get(&*actor.file).zip(actor.clip.as_ref())
            && rig.clips().all(|(name, _)| name != clip)
        {
            let names = list_names(rig.clips().map(|(name, _)| name));
            let problem = format!("{:?} has no clip {clip:?}; it has {names}", actor.file.0);
            loaded.error(FieldPath::default().then("actors").then(index).then("clip"), problem);
        }
    }
    for (index, emitter) in effect.emitters.iter().enumerate() {
        let at = FieldPath::emitter(index);
        for (path, actor, node) in emitter.node_names() {
            if let Some((actor, rig)) = resources.actor(effect, actor)
                && rig.node(node).is_none()
            {
                let names = list_names(rig.node_names());
                let problem = format!("{:?} has no node {node:?}; it has {names}", actor.file.0);
                loaded.error(FieldPath([&*at, &*path].concat()), problem);
            }
        }
        let Shape::Skin { actor, masks, .. } = &emitter.shape else { continue };
        let Some((_, rig)) = resources.actor(effect, actor) else { continue };
        for (entry, mask) in masks.iter().enumerate() {
            if let Some(problem) = mask_advice(mask, rig) {
                loaded.warn(at.then("shape").then("masks").then(entry), problem);
            }
        }
    }
}

/// Why a mask cannot tell one part of this model from another.
fn mask_advice(mask: &SkinMask, rig: &Rig) -> Option<&'static str> {
    let (data, vertices) = (rig.data(), rig.model().vertices());
    match mask {
        SkinMask::Texture { .. } => (vertices.iter().all(|it| it.uv == vertices[0].uv))
            .then_some("the model has no UVs, so all of it reads one texel"),
        SkinMask::VertexColor { .. } => (!rig.model().has_colors())
            .then_some("the model has no vertex colours, so all of it counts as white"),
        SkinMask::Bones { nodes, children, .. } => {
            let chosen: Vec<_> = nodes.iter().map(|name| rig.node(name)).collect::<Option<_>>()?;
            let is_chosen = |node: usize| {
                let above = |node: &usize| rig.parent(*node).filter(|_| *children);
                std::iter::successors(Some(node), above).any(|it| chosen.contains(&it))
            };
            let moves: Vec<_> = data.joints.iter().map(|it| is_chosen(it.node as usize)).collect();
            (!data.influences.iter().any(|it| moves[it.joint as usize]))
                .then_some("its nodes move no vertex of the model")
        }
    }
}
