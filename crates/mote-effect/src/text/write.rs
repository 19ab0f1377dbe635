//! Lays a [`Value`] out as RON, the way a person would: short things on one line, defaults left out.

use crate::{Effect, Emitter, FORMAT_VERSION, Kind, Parameter, Record, Scene, Value};

const LINE_WIDTH: usize = 100;
const INDENT: &str = "    ";

/// A part of a document, in the form that [`value_from_ron`](crate::value_from_ron) reads.
pub fn value_to_ron(kind: &Kind, value: &Value) -> String {
    let mut text = String::new();
    Piece::of(kind, value).lay_out(0, &mut text);
    text
}

pub(crate) fn write_document(kind: &Kind, content: &Value) -> String {
    let mut piece = Piece::of(kind, content);
    piece.entries.insert(0, Piece::word(FORMAT_VERSION.to_string()).labelled("version"));
    let mut text = String::new();
    piece.lay_out(0, &mut text);
    text + "\n"
}

/// A word, or entries between an opening and a closing.
struct Piece {
    opening: String,
    entries: Vec<Piece>,
    closing: &'static str,
    /// One entry a line, however short they are.
    tall: bool,
}

impl Piece {
    fn word(opening: String) -> Self {
        Self { opening, entries: Vec::new(), closing: "", tall: false }
    }

    fn group(opening: &str, entries: impl Iterator<Item = Self>, closing: &'static str) -> Self {
        let entries: Vec<_> = entries.collect();
        let tall = entries.iter().any(|entry| entry.tall);
        Self { opening: opening.to_owned(), entries, closing, tall }
    }

    fn labelled(self, label: &str) -> Self {
        Self { opening: format!("{label}: {}", self.opening), ..self }
    }

    fn of(kind: &Kind, value: &Value) -> Self {
        let inner = match kind {
            Kind::Optional(kind) => return Self::of(kind, value),
            Kind::List(kind) | Kind::Map(kind) => kind,
            _ => kind,
        };
        match value {
            Value::Absent => Self::word("None".to_owned()),
            Value::Flag(flag) => Self::word(flag.to_string()),
            Value::Number(value) => Self::word(number(*value)),
            Value::Numbers(numbers) => Self::word(match (kind, numbers.as_slice()) {
                (Kind::Ranged, [min, max]) if min == max => number(*min),
                _ => format!(
                    "({})",
                    numbers.iter().map(|n| number(*n)).collect::<Vec<_>>().join(", ")
                ),
            }),
            Value::Text(text) => Self::word(quoted(text)),
            Value::List(list) => {
                Self::group("[", list.iter().map(|entry| Self::of(inner, entry)), "]")
            }
            Value::Map(map) => {
                let entry =
                    |(name, value): (&String, _)| Self::of(inner, value).labelled(&quoted(name));
                Self::group("{", map.iter().map(entry), "}")
            }
            // Where any kind may stand, a record is known by a field's name. A parameter is set by its own.
            Value::Record(record) => {
                Self::record(record, *kind == Kind::Any || record.kind == Parameter::record_kind())
            }
        }
    }

    fn record(record: &Record, keep_first_field: bool) -> Self {
        let kind = record.kind;
        if kind.fields.is_empty() {
            return Self::word(kind.name.to_owned());
        }
        let entries = record.fields().enumerate().filter_map(|(index, (field, value))| {
            let piece = || Self::of(&field.kind, value);
            if kind.positional {
                return Some(piece());
            }
            let written = *value != field.default || (keep_first_field && index == 0);
            written.then(|| piece().labelled(&field.name))
        });
        let mut piece = Self::group(&format!("{}(", kind.name), entries, ")");
        piece.tall |=
            [Effect::record_kind(), Emitter::record_kind(), Scene::record_kind()].contains(&kind);
        piece
    }

    fn flat(&self) -> String {
        let entries: Vec<_> = self.entries.iter().map(Self::flat).collect();
        format!("{}{}{}", self.opening, entries.join(", "), self.closing)
    }

    fn lay_out(&self, depth: usize, text: &mut String) {
        let fits = |flat: &String| depth * INDENT.len() + flat.chars().count() < LINE_WIDTH;
        if self.entries.is_empty() {
            return text.push_str(&self.flat());
        }
        if let Some(flat) = (!self.tall).then(|| self.flat()).filter(fits) {
            return text.push_str(&flat);
        }
        text.push_str(&self.opening);
        for entry in &self.entries {
            *text += &format!("\n{}", INDENT.repeat(depth + 1));
            entry.lay_out(depth + 1, text);
            text.push(',');
        }
        *text += &format!("\n{}{}", INDENT.repeat(depth), self.closing);
    }
}

/// The shortest text that reads back as the same number.
fn number(value: f64) -> String {
    if value == 0.0 {
        "0".to_owned()
    } else if (1e-5..1e15).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// Uses only the escapes that a path may hold too.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if character.is_control() => quoted.extend(character.escape_unicode()),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
