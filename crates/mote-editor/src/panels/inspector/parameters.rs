//! How an artist exposes fields as parameters.

use egui::{Rect, Ui, vec2};
use lucide_icons::Icon;
use mote_effect::{
    Color, Described, Drive, DriveMode, Emitter, EmitterName, FieldPath, Kind, Parameter,
    ParameterValue, Record, Step, Value, color_fields,
};

use super::field_ref::FieldRef;
use super::form::Form;
use crate::document::{Edit, free_name};
use crate::theme::size;
use crate::widgets::{IconButton, columns, heading, menu_entry, one_of};

const EVERY_EMITTER: &str = "Every emitter";

impl Form<'_> {
    fn parameters(&self) -> &[Parameter] {
        self.cx.tab.document.effect().map_or(&[], |effect| &effect.parameters)
    }

    /// The emitter or fluid that `path` leads into, and the rest of the path as a drive writes it.
    fn inside_emitter(&self, path: &[Step]) -> Option<(&str, String)> {
        let [Step::Name(root), Step::Index(index), rest @ ..] = path else { return None };
        let name = match root.as_str() {
            "emitters" => &self.cx.tab.document.emitters().get(*index)?.name,
            "fluids" => &self.cx.tab.document.fluids().get(*index)?.name,
            _ => return None,
        };
        Some((name, FieldPath(rest.to_vec()).to_string()))
    }

    /// The names of the parameters that drive the field at `path`.
    pub fn drivers(&self, path: &[Step]) -> Vec<&str> {
        let Some((emitter, field)) = self.inside_emitter(path) else { return Vec::new() };
        let reaches = |it: &Drive| reaches(it, emitter, &field, is_in_fluid(path));
        let driving = self.parameters().iter().filter(|it| it.drives.iter().any(reaches));
        driving.map(|parameter| parameter.name.as_str()).collect()
    }

    pub fn can_expose(&self, slot: &FieldRef<'_>) -> bool {
        let holds_numbers =
            matches!(slot.value, Value::Flag(_) | Value::Number(_) | Value::Numbers(_));
        holds_numbers && !self.cx.preferences.designer && self.inside_emitter(&slot.path).is_some()
    }

    pub fn fresh_parameter(&self, name: &str) -> Parameter {
        let name = free_name(name, |name| self.parameters().iter().any(|it| it.name == name));
        Parameter { name, ..Parameter::default() }
    }

    /// Entries that tie the field to a parameter or untie it. A new parameter starts out changing nothing.
    pub fn expose_menu(&mut self, ui: &mut Ui, slot: &FieldRef<'_>) {
        let Some((emitter, field)) = self.inside_emitter(&slot.path) else { return };
        let drive = |value: &ParameterValue| {
            let how = match (value, slot.value) {
                (_, Value::Flag(_)) => DriveMode::Set,
                (ParameterValue::Vector { .. }, _) => DriveMode::Add,
                _ => DriveMode::Multiply,
            };
            Drive {
                emitter: EmitterName(emitter.to_owned()),
                field: field.clone(),
                how,
                amount: 1.0,
            }
        };
        let mut parameters = self.parameters().to_vec();
        let is_wide = matches!(slot.value, Value::Numbers(numbers) if numbers.len() >= 3);
        let is_fluid = is_in_fluid(&slot.path);
        heading(ui, "Driven by");
        for parameter in &mut parameters {
            let tied =
                parameter.drives.iter().position(|it| reaches(it, emitter, &field, is_fluid));
            let fits = is_wide || matches!(parameter.field().kind, Kind::Number | Kind::Flag);
            if fits && menu_entry(ui, tied.map(|_| Icon::Check), &parameter.name, "").clicked() {
                match tied {
                    Some(index) => drop(parameter.drives.remove(index)),
                    None => parameter.drives.push(drive(&parameter.value)),
                }
            }
        }
        if menu_entry(ui, Some(Icon::Plus), "New parameter", "").clicked() {
            let value = match slot.value {
                Value::Flag(on) => ParameterValue::Toggle { default: *on },
                _ if *slot.kind == Kind::Color => ParameterValue::Color { default: Color::WHITE },
                // One number scales all three axes, and can drive sizes and speeds too.
                _ if is_wide && !slot.field.hints.scalar_parameter => {
                    ParameterValue::Vector { default: [0.0; 3], min: -10.0, max: 10.0 }
                }
                _ => Parameter::default().value,
            };
            parameters.push(Parameter {
                drives: vec![drive(&value)],
                value,
                ..self.fresh_parameter(&slot.label)
            });
        }
        let help = "One slider that recolours the looks of all the emitters, gradients included.";
        if *slot.kind == Kind::Color
            && menu_entry(ui, Some(Icon::Palette), "New hue parameter", "")
                .on_hover_text(help)
                .clicked()
        {
            let drive =
                Drive { field: "look".to_owned(), how: DriveMode::ShiftHue, ..Drive::default() };
            parameters.push(Parameter {
                description: "Turns its colours around the colour wheel, in degrees.".to_owned(),
                value: ParameterValue::Number { default: 0.0, min: -180.0, max: 180.0 },
                drives: vec![drive],
                ..self.fresh_parameter("Hue")
            });
        }
        if parameters != self.parameters() {
            self.cx.edit(
                "Parameters",
                Edit::set(FieldPath::default().then("parameters"), &parameters),
            );
        }
    }

    /// A parameter's card, which folds down to its name.
    pub fn parameter(&mut self, ui: &mut Ui, header: Rect, record: &Record, path: &FieldPath) {
        let mut slots =
            record.shown_fields().map(|(_, field, value)| FieldRef::of(field, value, path));
        let Some(name) = slots.next() else { return };
        let Value::Text(text) = name.value else { return };
        let (arrow, rest) = header.split_left_right_at_x(header.left() + size::ROW);
        self.control(ui, rest, &FieldRef { label: format!("Name of {text}"), ..name });
        let id = ui.make_persistent_id("unfolded");
        let open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        let icon = if open { Icon::ChevronDown } else { Icon::ChevronRight };
        if IconButton::new(icon, &format!("Settings of {text}")).at(ui, arrow).clicked() {
            ui.data_mut(|data| data.insert_temp(id, !open));
        }
        slots.filter(|_| open).for_each(|slot| self.field(ui, &slot));
    }

    /// A drive's card: its field, then its emitter, mode and amount.
    pub fn drive(&mut self, ui: &mut Ui, header: Rect, record: &Record, path: &FieldPath) {
        let slots: Vec<_> =
            record.fields().map(|(field, value)| FieldRef::of(field, value, path)).collect();
        let [emitter, field, how, amount] = &slots[..] else { return };
        let (Value::Text(name), Value::Text(current)) = (emitter.value, field.value) else {
            return;
        };
        let (_, row) = ui.allocate_space(vec2(ui.available_width().max(0.0), size::ROW));
        let cells: Vec<_> = columns(row.with_min_x(header.left()), 3).collect();

        let emitters = self.cx.tab.document.emitters();
        let reached = emitters.iter().filter(|it| name.is_empty() || it.name == *name);
        let fluids = self.cx.tab.document.fluids();
        let fields = || {
            let (mut seen, mut of_fluid) = (std::collections::HashSet::new(), Vec::new());
            for fluid in fluids.iter().filter(|it| it.name == *name) {
                collect_numbers(
                    &Kind::Any,
                    &fluid.to_value(),
                    &FieldPath::default(),
                    &mut of_fluid,
                );
            }
            let shifts_hue = DriveMode::from_value(how.value) == Some(DriveMode::ShiftHue);
            reached
                .flat_map(|it| if shifts_hue { with_hue(it) } else { self.drivable(it) })
                .chain(of_fluid)
                .filter(|it| seen.insert(it.clone()))
                .collect()
        };
        let new_field = super::drive_field::pick_field(ui, header, current, fields);
        let names = || {
            [EVERY_EMITTER]
                .into_iter()
                .chain(emitters.iter().map(|it| &*it.name))
                .chain(fluids.iter().map(|it| &*it.name))
                .map(str::to_owned)
                .collect()
        };
        let shown = if name.is_empty() { EVERY_EMITTER } else { name };
        if let Some(name) = one_of(ui, cells[0], "Emitter", shown, names) {
            self.set(
                emitter,
                Value::Text(if name == EVERY_EMITTER { String::new() } else { name }),
            );
        }
        if let Some(path) = new_field {
            self.set(field, Value::Text(path));
        }
        self.control(ui, cells[1], how);
        self.control(
            ui,
            cells[2],
            &FieldRef { field: &amount.field.clone().unit("amount"), ..amount.clone() },
        );
    }

    /// The path of each of the emitter's numbers, its kernels' uniforms among them.
    fn drivable(&self, emitter: &Emitter) -> Vec<String> {
        let mut emitter = emitter.clone();
        let add_uniforms = |file: &str, values: &mut mote_kernel::Values| {
            for field in self.cx.tab.loaded.kernel(file).iter().flat_map(|it| it.fields()) {
                values.insert(field.name.clone(), field.default.clone());
            }
        };
        emitter.kernels.iter_mut().for_each(|it| add_uniforms(&it.file, &mut it.values));
        emitter.material_kernels_mut().for_each(|(file, values)| add_uniforms(file, values));
        let mut found = Vec::new();
        collect_numbers(&Kind::Any, &emitter.to_value(), &FieldPath::default(), &mut found);
        found
    }
}

