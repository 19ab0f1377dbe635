//! Rows in which placed copies depart from their effect, and the rows for its parameters.

use egui::{Rect, Ui, vec2};
use lucide_icons::Icon;
use mote_effect::{FieldPath, Instance, Overrides, Parameter, Value, value_to_ron};

use super::field_ref::FieldRef;
use super::form::Form;
use super::targets::{ChangeKind, Targets};
use crate::document::Edit;
use crate::theme::{color, size};
use crate::widgets::{IconButton, Row, menu_entry, split_right};

/// What the user has done to a row that stands for several instances.
pub enum RowChange {
    /// New values, by the instances' places among the row's.
    Set(Vec<(usize, Value)>),
    Revert,
}

/// A bar in the margin beside a row that differs from the effect.
pub fn mark_difference(ui: &Ui, row: Rect) {
    let bar = Rect::from_min_size(row.left_top() - vec2(5.0, -2.0), vec2(2.0, row.height() - 4.0));
    ui.painter().rect_filled(bar, 1, color::HANDLE);
}

impl Form<'_> {
    /// One row for the `values` of the instances at `items`. `slot` holds the effect's own value.
    pub fn instance_row(
        &self,
        ui: &mut Ui,
        slot: &FieldRef<'_>,
        (items, values): (Vec<usize>, Vec<Value>),
        differs: bool,
    ) -> Option<RowChange> {
        let own = match slot.value {
            Value::Absent => slot.absent_label.to_owned(),
            value => format!("{} {}", value_to_ron(slot.kind, value), slot.field.unit),
        };
        let (tint, tooltip) = match differs {
            true => (color::HANDLE, format!("{}\nIn the effect: {own}", slot.field.doc)),
            false => (color::TEXT_DIM, slot.field.doc.clone()),
        };
        let row = Row::tinted(ui, &slot.label, &tooltip, tint);
        let mut revert = false;
        // Only a parameter of one instance can be keyed here.
        let lone = values
            .first()
            .filter(|_| values.len() == 1 && slot.path.first() == Some(&"instances".into()));
        let keyed = lone.and_then(|value| Some((self.track_for(&slot.path, value)?, value)));
        if differs || keyed.is_some() {
            row.label.context_menu(|ui| {
                revert = differs
                    && menu_entry(ui, Some(Icon::RotateCcw), "Revert", own.trim()).clicked();
                if let Some((id, value)) = &keyed {
                    self.key_menu(ui, id, value);
                }
            });
        }
        match &keyed {
            Some((id, value)) if self.cx.tab.document.track(id).is_some() => {
                self.key_button(ui, row.label.rect, &slot.label, (id, *value));
            }
            _ if differs => mark_difference(ui, row.label.rect),
            _ => {}
        }
        if differs {
            let button = split_right(row.label.rect, size::ROW).1.translate(vec2(-2.0, 0.0));
            let name = format!("Revert {}", slot.label);
            revert |= IconButton::new(Icon::RotateCcw, &name).at(ui, button).clicked();
        }
        let (shown, mut form) = (values.first()?.clone(), Form::new(self.cx));
        form.targets = Some(Targets::new(slot.path.clone(), items, values));
        form.control(ui, row.field, &FieldRef { value: &shown, ..slot.clone() });
        let changes = form.targets?.changes.into_iter().filter_map(|change| match change.kind {
            ChangeKind::Set(value) => Some((change.target, value)),
            ChangeKind::Rearrange(_) => None,
        });
        let changes: Vec<_> = changes.collect();
        if revert {
            Some(RowChange::Revert)
        } else {
            (!changes.is_empty()).then_some(RowChange::Set(changes))
        }
    }

    /// A row for each of the active instance's `parameters`, stored at `path`. It also edits the
    /// other selected instances whose effects have a parameter of that name and type.
    pub fn parameter_rows(&self, ui: &mut Ui, parameters: &[Parameter], path: &FieldPath) {
        let (document, loaded) = (&self.cx.tab.document, &self.cx.tab.loaded);
        for parameter in parameters {
            let (name, field) = (parameter.name.as_str(), parameter.field());
            let sharing = document.selected_instances().filter_map(|(index, instance)| {
                let instance = instance.at_time(self.cx.tab.playback.time() - instance.start);
                let all = &loaded.effect(&instance.effect)?.parameters;
                let own = all.iter().find(|it| it.name == name && it.field().kind == field.kind)?;
                Some((index, instance, own))
            });
            let sharing: Vec<(usize, std::borrow::Cow<'_, Instance>, &Parameter)> =
                sharing.collect();
            let values = sharing
                .iter()
                .map(|(index, it, own)| (*index, own.value_in(&it.overrides)))
                .unzip();
            let differs = sharing.iter().any(|(_, it, _)| it.overrides.contains_key(name));
            let slot = FieldRef::of(&field, &field.default, path);
            let path_of = |index| document.item_path(index).then("overrides").then(name);
            let values =
                match ui.push_id(name, |ui| self.instance_row(ui, &slot, values, differs)).inner {
                    None => continue,
                    Some(RowChange::Revert) => {
                        sharing.iter().map(|(index, ..)| (path_of(*index), Value::Absent)).collect()
                    }
                    Some(RowChange::Set(values)) => {
                        Vec::from_iter(values.iter().filter_map(|(target, value)| {
                            let (index, _, own) = &sharing[*target];
                            Some((path_of(*index), own.held(value).ok()?))
                        }))
                    }
                };
            self.cx.edit(&slot.label, Edit::SetAll(values));
        }
        if let Some((_, instance)) = document.selected_instance() {
            let mut unused: Overrides = instance.overrides.clone();
            unused.retain(|name, _| parameters.iter().all(|it| it.name != *name));
            Form::new(self.cx).uniforms(ui, &[], &unused, path);
        }
    }
}
