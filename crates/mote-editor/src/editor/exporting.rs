//! What the export panel's buttons do.

use std::path::{Path, PathBuf};

use mote_stage::{Assets, PictureFormat, SourceFiles};

use super::Editor;
use super::filing::{Next, Picker};
use super::questions::Purpose;
use crate::dialogs::path::Wanted;
use crate::document::is_same;
use crate::files::stem_of;
use crate::session::Session;

impl Editor {
    fn has_loaded_document(&self) -> bool {
        let session = &self.session;
        session.loaded.content.as_ref().is_some_and(|it| is_same(it, session.document.content()))
    }

    /// Has the fitted frame found, while there is a picture to show it over.
    pub(super) fn follow_fit(&mut self) {
        let Session { view, export, .. } = &self.session;
        let is_shown = view.shows_guide && view.picture.is_some() && export.fits;
        let can_play = self.has_loaded_document() && export.settings.check().is_ok();
        let wanted =
            (is_shown && can_play).then(|| (self.session.playable(), self.session.bake_order()));
        self.session.export.follow_fit(&self.ctx, self.options.adapter.as_deref(), wanted);
    }

    pub(super) fn bake(&mut self) {
        if !self.has_loaded_document() {
            return self.session.complain("The effect's files are still loading".to_owned());
        }
        let session = &mut self.session;
        let (bundle, order) = (session.playable(), session.bake_order());
        session.export.bake(&self.ctx, self.options.adapter.clone(), bundle, order);
    }

    pub(super) fn ask_where_to_save_sheet(&mut self) {
        let Some(baked) = &self.session.export.baked else { return };
        let extensions: &[_] =
            if baked.order.format == PictureFormat::Png { &["png"] } else { &["exr"] };
        let new_name =
            Some(format!("{}_sheet.{}", stem_of(&self.session.document.name()), extensions[0]));
        let folder = self.session.document.folder().to_owned();
        let wanted = Wanted { title: "Save the sheet", verb: "Save", extensions, folder, new_name };
        self.ask_for_path(Picker::System, wanted, Purpose::Sheet);
    }

    pub(crate) fn save_sheet(&mut self, path: PathBuf) {
        let Session { document, view, export, .. } = &mut self.session;
        let (content, folder) = (document.content().clone(), document.folder().to_owned());
        let own = [document.path().map(Path::to_owned), view.level.clone()];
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
        self.leave_for(Next::New(
            baked.sheets.playback(path, self.session.document.folder()).into(),
        ));
    }
}
