//! Lets one set of rows edit several values alike, such as all the selected instances.

use mote_effect::{FieldPath, Record, Step, Value};

/// The values that a form's rows stand for. The rows are laid out from the first.
pub struct Targets {
    /// The path that the form gives the first value.
    root: FieldPath,
    /// The index in the document of the item that each value belongs to.
    pub items: Vec<usize>,
    values: Vec<Value>,
    /// The undo label of the last change.
    pub label: String,
    pub changes: Vec<Change>,
}

/// An edit of one target, at a path that starts inside it.
pub struct Change {
    pub target: usize,
    pub path: FieldPath,
    pub kind: ChangeKind,
}

pub enum ChangeKind {
    Set(Value),
    Rearrange(Vec<usize>),
}

impl Targets {
    pub fn new(root: FieldPath, items: Vec<usize>, values: Vec<Value>) -> Self {
        Self { root, items, values, label: String::new(), changes: Vec::new() }
    }

    /// Whether `path` leads into the targets, and there is more than one.
    pub fn shares(&self, path: &[Step]) -> bool {
        self.values.len() > 1 && self.covers(path)
    }

    pub fn covers(&self, path: &[Step]) -> bool {
        path.starts_with(&self.root)
    }

    /// The value at `path` in each target that has the same field there. An entry that a map lacks is `unset`.
    pub fn values_at<'a>(&'a self, path: &[Step], unset: &'a Value) -> Vec<(usize, &'a Value)> {
        let (Some(inner), Some(first)) = (path.strip_prefix(&self.root[..]), self.values.first())
        else {
            return Vec::new();
        };
        let reached = self.values.iter().map(|own| counterpart(first, own, inner, unset));
        reached.enumerate().filter_map(|(target, value)| Some((target, value?))).collect()
    }

    pub fn set_one(&mut self, label: &str, target: usize, path: &[Step], value: Value) {
        self.push(label, target, path, ChangeKind::Set(value));
    }

    /// Makes the change that `value` is for the first target in each of them.
    pub fn set(&mut self, label: &str, path: &[Step], value: &Value) {
        let reached = self.values_at(path, &Value::Absent);
        let Some(&(_, old)) = reached.first() else { return };
        let new_value = |own: &Value| match (old, value, own) {
            (Value::List(old), Value::List(new), Value::List(own))
                if new.len() > old.len() && new.starts_with(old) =>
            {
                Some(Value::List([own, &new[old.len()..]].concat()))
            }
            // A target that already has the chosen variant or option keeps its settings for it.
            _ if self.is_switch(path, old, value) && same_shape(own, value) => None,
            _ => Some(value.clone()),
        };
        let values = reached.iter().filter_map(|&(target, own)| Some((target, new_value(own)?)));
        for (target, value) in values.collect::<Vec<_>>() {
            self.set_one(label, target, path, value);
        }
    }

    /// Whether the change picks another variant, or switches an option on.
    fn is_switch(&self, path: &[Step], old: &Value, new: &Value) -> bool {
        let parent = path[self.root.len()..].split_last().and_then(|it| self.values[0].get(it.1));
        !matches!(parent, Some(Value::Map(_))) && !same_shape(old, new)
    }

    /// Reorders the list in each target whose entries are of the same kinds as the first's.
    pub fn rearrange(&mut self, label: &str, path: &[Step], order: &[usize]) {
        let reached = self.values_at(path, &Value::Absent);
        let alike = reached.iter().filter(|(_, own)| same_shape(reached[0].1, own));
        for target in alike.map(|(target, _)| *target).collect::<Vec<_>>() {
            self.push(label, target, path, ChangeKind::Rearrange(order.to_vec()));
        }
    }

    fn push(&mut self, label: &str, target: usize, path: &[Step], kind: ChangeKind) {
        label.clone_into(&mut self.label);
        let path = FieldPath(path[self.root.len()..].to_vec());
        self.changes.push(Change { target, path, kind });
    }
}

/// The value at `path` in `own`, if the records on the way are of the same variants as in `first`.
fn counterpart<'a>(
    first: &Value,
    own: &'a Value,
    path: &[Step],
    unset: &'a Value,
) -> Option<&'a Value> {
    let Some((step, rest)) = path.split_at_checked(1) else { return Some(own) };
    match (first, own) {
        (Value::Record(_), _) if !same_shape(first, own) => None,
        (_, Value::Map(_)) if rest.is_empty() => Some(own.get(step).unwrap_or(unset)),
        _ => counterpart(first.get(step)?, own.get(step)?, rest, unset),
    }
}

/// Whether two values have the same rows under them. A kernel's rows depend on its file.
pub fn same_shape(first: &Value, second: &Value) -> bool {
    fn file(record: &Record) -> Option<&Value> {
        record.fields().find(|(field, _)| field.name == "file").map(|(_, value)| value)
    }
    match (first, second) {
        (Value::Record(first), Value::Record(second)) => {
            first.kind == second.kind && file(first) == file(second)
        }
        (Value::List(first), Value::List(second)) => {
            first.len() == second.len() && first.iter().zip(second).all(|(a, b)| same_shape(a, b))
        }
        _ => std::mem::discriminant(first) == std::mem::discriminant(second),
    }
}
