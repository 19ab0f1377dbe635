//! The outliner's rows: the document's items, gathered into their groups and narrowed by a search.

use std::collections::{BTreeSet, HashMap};

use mote_effect::Content;

use crate::document::{Document, is_same};
use crate::paths::stem_of;

/// What the user has asked the outliner to leave out.
#[derive(Clone, Default, PartialEq)]
pub struct OutlineFilter {
    pub search: String,
    /// The groups that are folded shut.
    pub collapsed: BTreeSet<String>,
}

pub enum OutlineRow {
    Group {
        name: String,
        /// Those that match the search, in ascending order.
        members: Vec<usize>,
        is_open: bool,
    },
    Item(usize),
}

/// A cache, since a scene may have thousands of instances.
#[derive(Default)]
pub struct Outline {
    source: Option<(Content, OutlineFilter)>,
    pub rows: Vec<OutlineRow>,
    /// The items that match the search, in the rows' order. Those in folded groups are among them.
    pub listed: Vec<usize>,
}

impl Outline {
    /// A group stands where its first member does.
    pub fn update(&mut self, document: &Document, filter: &OutlineFilter) {
        let content = document.content();
        if self.source.as_ref().is_some_and(|it| is_same(&it.0, content) && it.1 == *filter) {
            return;
        }
        let search = filter.search.to_lowercase();
        let words: Vec<_> = search.split_whitespace().collect();
        let (mut runs, mut run_of_group) = (Vec::<(&str, Vec<usize>)>::new(), HashMap::new());
        for index in (0..document.item_count()).filter(|&index| matches(document, index, &words)) {
            let group = document.group_of(index);
            let run = match runs.last() {
                Some((last, _)) if *last == group => runs.len() - 1,
                _ if group.is_empty() => runs.len(),
                _ => *run_of_group.entry(group).or_insert(runs.len()),
            };
            if run == runs.len() {
                runs.push((group, Vec::new()));
            }
            runs[run].1.push(index);
        }
        *self = Self { source: Some((content.clone(), filter.clone())), ..Self::default() };
        for (group, members) in runs {
            // A search opens every group, so that no match is out of sight.
            let is_open = !words.is_empty() || !filter.collapsed.contains(group);
            if !group.is_empty() {
                let (name, members) = (group.to_owned(), members.clone());
                self.rows.push(OutlineRow::Group { name, members, is_open });
            }
            self.rows.extend(members.iter().filter(|_| is_open).map(|&it| OutlineRow::Item(it)));
            self.listed.extend(members);
        }
    }

    /// The item's place in [`Self::listed`].
    pub fn position(&self, item: usize) -> Option<usize> {
        self.listed.iter().position(|&listed| listed == item)
    }

    /// The row of the item, or of its group if that is folded.
    pub fn row_of(&self, item: usize) -> Option<usize> {
        self.rows.iter().position(|row| match row {
            OutlineRow::Group { members, is_open, .. } => !is_open && members.contains(&item),
            OutlineRow::Item(index) => *index == item,
        })
    }

    /// The listed item after `item`, or the first of all.
    pub fn next(&self, item: Option<usize>) -> Option<usize> {
        let position = item.and_then(|item| self.position(item));
        self.listed.get(position.map_or(0, |position| position + 1)).copied()
    }

    pub fn previous(&self, item: Option<usize>) -> Option<usize> {
        Some(self.listed[self.position(item?)?.checked_sub(1)?])
    }
}

/// Whether each of `words` is in the item's name, its group's or its effect's.
fn matches(document: &Document, index: usize, words: &[&str]) -> bool {
    if words.is_empty() {
        return true;
    }
    let effect = document.instances().get(index).map_or("", |it| stem_of(&it.effect));
    let text = [document.item_name(index), document.group_of(index), effect].join(" ");
    let text = text.to_lowercase();
    words.iter().all(|word| text.contains(word))
}
