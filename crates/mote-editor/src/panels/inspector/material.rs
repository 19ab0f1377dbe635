//! A look's material in the inspector: one dropdown for every kind, then only the parts that are in use.

use egui::{Popup, Rect, Ui};
use lucide_icons::Icon;
use mote_effect::{Described, Field, Gradient, KernelFile, Kind, Material, Record, Value};
use mote_kernel::{KernelKind, Language};

use super::field_ref::FieldRef;
use super::form::{Form, indented};
use super::lists::{add_row_button, card};
use crate::action::Action;
use crate::paths::stem_of;
use crate::theme::{self, color, size};
use crate::widgets::gradient::FIRE_MAP;
use crate::widgets::{
    IconButton, Row, dropdown, heading, menu_entry, or_none, paint_text, split_right, title,
};

impl Form<'_> {
    pub fn material(&mut self, ui: &mut Ui, rect: Rect, slot: &FieldRef<'_>, record: &Record) {
        let Some(material) = Material::from_value(slot.value) else { return };
        let (shown, rect) = match &material {
            Material::Kernel { file, .. } => (or_none(file), self.edit_button(ui, rect, file)),
            _ => (record.kind.name, rect),
        };
        let mut chosen = None;
        dropdown(ui, rect, &slot.label, shown, |ui| {
            chosen = self.material_entries(ui, slot, &material, record)
        });
        if let Some(file) =
            self.dropped_kernel(ui, rect, KernelKind::Material).filter(|it| it != shown)
        {
            chosen = Some(
                Material::Kernel { file: KernelFile(file), values: Default::default() }.to_value(),
            );
        }
        match &material {
            Material::Plain => {}
            Material::Standard { .. } => indented(ui, |ui| self.standard_parts(ui, slot, record)),
            Material::Kernel { file, values } => indented(ui, |ui| {
                self.kernel_state(ui, file);
                if let Some(kernel) = self.compiled(file) {
                    let fields: Vec<_> = kernel.fields().collect();
                    self.uniforms(ui, &fields, values, &slot.path.then("values"));
                }
            }),
        }
        if let Some(value) = chosen {
            self.set(slot, value);
        }
    }

    fn material_entries(
        &mut self,
        ui: &mut Ui,
        slot: &FieldRef<'_>,
        material: &Material,
        record: &Record,
    ) -> Option<Value> {
        let mut chosen = None;
        let variants = Material::choice_kind().variants.iter();
        for variant in variants.filter(|it| !it.field_names.contains(&"file")) {
            let is_current = variant == record.kind;
            let entry = menu_entry(ui, is_current.then_some(Icon::Check), variant.name, "");
            if entry.on_hover_text(&variant.doc).clicked() && !is_current {
                chosen = Some(Value::Record(self.fresh_record(variant)));
            }
        }
        heading(ui, "Kernels");
        let (current, values) = match material {
            Material::Kernel { file, values } => (file.0.as_str(), Some(values)),
            _ => ("", None),
        };
        if let Some(file) = self.listed_kernels(ui, KernelKind::Material, current) {
            // The same kernel in the other language keeps its tuning.
            let values = values.filter(|_| stem_of(&file) == stem_of(current)).cloned();
            let (file, values) = (KernelFile(file), values.unwrap_or_default());
            chosen = Some(Material::Kernel { file, values }.to_value());
        }
        ui.separator();
        for (label, language) in
            [("New WGSL Material…", Language::Wgsl), ("New HLSL Material…", Language::Hlsl)]
        {
            if menu_entry(ui, Some(Icon::Plus), label, "").clicked() {
                self.cx.send(Action::NewMaterial(language, slot.path.clone()));
            }
        }
        chosen
    }

    /// A card for each part that is set, and a menu of the others.
    fn standard_parts(&mut self, ui: &mut Ui, slot: &FieldRef<'_>, record: &Record) {
        let selected = self.cx.tab.document.selected_emitter();
        let is_mesh = selected.is_some_and(|(_, it)| it.look.form.is_mesh());
        let mut unused = Vec::new();
        for (field, value) in record.fields() {
            let part = FieldRef::of(field, value, &slot.path);
            match &field.kind {
                Kind::Optional(kind) if *value == Value::Absent => unused.push((part, kind)),
                Kind::Optional(kind) => {
                    ui.push_id(&field.name, |ui| self.part(ui, &FieldRef { kind, ..part }));
                }
                _ if is_mesh || *value != field.default => self.field(ui, &part),
                _ => {}
            }
        }
        let tooltip = "Textures, noises, a dissolve and glows that the material does not use yet.";
        let rect = Row::tinted(ui, "Parts", tooltip, color::TEXT_DIM).field;
        let add = add_row_button(ui, rect, "parts", !unused.is_empty());
        Popup::menu(&add).gap(2.0).show(|ui| {
            ui.set_min_width(rect.width() - 14.0);
            for (part, kind) in unused {
                if menu_entry(ui, None, &part.label, "").on_hover_text(&part.field.doc).clicked() {
                    // A white gradient map would only flatten the texture.
                    let map = Gradient { colors: FIRE_MAP.to_vec(), alphas: Vec::new() };
                    self.set(
                        &part,
                        if kind.is::<Gradient>() { map.to_value() } else { kind.fresh_value() },
                    );
                }
            }
        });
    }

    fn part(&mut self, ui: &mut Ui, part: &FieldRef<'_>) {
        let Field { name, doc, .. } = part.field;
        card(ui, |ui, header| {
            let (header, remove) = split_right(header, size::ROW);
            let text = header.with_min_x(header.left() + 6.0);
            paint_text(ui, text, &title(name), theme::strong(), color::TEXT);
            ui.interact(header, ui.make_persistent_id("title"), egui::Sense::hover())
                .on_hover_text(doc);
            match part.value {
                Value::Record(record) if !part.kind.is::<Gradient>() => {
                    self.fields(ui, record, &part.path)
                }
                _ => {
                    let rect = Row::tinted(ui, "Colors", doc, color::TEXT_DIM).field;
                    self.control(ui, rect, part);
                }
            }
            let label = format!("Remove {}", part.label.to_lowercase());
            if IconButton::new(Icon::X, &label).at(ui, remove).clicked() {
                self.set(part, Value::Absent);
            }
        });
    }
}
