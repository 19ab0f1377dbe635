//! The dialog that starts a kernel from a template.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use egui::{Key, TextEdit};
use mote_effect::FieldPath;
use mote_kernel::{KernelKind, Language, template};

use super::{Outcome, buttons, modal};
use crate::theme::{self, color};
use crate::widgets::{primary_button, text_button};

pub struct CreatedKernel {
    pub path: PathBuf,
    pub kind: KernelKind,
    /// Where a material goes. Without it, to the selected emitter's look.
    pub material_field: Option<FieldPath>,
}

pub struct NewKernel {
    material_field: Option<FieldPath>,
    language: Language,
    kind: KernelKind,
    folder: PathBuf,
    name: String,
    failure: Option<String>,
}

impl NewKernel {
    pub fn new(language: Language, kind: KernelKind, folder: PathBuf) -> Self {
        Self { language, kind, folder, name: String::new(), failure: None, material_field: None }
    }

    pub fn for_material_at(self, field: FieldPath) -> Self {
        Self { material_field: Some(field), ..self }
    }

    fn extension(&self) -> &'static str {
        if self.language == Language::Wgsl { "wgsl" } else { "hlsl" }
    }

    fn path(&self) -> Result<PathBuf, &'static str> {
        let name = self.name.trim();
        let stem = name.strip_suffix(&format!(".{}", self.extension())).unwrap_or(name);
        let path = self.folder.join(format!("{stem}.{}", self.extension()));
        if stem.is_empty() {
            Err("Give the kernel a name.")
        } else if !stem.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter)) {
            Err("A name has only letters, digits, spaces, - and _.")
        } else if path.exists() {
            Err("There is already a kernel of that name.")
        } else {
            Ok(path)
        }
    }

    fn write(&self, path: &Path) -> io::Result<()> {
        std::fs::create_dir_all(&self.folder)?;
        std::fs::File::create_new(path)?.write_all(template(self.language, self.kind).as_bytes())
    }

    /// Returns the file, once it is written.
    pub fn show(&mut self, ctx: &egui::Context) -> Outcome<CreatedKernel> {
        modal(ctx, &format!("New {} kernel", self.extension().to_uppercase()), 420.0, |ui| {
            let enter = ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
            let edit = TextEdit::singleline(&mut self.name)
                .font(theme::code())
                .margin(6)
                .hint_text("my_kernel");
            let name = ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Kernel name");
            name.request_focus();
            self.failure.take_if(|_| name.changed());
            ui.radio_value(
                &mut self.kind,
                KernelKind::Hook,
                "A hook, which adds to what the emitter does",
            );
            ui.radio_value(
                &mut self.kind,
                KernelKind::Full,
                "A full kernel, which replaces its simulation",
            );
            ui.radio_value(
                &mut self.kind,
                KernelKind::Material,
                "A material, which colours its pixels",
            );
            let path = self.path();
            match (&self.failure, &path) {
                (Some(failure), _) => ui.colored_label(color::ERROR, failure),
                (_, Ok(path)) => ui.weak(path.display().to_string()),
                (_, Err(reason)) => ui.weak(*reason),
            };
            let (create, cancel) = buttons(ui, |ui| {
                let create = ui.add_enabled(path.is_ok(), |ui: &mut egui::Ui| {
                    primary_button(ui, "Create and Open")
                });
                (create.clicked() || enter, text_button(ui, "Cancel").clicked())
            });
            match path.ok().filter(|_| create).map(|path| (self.write(&path), path)) {
                Some((Ok(()), path)) => {
                    let (kind, material_field) = (self.kind, self.material_field.clone());
                    return Outcome::Chosen(CreatedKernel { path, kind, material_field });
                }
                Some((Err(error), path)) => {
                    self.failure = Some(format!("Cannot write {}: {error}", path.display()))
                }
                None => {}
            }
            if cancel { Outcome::Cancelled } else { Outcome::Pending }
        })
    }
}
