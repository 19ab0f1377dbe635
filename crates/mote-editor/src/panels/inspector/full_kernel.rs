//! A full kernel in the inspector: what Mote has guessed of it, as dropdowns.

use egui::{Atom, AtomExt, Ui, vec2};
use lucide_icons::Icon;
use mote_effect::{Described, Field, FieldPath, FullKernel, Input, Value, Widget};
use mote_kernel::{Kernel, KernelKind};

use super::field_ref::FieldRef;
use super::form::{Form, indented};
use super::guesses::GuessedSettings;
use crate::action::Action;
use crate::document::Edit;
use crate::theme::{color, size};
use crate::widgets::{
    IconButton, Row, dropdown, heading, menu_entry, split_right, text_button, title,
};

impl Form<'_> {
    pub fn full_kernel(&mut self, ui: &mut Ui, slot: &FieldRef<'_>) {
        let stored = FullKernel::from_value(slot.value);
        let rect = self.row(ui, slot, false).0;
        let (rect, remove) = split_right(rect, if stored.is_some() { size::ROW } else { 0.0 });
        let name = stored.as_ref().map_or("", |it| &it.file);
        if let Some(file) = self.kernel_file(ui, rect, &slot.label, KernelKind::Full, name) {
            return self.cx.send(Action::UseKernel(file, KernelKind::Full));
        }
        let Some(stored) = stored else { return };
        if IconButton::new(Icon::X, "Remove the full kernel").at(ui, remove).clicked() {
            return self.set(slot, Value::Absent);
        }
        self.kernel_state(ui, &stored.file);
        let fields = &FullKernel::record_kind().fields;
        let Some(kernel) = self.cx.tab.loaded.full_kernel(&stored).cloned() else {
            // A wrong define may be the very reason that it does not compile.
            let editable = fields.iter().filter(|field| field.hints.before_compile);
            return self.settings(ui, &stored, &slot.path, editable);
        };
        let settings = kernel.guessed(&stored);
        if kernel.plan(&settings).is_ok_and(|plan| plan.uses_counters) {
            ui.colored_label(
                color::TEXT_FAINT,
                "It uses counters, so a seek may not repeat exactly.",
            );
        }
        self.guessed = Some(GuessedSettings {
            kernel: kernel.clone(),
            settings: settings.clone(),
            path: slot.path.clone(),
        });
        // The uniforms are shown above the first heading.
        let first_heading = fields.iter().position(|field| field.section.is_some());
        let (above, below) = fields.split_at(first_heading.unwrap_or(fields.len()));
        self.settings(ui, &settings, &slot.path, above);
        self.inputs(ui, &kernel, &settings, &slot.path);
        self.settings(ui, &settings, &slot.path, below);
        self.guessed = None;
        let again = text_button(ui, "Guess again").on_hover_text(
            "Keeps the capacity, the defines, the values and any passes from other files.",
        );
        if again.clicked() {
            // The passes are all that names the other files.
            let passes =
                if stored.other_files().is_empty() { Vec::new() } else { stored.passes.clone() };
            let FullKernel { file, capacity, defines, values, .. } = stored;
            let bare =
                FullKernel { file, capacity, passes, defines, values, ..FullKernel::default() };
            self.set(slot, kernel.guessed(&bare).to_value());
        }
    }

    fn settings<'f>(
        &mut self,
        ui: &mut Ui,
        settings: &FullKernel,
        path: &FieldPath,
        fields: impl IntoIterator<Item = &'f Field>,
    ) {
        let record = settings.to_value();
        let mut title = None;
        for field in fields.into_iter().filter(|field| field.hints.widget != Widget::Custom) {
            title = field.section.or(title);
            // Mote makes no guess for a setting that would do nothing in this kernel.
            if let Some(value) =
                record.get(&[field.name.as_str().into()]).filter(|it| **it != Value::Absent)
            {
                title.take().into_iter().for_each(|title| heading(ui, title));
                self.field(ui, &FieldRef::of(field, value, path));
            }
        }
    }

    /// Each uniform is filled by Mote, or holds a value of the artist's.
    fn inputs(&mut self, ui: &mut Ui, kernel: &Kernel, settings: &FullKernel, path: &FieldPath) {
        let source_of = |name: &str| settings.inputs.get(name).unwrap_or(&Input::Value);
        let (own, filled): (Vec<_>, Vec<_>) =
            kernel.fields().partition(|it| *source_of(&it.name) == Input::Value);
        self.uniforms(ui, &own, &settings.values, &path.then("values"));
        let open_to_input =
            own.into_iter().filter(|field| kernel.inputs_for(&field.name).len() > 1);
        let mut fields = Vec::new();
        for name in filled.into_iter().chain(open_to_input).map(|field| &field.name) {
            let by_component = components(kernel, name).filter(|it| *source_of(it) != Input::Value);
            fields.extend([name.clone()].into_iter().chain(by_component));
        }
        if fields.is_empty() {
            return;
        }
        heading(ui, "What fills each uniform");
        indented(ui, |ui| {
            for name in &fields {
                let (rect, current) = (Row::new(ui, name, "").field, source_of(name));
                dropdown(ui, rect, &format!("Source of {name}"), &describe(current).0, |ui| {
                    self.input_entries(ui, kernel, name, settings, path);
                    for component in components(kernel, name).filter(|_| *current == Input::Value) {
                        // It lines the name up with those of the entries, which leave room for a tick.
                        let indent = Atom::default().atom_size(vec2(size::ROW, 0.0));
                        ui.menu_button((indent, &component), |ui| {
                            self.input_entries(ui, kernel, &component, settings, path)
                        });
                    }
                });
            }
        });
    }

    /// A menu's entries for what may fill the uniform or component `name`.
    fn input_entries(
        &mut self,
        ui: &mut Ui,
        kernel: &Kernel,
        name: &str,
        settings: &FullKernel,
        path: &FieldPath,
    ) {
        let current = settings.inputs.get(name).unwrap_or(&Input::Value);
        for input in kernel.inputs_for(name) {
            let (label, help) = describe(&input);
            let entry = menu_entry(ui, (input == *current).then_some(Icon::Check), &label, "");
            if entry.on_hover_text(help).clicked() {
                let mut settings = settings.clone();
                settings.values.retain(|other, _| other != name || input == Input::Value);
                settings.inputs.insert(name.to_owned(), input);
                self.cx.edit("Input", Edit::set(path.clone(), &settings));
            }
        }
    }
}

/// The names of a vector uniform's components.
fn components<'a>(kernel: &'a Kernel, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let all = ["x", "y", "z", "w"].into_iter().map(move |axis| format!("{name}.{axis}"));
    all.filter(|component| !kernel.inputs_for(component).is_empty())
}

fn describe(input: &Input) -> (String, &'static str) {
    let Value::Record(record) = input.to_value() else { return Default::default() };
    let label = match input {
        Input::Counter { of } => format!("Counter of {of}"),
        Input::ElementCount { of } => format!("Element count of {of}"),
        Input::TexelSize { of } => format!("Texel size of {of}"),
        Input::Width { of } => format!("Width of {of}"),
        Input::Height { of } => format!("Height of {of}"),
        Input::GroupCount { of } => format!("Group count of {of}"),
        _ => title(record.kind.name),
    };
    (label, &record.kind.doc)
}
