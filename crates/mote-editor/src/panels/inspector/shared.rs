//! Rows that stand for several selected items, and say where their values differ.

use egui::{Rect, Ui};
use mote_effect::{Curve, FieldPath, Gradient, Kind, Value};

use super::field_ref::FieldRef;
use super::form::Form;
use super::targets::{Change, ChangeKind, Targets, same_shape};
use crate::document::Edit;
use crate::theme::color;
use crate::widgets::{Arity, Number, NumberInput, columns};

impl Form<'_> {
    /// Whether the row edits more than one item.
    pub fn is_shared(&self, slot: &FieldRef<'_>) -> bool {
        self.targets.as_ref().is_some_and(|targets| targets.shares(&slot.path))
    }

    fn shared_values<'a>(&'a self, slot: &'a FieldRef<'_>) -> Vec<(usize, &'a Value)> {
        let targets = self.targets.as_ref().filter(|targets| targets.shares(&slot.path));
        targets.map_or_else(Vec::new, |it| it.values_at(&slot.path, &slot.field.default))
    }

    /// Whether the items differ anywhere in this field, the rows under it included.
    pub fn differs(&self, slot: &FieldRef<'_>) -> bool {
        self.shared_values(slot).iter().any(|(_, value)| *value != slot.value)
    }

    /// Whether the items differ in what this row's own control shows.
    pub fn is_mixed(&self, slot: &FieldRef<'_>) -> bool {
        let is_whole = slot.kind.is::<Curve>() || slot.kind.is::<Gradient>();
        self.shared_values(slot).iter().any(|(_, value)| match (slot.kind, slot.value) {
            (Kind::Optional(_), own) => (*own == Value::Absent) != (**value == Value::Absent),
            (_, own @ (Value::Record(_) | Value::List(_))) if !is_whole => !same_shape(own, value),
            (_, own) => own != *value,
        })
    }

    /// Shows a field of numbers that several items share. Returns false for any other field.
    /// Each component is edited by itself, so typing a height leaves the items where they stand.
    pub fn shared_numbers(&mut self, ui: &mut Ui, rect: Rect, slot: &FieldRef<'_>) -> bool {
        let (names, arity): (Vec<_>, _) = match (slot.kind, slot.value) {
            _ if !self.is_shared(slot) => return false,
            (Kind::Number | Kind::Integer, Value::Number(_)) => (vec![""], Arity::Scalar),
            (&Kind::Vector(length @ ..=4), Value::Numbers(_)) => {
                ([" X", " Y", " Z", " W"][..length].into(), Arity::Vector(length))
            }
            (Kind::Ranged, Value::Numbers(_)) if self.differs(slot) => {
                (vec![" minimum", " maximum"], Arity::Range)
            }
            _ => return false,
        };
        let numbers_of = |value: &Value| match value {
            Value::Number(number) if names.len() == 1 => Some(vec![*number]),
            Value::Numbers(numbers) if numbers.len() == names.len() => Some(numbers.clone()),
            _ => None,
        };
        let Some(shown) = numbers_of(slot.value) else { return false };
        let values = self.shared_values(slot).into_iter();
        let mut values: Vec<_> = values.map(|(target, it)| (target, numbers_of(it))).collect();
        // A spread runs in the list's order, whichever item is active.
        let items = self.targets.as_ref().map_or(&[][..], |targets| &targets.items);
        values.sort_by_key(|(target, _)| items.get(*target));
        for (component, (cell, name)) in columns(rect, names.len()).zip(&names).enumerate() {
            let name = format!("{}{name}", slot.label);
            let is_axis = matches!(arity, Arity::Vector(_));
            let stripe = color::AXES.get(component).copied().filter(|_| is_axis);
            let number = Number { stripe, bar: !is_axis, ..slot.number(&name) };
            let own =
                values.iter().map(|(_, numbers)| numbers.as_ref().unwrap_or(&shown)[component]);
            let inputs = number.input_each(ui, cell, &own.collect::<Vec<_>>(), arity);
            for ((target, numbers), input) in values.iter().zip(inputs.unwrap_or_default()) {
                let mut numbers = numbers.clone().unwrap_or_else(|| shown.clone());
                match input {
                    NumberInput::One(one) => numbers[component] = one,
                    NumberInput::All(all) => numbers = all,
                }
                let value = match (arity, &numbers[..]) {
                    (Arity::Scalar, _) => Value::Number(numbers[0]),
                    // One end of a range pushes the other along.
                    (Arity::Range, [min, max]) if min > max => {
                        Value::Numbers(vec![numbers[component]; 2])
                    }
                    _ => Value::Numbers(numbers),
                };
                if let Some(targets) = &mut self.targets {
                    targets.set_one(&slot.label, *target, &slot.path, value);
                }
            }
        }
        true
    }

    /// Shows `rows` for all the selected items, whose `values` start with the active one's.
    pub fn for_selection(&mut self, values: Vec<Value>, rows: impl FnOnce(&mut Self)) {
        let document = &self.cx.tab.document;
        let items: Vec<_> = document.selection_from_active().collect();
        self.targets = Some(Targets::new(document.item_path(items[0]), items, values));
        rows(self);
        let Some(Targets { items, label, changes, .. }) = self.targets.take() else { return };
        let mut values = Vec::new();
        for Change { target, path, kind } in changes {
            let path = FieldPath([&document.item_path(items[target])[..], &path[..]].concat());
            match kind {
                ChangeKind::Set(value) => values.push((path, value)),
                ChangeKind::Rearrange(order) => {
                    self.cx.edit(&label, Edit::Rearrange { path, order })
                }
            }
        }
        if !values.is_empty() {
            self.cx.edit(&label, Edit::SetAll(values));
        }
    }
}
