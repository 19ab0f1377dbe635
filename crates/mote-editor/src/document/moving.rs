//! Keeps an open document, its history and its file in step with a rename in the project.

use std::path::PathBuf;

use mote_effect::Content;
use mote_project::Relocation;

use super::Document;
use super::stored::Stored;

/// What a move changes in one document. It is worked out while the old paths still lead somewhere.
pub struct PendingMove {
    /// For each of [`Document::contents_mut`], unless it stays.
    contents: Vec<Option<Content>>,
    path: Option<PathBuf>,
    folder: Option<PathBuf>,
    had_changed_outside: bool,
}

impl Document {
    /// The present, saved, undo and redo states.
    fn contents_mut(&mut self) -> impl Iterator<Item = &mut Content> {
        let history = self.undo.iter_mut().chain(&mut self.redo).map(|step| &mut step.content);
        [&mut self.content]
            .into_iter()
            .chain(self.clean.as_mut().map(|it| &mut it.0))
            .chain(history)
    }

    pub fn prepare_move(&mut self, relocation: &Relocation) -> PendingMove {
        self.end_gesture();
        let (file, folder) = (self.path().map(PathBuf::from), self.folder.clone());
        let contents =
            self.contents_mut().map(|it| relocation.new_content(it, file.as_deref(), &folder));
        let contents = contents.collect();
        let path = file.as_deref().and_then(|file| relocation.new_path(file));
        let beside_file =
            path.as_ref().filter(|_| file.is_some_and(|it| it.parent() == Some(&folder)));
        let folder = beside_file.and_then(|it| it.parent()).map(PathBuf::from);
        PendingMove {
            contents,
            folder: folder.or_else(|| relocation.new_path(&self.folder)),
            path,
            had_changed_outside: self.changed_outside(),
        }
    }

    /// Call it once the move has been made. It adds no undo step, and unsaved changes stay unsaved.
    pub fn finish_move(&mut self, pending: PendingMove) {
        for (content, moved) in self.contents_mut().zip(pending.contents) {
            *content = moved.unwrap_or_else(|| content.clone());
        }
        self.folder = pending.folder.unwrap_or_else(|| self.folder.clone());
        let Some(Stored { path, text }) = &mut self.stored else { return };
        *path = pending.path.unwrap_or_else(|| path.clone());
        if !pending.had_changed_outside
            && let Ok(read) = mote_effect::Document::load(path)
        {
            // A file outside the project was not rewritten, so its new names are unsaved changes.
            if let Some((clean, _)) = self.clean.as_mut().filter(|it| it.0 != read.content) {
                *clean = read.content;
            }
            *text = read.text.into();
        }
    }
}
