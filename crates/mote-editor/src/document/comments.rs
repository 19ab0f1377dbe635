//! Where the file's comments go when an edit moves, copies or removes what they describe.

use mote_effect::{Comments, Content, Effect, FieldPath, Value};

use super::{Document, Edit};

/// An edit's new order for one list. Comparing contents could not tell two equal entries apart.
pub(super) struct ListChange {
    path: FieldPath,
    /// The old index of each new entry.
    order: Vec<usize>,
}

impl ListChange {
    pub fn of(edit: &Edit, document: &Document) -> Option<Self> {
        let count = document.item_count();
        let reordered = |change: &dyn Fn(&mut Vec<usize>)| {
            let (mut path, mut order) = (document.item_path(0), (0..count).collect());
            path.0.pop();
            change(&mut order);
            Some(Self { path, order })
        };
        match *edit {
            Edit::Rearrange { ref path, ref order } => {
                Some(Self { path: path.clone(), order: order.clone() })
            }
            Edit::Duplicate { index } if index < count => {
                let copy = if document.scene().is_some() { count } else { index + 1 };
                reordered(&|order| order.insert(copy, index))
            }
            Edit::Remove { index } => reordered(&|order| order.retain(|&other| other != index)),
            Edit::Move { from, to } if from.max(to) < count => reordered(&|order| {
                order.remove(from);
                order.insert(to, from);
            }),
            _ => None,
        }
    }
}

/// The comments on `old`, as they stand on `new`.
pub(super) fn followed(
    comments: &Comments,
    change: Option<ListChange>,
    old: &Content,
    new: &Content,
) -> Comments {
    let mut comments = comments.clone();
    if comments.is_empty() {
        return comments;
    }
    let mut value = old.to_value();
    if let Some(ListChange { path, order }) = change {
        // The drives of removed entries go first. Once the rest are renumbered, one may look like them.
        if let Some(effect) = old.effect() {
            let mut effect = Effect::clone(effect);
            effect.follow_list_edit(&path, |index| order.contains(&index).then_some(index));
            let without_drives = Content::from(effect).to_value();
            comments.follow(&value, &without_drives);
            value = without_drives;
        }
        comments.rearrange(&path, &order);
        if let Some(Value::List(list)) = value.get_mut(&path) {
            *list = order.iter().filter_map(|&index| list.get(index).cloned()).collect();
        }
    }
    comments.follow(&value, &new.to_value());
    comments
}
