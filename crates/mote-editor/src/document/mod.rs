//! The effect or scene being edited, its history and its file.

mod arranging;
mod comment_tracking;
mod comments;
mod edit;
mod excerpt;
mod moving;
mod names;
mod selection;
mod storage;
mod stored;
mod tracks;

pub use arranging::without_hidden;
pub use edit::Edit;
pub use excerpt::{Destination, Excerpt};
pub use names::free_name;
pub use selection::Selection;
pub use stored::UnsavedWork;
pub use tracks::{TrackId, is_numeric};

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mote_effect::{
    Comments, Content, Effect, Emitter, Fault, FieldPath, Instance, LineEnding, Scene,
};

use crate::paths::name_of;
use comment_tracking::{Import, ListChange};
use names::instance_name;
use stored::Stored;

const MAX_UNDO_STEPS: usize = 500;

/// The state that an undo or a redo restores.
struct Snapshot {
    label: String,
    content: Content,
    comments: Comments,
    selected: Selection,
}

pub struct Document {
    content: Content,
    comments: Comments,
    line_ending: LineEnding,
    /// The items in the inspector. With none, the document's own settings show.
    selected: Selection,
    /// Where the document's paths start from.
    folder: PathBuf,
    stored: Option<Stored>,
    /// Its name until it has a file.
    pub title: String,
    /// The saved or built-in state, against which changes count as unsaved. A recovered document has none.
    clean: Option<(Content, Comments)>,
    undo: Vec<Snapshot>,
    redo: Vec<Snapshot>,
    /// While a gesture is open, edits with its label join one undo step. It holds the redo steps that it displaced.
    gesture: Option<Vec<Snapshot>>,
}