/// The whole look, and each colour and gradient of the emitter.
fn with_hue(emitter: &Emitter) -> Vec<String> {
    let colors = color_fields(&Kind::Any, &emitter.to_value(), &FieldPath::default());
    ["look".to_owned()].into_iter().chain(colors.iter().map(FieldPath::to_string)).collect()
}

fn is_in_fluid(path: &[Step]) -> bool {
    path.first() == Some(&"fluids".into())
}

/// A drive that names no emitter reaches every emitter, but no fluid.
fn reaches(drive: &Drive, emitter: &str, field: &str, is_fluid: bool) -> bool {
    let within = drive
        .field
        .strip_prefix(field)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.']));
    within
        && ((drive.emitter.0.is_empty() && !is_fluid) || drive.emitter.0 == emitter)
        && !field.is_empty()
}

fn collect_numbers(kind: &Kind, value: &Value, path: &FieldPath, found: &mut Vec<String>) {
    match value {
        Value::Flag(_) | Value::Number(_) => found.push(path.to_string()),
        Value::Numbers(numbers) => {
            found.push(path.to_string());
            found.extend(
                (0..numbers.len())
                    .filter(|_| *kind != Kind::Ranged)
                    .map(|it| path.then(it).to_string()),
            );
        }
        Value::Record(record) => record.fields().for_each(|(field, value)| {
            collect_numbers(&field.kind, value, &path.then(field.name.as_str()), found);
        }),
        // The keys of curves and the stops of gradients are left to their own editors.
        Value::List(list) => (0..)
            .zip(list)
            .filter(|(_, it)| matches!(it, Value::Record(_)))
            .for_each(|(index, value)| {
                collect_numbers(kind, value, &path.then(index), found);
            }),
        Value::Map(map) => map.iter().for_each(|(name, value)| {
            collect_numbers(kind, value, &path.then(name.as_str()), found)
        }),
        Value::Absent | Value::Text(_) => {}
    }
}
