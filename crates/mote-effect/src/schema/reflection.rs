//! Reflection: a field's type ([`Kind`]) and its dynamic [`Value`].
//!
//! They share a module because they are mutually recursive: a field has a default value, and a
//! record's value points at its fields.

use std::{collections::BTreeMap, fmt, ops::RangeInclusive};

use super::{Hints, Step};
use crate::{FileKind, limits};

/// The type of a field. Each variant names the [`Value`] that it holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// `Flag`.
    Flag,
    /// `Number`.
    Number,
    /// A whole `Number`.
    Integer,
    /// `Numbers`: a minimum and a maximum, written as one number when they are equal.
    Ranged,
    /// `Numbers`: this many.
    Vector(usize),
    /// `Numbers`: linear red, green, blue and alpha.
    Color,
    /// `Numbers`: a curve's key, with or without its two slopes.
    Key,
    /// `Text`.
    Text,
    /// `Text`: one of these.
    Named(Vec<String>),
    /// `Text`: the name of another emitter of the effect.
    EmitterName,
    /// `Text`: the name of a fluid of the effect.
    FluidName,
    /// `Text`: a path relative to the document.
    File(FileKind),
    /// A `Record` of this kind.
    Record(&'static RecordKind),
    /// A `Record` of one of these kinds.
    Choice(&'static ChoiceKind),
    /// `Absent`, or a value of this kind.
    Optional(Box<Kind>),
    /// A `List` of this kind.
    List(Box<Kind>),
    /// A `Map` from names to this kind.
    Map(Box<Kind>),
    /// Whatever a kernel's uniform can hold. Only the kernel knows the real kind.
    Any,
}

impl Kind {
    /// The value that a new list entry, or an option just switched on, starts with.
    pub fn fresh_value(&self) -> Value {
        match self {
            Self::Flag => Value::Flag(false),
            Self::Number | Self::Integer | Self::Any => Value::Number(0.0),
            Self::Ranged | Self::Key => Value::Numbers(vec![0.0; 2]),
            Self::Vector(length) => Value::Numbers(vec![0.0; *length]),
            Self::Color => Value::Numbers(vec![1.0; 4]),
            Self::Named(names) => Value::Text(names.first().cloned().unwrap_or_default()),
            Self::Text | Self::EmitterName | Self::FluidName | Self::File(_) => {
                Value::Text(String::new())
            }
            Self::Record(kind) => kind.default_value(),
            Self::Choice(choice) => choice.variants[0].default_value(),
            Self::Optional(_) => Value::Absent,
            Self::List(_) => Value::List(Vec::new()),
            Self::Map(_) => Value::Map(Default::default()),
        }
    }
}

/// A struct, or one variant of a choice.
#[derive(Debug)]
pub struct RecordKind {
    pub name: &'static str,
    pub doc: String,
    pub fields: Vec<Field>,
    /// The fields' names again, in the form that serde asks for.
    pub field_names: &'static [&'static str],
    /// Written `Name(value)`, without its one field's name.
    pub positional: bool,
}

impl RecordKind {
    pub fn default_value(&'static self) -> Value {
        Value::Record(self.default_record())
    }

    pub(crate) fn default_record(&'static self) -> Record {
        let values = self.fields.iter().map(|field| field.default.clone()).collect();
        Record { kind: self, values }
    }
}

/// An enum.
#[derive(Debug)]
pub struct ChoiceKind {
    pub name: &'static str,
    pub doc: String,
    pub variants: Vec<RecordKind>,
    /// The variants' names again, in the form that serde asks for.
    pub variant_names: &'static [&'static str],
}

// Each kind is built once, in a static, so its address is its identity.
impl PartialEq for RecordKind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl PartialEq for ChoiceKind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// A field of a record or a uniform of a kernel: one row of the inspector.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub doc: String,
    pub kind: Kind,
    pub default: Value,
    /// Empty for a plain number.
    pub unit: String,
    /// The span that dragging covers. Typing may pass it.
    pub slider: Option<RangeInclusive<f64>>,
    /// Every number in the field lies within these.
    pub limits: RangeInclusive<f64>,
    /// The most entries in a list or map.
    pub max_length: usize,
    /// The heading of the group of rows that starts at this field.
    pub section: Option<&'static str>,
    pub hints: Hints,
}

impl Field {
    pub fn new(name: &str, doc: &str, kind: Kind, default: Value) -> Self {
        Self {
            name: name.to_owned(),
            doc: doc.trim().to_owned(),
            kind,
            default,
            unit: String::new(),
            slider: None,
            limits: -limits::MAGNITUDE..=limits::MAGNITUDE,
            max_length: limits::LIST_LENGTH,
            section: None,
            hints: Hints::default(),
        }
    }

    pub fn unit(self, unit: &str) -> Self {
        Self { unit: unit.to_owned(), ..self }
    }

    pub fn slider(self, low: f64, high: f64) -> Self {
        Self { slider: Some(low..=high), ..self }
    }

    pub fn limits(self, low: f64, high: f64) -> Self {
        Self { limits: low..=high, ..self }
    }

    /// Sets both the slider and the limits.
    pub fn between(self, low: f64, high: f64) -> Self {
        self.slider(low, high).limits(low, high)
    }

    /// Refuses negative numbers, with a slider from 0 to `slider_end`.
    pub fn non_negative(self, slider_end: f64) -> Self {
        self.slider(0.0, slider_end).limits(0.0, limits::MAGNITUDE)
    }

    pub fn max_length(self, max_length: usize) -> Self {
        Self { max_length, ..self }
    }

    pub fn section(self, heading: &'static str) -> Self {
        Self { section: Some(heading), ..self }
    }
}

/// See [`Kind`] for which field holds which variant.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Absent,
    Flag(bool),
    Number(f64),
    Numbers(Vec<f64>),
    Text(String),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
    Record(Record),
}

/// One value for each field of `kind`, in order.
#[derive(Clone, PartialEq)]
pub struct Record {
    pub kind: &'static RecordKind,
    pub values: Vec<Value>,
}

impl Record {
    pub fn fields(&self) -> impl Iterator<Item = (&'static Field, &Value)> {
        self.kind.fields.iter().zip(&self.values)
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.kind.field_names.iter().position(|field| *field == name)
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut record = formatter.debug_struct(self.kind.name);
        for (field, value) in self.fields() {
            record.field(&field.name, value);
        }
        record.finish()
    }
}

impl Value {
    pub fn get(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, |value, step| match (value, step) {
            (Self::Record(record), Step::Name(name)) => record.values.get(record.index_of(name)?),
            (Self::Map(map), Step::Name(name)) => map.get(name),
            (Self::List(list), Step::Index(index)) => list.get(*index),
            _ => None,
        })
    }

    pub fn get_mut(&mut self, path: &[Step]) -> Option<&mut Self> {
        path.iter().try_fold(self, |value, step| match (value, step) {
            (Self::Record(record), Step::Name(name)) => {
                let index = record.index_of(name)?;
                record.values.get_mut(index)
            }
            (Self::Map(map), Step::Name(name)) => map.get_mut(name),
            (Self::List(list), Step::Index(index)) => list.get_mut(*index),
            _ => None,
        })
    }
}
