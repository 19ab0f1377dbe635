//! A message about a file.

use std::{fmt, path::PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

/// A position in a text. Both count from 1, and the column counts characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub line: usize,
    pub column: usize,
    /// The text of that line.
    pub source_line: String,
}

impl Place {
    pub fn at_byte(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind(['\n', '\r']).map_or(0, |newline| newline + 1);
        Self {
            line: before.matches(['\n', '\r']).count() - before.matches("\r\n").count() + 1,
            column: before[line_start..].chars().count() + 1,
            source_line: text[line_start..]
                .split(['\n', '\r'])
                .next()
                .unwrap_or_default()
                .to_owned(),
        }
    }

    /// Like [`Place::at_byte`] for each offset, in time that is linear in the text.
    /// A file may be one long line, and then only its first place holds a copy.
    pub fn at_bytes(text: &str, offsets: &[usize]) -> Vec<Self> {
        const LONG_LINE_BYTES: usize = 2048;
        let mut order: Vec<_> = (0..offsets.len()).collect();
        order.sort_by_key(|index| offsets[*index]);
        let mut places = vec![Self::at_byte("", 0); offsets.len()];
        let (mut reached, mut line, mut column, mut source) = (0, 1, 1, None);
        for index in order {
            let offset = text.floor_char_boundary(offsets[index]);
            let mut passed = &text[std::mem::replace(&mut reached, offset)..offset];
            if let Some((_, rest)) = passed.rsplit_once('\n') {
                (line, column, source) = (line + passed.matches('\n').count(), 1, None);
                passed = rest;
            }
            column += passed.chars().count();
            let shown = source.unwrap_or_else(|| {
                text[offset - passed.len()..].lines().next().unwrap_or_default()
            });
            source = Some(if shown.len() > LONG_LINE_BYTES { "" } else { shown });
            places[index] = Self { line, column, source_line: shown.to_owned() };
        }
        places
    }
}

/// Displays as `file:line:column: error: message`. The alternate form, `{:#}`, adds the source line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub file: PathBuf,
    /// `None` for a message about the whole file, which displays at its start.
    pub place: Option<Place>,
    pub message: String,
}

impl Diagnostic {
    pub fn error(file: impl Into<PathBuf>, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self { severity: Severity::Error, file: file.into(), place: None, message }
    }

    pub fn warning(file: impl Into<PathBuf>, message: impl fmt::Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(file, message) }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.place.as_ref().map_or((1, 1), |place| (place.line, place.column));
        let severity = if self.is_error() { "error" } else { "warning" };
        write!(formatter, "{}:{line}:{column}: {severity}: {}", self.file.display(), self.message)?;
        match &self.place {
            Some(place) if formatter.alternate() && !place.source_line.trim().is_empty() => {
                // A file that is all on one line shows only the part around the fault.
                const SHOWN: usize = 120;
                let skipped = column.saturating_sub(SHOWN * 2 / 3);
                let characters = place.source_line.chars().skip(skipped).take(SHOWN);
                let shown: String =
                    characters.map(|c| if c.is_control() { ' ' } else { c }).collect();
                write!(formatter, "\n    {shown}\n    {:>1$}", "^", column - skipped)
            }
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}
