//! Giving a kernel to the selected emitter.

use mote_effect::{FieldPath, FullKernel, Kernel, KernelFile};
use mote_kernel::KernelKind;

use super::Session;
use crate::document::Edit;

impl Session {
    /// A hook kernel joins the stack, and a full one takes the simulation's place.
    pub fn use_kernel(&mut self, name: String, kind: KernelKind) {
        let Some((index, emitter)) = self.document.selected_emitter() else { return };
        let (path, file) = (FieldPath::emitter(index), KernelFile(name));
        match kind {
            KernelKind::Hook => {
                let stack =
                    [&emitter.kernels[..], &[Kernel { file, ..Kernel::default() }]].concat();
                self.edit("Add Kernel", Edit::set(path.then("kernels"), &stack));
            }
            KernelKind::Full => {
                let settings = FullKernel { file, ..FullKernel::default() };
                self.edit("Full kernel", Edit::set(path.then("full_kernel"), &settings));
                self.unguessed = Some((index, settings));
            }
        }
    }

    /// Once a newly chosen full kernel has compiled, writes its guesses out as part of that same edit.
    pub fn store_guesses(&mut self) {
        let Some((index, bare)) = &self.unguessed else { return };
        let Some(kernel) = self.loaded.full_kernel(bare) else { return };
        if self
            .document
            .emitters()
            .get(*index)
            .is_some_and(|it| it.full_kernel.as_ref() == Some(bare))
        {
            let edit =
                Edit::set(FieldPath::emitter(*index).then("full_kernel"), &kernel.guessed(bare));
            if let Err(fault) = self.document.amend(edit) {
                self.complain(format!("The kernel's guesses cannot be saved: {fault}"));
            }
        }
        self.unguessed = None;
    }
}
