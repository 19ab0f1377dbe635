//! One number field that edits a value of each of several items.

use std::hash::{BuildHasher, RandomState};

use egui::{Rect, Ui};

use super::expression::{Target, evaluate};
use super::format::snapped;
use super::number::{Number, compact};
use super::number_input::{Arity, NumberInput, constrained};
use super::text::{TextBox, feedback};

impl Number<'_> {
    /// Like [`Number::input`], with a result for each of `values`. A drag shifts them all alike, and
    /// `+=` and the like work on each. `L(a, b)` spreads them evenly, and `R(a, b)` at random.
    pub fn input_each(
        &self,
        ui: &mut Ui,
        rect: Rect,
        values: &[f64],
        arity: Arity,
    ) -> Option<Vec<NumberInput>> {
        let least = values.iter().copied().reduce(f64::min)?;
        let most = values.iter().copied().fold(least, f64::max);
        let (id, is_mixed) = (ui.make_persistent_id(self.name), least != most);
        let held = |value| NumberInput::One(constrained(value, self.whole, &self.limits).0);
        let mut message = None;
        let inputs = if TextBox::is_open(ui, id) {
            let shown = if is_mixed { String::new() } else { least.to_string() };
            TextBox::new(id, self.name).show(ui, rect, &shown).and_then(|text| {
                match self.spread(&text, values.len()) {
                    Some(Ok(spread)) => Some(spread.into_iter().map(held).collect()),
                    Some(Err(refusal)) => message.replace(refusal).and(None),
                    None => values
                        .iter()
                        .map(|&it| self.parse(&text, it, arity, &mut message))
                        .collect(),
                }
            })
        } else {
            let note = format!(
                "From {} to {}.\nType +=1 to add to each, L(0, 2) to spread them evenly, or R(0, 2) at random.",
                compact(least),
                compact(most)
            );
            // The least value is the one that is dragged, so that a lower limit stops them all together.
            let dragged = self.slide(ui, id, rect, least, is_mixed.then_some(&note));
            dragged.map(|to| values.iter().map(|it| held(snapped(it + to - least, 1e-6))).collect())
        };
        feedback(ui, id, rect, message);
        inputs
    }

    /// `None` unless `text` is `L(a, b)` or `R(a, b)`.
    fn spread(&self, text: &str, count: usize) -> Option<Result<Vec<f64>, String>> {
        let (function, arguments) = text.trim().strip_suffix(')')?.split_once('(')?;
        let random = match function.trim() {
            "L" | "l" => None,
            "R" | "r" => Some(RandomState::new()),
            _ => return None,
        };
        let Some((from, to)) = arguments.split_once(';').or_else(|| arguments.split_once(','))
        else {
            return Some(Err(format!("Type two ends, as in {}(0, 2)", function.trim())));
        };
        let target = Target { current: 0.0, unit: self.unit, whole: self.whole };
        let ends = evaluate(from, target).and_then(|from| Ok((from, evaluate(to, target)?)));
        let share = |index: usize| match &random {
            Some(random) => random.hash_one(index) as f64 / u64::MAX as f64,
            None => index as f64 / (count.max(2) - 1) as f64,
        };
        Some(ends.map(|(from, to)| {
            (0..count).map(|index| snapped(from + (to - from) * share(index), 0.001)).collect()
        }))
    }
}
