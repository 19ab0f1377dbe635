//! Sets a field's [`Hints`](super::Hints), and applies them to a record that an inspector shows.

use super::{Field, Record, Value, Widget, hints::VariantLabels};

impl Field {
    pub fn widget(mut self, widget: Widget) -> Self {
        self.hints.widget = widget;
        self
    }

    /// The default is only a placeholder, so the inspector does not offer to return to it.
    pub fn no_reset(mut self) -> Self {
        self.hints.no_reset = true;
        self
    }

    /// The designer's view shows this field of an emitter.
    pub fn designer(mut self) -> Self {
        self.hints.designer = true;
        self
    }

    /// The section that starts here has a link at the top of the inspector.
    pub fn linked(mut self) -> Self {
        self.hints.linked = true;
        self
    }

    /// The field has no effect, and is hidden, while the optional field `sibling` is set.
    pub fn replaced_by(mut self, sibling: &'static str) -> Self {
        self.hints.replaced_by = Some(sibling);
        self
    }

    /// Though replaced, the field is shown until it is back at its default, so that it can be cleared.
    pub fn shown_while_set(mut self) -> Self {
        self.hints.shown_while_set = true;
        self
    }

    /// The field has no effect for these variants of the choice `sibling`, and is hidden once it is at its default.
    pub fn unused_by(mut self, sibling: &'static str, variants: &'static [&'static str]) -> Self {
        self.hints.unused_by = Some((sibling, variants));
        self.shown_while_set()
    }

    /// A new parameter for this vector is one multiplier, not a vector that is added.
    pub fn scalar_parameter(mut self) -> Self {
        self.hints.scalar_parameter = true;
        self
    }

    /// A kernel's setting that can be edited while the kernel does not compile.
    pub fn before_compile(mut self) -> Self {
        self.hints.before_compile = true;
        self
    }

    /// The number that this optional field is given when it is switched on.
    pub fn starts_at(mut self, number: f64) -> Self {
        self.hints.starts_at = Some(number);
        self
    }

    /// What this optional field's absence means for some variants of the choice `sibling`.
    pub fn absent_by(mut self, sibling: &'static str, labels: VariantLabels) -> Self {
        self.hints.absent_by = Some((sibling, labels));
        self
    }

    /// What applies while this optional field is not set: the "Without it, …" of its description.
    pub fn absent_label(&self) -> &str {
        let Some((_, rest)) = self.doc.split_once("Without it, ") else { return "none" };
        rest.split(['.', ';', ':']).next().unwrap_or(rest).trim_start_matches("there is ")
    }
}

impl Record {
    /// The fields that no other has replaced. Before each is the field whose heading stands above
    /// it: itself, or a hidden one whose section it is the first to show of.
    pub fn shown_fields(
        &self,
    ) -> impl Iterator<Item = (Option<&'static Field>, &'static Field, &Value)> {
        let mut heading = None;
        self.fields().filter_map(move |(field, value)| {
            heading = field.section.map(|_| field).or(heading);
            (!self.hides(field)).then(|| (heading.take(), field, value))
        })
    }

    fn hides(&self, field: &Field) -> bool {
        let replacement = field.hints.replaced_by.and_then(|name| self.value_of(name));
        let stays =
            field.hints.shown_while_set && self.value_of(&field.name) != Some(&field.default);
        let is_unused = field.hints.unused_by.is_some_and(|(sibling, variants)| {
            matches!(self.value_of(sibling), Some(Value::Record(it)) if variants.contains(&it.kind.name))
        });
        let is_replaced = replacement.is_some_and(|value| *value != Value::Absent);
        field.hints.widget == Widget::Timeline || ((is_unused || is_replaced) && !stays)
    }

    /// [`Field::absent_label`], given the record's other fields.
    pub fn absent_label<'a>(&self, field: &'a Field) -> &'a str {
        let by_variant = field.hints.absent_by.and_then(|(sibling, labels)| {
            let Value::Record(variant) = self.value_of(sibling)? else { return None };
            labels.iter().find(|(name, _)| *name == variant.kind.name)
        });
        by_variant.map_or_else(|| field.absent_label(), |(_, label)| label)
    }

    fn value_of(&self, name: &str) -> Option<&Value> {
        self.values.get(self.index_of(name)?)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Kind, text::document_kinds};

    #[test]
    fn hints_name_only_fields_and_variants_that_exist() {
        let records = document_kinds().into_iter().flat_map(|kind| match kind {
            Kind::Record(record) => std::slice::from_ref(record),
            Kind::Choice(choice) => &choice.variants[..],
            _ => &[],
        });
        for record in records {
            let kind_of = |name| record.fields.iter().find(|it| it.name == name).map(|it| &it.kind);
            for field in &record.fields {
                if let Some(sibling) = field.hints.replaced_by {
                    assert!(matches!(kind_of(sibling), Some(Kind::Optional(_))), "{}", field.name);
                }
                if let Some((sibling, variants)) = field.hints.unused_by {
                    let Some(Kind::Choice(choice)) = kind_of(sibling) else { panic!("{sibling}") };
                    assert!(variants.iter().all(|name| choice.variant_names.contains(name)));
                }
                if let Some((sibling, labels)) = field.hints.absent_by {
                    let Some(Kind::Choice(choice)) = kind_of(sibling) else { panic!("{sibling}") };
                    assert!(labels.iter().all(|(name, _)| choice.variant_names.contains(name)));
                }
            }
        }
    }
}
