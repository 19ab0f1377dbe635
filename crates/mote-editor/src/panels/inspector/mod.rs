//! The settings of the selected emitter, fluid or instance, or of the document itself.

mod actors;
mod choices;
mod designer;
mod drive_field;
mod field_ref;
mod form;
mod full_kernel;
mod guesses;
mod kernels;
mod keyframes;
mod lists;
mod material;
mod mixed;
mod numbers;
mod overrides;
mod parameters;
mod pickers;
mod shared;
mod suggestions;
mod targets;
mod tweaks;

pub use drive_field::label as field_label;
pub use form::Form;

use mote_effect::{Content, Described, Effect, FieldPath, Record, Scene, Value};

use crate::context::PanelContext;
use crate::widgets::{section_links, sectioned};

pub fn show(ui: &mut egui::Ui, cx: &PanelContext<'_>) {
    let (document, mut form) = (&cx.tab.document, Form::new(cx));
    let selected = document.selected_index();
    let time = cx.tab.playback.time();
    // The items have a panel of their own, and there may be thousands, so they are not copied.
    let mut value = match (document.content(), selected) {
        (Content::Effect(effect), _) if cx.preferences.designer => {
            return sectioned(ui, |ui| form.designer_view(ui, effect));
        }
        (_, Some(index)) => document.item_value_at(index, time),
        (Content::Effect(effect), None) => {
            let (parameters, colliders) = (effect.parameters.clone(), effect.colliders.clone());
            let thinning = effect.thinning.clone();
            Effect {
                emitters: Vec::new(),
                fluids: Vec::new(),
                stage: Default::default(),
                bake: Default::default(),
                parameters,
                actors: effect.actors.clone(),
                colliders,
                thinning,
                ..**effect
            }
            .to_value()
        }
        (Content::Scene(scene), None) => {
            let (level, thinning) = (scene.level.clone(), scene.thinning.clone());
            let (stage, bake) = (scene.stage.clone(), scene.bake.clone());
            Scene { instances: Vec::new(), level, thinning, stage, bake }.to_value()
        }
    };
    for id in document.parameter_tracks() {
        let shown = document.field_path(&id).and_then(|path| value.get_mut(&path));
        if let Some((shown, now)) = shown.zip(document.animated_value(&id, time)) {
            *shown = now;
        }
    }
    let Value::Record(record) = value else { return };
    let links = linked_sections(&record);
    if !links.is_empty() {
        section_links(ui, &links);
        ui.add_space(-ui.spacing().item_spacing.y);
    }
    let path = selected.map_or_else(FieldPath::default, |index| document.item_path(index));
    if document.selection().len() < 2 {
        return sectioned(ui, |ui| form.sections(ui, &record, &path));
    }
    let values = document.selection_from_active().map(|it| document.item_value_at(it, time));
    form.for_selection(values.collect(), |form| {
        sectioned(ui, |ui| form.sections(ui, &record, &path));
    });
}

/// The headings in `record`, and in the records inside it, that have a link at the top of the panel.
fn linked_sections(record: &Record) -> Vec<&'static str> {
    let mut links = Vec::new();
    for (heading, _, value) in record.shown_fields() {
        links.extend(heading.filter(|it| it.hints.linked).and_then(|it| it.section));
        if let Value::Record(inner) = value {
            links.extend(linked_sections(inner));
        }
    }
    links
}