impl Document {
    pub fn untitled(content: Content, folder: PathBuf) -> Self {
        let selected = content.effect().filter(|it| !it.emitters.is_empty()).map(|_| 0);
        let selected = Selection::from_iter(selected);
        let clean = Some((content.clone(), Comments::default()));
        Self {
            content,
            comments: Comments::default(),
            line_ending: LineEnding::default(),
            selected,
            folder,
            stored: None,
            title: "Untitled".to_owned(),
            clean,
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
        }
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    pub fn effect(&self) -> Option<&Arc<Effect>> {
        self.content.effect()
    }

    pub fn scene(&self) -> Option<&Arc<Scene>> {
        self.content.scene()
    }

    pub fn emitters(&self) -> &[Emitter] {
        self.effect().map_or(&[], |effect| &effect.emitters)
    }

    /// Among the items, they follow the emitters.
    pub fn fluids(&self) -> &[mote_effect::Fluid] {
        self.effect().map_or(&[], |effect| &effect.fluids)
    }

    /// The item at `index`, if it is a fluid.
    pub fn fluid_at(&self, index: usize) -> Option<&mote_effect::Fluid> {
        self.fluids().get(index.checked_sub(self.emitters().len())?)
    }

    pub fn instances(&self) -> &[Instance] {
        self.scene().map_or(&[], |scene| &scene.instances)
    }

    /// How many emitters and fluids, or instances, there are.
    pub fn item_count(&self) -> usize {
        edit::item_count(&self.content)
    }

    pub fn item_name(&self, index: usize) -> &str {
        match &self.content {
            Content::Effect(_) if let Some(fluid) = self.fluid_at(index) => &fluid.name,
            Content::Effect(effect) => &effect.emitters[index].name,
            Content::Scene(scene) => instance_name(&scene.instances[index]),
        }
    }

    pub fn item_path(&self, index: usize) -> FieldPath {
        edit::item_path(&self.content, index)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self) -> Option<&Path> {
        self.stored.as_ref().map(|stored| stored.path.as_path())
    }

    pub fn name(&self) -> String {
        self.path().map_or_else(|| self.title.clone(), name_of)
    }

    /// Whether it has no file and has never been edited, so that closing it loses nothing.
    pub fn is_untouched(&self) -> bool {
        self.stored.is_none() && self.undo.is_empty() && self.redo.is_empty() && !self.is_modified()
    }

    pub fn is_modified(&self) -> bool {
        self.clean.as_ref().is_none_or(|(content, comments)| {
            !is_same(content, &self.content)
                && (*content != self.content || *comments != self.comments)
        })
    }

    pub fn selection(&self) -> &Selection {
        &self.selected
    }

    /// The active item of the selection.
    pub fn selected_index(&self) -> Option<usize> {
        self.selected.active().filter(|&index| index < self.item_count())
    }

    pub fn selected_emitter(&self) -> Option<(usize, &Emitter)> {
        self.selected.active().and_then(|index| Some((index, self.emitters().get(index)?)))
    }

    pub fn selected_instance(&self) -> Option<(usize, &Instance)> {
        self.selected.active().and_then(|index| Some((index, self.instances().get(index)?)))
    }

    pub fn select(&mut self, item: Option<usize>) {
        self.set_selection(Selection::from_iter(item));
    }

    pub fn set_selection(&mut self, mut selection: Selection) {
        selection.retain(|index| index < self.item_count());
        self.selected = selection;
    }

    /// The one way to change the content. An edit that would leave it faulty changes nothing.
    pub fn apply(&mut self, label: &str, edit: Edit) -> Result<(), Fault> {
        let mut selected = self.selected.clone();
        let (content, comments) = self.after(edit, &mut selected)?;
        self.advance_to(Snapshot { label: label.to_owned(), content, comments, selected });
        Ok(())
    }

    fn after(&self, edit: Edit, selected: &mut Selection) -> Result<(Content, Comments), Fault> {
        // Following comments converts the whole scene, which is too slow for each frame of a drag.
        if self.scene().is_some() && edit.sets_only_numbers() {
            return Ok((edit.applied(&self.content, selected)?, self.comments.clone()));
        }
        let (list_change, import) =
            (ListChange::of(&edit, &self.content), Import::of(&edit, &self.content));
        let content = edit.applied(&self.content, selected)?;
        let mut comments =
            comment_tracking::followed(&self.comments, list_change, &self.content, &content);
        if let (Some(import), Some(old), Some(new)) = (import, self.effect(), content.effect()) {
            import.add_to(&mut comments, old, new);
        }
        Ok((content, comments))
    }

    /// Makes `next` the present state, with an undo step back to this one unless they are alike.
    fn advance_to(&mut self, next: Snapshot) {
        if self.is_at(&next) {
            return;
        }
        let before = self.swap(next);
        if self.gesture.is_none() || self.undo_label() != Some(&before.label) {
            self.undo.push(before);
            self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
            self.gesture = Some(std::mem::take(&mut self.redo));
        }
    }

    fn is_at(&self, state: &Snapshot) -> bool {
        state.content == self.content && state.comments == self.comments
    }

    /// Completes the last edit, so that one undo takes back both.
    pub fn amend(&mut self, edit: Edit) -> Result<(), Fault> {
        let mut selected = self.selected.clone();
        (self.content, self.comments) = self.after(edit, &mut selected)?;
        self.selected = selected;
        Ok(())
    }

    /// Makes the next edit a step of its own. A gesture that ends where it began leaves none.
    pub fn end_gesture(&mut self) {
        if self.undo.last().is_some_and(|before| self.gesture.is_some() && self.is_at(before)) {
            self.cancel_gesture();
        }
        self.gesture = None;
    }

    /// Takes back the open gesture, as if it had never begun.
    pub fn cancel_gesture(&mut self) {
        if let Some(redo) = self.gesture.take()
            && let Some(before) = self.undo.pop()
        {
            self.swap(before);
            self.redo = redo;
        }
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.undo.last().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.redo.last().map(|step| step.label.as_str())
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        let after = self.undo.pop().map(|before| self.swap(before));
        self.redo.extend(after);
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        let before = self.redo.pop().map(|after| self.swap(after));
        self.undo.extend(before);
    }

    fn swap(&mut self, other: Snapshot) -> Snapshot {
        let content = std::mem::replace(&mut self.content, other.content);
        Snapshot {
            label: other.label,
            content,
            comments: std::mem::replace(&mut self.comments, other.comments),
            selected: std::mem::replace(&mut self.selected, other.selected),
        }
    }
}

/// Each edit makes new content, so this tells at no cost whether there has been one.
pub fn is_same(first: &Content, second: &Content) -> bool {
    match (first, second) {
        (Content::Effect(first), Content::Effect(second)) => Arc::ptr_eq(first, second),
        (Content::Scene(first), Content::Scene(second)) => Arc::ptr_eq(first, second),
        _ => false,
    }
}
