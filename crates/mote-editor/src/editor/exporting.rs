//! What the export panel's buttons do.

use mote_stage::PictureFormat;

use super::Editor;
use super::filing::{Next, Picker};
use super::questions::Purpose;
use crate::dialogs::path::Wanted;
use crate::document::is_same;
use crate::files::stem_of;

impl Editor {
    pub(super) fn bake(&mut self) {
        let session = &mut self.session;
        if !session
            .loaded
            .content
            .as_ref()
            .is_some_and(|it| is_same(it, session.document.content()))
        {
            return session.complain("The effect's files are still loading".to_owned());
        }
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

    pub(super) fn play_sheet(&mut self) {
        let Some(baked) = &self.session.export.baked else { return };
        let Some(path) = &baked.saved_at else { return };
        self.leave_for(Next::New(
            baked.sheets.playback(path, self.session.document.folder()).into(),
        ));
    }
}
