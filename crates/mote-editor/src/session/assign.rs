//! Assigning a chosen texture, model or kernel to a field.

use mote_effect::{
    Described, FieldPath, Flipbook, FullKernel, Kernel, KernelFile, Material, Texture, TextureFile,
};
use mote_kernel::KernelKind;

use super::Session;
use super::file_field::FileField;
use crate::document::Edit;

/// The columns and rows that a sheet's name gives, as in `smoke_8x4.png`.
fn grid_in(name: &str) -> Option<(u32, u32)> {
    crate::paths::stem_of(name).split(['_', '-', ' ', '.']).find_map(|word| {
        let (columns, rows) = word.split_once(['x', 'X'])?;
        // A larger pair is the picture's size in pixels.
        let count = |text: &str| text.parse().ok().filter(|count| (1..=24).contains(count));
        count(columns).zip(count(rows))
    })
}

impl Session {
    /// Without a name, an optional field is left empty. The rest of the selection follows the active item.
    pub fn set_file(&mut self, field: &FileField, name: Option<String>) {
        for path in self.tab.document.paths_in_selection(&field.path) {
            self.set_file_at(field, path, name.clone());
        }
    }

    fn set_file_at(&mut self, field: &FileField, path: FieldPath, name: Option<String>) {
        let emitters = self.tab.document.emitters().iter().enumerate();
        let mut looks =
            emitters.map(|(index, it)| (FieldPath::emitter(index).then("look"), &it.look));
        if let Some((at, look)) = looks.find(|(at, _)| at.then("texture") == path) {
            // A flipbook that came with the last sheet's name goes with it.
            let kept = look
                .flipbook
                .clone()
                .filter(|_| look.texture.as_deref().and_then(grid_in).is_none());
            let named = name.as_deref().and_then(grid_in).map(|(columns, rows)| Flipbook {
                columns,
                rows,
                ..look.flipbook.clone().unwrap_or_default()
            });
            self.edit(&field.label, Edit::set(at.then("flipbook"), &named.or(kept)));
        }
        let value = if field.in_texture {
            Texture { file: TextureFile(name.unwrap_or_default()) }.to_value()
        } else {
            name.to_value()
        };
        self.edit(&field.label, Edit::Set { path, value });
    }

    /// A hook kernel joins the stack, a full one takes the simulation's place, and a material shades the look.
    pub fn use_kernel(&mut self, name: String, kind: KernelKind) {
        let Some((index, emitter)) = self.tab.document.selected_emitter() else { return };
        let (path, file) = (FieldPath::emitter(index), KernelFile(name));
        match kind {
            KernelKind::Hook => {
                let stack =
                    [&emitter.kernels[..], &[Kernel { file, ..Kernel::default() }]].concat();
                self.edit("Add Kernel", Edit::set(path.then("kernels"), &stack));
            }
            KernelKind::Material => self.use_material(path.then("look").then("material"), file),
            KernelKind::Full => {
                let settings = FullKernel { file, ..FullKernel::default() };
                self.edit("Full kernel", Edit::set(path.then("full_kernel"), &settings));
                self.tab.pending_guess = Some((index, settings));
            }
        }
    }

    pub fn use_material(&mut self, field: FieldPath, file: KernelFile) {
        let material = Material::Kernel { file, values: Default::default() };
        self.edit("Material", Edit::set(field, &material));
    }

    /// Once a newly chosen full kernel has compiled, writes its guesses out as part of that same edit.
    pub fn store_guesses(&mut self) {
        let Some((index, bare)) = &self.tab.pending_guess else { return };
        let Some(kernel) = self.tab.loaded.full_kernel(bare) else { return };
        if self
            .tab
            .document
            .emitters()
            .get(*index)
            .is_some_and(|it| it.full_kernel.as_ref() == Some(bare))
        {
            let edit =
                Edit::set(FieldPath::emitter(*index).then("full_kernel"), &kernel.guessed(bare));
            if let Err(fault) = self.tab.document.amend(edit) {
                self.notify_error(format!("The kernel's guesses cannot be saved: {fault}"));
            }
        }
        self.tab.pending_guess = None;
    }
}
