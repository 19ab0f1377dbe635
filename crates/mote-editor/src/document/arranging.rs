//! Questions about several items at once, and the edits that arrange them.

use std::borrow::Cow;
use std::sync::Arc;

use mote_effect::{Described, FieldPath, Instance, Scene, Step};

use super::{Document, Edit};

impl Document {
    /// Empty for an emitter, and for an instance that is in no group.
    pub fn group_of(&self, index: usize) -> &str {
        self.instances().get(index).map_or("", |instance| &instance.group)
    }

    pub fn is_hidden(&self, index: usize) -> bool {
        self.instances().get(index).is_some_and(|instance| instance.hidden)
    }

    pub fn is_locked(&self, index: usize) -> bool {
        self.instances().get(index).is_some_and(|instance| instance.locked)
    }

    /// The selected items that can be dragged or deleted.
    pub fn unlocked_selection(&self) -> impl Iterator<Item = usize> {
        self.selection().iter().filter(|&index| !self.is_locked(index))
    }

    /// The active item, then the rest of the selection.
    pub fn selection_from_active(&self) -> impl Iterator<Item = usize> {
        let active = self.selected_index();
        active.into_iter().chain(self.selection().iter().filter(move |&it| Some(it) != active))
    }

    pub fn selected_instances(&self) -> impl Iterator<Item = (usize, &Instance)> {
        self.selection_from_active().filter_map(|index| Some((index, self.instances().get(index)?)))
    }

    /// "torch 3" for one item, and "10 instances" for more.
    pub fn describe(&self, indices: &[usize]) -> String {
        match indices {
            [only] => self.item_name(*only).to_owned(),
            _ if self.scene().is_some() => format!("{} instances", indices.len()),
            [.., last] if self.fluid_at(*last).is_some() => format!("{} items", indices.len()),
            _ => format!("{} emitters", indices.len()),
        }
    }

    /// An edit that gives one field of these items the same value.
    pub fn set_each(
        &self,
        indices: impl IntoIterator<Item = usize>,
        field: &str,
        value: &impl Described,
    ) -> Edit {
        let entry = |index| (self.item_path(index).then(field), value.to_value());
        Edit::SetAll(indices.into_iter().map(entry).collect())
    }

    /// `path`, and if it leads into the active item, the same path into each other selected item that has it.
    pub fn paths_in_selection(&self, path: &FieldPath) -> Vec<FieldPath> {
        let root = self.selected_index().map(|index| self.item_path(index));
        let Some(inner) = root.and_then(|root| path.strip_prefix(&root[..])) else {
            return vec![path.clone()];
        };
        let has = |index: usize, inner: &[Step]| match self.emitters().get(index) {
            Some(emitter) => emitter.to_value().get(inner).is_some(),
            None => self.fluid_at(index).is_none_or(|it| it.to_value().get(inner).is_some()),
        };
        let others = self.selection_from_active().skip(1).filter(|&index| has(index, inner));
        let others = others.map(|index| FieldPath([&self.item_path(index)[..], inner].concat()));
        std::iter::once(path.clone()).chain(others).collect()
    }

    /// The edit that moves the selection past the item above it, or below it, in its group.
    pub fn step_in_list(&self, down: bool) -> Option<Edit> {
        let mut selected = self.selection().iter();
        let edge = if down { selected.next_back()? } else { selected.next()? };
        let list_of = |index| (self.group_of(index), self.fluid_at(index).is_some());
        let is_sibling = |index: &usize| list_of(*index) == list_of(edge);
        let to = match down {
            true => (edge + 1..self.item_count()).find(is_sibling)? + 1 - self.selection().len(),
            false => (0..edge).rev().find(is_sibling)?,
        };
        Some(Edit::Move { indices: self.selection().to_vec(), to })
    }
}

/// The scene as the viewport plays it, with its hidden instances switched off.
pub fn without_hidden(scene: &Arc<Scene>) -> Arc<Scene> {
    let mut shown = Cow::Borrowed(&**scene);
    for (index, _) in scene.instances.iter().enumerate().filter(|(_, it)| it.hidden) {
        shown.to_mut().instances[index].enabled = false;
    }
    match shown {
        Cow::Borrowed(_) => scene.clone(),
        Cow::Owned(shown) => Arc::new(shown),
    }
}
