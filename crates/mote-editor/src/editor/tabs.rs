//! Opening, showing and closing documents, each of which has a tab and a loader of its own.

use std::io::Write;
use std::path::{Path, PathBuf};

use mote_effect::{BUILT_IN_PREFIX, Content, FileFinder, FileKind};

use super::Editor;
use super::dialog::{AfterSave, Dialog};
use crate::document::Document;
use crate::files::loader::Loader;
use crate::library::{self, AssetSource};
use crate::paths::{free_path, stem_of};
use crate::preview_motion::PreviewMotion;
use crate::session::InPlace;

impl Editor {
    /// Shows the tab that has it, or else opens one. Returns whether it is now in front.
    pub(super) fn open(&mut self, source: &AssetSource) -> bool {
        self.session.tab.view.placing = None;
        if let AssetSource::File(file) = source {
            self.recover_move(file);
            let open = self.session.tabs_of(file).next().map(|tab| tab.id);
            if let Some(id) = open {
                self.show_tab(id);
                return true;
            }
        }
        let opened = source.open(self.session.tab.document.folder());
        let opened = opened.map(|document| self.open_document(document));
        opened.map_err(|error| self.dialogs.push(Dialog::Unreadable(error))).is_ok()
    }

    /// It belongs beside the front document, or in the library's folder if that is in another.
    pub(super) fn open_untitled(&mut self, content: Content) {
        let folder = self.session.tab.document.folder();
        let folder =
            self.session.library.root().filter(|it| !folder.starts_with(it)).unwrap_or(folder);
        self.open_document(Document::untitled(content, folder.to_owned()));
    }

    /// A front tab with no file and no history, such as the first effect, gives way to the new one.
    pub(super) fn open_document(&mut self, document: Document) {
        let (previous, is_untouched) =
            (self.session.tab.id, self.session.tab.document.is_untouched());
        let id = self.add_tab(document);
        self.show_tab(id);
        if is_untouched {
            self.close_tab(previous);
        }
        self.begin_document();
    }

    fn add_tab(&mut self, document: Document) -> u64 {
        let id = self.session.add_tab(document);
        self.background_loaders.insert(id, Loader::start(&self.ctx, &self.options));
        id
    }

    /// Adds a document that has just been opened to the recent files.
    pub(super) fn begin_document(&mut self) {
        let session = &mut self.session;
        if let Some(path) = session.tab.document.path() {
            session.preferences.remember(path);
            mote_effect::remove_abandoned_files(session.tab.document.folder());
        }
    }

    pub(super) fn show_tab(&mut self, id: u64) {
        let Some(loader) = self.background_loaders.remove(&id) else { return };
        let loader = std::mem::replace(&mut self.loader, loader);
        self.background_loaders.extend(self.session.bring_to_front(id).map(|id| (id, loader)));
        self.follow_project();
    }

    /// Closes a tab, after asking about any unsaved changes.
    pub(super) fn ask_to_close(&mut self, id: u64) {
        if self.session.tab_by_id(id).is_some_and(|tab| tab.document.is_modified()) {
            self.show_tab(id);
            self.dialogs.push(Dialog::Unsaved(AfterSave::CloseTab));
        } else {
            self.close_tab(id);
        }
    }

    /// Closes every other tab that has nothing to lose.
    pub(super) fn close_others(&mut self, id: u64) {
        self.show_tab(id);
        let saved = self.session.tabs().filter(|it| it.id != id && !it.document.is_modified());
        saved.map(|it| it.id).collect::<Vec<_>>().into_iter().for_each(|id| self.close_tab(id));
    }

    /// Closes any other tab that has the front document's file and no changes of its own.
    pub(super) fn close_saved_copies(&mut self) {
        let front = &self.session.tab;
        let copies = front.document.path().into_iter().flat_map(|file| self.session.tabs_of(file));
        let saved = copies.filter(|it| it.id != front.id && !it.document.is_modified());
        saved.map(|it| it.id).collect::<Vec<_>>().into_iter().for_each(|id| self.close_tab(id));
    }

    /// A new effect takes the last tab's place.
    pub(super) fn close_tab(&mut self, id: u64) {
        if id == self.session.tab.id {
            let folder = self.session.tab.document.folder().to_owned();
            let next = self.session.tab_after_closing();
            let next = next
                .unwrap_or_else(|| self.add_tab(Document::untitled(library::new_effect(), folder)));
            self.show_tab(next);
        }
        self.session.remove_tab(id);
        self.background_loaders.remove(&id);
        self.crash_recovery.forget_tab(id);
    }

