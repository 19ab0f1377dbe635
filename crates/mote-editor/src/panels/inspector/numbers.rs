//! Controls for a field's numbers: alone, as a vector, or as a range.

use egui::{Rect, Ui};
use lucide_icons::Icon;
use mote_effect::Kind;

use super::field_ref::FieldRef;
use crate::theme::{color, size};
use crate::widgets::{self, Arity, IconButton, Number, NumberInput, columns, split_right};

impl FieldRef<'_> {
    pub fn number<'n>(&'n self, name: &'n str) -> Number<'n> {
        let field = self.field;
        let whole = *self.kind == Kind::Integer;
        Number {
            slider: field.slider.clone(),
            whole,
            ..Number::new(name).unit(&field.unit).limits(field.limits.clone())
        }
    }
}

pub fn tuple(
    ui: &mut Ui,
    rect: Rect,
    slot: &FieldRef<'_>,
    mut numbers: Vec<f64>,
) -> Option<Vec<f64>> {
    let label = &slot.label;
    match (slot.kind, &mut numbers[..]) {
        (Kind::Color, channels) => widgets::color::field(ui, rect, label, channels),
        (Kind::Ranged, [min, max]) => range(ui, rect, slot, min, max),
        (_, components) => {
            let cells = columns(rect, components.len()).enumerate();
            cells.fold(false, |changed, (axis, rect)| {
                let name = ["X", "Y", "Z", "W"]
                    .get(axis)
                    .map_or(format!("{label} {axis}"), |axis| format!("{label} {axis}"));
                // A third of a row is too narrow to read as a slider.
                let number = Number {
                    stripe: color::AXES.get(axis).copied(),
                    bar: false,
                    ..slot.number(&name)
                };
                number.show_component(ui, rect, components, axis) | changed
            })
        }
    }
    .then_some(numbers)
}

/// One number, or a minimum and a maximum that push each other along.
fn range(ui: &mut Ui, rect: Rect, slot: &FieldRef<'_>, min: &mut f64, max: &mut f64) -> bool {
    let before = (*min, *max);
    let id = ui.make_persistent_id(("spread", &slot.path));
    // Two equal ends stay apart only as the user left them, and not for the next emitter in this place.
    let spread = *min != *max || ui.data(|data| data.get_temp(id)) == Some(Some(before));
    let (rect, switch) = split_right(rect, size::ROW);
    let rect = rect.with_max_x((rect.right() - 3.0).max(rect.left()));
    if !spread {
        [*min, *max] = match slot.number(&slot.label).input(ui, rect, *min, Arity::Range) {
            None => [*min; 2],
            Some(NumberInput::One(one)) => [one; 2],
            Some(NumberInput::All(ends)) => [ends[0], ends[1]],
        };
    } else {
        for (cell, (end, is_max)) in columns(rect, 2).zip([("minimum", false), ("maximum", true)]) {
            let name = format!("{} {end}", slot.label);
            let value = if is_max { *max } else { *min };
            [*min, *max] = match slot.number(&name).input(ui, cell, value, Arity::Range) {
                None => continue,
                Some(NumberInput::All(ends)) => [ends[0], ends[1]],
                Some(NumberInput::One(one)) if is_max => [min.min(one), one],
                Some(NumberInput::One(one)) => [one, max.max(one)],
            };
        }
    }
    let name = format!("Random {} for each particle", slot.label.to_lowercase());
    let switched = IconButton::new(Icon::Dices, &name).on(spread).at(ui, switch).clicked();
    if switched {
        *max = *min;
    }
    let changed = before != (*min, *max);
    if switched || changed {
        ui.data_mut(|data| data.insert_temp(id, (spread ^ switched).then_some((*min, *max))));
    }
    changed
}
