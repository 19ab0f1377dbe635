//! Opening and saving, with the prompts that keep work from being lost.

use std::path::{Path, PathBuf};

use mote_effect::{Content, FileKind};

use super::Editor;
use super::dialog::{AfterClose, Dialog, PathUse, Picker};
use crate::dialogs::backups::BackupList;
use crate::dialogs::path::{PathDialog, PathRequest};
use crate::document::Document;
use crate::files::backups::{Backups, Version};

impl Editor {
    /// Proceeds to `next`, after asking whether to save any unsaved changes.
    pub(super) fn confirm_then(&mut self, next: AfterClose) {
        if !self.session.tab.document.is_modified() {
            self.proceed_to(next);
        } else if !self.dialogs.iter().any(|dialog| matches!(dialog, Dialog::Unsaved(_))) {
            self.dialogs.push(Dialog::Unsaved(next));
        }
    }

    pub(super) fn proceed_to(&mut self, next: AfterClose) {
        let folder = self.session.tab.document.folder().to_owned();
        match next {
            AfterClose::New(content) => self.replace_document(Document::untitled(content, folder)),
            AfterClose::Choose(picker) => {
                let wanted = PathRequest {
                    title: "Open an effect or a scene",
                    verb: "Open",
                    extensions: FileKind::Effect.extensions(),
                    folder,
                    new_name: None,
                };
                self.ask_for_path(picker, wanted, PathUse::Open);
            }
            AfterClose::Open(origin) => match origin.open(&folder) {
                Ok(document) => self.replace_document(document),
                Err(error) => self.dialogs.push(Dialog::Unreadable(error)),
            },
            AfterClose::Quit => {
                self.closed = true;
                self.store_preferences();
                self.crash_recovery.close();
            }
        }
    }

    pub(super) fn ask_for_path(&mut self, picker: Picker, wanted: PathRequest, purpose: PathUse) {
        let dialog = match picker {
            Picker::System => PathDialog::system(&self.ctx, wanted),
            Picker::Typed => PathDialog::typed(wanted),
        };
        self.dialogs.push(Dialog::Path(dialog, purpose));
    }

    pub(super) fn replace_document(&mut self, document: Document) {
        self.session.open(document);
        self.begin_document();
        self.autosave();
    }

    /// Starts loading for a document that has just been opened, and adds it to the recent files.
    pub(super) fn begin_document(&mut self) {
        let session = &mut self.session;
        self.loader.begin_document();
        if let Some(path) = session.tab.document.path() {
            session.preferences.remember(path);
            mote_effect::remove_abandoned_files(session.tab.document.folder());
        }
    }

    pub(super) fn save(&mut self, then: Option<AfterClose>) {
        let document = &self.session.tab.document;
        match document.path().map(Path::to_owned) {
            None => self.save_as(Picker::System, then),
            Some(_) if document.changed_outside() => self.dialogs.push(Dialog::Overwrite(then)),
            Some(path) => self.write(&path, then),
        }
    }

    pub(super) fn save_as(&mut self, picker: Picker, then: Option<AfterClose>) {
        let document = &self.session.tab.document;
        let title = if document.scene().is_some() { "Save the scene" } else { "Save the effect" };
        let new_name = Some(format!("{}.ron", crate::paths::stem_of(&document.name())));
        let folder = document.folder().to_owned();
        let wanted = PathRequest {
            title,
            verb: "Save",
            extensions: FileKind::Effect.extensions(),
            folder,
            new_name,
        };
        self.ask_for_path(picker, wanted, PathUse::Save(then));
    }

    pub(super) fn save_to(&mut self, path: &Path, then: Option<AfterClose>) {
        let own = self.session.tab.document.path().and_then(|own| own.canonicalize().ok());
        if own.is_some() && own == path.canonicalize().ok() {
            self.save(then)
        } else {
            self.write(path, then)
        }
    }

    pub(super) fn write(&mut self, path: &Path, then: Option<AfterClose>) {
        let session = &mut self.session;
        let old_folder = session.tab.document.folder().to_owned();
        let replaced = Version::on_disk(path);
        let moved =
            |content: &Content, folder: &Path| self.loader.moved(content, &old_folder, folder);
        if let Err(error) = session.tab.document.save(path, moved) {
            let cause = format!("{}: {error}", path.display());
            return self.dialogs.push(Dialog::SaveFailed(cause, then));
        }
        session.tab.file_problem = None;
        session.preferences.remember(path);
        session.library.forget(path);
        let backups = Backups::of(path, &self.folders.backups);
        match replaced.and_then(|version| version.map_or(Ok(()), |it| backups.keep(&it))) {
            Ok(()) => session.notify(format!("Saved {}", path.display())),
            Err(error) => session.notify_error(format!(
                "Saved {}, but its previous version could not be kept in {}: {error}",
                path.display(),
                self.folders.backups.display()
            )),
        }
        self.autosave();
        if let Some(next) = then {
            self.proceed_to(next);
        }
    }

    pub(super) fn list_backups(&mut self) {
        let document = &self.session.tab.document;
        let backups = document.path().map(|path| Backups::of(path, &self.folders.backups).list());
        self.dialogs.push(Dialog::Backups(BackupList::new(document, backups.unwrap_or_default())));
    }

    pub(super) fn restore_backup(&mut self, backup: PathBuf) {
        match self.session.tab.document.restore(&backup) {
            Ok(()) => {
                self.session.notify("Restored the backup. Save to keep it, or undo.".to_owned())
            }
            Err(error) => self.dialogs.push(Dialog::Unreadable(error)),
        }
    }

    pub(super) fn check_external_change(&mut self) {
        if !self.dialogs.is_empty() || !std::mem::take(&mut self.file_touched) {
            return;
        }
        match (self.session.tab.document.changed_outside(), self.session.tab.document.is_modified())
        {
            (false, _) => self.session.tab.file_problem = None,
            (true, false) => self.reload(),
            (true, true) => self.dialogs.push(Dialog::ChangedOutside),
        }
        self.ctx.request_repaint();
    }

    pub(super) fn reload(&mut self) {
        let session = &mut self.session;
        session.tab.file_problem = session.tab.document.reload().err();
        match &session.tab.file_problem {
            None => session.notify(format!("Reloaded {}", session.tab.document.name())),
            Some(problem) => session.notify_error(problem.to_string()),
        }
    }
}
