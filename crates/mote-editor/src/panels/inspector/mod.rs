//! The settings of the selected emitter or instance, or of the document itself.

mod choices;
mod designer;
mod form;
mod full_kernel;
mod hints;
mod kernels;
mod lists;
mod numbers;
mod parameters;
mod pickers;

pub use form::Form;

use mote_effect::{Content, Described, Effect, FieldPath, Scene, Value};

use crate::session::Session;
use crate::widgets::{section_links, sectioned};

const LINKED_SECTIONS: [&str; 7] =
    ["Emission", "Birth", "Motion", "Kernels", "Look", "Color", "Material"];

pub fn show(ui: &mut egui::Ui, session: &mut Session) {
    let (content, selected) =
        (session.document.content().clone(), session.document.selected_index());
    let path = selected.map_or_else(FieldPath::default, |index| session.document.item_path(index));
    if let Some((_, emitter)) =
        session.document.selected_emitter().filter(|_| !session.preferences.designer)
    {
        let shown =
            |title: &&str| emitter.full_kernel.is_none() || !["Birth", "Motion"].contains(title);
        section_links(ui, &LINKED_SECTIONS.into_iter().filter(shown).collect::<Vec<_>>());
        ui.add_space(-ui.spacing().item_spacing.y);
    }
    let mut form = Form::new(session);
    sectioned(ui, |ui| {
        // The items have a panel of their own, and there may be thousands.
        let value = match (&content, selected) {
            (Content::Effect(effect), _) if form.session.preferences.designer => {
                return form.designer_view(ui, effect);
            }
            (Content::Effect(effect), Some(index)) => effect.emitters[index].to_value(),
            (Content::Effect(effect), None) => {
                Effect { emitters: Vec::new(), ..Effect::clone(effect) }.to_value()
            }
            (Content::Scene(scene), Some(index)) => scene.instances[index].to_value(),
            (Content::Scene(scene), None) => {
                Scene { instances: Vec::new(), ..Scene::clone(scene) }.to_value()
            }
        };
        if let Value::Record(record) = value {
            form.sections(ui, &record, &path);
        }
    });
}
