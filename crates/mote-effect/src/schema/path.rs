//! The path from a document's root to one of its values.

use std::{fmt, ops::Deref, str::FromStr};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// A record's field or a map's key.
    Name(String),
    Index(usize),
}

impl From<&str> for Step {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Displays as `emitters[2].look.size`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldPath(pub Vec<Step>);

impl FieldPath {
    pub fn emitter(index: usize) -> Self {
        Self::default().then("emitters").then(index)
    }

    pub fn then(&self, step: impl Into<Step>) -> Self {
        Self(self.0.iter().cloned().chain([step.into()]).collect())
    }
}

impl Deref for FieldPath {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl FromStr for FieldPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || format!("{text:?} is not a path such as \"emission[0].rate\"");
        let mut steps = Vec::new();
        for part in text.split('.') {
            let mut pieces = part.split('[').map(str::trim);
            steps.push(pieces.next().filter(|name| !name.is_empty()).ok_or_else(malformed)?.into());
            for index in pieces.map(|piece| piece.strip_suffix(']')?.trim().parse().ok()) {
                steps.push(Step::Index(index.ok_or_else(malformed)?));
            }
        }
        Ok(Self(steps))
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Name(name) if position == 0 => write!(formatter, "{name}")?,
                Step::Name(name) => write!(formatter, ".{name}")?,
                Step::Index(index) => write!(formatter, "[{index}]")?,
            }
        }
        Ok(())
    }
}
