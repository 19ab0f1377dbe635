//! Where the file's comments go when an edit moves, copies or removes what they describe.

use mote_effect::{Comments, Content, Described, Effect, FieldPath, Value};

use super::edit::{Edit, item_count, item_path, shift, take};
use super::excerpt::Excerpt;
use super::names::free_name;

/// An edit's new order for one list. Comparing contents could not tell two equal entries apart.
pub(super) struct ListChange {
    path: FieldPath,
    /// The old index of each new entry.
    order: Vec<usize>,
}

impl ListChange {
    pub fn of(edit: &Edit, content: &Content) -> Option<Self> {
        // Fluids have names, so comparing contents tells where they have gone.
        let count = content.effect().map_or_else(|| item_count(content), |it| it.emitters.len());
        let reordered = |change: &dyn Fn(&mut Vec<usize>)| {
            count.checked_sub(1)?;
            let (mut path, mut order) = (item_path(content, 0), (0..count).collect());
            path.0.pop();
            change(&mut order);
            Some(Self { path, order })
        };
        match *edit {
            Edit::Rearrange { ref path, ref order } => {
                Some(Self { path: path.clone(), order: order.clone() })
            }
            Edit::Duplicate { ref indices } => {
                let after_last = indices.last().filter(|&&last| last < count)? + 1;
                let copy = if content.scene().is_some() { count } else { after_last };
                reordered(&|order| drop(order.splice(copy..copy, indices.iter().copied())))
            }
            Edit::Remove { ref indices } => reordered(&|order| drop(take(order, indices))),
            Edit::Move { ref indices, to } if to + indices.len() <= count => {
                reordered(&|order| _ = shift(order, indices, to))
            }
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

/// The part of an imported excerpt that arrives, and the index of its first emitter.
pub(super) struct Import(Excerpt, usize);

impl Import {
    pub fn of(edit: &Edit, content: &Content) -> Option<Self> {
        let Edit::Import { index, excerpt, to } = edit else { return None };
        let effect = content.effect().filter(|_| !excerpt.comments.is_empty())?;
        let mut excerpt = Excerpt::clone(excerpt);
        excerpt.fit_to(&mut Effect::clone(effect), *to);
        Some(Self(excerpt, effect.emitters.len().min(*index)))
    }

    /// Puts the excerpt's comments on the entries that it has added to `old`.
    pub fn add_to(self, comments: &mut Comments, old: &Effect, new: &Effect) {
        let Self(Excerpt { effect: source, comments: typed, .. }, first) = self;
        let (source_value, new_value) = (source.to_value(), new.to_value());
        let mut copy = |list: &str, from: usize, to: usize| {
            let [from, to] = [from, to].map(|index| FieldPath::default().then(list).then(index));
            if let Some((before, after)) = source_value.get(&from).zip(new_value.get(&to)) {
                let mut entry = typed.at(&from).clone();
                entry.follow(before, after);
                comments.set(&to, entry);
            }
        };
        (0..source.emitters.len()).for_each(|index| copy("emitters", index, first + index));
        (0..source.fluids.len()).for_each(|index| copy("fluids", index, old.fluids.len() + index));
        for (to, added) in new.colliders.iter().enumerate().skip(old.colliders.len()) {
            let from = source.colliders.iter().position(|it| it == added);
            from.into_iter().for_each(|from| copy("colliders", from, to));
        }
        let parameters = new.parameters.iter().enumerate();
        for (to, added) in parameters.filter(|(_, it)| old.parameter_named(&it.name).is_err()) {
            // One whose name was taken has had a number added.
            let taken = |name: &str| old.parameter_named(name).is_ok();
            let named = source.parameters.iter().position(|it| it.name == added.name);
            let renamed = || {
                source.parameters.iter().position(|it| {
                    taken(&it.name)
                        && it.value == added.value
                        && free_name(&it.name, taken) == added.name
                })
            };
            named.or_else(renamed).into_iter().for_each(|from| copy("parameters", from, to));
        }
    }
}
