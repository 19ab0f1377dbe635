//! Which rows of the particle pool each emitter holds. This is bookkeeping alone: the buffer follows it.

use std::ops::Range;

use smallvec::SmallVec;

use crate::{
    gpu::RangeAllocator,
    records::{PAGE_SLOTS, PageMove, ROW_BYTES},
};

const SLOTS: u64 = PAGE_SLOTS as u64;
const MIN_ROWS: u32 = 256;
/// The pool shrinks to the most that it held over this many steps.
const STEPS_BEFORE_SHRINKING: u64 = 240;

/// How far the particle pool may grow. Past it, births are dropped and counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The most slots for particles, rounded up to whole pages of 64.
    pub particles: Option<u64>,
    /// The most bytes. The pool never passes the device's largest storage binding.
    pub bytes: Option<u64>,
}

impl Budget {
    /// At most this many particles, whatever they take.
    pub const fn particles(max: u64) -> Self {
        Self { particles: Some(max), bytes: None }
    }

    /// At most this many bytes.
    pub const fn bytes(max: u64) -> Self {
        Self { particles: None, bytes: Some(max) }
    }
}

/// Pages that follow each other in an emitter and in the pool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub first_id: u64,
    pub row: u32,
    pub pages: u32,
}

impl Span {
    fn end_id(&self) -> u64 {
        self.first_id + u64::from(self.pages) * SLOTS
    }
}

/// One emitter's pages, in the order of their ids.
#[derive(Clone, Debug, Default)]
pub(crate) struct PageAllocation {
    spans: SmallVec<[Span; 2]>,
    pages: u32,
    streams: u32,
    id_limit: u64,
}

impl PageAllocation {
    pub fn new(streams: u32) -> Self {
        Self { streams, ..Self::default() }
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn pages(&self) -> u32 {
        self.pages
    }

    pub fn slots(&self) -> u32 {
        self.pages * PAGE_SLOTS
    }

    /// Rows in each page.
    pub fn streams(&self) -> u32 {
        self.streams
    }

    /// The first id that has no slot.
    pub fn id_limit(&self) -> u64 {
        self.id_limit
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.pages) * u64::from(self.streams) * ROW_BYTES
    }

    fn push(&mut self, span: Span) {
        self.pages += span.pages;
        match self.spans.last_mut() {
            Some(last)
                if last.end_id() == span.first_id
                    && last.row + last.pages * self.streams == span.row =>
            {
                last.pages += span.pages;
            }
            _ if span.pages > 0 => self.spans.push(span),
            _ => {}
        }
    }
}

