//! What a level designer sees: the exposed parameters, and how much each emitter emits.

use egui::Ui;
use lucide_icons::Icon;
use mote_effect::{Described, Effect, Emission, FieldPath, Value};

use super::field_ref::FieldRef;
use super::form::Form;
use super::lists::card;
use crate::command::Command;
use crate::theme::{self, color, size};
use crate::widgets::{paint_text, section};

impl Form<'_> {
    /// Setting a parameter here sets its default, so that the saved effect plays as it is seen.
    pub fn designer_view(&mut self, ui: &mut Ui, effect: &Effect) {
        let time = self.cx.tab.playback.time();
        if section(ui, "Parameters") {
            for (index, parameter) in effect.parameters.iter().enumerate() {
                let field = parameter.field();
                let path = FieldPath::default()
                    .then("parameters")
                    .then(index)
                    .then("value")
                    .then("default");
                let value = parameter.value_at(time + effect.prewarm);
                let field = mote_effect::Field { default: value.clone(), ..field };
                let slot = FieldRef { path, ..FieldRef::of(&field, &value, &FieldPath::default()) };
                self.field(ui, &slot);
            }
            if effect.parameters.is_empty() {
                ui.weak("None yet. In the artist's view, right-click a field's name to expose it.");
            }
        }
        for (index, emitter) in effect.emitters.iter().enumerate() {
            let emitter = emitter.at_time(time + effect.prewarm);
            let is_timed =
                |it: &Emission| matches!(it, Emission::Continuous { .. } | Emission::Burst { .. });
            let (Value::Record(record), true) =
                (emitter.to_value(), emitter.emission.iter().any(is_timed))
            else {
                continue;
            };
            let path = FieldPath::emitter(index);
            ui.push_id(index, |ui| {
                if !section(ui, &emitter.name) {
                    return;
                }
                for (field, value) in record.fields().filter(|(it, _)| it.hints.designer) {
                    self.field(ui, &FieldRef::of(field, value, &path));
                }
                for (entry, emission) in
                    emitter.emission.iter().enumerate().filter(|(_, it)| is_timed(it))
                {
                    let Value::Record(record) = emission.to_value() else { continue };
                    ui.push_id(entry, |ui| {
                        card(ui, |ui, header| {
                            paint_text(
                                ui,
                                header.with_min_x(header.left() + 6.0),
                                record.kind.name,
                                theme::strong(),
                                color::TEXT_DIM,
                            );
                            self.fields(ui, &record, &path.then("emission").then(entry));
                        })
                    });
                }
            });
        }
    }

    /// The selected instance's values for its effect's parameters, stored at `path`.
    pub fn overrides(&mut self, ui: &mut Ui, path: &FieldPath) {
        let Some((_, instance)) = self.cx.tab.document.selected_instance() else { return };
        let Some(effect) = self.cx.tab.loaded.effect(&instance.effect) else { return };
        self.parameter_rows(ui, &effect.parameters, path);
        if effect.parameters.is_empty() {
            ui.weak("This effect exposes no parameters.");
        }
        ui.add_space(size::PADDING);
        let icon = egui::RichText::new(Icon::SquarePen.unicode()).font(theme::icon(13.0));
        let button = ui.button((icon, "Edit the effect")).accessible_name("Edit the effect");
        if button
            .on_hover_text("Opens it in a tab, where it stands in this scene. Every copy follows.")
            .clicked()
        {
            self.cx.run(Command::EditInPlace);
        }
    }
}
