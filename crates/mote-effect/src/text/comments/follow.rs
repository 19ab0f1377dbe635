//! Keeps comments with their values when a document is edited.

use std::{collections::BTreeMap, sync::Arc};

use super::Comments;
use crate::{Record, Step, Value};

impl Comments {
    /// Rearranges the comments in the list at `path`, whose entries now come from the indices in
    /// `order`. An entry that is copied has its comments copied, and one that is left out loses them.
    pub fn rearrange(&mut self, path: &[Step], order: &[usize]) {
        self.update(path, |list| {
            let old = std::mem::take(&mut list.entries);
            let moved =
                |(to, &from): (usize, &usize)| Some((to.into(), old.get(&from.into())?.clone()));
            list.entries = order.iter().enumerate().filter_map(moved).collect();
        });
    }

    /// Moves the comments on `old` to their places on `new`, and drops those on parts that are gone.
    ///
    /// List entries are recognised by their content. Where that cannot tell them apart, or records
    /// have only changed places, use [`rearrange`](Self::rearrange) first.
    pub fn follow(&mut self, old: &Value, new: &Value) {
        if self.entries.is_empty() || old == new {
            return;
        }
        let list_targets = match (old, new) {
            (Value::List(old), Value::List(new)) => match_entries(old, new),
            _ => Vec::new(),
        };
        for (step, mut entry) in std::mem::take(&mut self.entries) {
            let target = match (&step, old, new) {
                (Step::Index(index), Value::List(_), Value::List(_)) => {
                    list_targets.get(*index).copied().flatten().map(Step::Index)
                }
                (Step::Index(index), _, Value::Numbers(numbers)) => {
                    (*index < numbers.len()).then(|| step.clone())
                }
                // An entry that is removed from a map returns to its default, so its comments stay.
                (Step::Name(name), Value::Map(old), Value::Map(new)) => {
                    let renamed = renamed_key(name, old, new).map(Step::from);
                    Some(renamed.unwrap_or_else(|| step.clone()))
                }
                // The outermost record's `version` is no field.
                (_, Value::Record(old), Value::Record(record)) => {
                    let stays = old.kind == record.kind
                        || step == "version".into()
                        || child(new, &step).is_some();
                    stays.then(|| step.clone())
                }
                _ => None,
            };
            let Some(target) = target else { continue };
            match (child(old, &step), child(new, &target)) {
                (Some(old), Some(new)) if old != new => Arc::make_mut(&mut entry).follow(old, new),
                (None, Some(_)) => Arc::make_mut(&mut entry).move_inner_above(),
                _ => {}
            }
            self.add_entry(target, entry);
        }
    }

    /// For a map entry that has come back, perhaps in another shape than its comments were on.
    fn move_inner_above(&mut self) {
        let entries = std::mem::take(&mut self.entries);
        self.above.extend(entries.values().flat_map(|entry| entry.all_lines()));
    }

    /// A renamed key may meet the comments of a removed entry of that name. Both are kept.
    fn add_entry(&mut self, step: Step, entry: Arc<Self>) {
        match self.entries.get_mut(&step) {
            Some(present) => Arc::make_mut(present).above.extend(entry.all_lines()),
            None if entry.is_empty() => {}
            None => drop(self.entries.insert(step, entry)),
        }
    }
}

/// The part of `value` that is written at `step`. The field of `Times(4)` has no name there.
fn child<'a>(value: &'a Value, step: &Step) -> Option<&'a Value> {
    match (value, step) {
        (Value::Record(Record { kind, values }), Step::Index(index)) if kind.positional => {
            values.get(*index)
        }
        (Value::Record(Record { kind, .. }), _) if kind.positional => None,
        _ => value.get(std::slice::from_ref(step)),
    }
}

/// The new key that has taken the place and value of `name`.
fn renamed_key<'a>(
    name: &str,
    old: &BTreeMap<String, Value>,
    new: &'a BTreeMap<String, Value>,
) -> Option<&'a str> {
    let value = old.get(name).filter(|_| !new.contains_key(name))?;
    let renamed = new.iter().find(|(key, other)| *other == value && !old.contains_key(*key));
    renamed.map(|(key, _)| key.as_str())
}

/// The index in `new` of each entry of `old`, or `None` for one that was removed.
fn match_entries(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    // Records are edited in place, but a curve's key may be dragged past its neighbour.
    if old.len() == new.len() && !matches!(old.first(), Some(Value::Numbers(_))) {
        return (0..old.len()).map(Some).collect();
    }
    let prefix = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let from_end = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
    let suffix = from_end.take_while(|(old, new)| old == new).count();
    let mut targets: Vec<_> = (0..prefix).map(Some).collect();
    targets.resize(old.len() - suffix, None);
    targets.extend((new.len() - suffix..new.len()).map(Some));

    let mut free: Vec<_> = (prefix..new.len() - suffix).collect();
    let tests: [fn(&Value, &Value) -> bool; 3] = [Value::eq, has_same_identity, has_same_type];
    for is_match in tests {
        for (target, entry) in targets.iter_mut().zip(old).filter(|(target, _)| target.is_none()) {
            let found = free.iter().position(|&index| is_match(entry, &new[index]));
            *target = found.map(|position| free.remove(position));
        }
    }
    targets
}

/// Whether two records have the same name, or two keys stand at the same place on their curve.
fn has_same_identity(old: &Value, new: &Value) -> bool {
    let name = ["name".into()];
    match (old, new) {
        (Value::Numbers(old), Value::Numbers(new)) => old.first() == new.first(),
        _ => old.get(&name).is_some_and(|old| Some(old) == new.get(&name)),
    }
}

fn has_same_type(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Record(old), Value::Record(new)) => old.kind == new.kind,
        _ => true,
    }
}