/// How sure an emitter is to fill the pages that it asks for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Demand {
    Certain,
    /// For children that may never be born. It holds slots from `spent` on that may still be empty.
    Possible {
        spent: u64,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct PageAllocator {
    rows: RangeAllocator,
    held_rows: u32,
    held_pages: u32,
    device_rows: u32,
    max_rows: u32,
    max_pages: u32,
    recent_peak: u32,
    steps_watched: u64,
    /// There were free rows for a page, but not side by side.
    fragmented: bool,
    /// The share of the budget that demands must leave free.
    headroom: f32,
}

impl PageAllocator {
    pub fn new(device_bytes: u64) -> Self {
        let device_rows = (device_bytes.min(u32::MAX.into()) / ROW_BYTES) as u32;
        Self {
            rows: RangeAllocator::default(),
            held_rows: 0,
            held_pages: 0,
            device_rows,
            max_rows: device_rows,
            max_pages: device_rows,
            recent_peak: 0,
            steps_watched: 0,
            fragmented: false,
            headroom: 0.0,
        }
    }

    pub fn set_budget(&mut self, budget: Budget) {
        let capped = |max: Option<u64>| max.unwrap_or(u64::MAX).min(self.device_rows.into()) as u32;
        self.max_rows = capped(budget.bytes.map(|bytes| bytes / ROW_BYTES));
        self.max_pages = capped(budget.particles.map(|slots| slots.div_ceil(SLOTS)));
    }

    /// Demands from now on are those of the priority with this rank, from 0 for the highest. The lowest
    /// leaves an eighth of the budget free, so that higher ones find room at once, and keep what they take.
    pub fn serve_rank(&mut self, rank: usize, ranks: usize) {
        self.headroom = rank as f32 / (ranks.max(2) - 1) as f32 / 8.0;
    }

    pub fn held_slots(&self) -> u64 {
        u64::from(self.held_pages) * SLOTS
    }

    pub fn held_bytes(&self) -> u64 {
        u64::from(self.held_rows) * ROW_BYTES
    }

    pub fn budget_bytes(&self) -> u64 {
        u64::from(self.max_rows) * ROW_BYTES
    }

    /// The size that the buffer must have.
    pub fn capacity_bytes(&self) -> u64 {
        u64::from(self.rows.capacity()) * ROW_BYTES
    }

    /// Gives `allocation` slots for the ids below `id_limit`, as far as the budget goes.
    pub fn extend(&mut self, allocation: &mut PageAllocation, id_limit: u64, demand: Demand) {
        if id_limit <= allocation.id_limit {
            return;
        }
        let streams = allocation.streams;
        let free_by_rows = self.max_rows.saturating_sub(self.held_rows) / streams;
        let budget = self.max_pages.min(self.max_rows / streams);
        let free = self.max_pages.saturating_sub(self.held_pages).min(free_by_rows);
        let free = free.saturating_sub((budget as f32 * self.headroom).ceil() as u32);
        let allowed = match demand {
            Demand::Certain => free,
            // It leaves an eighth of the budget to certain births, or else as much as it holds unspent.
            Demand::Possible { spent } => {
                let unspent = (allocation.id_limit.saturating_sub(spent) / SLOTS) as u32;
                free.saturating_sub(budget / 8).max(free.saturating_sub(unspent).div_ceil(2))
            }
        };
        let mut wanted =
            (id_limit - allocation.id_limit).div_ceil(SLOTS).min(allowed.into()) as u32;
        while wanted > 0 {
            let Some(rows) = self.take(streams, wanted) else {
                self.fragmented = true;
                break;
            };
            let pages = (rows.end - rows.start) / streams;
            allocation.push(Span { first_id: allocation.id_limit, row: rows.start, pages });
            allocation.id_limit += u64::from(pages) * SLOTS;
            self.held_pages += pages;
            self.held_rows += pages * streams;
            wanted -= pages;
        }
        self.recent_peak = self.recent_peak.max(self.held_rows);
    }

    fn take(&mut self, streams: u32, pages: u32) -> Option<Range<u32>> {
        self.rows.take(streams, pages).or_else(|| {
            let capacity = self.rows.capacity();
            let grown = capacity + (capacity / 2).max(streams * pages).max(MIN_ROWS);
            self.rows.grow_to(grown.min(self.max_rows));
            self.rows.take(streams, pages)
        })
    }

    /// Takes back each page whose first id is in one of `ids`, which must be in rising order.
    pub fn release(&mut self, allocation: &mut PageAllocation, ids: &[Range<u64>]) {
        if ids.is_empty() {
            return;
        }
        let streams = allocation.streams;
        let spans = std::mem::take(&mut allocation.spans);
        allocation.pages = 0;
        let mut ids = ids.iter().peekable();
        for mut rest in spans {
            while let Some(range) = ids.peek().filter(|range| range.start < rest.end_id()) {
                allocation.push(split_before(&mut rest, range.start, streams));
                let gone = split_before(&mut rest, range.end, streams);
                self.rows.give_back(gone.row..gone.row + gone.pages * streams);
                self.held_pages -= gone.pages;
                self.held_rows -= gone.pages * streams;
                if range.end > rest.end_id() {
                    break;
                }
                ids.next();
            }
            allocation.push(rest);
        }
    }

    /// Takes back the pages that start at or after `id`.
    pub fn release_from(&mut self, allocation: &mut PageAllocation, id: u64) {
        if allocation.spans.last().is_some_and(|last| last.end_id() - SLOTS >= id) {
            self.release(allocation, std::slice::from_ref(&(id..u64::MAX)));
            allocation.id_limit = allocation.spans.last().map_or(id, |last| last.end_id().max(id));
        }
    }

    /// Takes back every page. The next one starts at `next_id`.
    pub fn release_all(&mut self, allocation: &mut PageAllocation, next_id: u64) {
        self.release_from(allocation, 0);
        allocation.id_limit = next_id;
    }

    /// Counts the passing of `steps`, and says whether the pool should now be [repacked](Self::repack).
    pub fn wants_repacking(&mut self, steps: u64) -> bool {
        self.steps_watched = self.steps_watched.saturating_add(steps);
        if self.steps_watched < STEPS_BEFORE_SHRINKING {
            return self.fragmented;
        }
        let roomy = self.recent_peak + self.recent_peak / 12 + 4 * MIN_ROWS;
        let shrinks = self.rows.capacity() > roomy;
        if !shrinks {
            (self.steps_watched, self.recent_peak) = (0, self.held_rows);
        }
        shrinks || self.fragmented
    }

    /// Whether the device has room for `more_rows`, within the budget or not.
    pub fn could_hold(&self, more_rows: u64) -> bool {
        u64::from(self.held_rows) + more_rows <= self.device_rows.into()
    }

    /// Lays all the pool's allocations out anew, side by side, and gives the copies that the GPU must
    /// make. An allocation that comes with a number of streams takes that, and keeps only its first two.
    pub fn repack<'a>(
        &mut self,
        allocations: impl Iterator<Item = (&'a mut PageAllocation, Option<u32>)>,
    ) -> Vec<PageMove> {
        let (mut moves, mut first_page, mut row) = (Vec::new(), 0, 0);
        for (allocation, new_streams) in allocations {
            let old_streams = allocation.streams;
            let copied_streams = new_streams.map_or(old_streams, |_| 2);
            let new_streams = new_streams.unwrap_or(old_streams);
            (allocation.streams, allocation.pages) = (new_streams, 0);
            for span in std::mem::take(&mut allocation.spans) {
                let (old_row, new_row) = (span.row, row);
                moves.push(PageMove {
                    first_page,
                    old_row,
                    old_streams,
                    new_row,
                    new_streams,
                    copied_streams,
                });
                allocation.push(Span { row, ..span });
                first_page += span.pages;
                row += span.pages * new_streams;
            }
        }
        let peak = self.recent_peak.max(row);
        self.rows = RangeAllocator::default();
        self.rows.grow_to((peak + peak / 20).min(self.max_rows).max(row));
        self.rows.take(row.max(1), row.min(1));
        (self.held_rows, self.recent_peak) = (row, row);
        (self.steps_watched, self.fragmented) = (0, false);
        moves
    }
}

/// Cuts from the front of `span` the pages that start before `id`.
fn split_before(span: &mut Span, id: u64, streams: u32) -> Span {
    let pages = id.saturating_sub(span.first_id).div_ceil(SLOTS).min(span.pages.into()) as u32;
    let front = Span { pages, ..*span };
    *span = Span {
        first_id: front.end_id(),
        row: span.row + pages * streams,
        pages: span.pages - pages,
    };
    front
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[derive(Clone, Debug)]
    enum Change {
        Extend(u64),
        Release(Vec<(u64, u64)>),
        Truncate(u64),
        Repack(Option<u32>),
    }

    fn change() -> impl Strategy<Value = Change> {
        prop_oneof![
            4 => (0..3000u64).prop_map(Change::Extend),
            3 => prop::collection::vec((0..500u64, 0..500u64), 0..5).prop_map(Change::Release),
            1 => (0..1000u64).prop_map(Change::Truncate),
            1 => prop::option::of(2..6u32).prop_map(Change::Repack),
        ]
    }

    fn first_ids(allocation: &PageAllocation) -> BTreeSet<u64> {
        allocation.spans.iter().flat_map(|it| (it.first_id..it.end_id()).step_by(64)).collect()
    }

    fn assert_each_row_is_free_or_has_one_owner(
        pool: &PageAllocator,
        allocations: &[PageAllocation],
    ) {
        let mut claims = vec![0; pool.rows.capacity() as usize];
        let held = allocations.iter().flat_map(|allocation| {
            allocation.spans.iter().map(|span| span.row..span.row + span.pages * allocation.streams)
        });
        held.chain(pool.rows.free_ranges()).flatten().for_each(|row| claims[row as usize] += 1);
        assert!(claims.iter().all(|owners| *owners == 1));
        assert_eq!(pool.held_bytes(), allocations.iter().map(PageAllocation::bytes).sum());
        assert_eq!(
            pool.held_pages as usize,
            allocations.iter().map(|it| first_ids(it).len()).sum()
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 24,
            rng_seed: RngSeed::Fixed(2),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn every_page_is_free_or_has_one_owner(
            changes in prop::collection::vec((0..3usize, change()), 1..120),
        ) {
            let mut pool = PageAllocator::new(1 << 24);
            pool.set_budget(Budget { particles: Some(20_000), bytes: None });
            let mut allocations = [2, 3, 5].map(PageAllocation::new);
            for (which, change) in changes {
                let allocation = &mut allocations[which];
                let mut expected = first_ids(allocation);
                let limit = allocation.id_limit;
                match change {
                    Change::Extend(slots) => {
                        let free = (313 - pool.held_pages) as usize;
                        expected.extend((limit..limit + slots).step_by(64).take(free));
                        pool.extend(allocation, limit + slots, Demand::Certain);
                    }
                    Change::Release(gaps_and_lengths) => {
                        let mut at = expected.first().copied().unwrap_or(0);
                        let ranges = gaps_and_lengths.iter().map(|(gap, length)| {
                            at += gap + length;
                            at - length..at
                        });
                        let ranges: Vec<_> = ranges.collect();
                        expected.retain(|id| !ranges.iter().any(|range| range.contains(id)));
                        pool.release(allocation, &ranges);
                    }
                    Change::Truncate(slots) => {
                        expected.retain(|id| *id < limit.saturating_sub(slots));
                        pool.release_from(allocation, limit.saturating_sub(slots));
                    }
                    Change::Repack(streams) => {
                        let all = allocations.iter_mut().enumerate();
                        pool.repack(all.map(|(at, it)| (it, streams.filter(|_| at == which))));
                    }
                }
                prop_assert_eq!(first_ids(&allocations[which]), expected);
                assert_each_row_is_free_or_has_one_owner(&pool, &allocations);
            }
        }
    }
}
