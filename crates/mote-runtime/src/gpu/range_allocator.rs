//! Hands out ranges of a buffer's rows.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

/// Always gives from the longest free range. Pages die in roughly the order of their births, so that
/// gives freed ranges time to merge, and each emitter's pages stay in few spans.
#[derive(Clone, Debug, Default)]
pub(crate) struct RangeAllocator {
    ends: BTreeMap<u32, u32>,
    by_length: BTreeSet<(u32, Reverse<u32>)>,
    capacity: u32,
}

impl RangeAllocator {
    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    pub fn grow_to(&mut self, capacity: u32) {
        let added = self.capacity..capacity;
        self.capacity = self.capacity.max(capacity);
        self.give_back(added);
    }

    /// From 1 to `max_pieces` pieces of length `piece`, side by side.
    pub fn take(&mut self, piece: u32, max_pieces: u32) -> Option<Range<u32>> {
        let &(length, Reverse(start)) = self.by_length.last()?;
        let taken = start..start + (length / piece).min(max_pieces) * piece;
        if taken.is_empty() {
            return None;
        }
        self.remove(start..start + length);
        self.insert(taken.end..start + length);
        Some(taken)
    }

    pub fn give_back(&mut self, mut range: Range<u32>) {
        if range.is_empty() {
            return;
        }
        if let Some((&start, &end)) = self.ends.range(..range.start).next_back()
            && end == range.start
        {
            self.remove(start..end);
            range.start = start;
        }
        if let Some(&end) = self.ends.get(&range.end) {
            self.remove(range.end..end);
            range.end = end;
        }
        self.insert(range);
    }

    fn insert(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.ends.insert(range.start, range.end);
            self.by_length.insert((range.end - range.start, Reverse(range.start)));
        }
    }

    fn remove(&mut self, range: Range<u32>) {
        self.ends.remove(&range.start);
        self.by_length.remove(&(range.end - range.start, Reverse(range.start)));
    }

    #[cfg(test)]
    pub fn free_ranges(&self) -> impl Iterator<Item = Range<u32>> {
        self.ends.iter().map(|(start, end)| *start..*end)
    }
}
