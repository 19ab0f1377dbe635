//! The changes that can be made to an effect or a scene.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use mote_effect::{
    Content, Described, Effect, Emitter, Fault, FieldPath, Instance, Scene, Step, Value, limits,
};

use super::excerpt::{Destination, Excerpt};
use super::names::{NameAllocator, free_name, instance_name};
use super::selection::Selection;

/// An index counts the document's items: an effect's emitters and then its fluids, or a scene's instances.
/// A list of indices is in ascending order, with none twice.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Replaces one value. In a map, this adds the entry if need be, and `Absent` removes it.
    Set {
        path: FieldPath,
        value: Value,
    },
    /// Replaces several values, or none of them if any is refused.
    SetAll(Vec<(FieldPath, Value)>),
    /// Makes a list of the entries that stood at these places. Parameters follow the fields that they drive.
    Rearrange {
        path: FieldPath,
        order: Vec<usize>,
    },
    /// Adds an entry to a list of an effect. Parameters and keyframes follow the later entries.
    InsertEntry {
        path: FieldPath,
        index: usize,
        value: Value,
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
        indices: Vec<usize>,
    },
    Remove {
        indices: Vec<usize>,
    },
    /// Gathers the items in a run that starts at `to`.
    Move {
        indices: Vec<usize>,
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

    /// Whether it leaves every list and record as it stands, as each frame of a drag does.
    pub(super) fn sets_only_numbers(&self) -> bool {
        let is_numeric = |value: &Value| matches!(value, Value::Number(_) | Value::Numbers(_));
        match self {
            Self::Set { value, .. } => is_numeric(value),
            Self::SetAll(values) => values.iter().all(|(_, value)| is_numeric(value)),
            _ => false,
        }
    }

    /// The content after this edit, checked. `selected` follows the items that the edit is about.
    pub(super) fn applied(
        self,
        content: &Content,
        selected: &mut Selection,
    ) -> Result<Content, Fault> {
        let furthest = match &self {
            Self::Rename { index, .. } => Some(*index),
            Self::Duplicate { indices } | Self::Remove { indices } => indices.last().copied(),
            Self::Move { indices, to } => {
                indices.last().map(|&last| last.max(to + indices.len() - 1))
            }
            _ => None,
        };
        if furthest.is_some_and(|index| index >= item_count(content)) {
            return Err(gone(FieldPath::default()));
        }
        let is_checked = content.scene().is_some() && self.checks_its_own_instances();
        let content = match (self, content) {
            (Self::Replace(other), _) => other,
            (Self::Set { path, value }, _) => {
                return Self::SetAll(vec![(path, value)]).applied(content, selected);
            }
            (Self::SetAll(values), Content::Scene(scene)) if is_checked => {
                set_in_scene(scene, values)?.into()
            }
            (Self::SetAll(values), _) => {
                let in_emitter = values.iter().any(|it| leads_into_item(&it.0));
                let sets_track = values.iter().any(|it| it.0.get(2) == Some(&"keyframes".into()));
                let mut content = with_values(&with_actors_renamed(content, &values), values)?;
                if let Content::Effect(effect) = &mut content {
                    let effect = Arc::make_mut(effect);
                    if in_emitter {
                        effect.drop_dangling_drives();
                    }
                    // A faulty track that the edit itself sets is refused instead.
                    if !sets_track {
                        effect.drop_dangling_tracks();
                    }
                }
                content
            }
            (Self::Rearrange { path, order }, _) => rearranged(content, path, &order)?,
            (Self::InsertEntry { path, index, value }, Content::Effect(_)) => {
                with_entry(content, path, index, value)?
            }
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
        let (count, had_selection) = (item_count(&content), !selected.is_empty());
        selected.retain(|index| index < count);
        if had_selection && selected.is_empty() {
            selected.extend(count.checked_sub(1));
        }
        Ok(content)
    }

    /// In a scene, such an edit converts and checks only what it touches, and not thousands of instances.
    fn checks_its_own_instances(&self) -> bool {
        let is_narrow =
            |path: &FieldPath| path.len() > 2 || path.first() != Some(&"instances".into());
        match self {
            Self::SetAll(values) => values.iter().all(|(path, _)| is_narrow(path)),
            Self::Replace(_) | Self::Rearrange { .. } => false,
            _ => true,
        }
    }

    fn on_emitters(self, mut effect: Effect, selected: &mut Selection) -> Result<Effect, Fault> {
        let (same, first_fluid) = (Destination::SameDocument, effect.emitters.len());
        let reached = match self {
            Self::Insert { index, emitters } => {
                let new = Effect { emitters, prewarm: effect.prewarm, ..Effect::default() };
                Excerpt::whole(new).insert_into(&mut effect, index, same)
            }
            Self::Import { index, excerpt, to } => excerpt.insert_into(&mut effect, index, to),
            Self::Duplicate { indices } => {
                let after_last = indices.last().map_or(0, |last| last + 1);
                Excerpt::of(&effect, indices).insert_into(&mut effect, after_last, same)
            }
            Self::Remove { indices } => {
                for &index in indices.iter().rev() {
                    match index.checked_sub(first_fluid) {
                        Some(fluid) => drop(effect.remove_fluid(fluid)),
                        None => drop(effect.remove_emitter(index)),
                    }
                }
                Vec::from_iter(indices.first().copied())
            }
            // Each moves within its own list.
            Self::Move { indices, to } => {
                let fluids =
                    Vec::from_iter(indices.iter().filter_map(|it| it.checked_sub(first_fluid)));
                let fluids = shift(&mut effect.fluids, &fluids, to.saturating_sub(first_fluid));
                shift(&mut effect.emitters, &indices, to)
                    .chain(fluids.map(|it| first_fluid + it))
                    .collect()
            }
            Self::Rename { index, name } if index >= first_fluid => {
                effect.rename_fluid(index - first_fluid, name.trim());
                return Ok(effect);
            }
            Self::Rename { index, name } if name.trim().is_empty() => {
                let field = FieldPath::emitter(index).then("name");
                return Err(Fault::new(field, "an emitter needs a name"));
            }
            Self::Rename { index, name } => {
                effect.rename_emitter(index, name.trim());
                return Ok(effect);
            }
            _ => return Err(Fault::new(FieldPath::default(), "only a scene holds instances")),
        };
        *selected = Selection::from_iter(reached);
        Ok(effect)
    }

    fn on_instances(self, mut scene: Scene, selected: &mut Selection) -> Result<Scene, Fault> {
        let unseeded: Vec<_> = scene.instances.iter().map(|it| it.seed.is_none()).collect();
        match self {
            Self::Place(instance) => *selected = place(&mut scene, vec![instance])?,
            Self::Duplicate { indices } => {
                let copies = copies_of(&scene, &indices);
                *selected = place(&mut scene, copies)?;
            }
            Self::Remove { indices } => {
                scene.pin_seeds();
                take(&mut scene.instances, &indices);
                *selected = Selection::from_iter(indices.first().copied());
            }
            Self::Move { indices, to } => {
                scene.pin_seeds();
                *selected = shift(&mut scene.instances, &indices, to).collect();
            }
            Self::Rename { index, name } => {
                scene.instances[index].name = name.trim().to_owned();
                check_instance(&scene, index)?;
            }
            _ => return Err(Fault::new(FieldPath::default(), "only an effect holds emitters")),
        }
        // An instance that has kept its place needs no seed written out, which keeps the diff small.
        for ((index, instance), was_unseeded) in (0..).zip(&mut scene.instances).zip(unseeded) {
            instance.seed.take_if(|seed| was_unseeded && *seed == index);
        }
        Ok(scene)
    }
}

/// The copies of a whole group make a new group. Any others join their originals'.
fn copies_of(scene: &Scene, indices: &[usize]) -> Vec<Instance> {
    let mut copies: Vec<_> = indices.iter().map(|&index| scene.instances[index].clone()).collect();
    let sizes = |instances: &[Instance]| {
        let mut sizes = BTreeMap::<String, usize>::new();
        for instance in instances.iter().filter(|it| !it.group.is_empty()) {
            *sizes.entry(instance.group.clone()).or_default() += 1;
        }
        sizes
    };
    let all = sizes(&scene.instances);
    let mut names = NameAllocator::new(all.keys().map(String::as_str));
    let whole = sizes(&copies).into_iter().filter(|(group, size)| *size > 1 && all[group] == *size);
    let renamed: HashMap<_, _> =
        whole.map(|(group, _)| (group.clone(), names.take(&group))).collect();
    for copy in &mut copies {
        if let Some(group) = renamed.get(&copy.group) {
            copy.group.clone_from(group);
        }
    }
    copies
}

/// Adds instances with names and seeds of their own. They are shown and unlocked, ready to be moved.
fn place(scene: &mut Scene, instances: Vec<Instance>) -> Result<Selection, Fault> {
    let mut names = NameAllocator::new(scene.instances.iter().map(|it| it.name.as_str()));
    let placed = instances.into_iter().map(|instance| {
        let name = names.take(instance_name(&instance));
        let index = scene.place(Instance { name, hidden: false, locked: false, ..instance });
        check_instance(scene, index).map(|()| index)
    });
    placed.collect()
}

fn check_instance(scene: &Scene, index: usize) -> Result<(), Fault> {
    if scene.instances.len() > limits::INSTANCES {
        let problem = format!("a scene holds at most {} instances", limits::INSTANCES);
        return Err(Fault::new(FieldPath::default().then("instances"), problem));
    }
    Content::from(Scene { instances: vec![scene.instances[index].clone()], ..Scene::default() })
        .check()
}

/// Sets and checks the values in a copy of the scene that has only the instances on their paths.
fn set_in_scene(scene: &Scene, mut values: Vec<(FieldPath, Value)>) -> Result<Scene, Fault> {
    let mut small = scene.clone();
    let mut instances = std::mem::take(&mut small.instances);
    // From an instance's index in the scene to its index in the copy.
    let mut touched = HashMap::new();
    for (path, _) in &mut values {
        if let [Step::Name(list), Step::Index(index), ..] = &mut path.0[..]
            && list == "instances"
        {
            let instance = instances.get(*index).ok_or_else(|| gone(FieldPath::default()))?;
            *index = *touched.entry(*index).or_insert_with(|| {
                small.instances.push(instance.clone());
                small.instances.len() - 1
            });
        }
    }
    let edited = with_values(&small.into(), values)?;
    edited.check()?;
    let mut edited = Scene::clone(edited.scene().ok_or_else(|| gone(FieldPath::default()))?);
    for (index, in_copy) in touched {
        instances[index] = std::mem::take(&mut edited.instances[in_copy]);
    }
    Ok(Scene { instances, ..edited })
}

pub(super) fn item_count(content: &Content) -> usize {
    match content {
        Content::Effect(effect) => effect.emitters.len() + effect.fluids.len(),
        Content::Scene(scene) => scene.instances.len(),
    }
}

pub(super) fn item_path(content: &Content, index: usize) -> FieldPath {
    let effect = content.effect().filter(|it| !it.fluids.is_empty());
    if let Some(fluid) = effect.and_then(|it| index.checked_sub(it.emitters.len())) {
        return FieldPath::fluid(fluid);
    }
    let list = if content.scene().is_some() { "instances" } else { "emitters" };
    FieldPath::default().then(list).then(index)
}

/// Whether a path from an effect leads into a field that a parameter may drive.
fn leads_into_item(path: &FieldPath) -> bool {
    matches!(path.first(), Some(Step::Name(list)) if list == "emitters" || list == "fluids")
}

/// Removes the items at `indices`, and returns them.
pub(super) fn take<T>(items: &mut Vec<T>, indices: &[usize]) -> Vec<T> {
    let mut is_taken = (0..).map(|index| indices.binary_search(&index).is_ok());
    items.extract_if(.., |_| is_taken.next() == Some(true)).collect()
}

/// Gathers the items at `indices` in a run that starts at `to`, and returns that run.
pub(super) fn shift<T>(items: &mut Vec<T>, indices: &[usize], to: usize) -> Range<usize> {
    let taken = take(items, indices);
    let to = to.min(items.len());
    let run = to..to + taken.len();
    items.splice(to..to, taken);
    run
}

fn gone(path: FieldPath) -> Fault {
    Fault::new(path, "it is no longer there")
}

/// Whatever names an actor follows it, when one of `values` is its new name.
fn with_actors_renamed(content: &Content, values: &[(FieldPath, Value)]) -> Content {
    let mut content = content.clone();
    for (path, value) in values {
        if let (
            [Step::Name(list), Step::Index(index), Step::Name(field)],
            Value::Text(name),
            Content::Effect(effect),
        ) = (&path[..], value, &mut content)
            && (list == "actors" && field == "name" && *index < effect.actors.len())
        {
            Arc::make_mut(effect).rename_actor(*index, name);
        }
    }
    content
}

fn with_values(content: &Content, values: Vec<(FieldPath, Value)>) -> Result<Content, Fault> {
    let mut tree = content.to_value();
    let first = values.first().map(|(path, _)| path.clone()).unwrap_or_default();
    for (path, value) in values {
        let (last, parents) = path.split_last().ok_or_else(|| gone(path.clone()))?;
        match (tree.get_mut(parents).ok_or_else(|| gone(path.clone()))?, last, value) {
            (Value::Map(map), Step::Name(name), Value::Absent) => drop(map.remove(name)),
            (Value::Map(map), Step::Name(name), value) => drop(map.insert(name.clone(), value)),
            (parent, _, value) => {
                let slot = parent.get_mut(std::slice::from_ref(last));
                *slot.ok_or_else(|| gone(path.clone()))? = value;
            }
        }
    }
    Content::from_value(&tree).ok_or_else(|| Fault::new(first, "cannot hold that value"))
}

fn with_entry(
    content: &Content,
    path: FieldPath,
    index: usize,
    value: Value,
) -> Result<Content, Fault> {
    let Some(Value::List(mut list)) = content.to_value().get(&path).cloned() else {
        return Err(gone(path));
    };
    list.insert(index.min(list.len()), value);
    let mut content = with_values(content, vec![(path.clone(), Value::List(list))])?;
    if let Content::Effect(effect) = &mut content {
        Arc::make_mut(effect).follow_list_edit(&path, |old| Some(old + usize::from(old >= index)));
    }
    Ok(content)
}

fn rearranged(content: &Content, path: FieldPath, order: &[usize]) -> Result<Content, Fault> {
    let tree = content.to_value();
    let entries = order.iter().map(|&index| tree.get(&path.then(index)).cloned());
    let list = entries.collect::<Option<_>>().ok_or_else(|| gone(path.clone()))?;
    let mut content = with_values(content, vec![(path.clone(), Value::List(list))])?;
    if let Content::Effect(effect) = &mut content {
        let effect = Arc::make_mut(effect);
        effect.follow_list_edit(&path, |old| order.iter().position(|&index| index == old));
        if leads_into_item(&path) {
            effect.drop_dangling_drives();
        }
        // A duplicated actor or parameter needs a name of its own.
        let actors = &mut effect.actors;
        for index in 0..actors.len() {
            let name = &actors[index].name;
            if actors[..index].iter().any(|it| it.name == *name) {
                actors[index].name =
                    free_name(name, |name| actors.iter().any(|it| it.name == name));
            }
        }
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
