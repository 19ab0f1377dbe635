//! The names by which an effect refers to its actors and their nodes.

use crate::{Actor, Attach, Collider, Effect, Emitter, Fault, FieldPath, Form, Shape, SkinMask};

/// An error lists at most this many names.
const MAX_LISTED_NAMES: usize = 100;

/// Names in quotes for an error message, or "none".
pub fn list_names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let listed: Vec<_> =
        names.by_ref().take(MAX_LISTED_NAMES).map(|it| format!("{it:?}")).collect();
    match (listed.join(", "), names.count()) {
        (text, _) if text.is_empty() => "none".to_owned(),
        (text, 0) => text,
        (text, more) => format!("{text} and {more} more"),
    }
}

impl Emitter {
    /// The actors that it names, each with the path of that name from the emitter.
    pub fn actor_names(&self) -> impl Iterator<Item = (FieldPath, &str)> {
        let root = FieldPath::default();
        let attached = self.attach.as_ref().map(|it| (root.then("attach"), &it.actor));
        let skin = match &self.shape {
            Shape::Skin { actor, .. } => Some((root.then("shape"), actor)),
            _ => None,
        };
        let drawn = match &self.look.form {
            Form::Actor { actor, .. } => Some((root.then("look").then("form"), actor)),
            _ => None,
        };
        let all = [attached, skin, drawn].into_iter().flatten();
        all.map(|(path, name)| (path.then("actor"), name.as_str()))
    }

    /// The nodes that it names, each with its path from the emitter and its actor's name.
    pub fn node_names(&self) -> Vec<(FieldPath, &str, &str)> {
        let (root, mut found) = (FieldPath::default(), Vec::new());
        if let Some(Attach { actor, node, to_node }) = &self.attach {
            let at = root.then("attach");
            found.push((at.then("node"), actor.as_str(), node.as_str()));
            found.extend(to_node.as_deref().map(|it| (at.then("to_node"), actor.as_str(), it)));
        }
        if let Shape::Skin { actor, masks, .. } = &self.shape {
            for (index, mask) in masks.iter().enumerate() {
                let SkinMask::Bones { nodes, .. } = mask else { continue };
                let at = root.then("shape").then("masks").then(index).then("nodes");
                let nodes = nodes.iter().enumerate();
                found.extend(nodes.map(|(nth, it)| (at.then(nth), actor.as_str(), it.as_str())));
            }
        }
        found
    }
}

impl Effect {
    pub fn actor_named(&self, name: &str) -> Option<&Actor> {
        self.actors.iter().find(|actor| actor.name == name)
    }

    /// The message for a name that no actor has.
    pub fn no_such_actor(&self, name: &str) -> String {
        let names = list_names(self.actors.iter().map(|it| it.name.as_str()));
        format!("no actor is named {name:?}; the effect's `actors` has {names}")
    }

    /// Renames an actor, and the emitters and colliders that name it follow.
    pub fn rename_actor(&mut self, index: usize, name: &str) {
        let old = std::mem::replace(&mut self.actors[index].name, name.to_owned());
        // The mentions belong to the first actor of a name.
        if self.actors[..index].iter().any(|it| it.name == old) {
            return;
        }
        let mut mentions = Vec::new();
        for Emitter { attach, shape, look, .. } in &mut self.emitters {
            mentions.extend(attach.as_mut().map(|it| &mut it.actor));
            if let Shape::Skin { actor, .. } = shape {
                mentions.push(actor);
            }
            if let Form::Actor { actor, .. } = &mut look.form {
                mentions.push(actor);
            }
        }
        for collider in &mut self.colliders {
            if let Collider::Actor { name, .. } = collider {
                mentions.push(name);
            }
        }
        mentions.into_iter().filter(|it| **it == old).for_each(|it| name.clone_into(it));
    }

    /// The names that lead to no actor, or to two. The editor plays on through these, so they are no part of [`Effect::check`].
    pub fn actor_faults(&self) -> Vec<Fault> {
        let (root, mut faults) = (FieldPath::default(), Vec::new());
        for (index, actor) in self.actors.iter().enumerate() {
            if self.actors[..index].iter().any(|it| it.name == actor.name) {
                let problem = format!("another actor is already named {:?}", actor.name);
                faults.push(Fault::new(root.then("actors").then(index).then("name"), problem));
            }
        }
        let of_colliders = self.colliders.iter().enumerate().filter_map(|(index, it)| match it {
            Collider::Actor { name, .. } => {
                Some((root.then("colliders").then(index).then("name"), name.as_str()))
            }
            _ => None,
        });
        let of_emitters = self.emitters.iter().enumerate().flat_map(|(index, emitter)| {
            let at = FieldPath::emitter(index);
            emitter.actor_names().map(move |(path, it)| (FieldPath([&*at, &*path].concat()), it))
        });
        let unknown = of_colliders.chain(of_emitters).filter(|it| self.actor_named(it.1).is_none());
        faults.extend(unknown.map(|(path, name)| Fault::new(path, self.no_such_actor(name))));
        faults
    }
}
