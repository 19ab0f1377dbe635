//! Starting a kernel from a template.

use mote_effect::{FieldPath, KernelFile};
use mote_kernel::{KernelKind, Language};

use super::Editor;
use super::dialog::Dialog;
use crate::dialogs::new_kernel::{CreatedKernel, NewKernel};
use crate::paths::name_of;

impl Editor {
    pub(super) fn ask_for_kernel_name(&mut self, language: Language, kind: KernelKind) {
        self.dialogs.push(Dialog::NewKernel(self.kernel_dialog(language, kind)));
    }

    pub(super) fn ask_for_material_name(&mut self, language: Language, field: FieldPath) {
        let dialog = self.kernel_dialog(language, KernelKind::Material).for_material_at(field);
        self.dialogs.push(Dialog::NewKernel(dialog));
    }

    fn kernel_dialog(&self, language: Language, kind: KernelKind) -> NewKernel {
        let folder = self
            .session
            .tab
            .loaded
            .search
            .kernel_folder
            .as_deref()
            .unwrap_or(self.session.tab.document.folder())
            .to_owned();
        NewKernel::new(language, kind, folder)
    }

    pub(super) fn use_new_kernel(
        &mut self,
        CreatedKernel { path, kind, material_field }: CreatedKernel,
    ) {
        match material_field.filter(|_| kind == KernelKind::Material) {
            Some(field) => self.session.use_material(field, KernelFile(name_of(&path))),
            None => self.session.use_kernel(name_of(&path), kind),
        }
        self.open_externally(&path);
    }
}
