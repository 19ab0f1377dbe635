//! Reading the document from its file, and writing it back.

use std::io;
use std::path::{Path, PathBuf};

use mote_effect::{Content, Diagnostic, limits, link_target_folder};

use super::stored::{Stored, UnsavedWork};
use super::{Document, Edit, Snapshot};

impl Document {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let path = std::path::absolute(path).map_err(|error| Diagnostic::error(path, error))?;
        let read = mote_effect::Document::load(&path)?;
        let mut document =
            Self::recovered(&read, read.folder().to_owned(), Some((path, read.text.clone())));
        document.mark_clean();
        Ok(document)
    }

    /// Unsaved work, with the file that it came from and what that file then held.
    pub fn recovered(
        work: &mote_effect::Document,
        folder: PathBuf,
        file: Option<(PathBuf, String)>,
    ) -> Self {
        Self {
            comments: work.comments(),
            line_ending: work.line_ending(),
            stored: file.map(|(path, text)| Stored { path, text: text.into() }),
            clean: None,
            ..Self::untitled(work.content.clone(), folder)
        }
    }

    fn mark_clean(&mut self) {
        self.clean = Some((self.content.clone(), self.comments.clone()));
    }

    /// The text that a save would write.
    pub fn text(&self) -> String {
        self.text_of(&self.content)
    }

    /// The file's own layout is kept wherever `content` agrees with it.
    fn text_of(&self, content: &Content) -> String {
        let read = |it: &Stored| mote_effect::Document::parse(&it.path, it.text.to_string()).ok();
        match self.stored.as_ref().and_then(read) {
            Some(file) => file.edited(content, &self.comments),
            None => content.to_commented_ron(&self.comments, self.line_ending),
        }
    }

    pub fn unsaved_work(&self) -> Option<UnsavedWork> {
        self.is_modified().then(|| UnsavedWork {
            content: self.content.clone(),
            comments: self.comments.clone(),
            line_ending: self.line_ending,
            folder: self.folder.clone(),
            file: self.stored.as_ref().map(|stored| (stored.path.clone(), stored.text.clone())),
        })
    }

    /// Whether the file now holds something that this editor has not seen. A file that is gone holds nothing.
    pub fn changed_outside(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| {
            stored.path.exists()
                && !mote_effect::read_text(&stored.path, limits::FILE_BYTES)
                    .is_ok_and(|text| text == *stored.text)
        })
    }

    /// Takes the file's present content, as an edit that can be undone.
    pub fn reload(&mut self) -> Result<(), Diagnostic> {
        let Some(path) = self.path().map(Path::to_owned) else { return Ok(()) };
        let read = mote_effect::Document::load(&path)?;
        self.replace_with("Reload", &read)?;
        // The recovery record is renewed only for new content, so even equal content is taken.
        (self.content, self.line_ending) = (read.content.clone(), read.line_ending());
        self.stored = Some(Stored { path, text: read.text.into() });
        self.mark_clean();
        Ok(())
    }

    /// Takes a backup's content, as an edit that can be undone. The document's own file is not touched.
    pub fn restore(&mut self, backup: &Path) -> Result<(), Diagnostic> {
        self.replace_with("Restore Backup", &mote_effect::Document::load(backup)?)
    }

    fn replace_with(
        &mut self,
        label: &str,
        other: &mote_effect::Document,
    ) -> Result<(), Diagnostic> {
        let (edit, mut selected) = (Edit::Replace(other.content.clone()), self.selected.clone());
        let content =
            edit.applied(&self.content, &mut selected).map_err(|fault| other.locate(&fault))?;
        self.end_gesture();
        self.advance_to(Snapshot {
            label: label.to_owned(),
            content,
            comments: other.comments(),
            selected,
        });
        self.end_gesture();
        Ok(())
    }

    /// Writes the document to `path`. If that is in another folder, `moved` gives content as it must read there,
    /// and the history is moved too. A failure changes nothing.
    pub fn save(
        &mut self,
        path: &Path,
        moved: impl Fn(&Content, &Path) -> Content,
    ) -> io::Result<()> {
        let path = std::path::absolute(path)?;
        // A save goes through a symbolic link, so paths start beside the real file.
        let own = (self.path() == Some(&path)).then(|| self.folder.clone());
        let folder =
            own.or_else(|| link_target_folder(&path)).or(path.parent().map(Path::to_owned));
        let folder = folder.ok_or(io::ErrorKind::IsADirectory)?;
        let stays = folder == self.folder;
        let relocate = |content: &Content| {
            if stays { content.clone() } else { moved(content, &folder) }
        };
        let content = relocate(&self.content);
        let text = self.text_of(&content);
        if text.len() as u64 > limits::FILE_BYTES {
            return Err(io::Error::other(
                "the document is larger than the largest file that Mote reads",
            ));
        }
        mote_effect::save_atomically(&path, text.as_bytes())?;
        self.end_gesture();
        for step in self.undo.iter_mut().chain(&mut self.redo) {
            step.content = relocate(&step.content);
        }
        (self.content, self.folder) = (content, folder);
        self.stored = Some(Stored { path, text: text.into() });
        self.mark_clean();
        Ok(())
    }
}
