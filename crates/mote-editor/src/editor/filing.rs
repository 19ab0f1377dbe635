//! Opening and saving, with the questions that keep work from being lost.

use std::path::{Path, PathBuf};

use mote_effect::{Content, FileKind};
use mote_stage::Camera;

use super::Editor;
use super::questions::{Dialog, Purpose};
use crate::dialogs::backups::BackupList;
use crate::dialogs::path::{PathDialog, Wanted};
use crate::document::Document;
use crate::files::backups::{Backups, Version};
use crate::library::Origin;
use crate::measures::Measures;
use crate::session::{Playback, PreviewMotion};

#[derive(Clone, Copy)]
pub enum Picker {
    System,
    Typed,
}

/// What takes the place of the open document.
#[derive(Clone)]
pub enum Next {
    New(Content),
    Choose(Picker),
    Open(Origin),
    Quit,
}

impl Editor {
    /// Goes on to `next`, once the user has said what becomes of any unsaved changes.
    pub(super) fn leave_for(&mut self, next: Next) {
        if !self.session.document.is_modified() {
            self.go_on_to(next);
        } else if !self.dialogs.iter().any(|dialog| matches!(dialog, Dialog::Unsaved(_))) {
            self.dialogs.push(Dialog::Unsaved(next));
        }
    }

    pub(super) fn go_on_to(&mut self, next: Next) {
        let folder = self.session.document.folder().to_owned();
        match next {
            Next::New(content) => self.replace_document(Document::untitled(content, folder)),
            Next::Choose(picker) => {
                let wanted = Wanted {
                    title: "Open an effect or a scene",
                    verb: "Open",
                    extensions: FileKind::Effect.extensions(),
                    folder,
                    new_name: None,
                };
                self.ask_for_path(picker, wanted, Purpose::Open);
            }
            Next::Open(origin) => match origin.open(&folder) {
                Ok(document) => self.replace_document(document),
                Err(error) => self.dialogs.push(Dialog::Unreadable(error)),
            },
            Next::Quit => {
                self.closed = true;
                self.store_preferences();
                self.safety.close();
            }
        }
    }

    pub(super) fn ask_for_path(&mut self, picker: Picker, wanted: Wanted, purpose: Purpose) {
        let dialog = match picker {
            Picker::System => PathDialog::system(&self.ctx, wanted),
            Picker::Typed => PathDialog::typed(wanted),
        };
        self.dialogs.push(Dialog::Path(dialog, purpose));
    }

    pub(super) fn replace_document(&mut self, document: Document) {
        self.session.document = document;
        self.begin_document();
        self.autosave();
    }

    /// Forgets what belonged to the last document.
    pub(super) fn begin_document(&mut self) {
        let session = &mut self.session;
        session.playback = Playback::default();
        session.measures = Measures {
            adapter: std::mem::take(&mut session.measures.adapter),
            ..Measures::default()
        };
        session.export.begin_document();
        session.muted.clear();
        session.soloed.clear();
        session.tints = Default::default();
        session.file_problem = None;
        session.view.wants_framing = true;
        session.view.placing = None;
        session.view.motion = PreviewMotion::fitting(session.document.effect());
        let Camera { yaw, pitch, .. } = session.view.camera;
        session.view.camera = Camera { yaw, pitch, ..Camera::default() };
        session.documents_opened += 1;
        self.loader.begin_document(session);
        if let Some(path) = session.document.path() {
            session.preferences.remember(path);
            mote_effect::remove_abandoned_files(session.document.folder());
        }
    }

    pub(super) fn save(&mut self, then: Option<Next>) {
        let document = &self.session.document;
        match document.path().map(Path::to_owned) {
            None => self.save_as(Picker::System, then),
            Some(_) if document.changed_outside() => self.dialogs.push(Dialog::Overwrite(then)),
            Some(path) => self.write(&path, then),
        }
    }

    pub(super) fn save_as(&mut self, picker: Picker, then: Option<Next>) {
        let document = &self.session.document;
        let title = if document.scene().is_some() { "Save the scene" } else { "Save the effect" };
        let new_name = Some(format!("{}.ron", crate::files::stem_of(&document.name())));
        let folder = document.folder().to_owned();
        let wanted = Wanted {
            title,
            verb: "Save",
            extensions: FileKind::Effect.extensions(),
            folder,
            new_name,
        };
        self.ask_for_path(picker, wanted, Purpose::Save(then));
    }

    pub(super) fn save_to(&mut self, path: &Path, then: Option<Next>) {
        let own = self.session.document.path().and_then(|own| own.canonicalize().ok());
        if own.is_some() && own == path.canonicalize().ok() {
            self.save(then)
        } else {
            self.write(path, then)
        }
    }

    pub(super) fn write(&mut self, path: &Path, then: Option<Next>) {
        let session = &mut self.session;
        let old_folder = session.document.folder().to_owned();
        let replaced = Version::on_disk(path);
        let moved =
            |content: &Content, folder: &Path| self.loader.moved(content, &old_folder, folder);
        if let Err(error) = session.document.save(path, moved) {
            let cause = format!("{}: {error}", path.display());
            return self.dialogs.push(Dialog::SaveFailed(cause, then));
        }
        session.file_problem = None;
        session.preferences.remember(path);
        session.library.forget(path);
        let backups = Backups::of(path, &self.folders.backups);
        match replaced.and_then(|version| version.map_or(Ok(()), |it| backups.keep(&it))) {
            Ok(()) => session.say(format!("Saved {}", path.display())),
            Err(error) => session.complain(format!(
                "Saved {}, but its previous version could not be kept in {}: {error}",
                path.display(),
                self.folders.backups.display()
            )),
        }
        self.autosave();
        if let Some(next) = then {
            self.go_on_to(next);
        }
    }

    pub(super) fn list_backups(&mut self) {
        let document = &self.session.document;
        let backups = document.path().map(|path| Backups::of(path, &self.folders.backups).list());
        self.dialogs.push(Dialog::Backups(BackupList::new(document, backups.unwrap_or_default())));
    }

    pub(super) fn restore_backup(&mut self, backup: PathBuf) {
        match self.session.document.restore(&backup) {
            Ok(()) => self.session.say("Restored the backup. Save to keep it, or undo.".to_owned()),
            Err(error) => self.dialogs.push(Dialog::Unreadable(error)),
        }
    }

    pub(super) fn notice_outside_change(&mut self) {
        if !self.dialogs.is_empty() || !std::mem::take(&mut self.file_touched) {
            return;
        }
        match (self.session.document.changed_outside(), self.session.document.is_modified()) {
            (false, _) => self.session.file_problem = None,
            (true, false) => self.reload(),
            (true, true) => self.dialogs.push(Dialog::ChangedOutside),
        }
        self.ctx.request_repaint();
    }

    pub(super) fn reload(&mut self) {
        let session = &mut self.session;
        session.file_problem = session.document.reload().err();
        match &session.file_problem {
            None => session.say(format!("Reloaded {}", session.document.name())),
            Some(problem) => session.complain(problem.to_string()),
        }
    }
}
