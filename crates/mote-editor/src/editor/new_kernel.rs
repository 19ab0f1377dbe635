//! Starting a kernel from a template.

use std::path::PathBuf;

use mote_kernel::{KernelKind, Language};

use super::Editor;
use super::dialog::Dialog;
use crate::dialogs::new_kernel::NewKernel;
use crate::paths::name_of;

impl Editor {
    pub(super) fn ask_for_kernel_name(&mut self, language: Language, kind: KernelKind) {
        let folder = self
            .session
            .tab
            .loaded
            .search
            .kernel_folder
            .as_deref()
            .unwrap_or(self.session.tab.document.folder())
            .to_owned();
        self.dialogs.push(Dialog::NewKernel(NewKernel::new(language, kind, folder)));
    }

    pub(super) fn use_new_kernel(&mut self, (path, kind): (PathBuf, KernelKind)) {
        self.session.use_kernel(name_of(&path), kind);
        self.open_externally(&path);
    }
}
