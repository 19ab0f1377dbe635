//! The effect or scene being edited, its history and its file.

mod edit;

pub use edit::{Edit, free_name};

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mote_effect::{
    Backup, Content, Diagnostic, Effect, Emitter, Fault, FieldPath, Instance, Place, Scene, limits,
};

use crate::files::name_of;

const MAX_UNDO_STEPS: usize = 500;

/// The state on the far side of one edit.
struct Snapshot {
    label: String,
    content: Content,
    selected: Option<usize>,
}

/// The file, as this editor last read or wrote it.
struct Stored {
    path: PathBuf,
    text: String,
    first_comment: Option<Place>,
}

pub struct Document {
    content: Content,
    /// The item in the inspector. Without one, the document's own settings show.
    selected: Option<usize>,
    /// Where the effect's paths start from.
    folder: PathBuf,
    stored: Option<Stored>,
    /// What it goes by until it has a file.
    pub title: String,
    /// What can be had again without saving. A recovered effect has nothing of the kind.
    clean: Option<Content>,
    undo: Vec<Snapshot>,
    redo: Vec<Snapshot>,
    /// While a gesture is open, edits with its label join one undo step. It holds the redo steps that it displaced.
    gesture: Option<Vec<Snapshot>>,
}

impl Document {
    pub fn untitled(content: Content, folder: PathBuf) -> Self {
        let selected = content.effect().filter(|it| !it.emitters.is_empty()).map(|_| 0);
        let clean = Some(content.clone());
        Self {
            content,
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

    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let path = std::path::absolute(path).map_err(|error| Diagnostic::error(path, error))?;
        let read = mote_effect::Document::load(&path)?;
        let (folder, first_comment) = (read.folder().to_owned(), read.first_comment());
        Ok(Self {
            stored: Some(Stored { path, text: read.text, first_comment }),
            ..Self::untitled(read.content, folder)
        })
    }

    /// Unsaved work, with the file that it came from and what that file then held.
    pub fn recovered(content: Content, folder: PathBuf, file: Option<(PathBuf, String)>) -> Self {
        let stored = file.map(|(path, text)| {
            let first_comment = mote_effect::Document::parse(&path, text.clone())
                .ok()
                .and_then(|it| it.first_comment());
            Stored { path, text, first_comment }
        });
        Self { stored, clean: None, ..Self::untitled(content, folder) }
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

    pub fn instances(&self) -> &[Instance] {
        self.scene().map_or(&[], |scene| &scene.instances)
    }

    /// How many emitters or instances there are.
    pub fn item_count(&self) -> usize {
        edit::item_count(&self.content)
    }

    pub fn item_name(&self, index: usize) -> &str {
        match &self.content {
            Content::Effect(effect) => &effect.emitters[index].name,
            Content::Scene(scene) => instance_name(&scene.instances[index]),
        }
    }

    pub fn item_path(&self, index: usize) -> FieldPath {
        FieldPath::default()
            .then(if self.scene().is_some() { "instances" } else { "emitters" })
            .then(index)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self) -> Option<&Path> {
        self.stored.as_ref().map(|stored| stored.path.as_path())
    }

    pub fn stored_text(&self) -> Option<&str> {
        self.stored.as_ref().map(|stored| stored.text.as_str())
    }

    pub fn name(&self) -> String {
        self.path().map_or_else(|| self.title.clone(), name_of)
    }

    pub fn is_modified(&self) -> bool {
        self.clean
            .as_ref()
            .is_none_or(|clean| !is_same(clean, &self.content) && *clean != self.content)
    }

    pub fn selected_index(&self) -> Option<usize> {
        self.selected.filter(|&index| index < self.item_count())
    }

    pub fn selected_emitter(&self) -> Option<(usize, &Emitter)> {
        self.selected.and_then(|index| Some((index, self.emitters().get(index)?)))
    }

    pub fn selected_instance(&self) -> Option<(usize, &Instance)> {
        self.selected.and_then(|index| Some((index, self.instances().get(index)?)))
    }

    pub fn select(&mut self, item: Option<usize>) {
        self.selected = item;
    }

    /// The one way to change the content. An edit that would leave it faulty changes nothing.
    pub fn apply(&mut self, label: &str, edit: Edit) -> Result<(), Fault> {
        let mut selected = self.selected;
        let content = edit.applied(&self.content, &mut selected)?;
        if content == self.content {
            return Ok(());
        }
        let before = self.swap(Snapshot { label: label.to_owned(), content, selected });
        if self.gesture.is_none() || self.undo_label() != Some(label) {
            self.undo.push(before);
            self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
            self.gesture = Some(std::mem::take(&mut self.redo));
        }
        Ok(())
    }

    /// Completes the last edit, so that one undo takes back both.
    pub fn amend(&mut self, edit: Edit) -> Result<(), Fault> {
        self.content = edit.applied(&self.content, &mut self.selected)?;
        Ok(())
    }

    /// Makes the next edit a step of its own. A gesture that ends where it began leaves none.
    pub fn end_gesture(&mut self) {
        if self
            .undo
            .last()
            .is_some_and(|before| self.gesture.is_some() && before.content == self.content)
        {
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
            selected: std::mem::replace(&mut self.selected, other.selected),
        }
    }

    /// The first of the comments that a save would drop.
    pub fn first_comment(&self) -> Option<&Place> {
        self.stored.as_ref()?.first_comment.as_ref()
    }

    /// Whether the file now holds something that this editor has not seen. A file that is gone holds nothing.
    pub fn changed_outside(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| {
            stored.path.exists()
                && !mote_effect::read_text(&stored.path, limits::FILE_BYTES)
                    .is_ok_and(|text| text == stored.text)
        })
    }

    /// Takes the file's present content, as an edit that can be undone.
    pub fn reload(&mut self) -> Result<(), Diagnostic> {
        let Some(path) = self.path().map(Path::to_owned) else { return Ok(()) };
        let fresh = Self::open(&path)?;
        self.end_gesture();
        let edit = Edit::Replace(fresh.content);
        self.apply("Reload", edit).map_err(|fault| Diagnostic::error(path, fault))?;
        self.end_gesture();
        (self.stored, self.clean) = (fresh.stored, Some(self.content.clone()));
        Ok(())
    }

    /// Writes the effect to `path`. If that is in another folder, `moved` gives an effect as it must read there,
    /// and the history is moved too. A failure changes nothing.
    pub fn save(
        &mut self,
        path: &Path,
        moved: impl Fn(&Content, &Path) -> Content,
    ) -> io::Result<()> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?.to_owned();
        let stays = folder == self.folder;
        let relocate = |content: &Content| {
            if stays { content.clone() } else { moved(content, &folder) }
        };
        let content = relocate(&self.content);
        let text = content.to_ron();
        if text.len() as u64 > limits::FILE_BYTES {
            return Err(io::Error::other(
                "the effect is larger than the largest file that Mote reads",
            ));
        }
        mote_effect::save_atomically(&path, text.as_bytes(), Backup::Keep)?;
        self.end_gesture();
        for step in self.undo.iter_mut().chain(&mut self.redo) {
            step.content = relocate(&step.content);
        }
        (self.content, self.clean) = (content.clone(), Some(content));
        (self.folder, self.stored) = (folder, Some(Stored { path, text, first_comment: None }));
        Ok(())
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

/// An instance without a name goes by its effect's.
pub fn instance_name(instance: &Instance) -> &str {
    if instance.name.is_empty() { crate::files::stem_of(&instance.effect) } else { &instance.name }
}
