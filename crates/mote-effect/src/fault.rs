//! An error in one field of a document.

use crate::{FieldPath, Step};

/// What is wrong with one field of a document.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct Fault {
    pub field: FieldPath,
    pub problem: String,
}

impl Fault {
    pub fn new(field: FieldPath, problem: impl Into<String>) -> Self {
        Self { field, problem: problem.into() }
    }

    /// The same fault, with `step` put before its path.
    pub(crate) fn inside(mut self, step: impl Into<Step>) -> Self {
        self.field.0.insert(0, step.into());
        self
    }
}