    /// Opens the files that were open at the last quit, where they can still be read.
    pub(super) fn restore_tabs(&mut self) {
        let preferences = &self.session.preferences;
        let (files, front) = (preferences.open_files.clone(), preferences.front_file.clone());
        let (welcome, mut shown) = (self.session.tab.id, None);
        for file in files {
            self.recover_move(&file);
            let Ok(document) = Document::open(&file) else { continue };
            let id = self.add_tab(document);
            shown = shown.filter(|_| Some(&file) != front.as_ref()).or(Some(id));
        }
        if let Some(id) = shown {
            self.show_tab(id);
            self.close_tab(welcome);
        }
    }

    pub(super) fn remember_tabs(&mut self) {
        // JSON cannot hold a path that is not text.
        let file = |document: &Document| document.path()?.to_str().map(PathBuf::from);
        let files = self.session.tabs().filter_map(|tab| file(&tab.document)).collect();
        self.session.preferences.open_files = files;
        self.session.preferences.front_file = file(&self.session.tab.document);
    }

    /// Goes from the selected instance into its effect, or from there back to the scene.
    pub(super) fn toggle_in_place(&mut self) {
        let (camera, playing) = (self.session.tab.view.camera, self.session.tab.playback.playing);
        if let Some(level) = self.session.level().map(|(level, _)| level.id) {
            self.show_tab(level);
            self.session.tab.view.camera = camera;
            return;
        }
        let document = &self.session.tab.document;
        let Some((instance, placed)) = document.selected_instance() else { return };
        if placed.effect.starts_with(BUILT_IN_PREFIX) {
            return self.dialogs.push(Dialog::CopyBuiltIn(placed.effect.0.clone()));
        }
        let file = FileFinder::default().find(document.folder(), &placed.effect);
        let file = file.unwrap_or_else(|| document.folder().join(&*placed.effect));
        let in_place = InPlace { scene_tab: self.session.tab.id, instance };
        if self.open(&AssetSource::File(mote_project::real_path(&file)))
            && self.session.tab.document.effect().is_some()
        {
            let tab = &mut self.session.tab;
            (tab.view.in_place, tab.view.camera) = (Some(in_place), camera);
            (tab.view.wants_framing, tab.view.motion) = (false, PreviewMotion::default());
            tab.playback.playing = playing;
            tab.playback.restart();
        }
    }

    pub(super) fn show_alone(&mut self, id: u64) {
        self.show_tab(id);
        let tab = &mut self.session.tab;
        (tab.view.in_place, tab.view.wants_framing) = (None, true);
        tab.playback.restart();
    }

    /// Where a built-in effect's copy goes: beside the scene.
    pub(super) fn path_for_copy(&self, built_in: &str) -> PathBuf {
        free_path(&self.session.tab.document.folder().join(format!("{}.ron", stem_of(built_in))))
    }

    /// Writes a built-in effect as a file, has the scene's instances use that, and edits it in place.
    pub(super) fn edit_copy_in_place(&mut self, built_in: &str) {
        let path = self.path_for_copy(built_in);
        let write = |text: String, path: &Path| {
            let written = std::fs::File::create_new(path)?.write_all(text.as_bytes());
            written.inspect_err(|_| drop(std::fs::remove_file(path)))
        };
        let written = mote_assets::built_in::document(built_in)
            .map_err(|error| error.to_string())
            .and_then(|it| write(it.formatted(), &path).map_err(|error| error.to_string()));
        match written {
            Ok(()) => {
                self.rename_in_document("Use a Copy", FileKind::Effect, built_in, &path);
                self.toggle_in_place();
            }
            Err(error) => {
                self.session.notify_error(format!("Cannot write {}: {error}", path.display()))
            }
        }
    }

    /// Asks for the files of the front document, and of the level that it is edited in.
    pub(super) fn request_loads(&mut self) {
        let session = &self.session;
        let document = &session.tab.document;
        let unsaved =
            if document.scene().is_some() { session.unsaved_effects() } else { Vec::new() };
        self.loader.request(document, session.viewport.level.as_deref(), unsaved);
        // The preview plays each frame of a drag itself, so a large scene is loaded only at its end.
        if let Some((level, _)) = session.level()
            && let Some(loader) = self.background_loaders.get_mut(&level.id)
            && !self.ctx.input(|input| input.pointer.any_down())
        {
            loader.request(
                &level.document,
                session.viewport.level.as_deref(),
                session.unsaved_effects(),
            );
        }
    }
}
