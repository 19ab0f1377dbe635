//! What the export panel's buttons do.

use std::path::{Path, PathBuf};

use mote_assets::Assets;
use mote_effect::SheetFormat;
use mote_export::SourceFiles;

use super::Editor;
use super::dialog::{PathUse, Picker};
use crate::dialogs::path::PathRequest;
use crate::document::{Document, is_same};
use crate::paths::stem_of;
use crate::session::Session;

impl Editor {
    fn has_loaded_document(&self) -> bool {
        let session = &self.session;
        session
            .tab
            .loaded
            .content
            .as_ref()
            .is_some_and(|it| is_same(it, session.tab.document.content()))
    }

    /// Keeps the outline of a fitted cell up to date, while the viewport shows it.
    pub(super) fn update_fit_preview(&mut self) {
        let Session { viewport, tab, .. } = &self.session;
        let is_shown = viewport.shows_guide && viewport.texture.is_some();
        let can_play =
            self.has_loaded_document() && tab.document.content().bake_settings().check().is_ok();
        let wanted =
            (is_shown && can_play).then(|| (self.session.playable(), self.session.bake_request()));
        self.session.export.update_fit_preview(&self.ctx, self.options.adapter.as_deref(), wanted);
    }

    pub(super) fn bake(&mut self) {
        if !self.has_loaded_document() {
            return self.session.notify_error("The effect's files are still loading".to_owned());
        }
        let session = &mut self.session;
        let (bundle, request) = (session.playable(), session.bake_request());
        session.export.bake(&self.ctx, self.options.adapter.clone(), bundle, request);
    }

    pub(super) fn ask_where_to_save_sheet(&mut self) {
        let Some(baked) = &self.session.export.baked else { return };
        let extensions: &[_] = match baked.request.settings.format {
            SheetFormat::Png => &["png"],
            SheetFormat::Tga => &["tga"],
            SheetFormat::Exr => &["exr"],
        };
        let new_name =
            Some(format!("{}_sheet.{}", stem_of(&self.session.tab.document.name()), extensions[0]));
        let folder = self.session.tab.document.folder().to_owned();
        let wanted =
            PathRequest { title: "Save the sheet", verb: "Save", extensions, folder, new_name };
        self.ask_for_path(Picker::System, wanted, PathUse::Sheet);
    }

    pub(crate) fn save_sheet(&mut self, path: PathBuf) {
        let Session { tab, viewport, export, .. } = &mut self.session;
        let document = &tab.document;
        let (content, folder) = (document.content().clone(), document.folder().to_owned());
        let own = [document.path().map(Path::to_owned), viewport.level.clone()];
        let (compiler, kernels) =
            (self.options.compiler.clone(), self.options.kernel_folder.clone());
        // The files are looked up afresh, since the editor's own load may lag behind an edit.
        export.save(&self.ctx, path, move || {
            let named = Assets::new(compiler, kernels).load(&content, &folder).watched;
            SourceFiles::new(named.into_iter().chain(own.into_iter().flatten()))
        });
    }

    pub(super) fn play_sheet(&mut self) {
        let Some(baked) = &self.session.export.baked else { return };
        let Some(path) = &baked.saved_at else { return };
        let folder = self.session.tab.document.folder();
        self.open_document(Document::untitled(
            baked.sheets.playback(path, folder).into(),
            folder.to_owned(),
        ));
    }
}
