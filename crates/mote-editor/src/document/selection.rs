//! Which emitters or instances are selected.

use std::collections::BTreeSet;

/// Indices into the document's items. One of them is *active*: the inspector shows its values,
/// and commands that can take only one item take it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    indices: BTreeSet<usize>,
    /// `None` only while nothing is selected.
    active: Option<usize>,
}

impl Selection {
    pub fn active(&self) -> Option<usize> {
        self.active
    }

    /// In ascending order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.indices.iter().copied()
    }

    pub fn to_vec(&self) -> Vec<usize> {
        self.iter().collect()
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub fn contains(&self, index: usize) -> bool {
        self.indices.contains(&index)
    }

    /// Adds an item and makes it the active one.
    pub fn activate(&mut self, index: usize) {
        self.indices.insert(index);
        self.active = Some(index);
    }

    /// Adds `items`, with the first as the active one, or removes them if all are here already.
    /// They are in ascending order.
    pub fn toggle(&mut self, items: &[usize]) {
        if items.iter().all(|&index| self.contains(index)) {
            self.retain(|index| items.binary_search(&index).is_err());
        } else {
            items.iter().rev().for_each(|&index| self.activate(index));
        }
    }

    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        self.indices.retain(|&index| keep(index));
        self.active = self.active.filter(|&index| keep(index)).or(self.indices.first().copied());
    }
}

/// The active item stays so. Without one, the first that is added becomes it.
impl Extend<usize> for Selection {
    fn extend<T: IntoIterator<Item = usize>>(&mut self, indices: T) {
        for index in indices {
            self.indices.insert(index);
            self.active.get_or_insert(index);
        }
    }
}

impl FromIterator<usize> for Selection {
    fn from_iter<T: IntoIterator<Item = usize>>(indices: T) -> Self {
        let mut selection = Self::default();
        selection.extend(indices);
        selection
    }
}
