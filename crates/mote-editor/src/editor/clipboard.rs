//! Emitters and instances on their way between documents.

use std::path::Path;

use mote_effect::{
    Content, Described, Effect, Emitter, Instance, Scene, value_from_ron, value_to_ron,
};

use super::Editor;
use crate::document::{Edit, free_name};
use crate::library::Origin;

/// Opens the comment that tells a paste where its paths start from.
const FOLDER_NOTE: &str = "// Paths start from ";

impl Editor {
    pub(super) fn copy(&mut self) {
        let document = &self.session.document;
        let (index, text) = match (document.selected_emitter(), document.selected_instance()) {
            (Some((index, it)), _) => (index, value_to_ron(&Emitter::kind(), &it.to_value())),
            (_, Some((index, it))) => (index, value_to_ron(&Instance::kind(), &it.to_value())),
            _ => return,
        };
        self.ctx.copy_text(format!("{FOLDER_NOTE}{}\n{text}", document.folder().display()));
        self.session.say(format!("Copied {}", document.item_name(index)));
    }

    pub(super) fn paste(&mut self, text: &str) {
        let document = &self.session.document;
        let folder = text.lines().next().and_then(|line| line.strip_prefix(FOLDER_NOTE));
        let folder = folder.map_or(document.folder(), Path::new).to_owned();
        let read = |kind| value_from_ron(&kind, text, Path::new("clipboard"));
        let (wanted, content) = match document.content() {
            Content::Effect(_) => (
                "an emitter",
                read(Emitter::kind()).map(|value| {
                    Effect {
                        emitters: Emitter::from_value(&value).into_iter().collect(),
                        ..Effect::default()
                    }
                    .into()
                }),
            ),
            Content::Scene(_) => (
                "an instance",
                read(Instance::kind()).map(|value| {
                    Scene {
                        instances: Instance::from_value(&value).into_iter().collect(),
                        ..Scene::default()
                    }
                    .into()
                }),
            ),
        };
        match content {
            Ok(content) => self.bring("Paste", &content, &folder),
            Err(error) => {
                self.session.complain(format!("The clipboard does not hold {wanted}: {error}"))
            }
        }
        self.ctx.request_repaint();
    }

    pub(super) fn merge(&mut self, origin: &Origin) {
        match origin.open(self.session.document.folder()) {
            Ok(other) if other.scene().is_some() => {
                self.session.complain(format!("{} is a scene, and has no emitters", origin.name()))
            }
            Ok(other) => self.bring("Add Emitters", other.content(), other.folder()),
            Err(error) => self.session.complain(error.to_string()),
        }
    }

    fn bring(&mut self, label: &str, other: &Content, its_folder: &Path) {
        match self.loader.moved(other, its_folder, self.session.document.folder()) {
            Content::Effect(other) => self.insert(label, self.renamed_apart(Effect::clone(&other))),
            Content::Scene(other) => {
                for instance in &other.instances {
                    self.session.edit(label, Edit::Place(instance.clone()));
                }
            }
        }
    }

    /// Renaming within their own effect keeps children tied to their parents.
    fn renamed_apart(&self, mut other: Effect) -> Vec<Emitter> {
        let is_ours =
            |name: &str| self.session.document.emitters().iter().any(|it| it.name == name);
        for index in 0..other.emitters.len() {
            let name = &other.emitters[index].name;
            if is_ours(name) {
                let free =
                    free_name(name, |name| is_ours(name) || other.emitter_named(name).is_some());
                other.rename_emitter(index, &free);
                other.emitters[index].seed = None;
            }
        }
        other.emitters
    }
}
