//! One value that the inspector shows.

use mote_effect::{Field, FieldPath, Kind, Value};

use crate::widgets::title;

/// One value, with its declaration and its place in the document.
#[derive(Clone)]
pub struct FieldRef<'a> {
    pub field: &'a Field,
    /// The field's kind, or that of what an option, list or map holds.
    pub kind: &'a Kind,
    pub value: &'a Value,
    pub path: FieldPath,
    pub label: String,
    /// What applies while an optional value is not set.
    pub absent_label: &'a str,
}

impl<'a> FieldRef<'a> {
    pub fn of(field: &'a Field, value: &'a Value, parent: &FieldPath) -> Self {
        Self {
            field,
            kind: &field.kind,
            value,
            path: parent.then(field.name.as_str()),
            label: title(&field.name),
            absent_label: field.absent_label(),
        }
    }
}
