//! The changes that can be made to an effect or a scene.

use std::collections::HashSet;
use std::sync::Arc;

use mote_effect::{
    Content, Described, Effect, Emitter, Fault, FieldPath, Instance, Scene, Step, Value, limits,
};

use super::excerpt::{Destination, Excerpt};
use super::names::{free_name, instance_name};

/// An index counts the document's items: an effect's emitters, or a scene's instances.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Replaces one value. In a map, this adds the entry if need be, and `Absent` removes it.
    Set {
        path: FieldPath,
        value: Value,
    },
    /// Makes a list of the entries that stood at these places. Parameters follow the fields that they drive.
    Rearrange {
        path: FieldPath,
        order: Vec<usize>,
    },
    /// Adds emitters, each with a name and a seed of its own.
    Insert {
        index: usize,
        emitters: Vec<Emitter>,
    },
    /// Adds copied emitters, with all that they depend on.
    Import {
        index: usize,
        excerpt: Box<Excerpt>,
        to: Destination,
    },
    /// Adds an instance, with a seed and a name of its own.
    Place(Instance),
    Duplicate {
        index: usize,
    },
    Remove {
        index: usize,
    },
    Move {
        from: usize,
        to: usize,
    },
    Rename {
        index: usize,
        name: String,
    },
    Replace(Content),
}

impl Edit {
    pub fn set(path: FieldPath, value: &impl Described) -> Self {
        Self::Set { path, value: value.to_value() }
    }

    /// The content after this edit, checked. `selected` follows the item that the edit is about.
    pub(super) fn applied(
        self,
        content: &Content,
        selected: &mut Option<usize>,
    ) -> Result<Content, Fault> {
        let furthest = match self {
            Self::Duplicate { index } | Self::Remove { index } | Self::Rename { index, .. } => {
                Some(index)
            }
            Self::Move { from, to } => Some(from.max(to)),
            _ => None,
        };
        if furthest.is_some_and(|index| index >= item_count(content)) {
            return Err(gone(FieldPath::default()));
        }
        let is_checked = content.scene().is_some() && self.touches_at_most_one_instance();
        let content = match (self, content) {
            (Self::Replace(other), _) => other,
            (Self::Set { path, value }, Content::Scene(scene)) if is_checked => {
                set_in_scene(scene, path, value)?.into()
            }
            (Self::Set { path, value }, _) => {
                let in_emitter = path.first() == Some(&"emitters".into());
                let mut content = with_value(content, path, value)?;
                if let (Content::Effect(effect), true) = (&mut content, in_emitter) {
                    Arc::make_mut(effect).drop_dangling_drives();
                }
                content
            }
            (Self::Rearrange { path, order }, _) => rearranged(content, path, &order)?,
            (edit, Content::Effect(effect)) => {
                edit.on_emitters(Effect::clone(effect), selected)?.into()
            }
            (edit, Content::Scene(scene)) => {
                edit.on_instances(Scene::clone(scene), selected)?.into()
            }
        };
        if !is_checked {
            content.check()?;
        }
        let last = item_count(&content).checked_sub(1);
        *selected = selected.zip(last).map(|(index, last)| index.min(last));
        Ok(content)
    }

    /// In a scene, such an edit converts and checks only what it touches, and not thousands of instances.
    fn touches_at_most_one_instance(&self) -> bool {
        match self {
            Self::Set { path, .. } => path.len() > 2 || path.first() != Some(&"instances".into()),
            Self::Replace(_) | Self::Rearrange { .. } => false,
            _ => true,
        }
    }

    fn on_emitters(
        self,
        mut effect: Effect,
        selected: &mut Option<usize>,
    ) -> Result<Effect, Fault> {
        match self {
            Self::Insert { index, emitters } => {
                let new = Effect { emitters, prewarm: effect.prewarm, ..Effect::default() };
                let to = Destination::SameDocument;
                *selected = Some(Excerpt::whole(new).insert_into(&mut effect, index, to));
            }
            Self::Import { index, excerpt, to } => {
                *selected = Some(excerpt.insert_into(&mut effect, index, to));
            }
            Self::Duplicate { index } => {
                let (copy, to) = (Excerpt::of(&effect, [index]), Destination::SameDocument);
                *selected = Some(copy.insert_into(&mut effect, index + 1, to));
            }
            Self::Remove { index } => {
                effect.remove_emitter(index);
                *selected = Some(index);
            }
            Self::Move { from, to } => *selected = Some(shift(&mut effect.emitters, from, to)),
            Self::Rename { index, name } if name.trim().is_empty() => {
                let field = FieldPath::emitter(index).then("name");
                return Err(Fault::new(field, "an emitter needs a name"));
            }
            Self::Rename { index, name } => effect.rename_emitter(index, name.trim()),
            _ => return Err(Fault::new(FieldPath::default(), "only a scene holds instances")),
        }
        Ok(effect)
    }

