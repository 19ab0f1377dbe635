//! Opening and saving, with the prompts that keep work from being lost.

use std::path::{Path, PathBuf};

use mote_effect::{Canonical, Content, Diagnostic, FileKind};

use super::Editor;
use super::dialog::{AfterSave, Dialog, PathUse, Picker};
use crate::dialogs::backups::BackupList;
use crate::dialogs::path::{PathDialog, PathRequest};
use crate::files::backups::{Backups, Version};

impl Editor {
    /// Quits, after asking whether to save any unsaved changes.
    pub(super) fn ask_to_quit(&mut self) {
        if self.session.modified_tabs().next().is_none() {
            self.quit();
        } else if !matches!(self.dialogs.last(), Some(Dialog::Unsaved(AfterSave::Quit))) {
            self.dialogs.push(Dialog::Unsaved(AfterSave::Quit));
        }
    }

    pub(super) fn quit(&mut self) {
        self.closed = true;
        self.remember_tabs();
        self.store_preferences();
        self.crash_recovery.recorder.discard();
    }

    /// A save that fails or is cancelled ends the chain, with its tab in front.
    pub(super) fn proceed_to(&mut self, next: AfterSave) {
        let modified = self.session.modified_tabs().next().map(|tab| tab.id);
        match (next, modified) {
            (AfterSave::CloseTab, _) => self.close_tab(self.session.tab.id),
            (_, Some(id)) => {
                self.show_tab(id);
                self.save(Some(next));
            }
            (AfterSave::SaveOthers(first), None) => self.show_tab(first),
            (AfterSave::Quit, None) => self.quit(),
        }
    }

    pub(super) fn ask_what_to_open(&mut self, picker: Picker) {
        let wanted = PathRequest {
            title: "Open an effect or a scene",
            verb: "Open",
            extensions: FileKind::Effect.extensions(),
            folder: self.session.tab.document.folder().to_owned(),
            new_name: None,
        };
        self.ask_for_path(picker, wanted, PathUse::Open);
    }

    pub(super) fn ask_for_path(&mut self, picker: Picker, wanted: PathRequest, purpose: PathUse) {
        let dialog = match picker {
            Picker::System => PathDialog::system(&self.ctx, wanted),
            Picker::Typed => PathDialog::typed(wanted),
        };
        self.dialogs.push(Dialog::Path(dialog, purpose));
    }

    pub(super) fn save(&mut self, then: Option<AfterSave>) {
        let document = &self.session.tab.document;
        match document.path().map(Path::to_owned) {
            None => self.save_as(Picker::System, then),
            Some(_) if document.changed_outside() => self.dialogs.push(Dialog::Overwrite(then)),
            Some(path) => self.write(&path, then),
        }
    }

    pub(super) fn save_as(&mut self, picker: Picker, then: Option<AfterSave>) {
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

    pub(super) fn save_to(&mut self, path: &Path, then: Option<AfterSave>) {
        let own = self.session.tab.document.path().and_then(|own| own.canonical().ok());
        if own.is_some() && own == path.canonical().ok() {
            self.save(then)
        } else {
            self.write(path, then)
        }
    }

    pub(super) fn write(&mut self, path: &Path, then: Option<AfterSave>) {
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
        session.library.thumbnails.forget(&[path.to_owned()]);
        let backups = Backups::of(path, &self.folders.backups);
        match replaced.and_then(|version| version.map_or(Ok(()), |it| backups.keep(&it))) {
            Ok(()) => session.notify(format!("Saved {}", path.display())),
            Err(error) => session.notify_error(format!(
                "Saved {}, but its previous version could not be kept in {}: {error}",
                path.display(),
                self.folders.backups.display()
            )),
        }
        self.close_saved_copies();
        self.follow_project();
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
        if !self.dialogs.is_empty() || !std::mem::take(&mut self.session.tab.file_touched) {
            return;
        }
        match (self.session.tab.document.changed_outside(), self.session.tab.document.is_modified())
        {
            (false, _) => {
                let gone = self.session.tab.document.path().filter(|path| !path.exists());
                let problem =
                    "the file has been moved or deleted; a save would write it here again";
                self.session.tab.file_problem = gone.map(|path| Diagnostic::warning(path, problem));
            }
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
