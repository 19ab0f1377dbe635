//! Putting a file to use, when it is dropped from the library or from the desktop.

use mote_effect::{EffectFile, FieldPath, FileKind, Instance};
use mote_kernel::KernelPath;

use super::Editor;
use crate::action::Action;
use crate::document::Edit;
use crate::library::AssetSource;
use crate::paths::name_of;
use crate::session::FileField;

impl Editor {
    pub(super) fn start_placing(&mut self, source: AssetSource) {
        match source.check_placeable() {
            Ok(()) => self.session.tab.view.placing = Some(source),
            Err(problem) => self.session.notify_error(problem),
        }
    }

    pub(super) fn place(&mut self, source: &AssetSource, position: [f64; 3]) {
        if let Err(problem) = source.check_placeable() {
            return self.session.notify_error(problem);
        }
        let effect = EffectFile(source.reference(self.session.tab.document.folder()));
        self.session
            .edit("Place", Edit::Place(Instance { effect, position, ..Instance::default() }));
    }

    pub(super) fn use_asset(&mut self, source: AssetSource) {
        let path = &source.path().to_owned();
        let is = |kind: FileKind| kind.is_of(path);
        let name = source.reference(self.session.tab.document.folder());
        let in_scene = self.session.tab.document.scene().is_some();
        match self.session.tab.document.selected_emitter().map(|(index, _)| index) {
            _ if is(FileKind::Effect) => {
                let places = in_scene && source.check_placeable().is_ok();
                self.actions.push(if places {
                    Action::StartPlacing(source)
                } else {
                    Action::Open(source)
                });
            }
            _ if is(FileKind::Model) && in_scene => {
                self.session.edit("Level", Edit::set(FieldPath::default().then("level"), &name))
            }
            _ if is(FileKind::Model) => self.session.viewport.level = Some(path.to_owned()),
            _ if self.session.locks_emitters() => {
                self.session
                    .notify_error(format!("Using {} needs the artist's view", name_of(path)));
            }
            Some(_) if is(FileKind::Kernel) => {
                match KernelPath::Disk(path.to_owned()).kind(&self.session.tab.loaded.search) {
                    Some(kind) => self.session.use_kernel(self.session.tab.kernel_name(path), kind),
                    None => self.session.notify_error(format!(
                        "{} has no `spawn`, `update`, `shade` or compute entry point",
                        name_of(path)
                    )),
                }
            }
            Some(index) if is(FileKind::Texture) => {
                let path = FieldPath::emitter(index).then("look").then("texture");
                let field = FileField {
                    path,
                    label: "Texture".to_owned(),
                    kind: FileKind::Texture,
                    in_texture: false,
                };
                self.session.set_file(&field, Some(name));
            }
            None if is(FileKind::Kernel) || is(FileKind::Texture) => {
                self.session
                    .notify_error(format!("Select the emitter that is to use {}", name_of(path)));
            }
            _ => self.session.notify_error(format!(
                "{} is not an effect, kernel, texture or model",
                name_of(path)
            )),
        }
    }
}