    fn on_instances(self, mut scene: Scene, selected: &mut Option<usize>) -> Result<Scene, Fault> {
        match self {
            Self::Place(instance) => {
                let names: HashSet<_> = scene.instances.iter().map(|it| it.name.as_str()).collect();
                let name = free_name(instance_name(&instance), |name| names.contains(name));
                let index = scene.place(Instance { name, ..instance });
                check_instance(&scene, index)?;
                *selected = Some(index);
            }
            Self::Duplicate { index } => {
                return Self::Place(scene.instances[index].clone()).on_instances(scene, selected);
            }
            Self::Remove { index } => {
                scene.pin_seeds();
                scene.instances.remove(index);
                *selected = Some(index);
            }
            Self::Move { from, to } => {
                scene.pin_seeds();
                *selected = Some(shift(&mut scene.instances, from, to));
            }
            Self::Rename { index, name } => {
                scene.instances[index].name = name.trim().to_owned();
                check_instance(&scene, index)?;
            }
            _ => return Err(Fault::new(FieldPath::default(), "only an effect holds emitters")),
        }
        Ok(scene)
    }
}

fn check_instance(scene: &Scene, index: usize) -> Result<(), Fault> {
    if scene.instances.len() > limits::INSTANCES {
        let problem = format!("a scene holds at most {} instances", limits::INSTANCES);
        return Err(Fault::new(FieldPath::default().then("instances"), problem));
    }
    Content::from(Scene { instances: vec![scene.instances[index].clone()], ..Scene::default() })
        .check()
}

/// Sets and checks the value in a copy of the scene that has no instance but the one on `path`.
fn set_in_scene(scene: &Scene, mut path: FieldPath, value: Value) -> Result<Scene, Fault> {
    let touched = match &mut path.0[..] {
        [_, Step::Index(index), ..] => Some(std::mem::take(index)),
        _ => None,
    };
    let mut small = scene.clone();
    let mut instances = std::mem::take(&mut small.instances);
    small.instances.extend(touched.and_then(|index| instances.get(index).cloned()));
    let edited = with_value(&small.into(), path.clone(), value)?;
    edited.check()?;
    let mut edited = Scene::clone(edited.scene().ok_or_else(|| gone(path))?);
    if let Some((index, instance)) = touched.zip(edited.instances.pop()) {
        instances[index] = instance;
    }
    Ok(Scene { instances, ..edited })
}

pub(super) fn item_count(content: &Content) -> usize {
    match content {
        Content::Effect(effect) => effect.emitters.len(),
        Content::Scene(scene) => scene.instances.len(),
    }
}

pub(super) fn item_path(content: &Content, index: usize) -> FieldPath {
    let list = if content.scene().is_some() { "instances" } else { "emitters" };
    FieldPath::default().then(list).then(index)
}

fn shift<T>(items: &mut Vec<T>, from: usize, to: usize) -> usize {
    let item = items.remove(from);
    items.insert(to, item);
    to
}

fn gone(path: FieldPath) -> Fault {
    Fault::new(path, "it is no longer there")
}

fn with_value(content: &Content, path: FieldPath, value: Value) -> Result<Content, Fault> {
    let mut tree = content.to_value();
    let (last, parents) = path.split_last().ok_or_else(|| gone(path.clone()))?;
    match (tree.get_mut(parents).ok_or_else(|| gone(path.clone()))?, last, value) {
        (Value::Map(map), Step::Name(name), Value::Absent) => drop(map.remove(name)),
        (Value::Map(map), Step::Name(name), value) => drop(map.insert(name.clone(), value)),
        (parent, _, value) => {
            *parent.get_mut(std::slice::from_ref(last)).ok_or_else(|| gone(path.clone()))? = value;
        }
    }
    Content::from_value(&tree).ok_or_else(|| Fault::new(path, "cannot hold that value"))
}

fn rearranged(content: &Content, path: FieldPath, order: &[usize]) -> Result<Content, Fault> {
    let tree = content.to_value();
    let entries = order.iter().map(|&index| tree.get(&path.then(index)).cloned());
    let list = entries.collect::<Option<_>>().ok_or_else(|| gone(path.clone()))?;
    let mut content = with_value(content, path.clone(), Value::List(list))?;
    if let Content::Effect(effect) = &mut content {
        let effect = Arc::make_mut(effect);
        effect.follow_list_edit(&path, |old| order.iter().position(|&index| index == old));
        if path.first() == Some(&"emitters".into()) {
            effect.drop_dangling_drives();
        }
        // A duplicated parameter needs a name of its own.
        let parameters = &mut effect.parameters;
        for index in 0..parameters.len() {
            let name = &parameters[index].name;
            if parameters[..index].iter().any(|it| it.name == *name) {
                parameters[index].name =
                    free_name(name, |name| parameters.iter().any(|it| it.name == name));
            }
        }
    }
    Ok(content)
}
