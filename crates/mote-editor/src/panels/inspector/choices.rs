//! Choosing among the variants of a choice.

use egui::{Rect, Ui};
use lucide_icons::Icon;
use mote_effect::{ChoiceKind, Field, Kind, Record, RecordKind, Value};

use super::form::Form;
use crate::widgets::{dropdown, menu_entry, title};

impl Form<'_> {
    /// The dropdown of a choice. A new variant keeps the values that it shares with the old one.
    pub fn variant(
        &self,
        ui: &mut Ui,
        rect: Rect,
        name: &str,
        choice: &'static ChoiceKind,
        old: &Record,
    ) -> Option<Value> {
        let mut chosen = None;
        let entries = |ui: &mut Ui| chosen = variants(ui, choice, Some(old.kind));
        dropdown(ui, rect, name, &title(old.kind.name), entries).on_hover_text(&old.kind.doc);
        let mut new = self.fresh_record(chosen.filter(|kind| *kind != old.kind)?);
        for (field, value) in new.kind.fields.iter().zip(&mut new.values) {
            let shared = old.fields().find(|(was, value)| {
                let alike =
                    was.name == field.name && was.unit == field.unit && **value != was.default;
                alike && mote_effect::check_field(field, value).is_ok()
            });
            if let Some((_, kept)) = shared {
                value.clone_from(kept);
            }
        }
        Some(Value::Record(new))
    }

    /// The defaults, with the emitter above, or else below, or the first fluid, wherever one must be named.
    /// For a hit, the last other emitter that collides comes first.
    pub fn fresh_record(&self, kind: &'static RecordKind) -> Record {
        let others = self.other_emitters();
        let nearest =
            self.cx.tab.document.selected_index().unwrap_or(0).min(others.len()).saturating_sub(1);
        let mut emitters = self.cx.tab.document.emitters().iter().filter(|_| kind.name == "OnHit");
        let colliding = emitters.rfind(|it| it.collision.is_some() && others.contains(&it.name));
        let parent = colliding.map(|it| &it.name).or(others.get(nearest));
        let fresh = |field: &Field| match (&field.kind, parent) {
            (Kind::EmitterName, Some(name)) => Value::Text(name.clone()),
            (Kind::FluidName, _) if let [first, ..] = self.cx.tab.document.fluids() => {
                Value::Text(first.name.clone())
            }
            _ => self
                .first_actor_part(field, &Default::default())
                .unwrap_or_else(|| field.default.clone()),
        };
        Record { kind, values: kind.fields.iter().map(fresh).collect() }
    }

    pub fn other_emitters(&self) -> Vec<String> {
        let document = &self.cx.tab.document;
        let others = document
            .emitters()
            .iter()
            .enumerate()
            .filter(|(index, _)| Some(*index) != document.selected_index());
        others.map(|(_, emitter)| emitter.name.clone()).collect()
    }
}

/// The menu of a choice's variants.
pub fn variants(
    ui: &mut Ui,
    choice: &'static ChoiceKind,
    current: Option<&RecordKind>,
) -> Option<&'static RecordKind> {
    choice.variants.iter().fold(None, |chosen, variant| {
        let entry = menu_entry(
            ui,
            (Some(variant) == current).then_some(Icon::Check),
            &title(variant.name),
            "",
        );
        if entry.on_hover_text(&variant.doc).clicked() { Some(variant) } else { chosen }
    })
}
