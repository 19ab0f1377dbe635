//! A document's comments, kept in a tree beside its values so that saving can put them back.

mod attach;
mod follow;

use std::{collections::BTreeMap, sync::Arc};

use super::{LineEnding, Outline};
use crate::Step;

/// The comments on one value and on everything inside it. Each keeps its `//` or `/* */`.
///
/// ```text
/// // above
/// /* before */ forces: /* after_label */ [ // after_opening
///     Gravity,
///     // above_closing
/// ], // after
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comments {
    /// Here, in `above_closing` and in `below`, an empty entry is a blank line.
    pub(super) above: Vec<String>,
    pub(super) before: Vec<String>,
    pub(super) after_label: Vec<String>,
    pub(super) after_opening: Vec<String>,
    pub(super) above_closing: Vec<String>,
    pub(super) after: Vec<String>,
    /// At the end of the file. Only the outermost value has any.
    pub(super) below: Vec<String>,
    /// The fields, list entries, map entries and tuple numbers that have comments. Undo steps share them.
    pub(super) entries: BTreeMap<Step, Arc<Comments>>,
}

static NO_COMMENTS: Comments = Comments {
    above: Vec::new(),
    before: Vec::new(),
    after_label: Vec::new(),
    after_opening: Vec::new(),
    above_closing: Vec::new(),
    after: Vec::new(),
    below: Vec::new(),
    entries: BTreeMap::new(),
};

impl Comments {
    /// The comments of a document or of a part of one. A text that is past the limits has none.
    pub fn read(text: &str) -> Self {
        let text = LineEnding::normalize(text);
        let may_have_any = text.contains("//") || text.contains("/*");
        if may_have_any && Outline::scan(&text).is_ok_and(|outline| !outline.is_cut_short) {
            attach::read(&text)
        } else {
            Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == NO_COMMENTS
    }

    /// The comments on the value at `path`.
    pub fn at(&self, path: &[Step]) -> &Self {
        path.iter().fold(self, Self::of_entry)
    }

    /// Replaces the comments on the value at `path` with those of a pasted text.
    pub fn set(&mut self, path: &[Step], mut comments: Self) {
        // Only a file has an end to write below.
        comments.above.extend(comments.below.drain(..).filter(|line| !line.is_empty()));
        self.update(path, |slot| *slot = comments);
    }

    /// Changes the comments at `path`, and keeps empty nodes out of the tree.
    fn update(&mut self, path: &[Step], change: impl FnOnce(&mut Self)) {
        let Some((step, rest)) = path.split_first() else { return change(self) };
        let mut entry = self.entries.remove(step).unwrap_or_default();
        Arc::make_mut(&mut entry).update(rest, change);
        if !entry.is_empty() {
            self.entries.insert(step.clone(), entry);
        }
    }

    pub(super) fn of_entry(&self, step: &Step) -> &Self {
        self.entries.get(step).map_or(&NO_COMMENTS, |entry| entry)
    }

    pub(super) fn of_field(&self, name: &str) -> &Self {
        if self.entries.is_empty() { &NO_COMMENTS } else { self.of_entry(&name.into()) }
    }

    /// Whether any stand between the value's brackets.
    pub(super) fn has_inner(&self) -> bool {
        !(self.after_opening.is_empty() && self.entries.is_empty() && self.above_closing.is_empty())
    }

    /// Those between the value's brackets, without blank lines.
    pub(super) fn inner_lines(&self) -> Vec<String> {
        let mut lines = self.after_opening.clone();
        lines.extend(self.entries.values().flat_map(|entry| entry.all_lines()));
        lines.extend(self.above_closing.iter().filter(|line| !line.is_empty()).cloned());
        lines
    }

    /// Every comment, without blank lines.
    pub fn all_lines(&self) -> Vec<String> {
        let inner = self.inner_lines();
        let all = [&self.above, &self.before, &self.after_label, &inner, &self.after, &self.below];
        all.into_iter().flatten().filter(|line| !line.is_empty()).cloned().collect()
    }
}

/// Whether code can follow the comment on the line where it starts.
pub(super) fn is_inline(comment: &str) -> bool {
    comment.starts_with("/*") && !comment.contains('\n')
}
