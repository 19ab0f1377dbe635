//! A document, or any part of one, as a tree.

use std::{collections::BTreeMap, fmt};

use super::{Field, RecordKind, Step};

/// See [`Kind`](super::Kind) for which field holds which variant.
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
