//! One emitter of one instance: its pages, and what the CPU knows of its particles.
//!
//! The CPU hears of deaths and of children some frames late. It keeps an upper bound on the ids in
//! use, takes pages for that bound before each step, and tightens it when a report comes.

use std::{ops::Range, sync::Arc};

use mote_kernel::DebugReading;

use super::schedule::Progress;
use crate::{
    full::{Cue, FullRun, Task},
    loading::LoadedEmitter,
    memory::{Claim, Heap, Holding, Pool},
    records::{self, PAGE_SLOTS, Tally},
};

/// An emitter's figures, as of the last step that the GPU has reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EmitterStats {
    /// Particles born so far.
    pub spawned: u64,
    /// Particles alive.
    pub alive: u64,
    /// The most that were ever alive at once.
    pub peak: u64,
    /// Births that the pool had no room for.
    pub dropped: u64,
    /// Particles that were killed because a number of theirs became NaN or infinite.
    pub non_finite: u64,
    /// The id of the first of those, and the step in which it was killed.
    #[doc(hidden)]
    pub first_non_finite: Option<(u64, u64)>,
    /// Hits on colliders, counting at most one for a particle in a step.
    pub hits: u64,
    /// The slots that it holds in the pool.
    pub reserved: u64,
    /// The memory of those slots, and of a full kernel's buffers.
    pub bytes: u64,
}

/// Sums of upper bounds on births.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    /// Births that can come again in every step.
    pub repeating: u64,
    /// Births at their parents' deaths, which the same parents cannot give twice.
    pub once: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// No other run of the engine ever has it, so a late report finds its own run or none.
    pub serial: u64,
    pub emitter: Arc<LoadedEmitter>,
    /// The heap's places of the emitter's settings, and of each of its links.
    pub settings: u32,
    pub links: Vec<u32>,
    pub tally: u32,
    pub holding: Holding,
    pub progress: Progress,
    /// `RUN_FRESH` and `RUN_ADOPTING`, until its next step.
    pub flags: u32,
    /// The emitter's streams have changed, and the pool is yet to be repacked for it.
    pub needs_new_streams: bool,
    /// It takes the next step even with nothing to do, for the sake of the report.
    pub needs_report: bool,
    pub full: FullRun,
    /// The words of its kernels' calls of `debug`, from the last step that was reported.
    debug_words: Vec<u32>,
    known: EmitterStats,
    known_tally: Tally,
    /// At least as many as have been born.
    ceiling: u64,
    /// Over all its steps, and over those that have been reported.
    bounds: Bounds,
    known_bounds: Bounds,
    /// The first ids of the pages that the last report found empty for good.
    emptied: Vec<Range<u64>>,
}

impl Run {
    pub fn new(serial: u64, tally: u32, emitter: Arc<LoadedEmitter>) -> Self {
        Self {
            serial,
            settings: 0,
            links: Vec::new(),
            tally,
            holding: Holding::new(emitter.streams.count),
            emitter,
            progress: Progress::default(),
            flags: records::RUN_FRESH,
            needs_new_streams: false,
            needs_report: false,
            full: FullRun::default(),
            debug_words: Vec::new(),
            known: EmitterStats::default(),
            known_tally: Tally::default(),
            ceiling: 0,
            bounds: Bounds::default(),
            known_bounds: Bounds::default(),
            emptied: Vec::new(),
        }
    }

    pub fn stats(&self) -> EmitterStats {
        let reserved = u64::from(self.holding.pages()) * u64::from(PAGE_SLOTS);
        EmitterStats { reserved, bytes: self.holding.bytes() + self.full.bytes(), ..self.known }
    }

    /// An upper bound on the slots that have held a particle, counted from its first page.
    pub fn used_slots(&self) -> u32 {
        let unborn = self.holding.id_limit().saturating_sub(self.ceiling);
        let unborn = if self.emitter.full.is_some() { 0 } else { unborn as u32 };
        (self.holding.pages() * PAGE_SLOTS).saturating_sub(unborn)
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn awaits_report(&self) -> bool {
        self.bounds != self.known_bounds
    }

    /// At least as many as have lived at any time since the last report.
    pub fn most_alive(&self) -> u64 {
        if self.emitter.full.is_some() {
            return self.holding.id_limit();
        }
        self.known.alive + self.ceiling.saturating_sub(self.known.spawned)
    }

    /// Gives back the pages that are known to be empty. This waits for the start of a step, since a
    /// picture may look back at the particles that died in the last one.
    pub fn release_pages(&mut self, pool: &mut Pool) {
        if self.most_alive() == 0 {
            pool.release_all(&mut self.holding, self.ceiling);
        } else {
            pool.release(&mut self.holding, &self.emptied);
        }
        self.emptied.clear();
    }

    /// Takes pages for a step that gives at most `step` births.
    pub fn reserve(&mut self, pool: &mut Pool, step: Bounds) {
        self.bounds.repeating += step.repeating;
        self.bounds.once += step.once;
        let most = self.ceiling + step.repeating + step.once;
        if self.emitter.links.is_empty() {
            pool.extend(&mut self.holding, most, Claim::Certain);
        } else {
            let unreported = self.bounds.repeating - self.known_bounds.repeating;
            let wanted = most.min(self.known.spawned + unreported + step.once);
            pool.extend(&mut self.holding, wanted, Claim::Possible { spent: self.known.spawned });
        }
        self.ceiling = most.min(self.holding.id_limit());
        pool.release_from(&mut self.holding, self.ceiling);
    }

    /// Like [`Run::reserve`], for a full kernel, which holds a slot for each of its own while it is awake.
    /// The births that it adds give those slots their ids.
    pub fn cue_full_kernel(
        &mut self,
        device: &wgpu::Device,
        pool: &mut Pool,
        cue: Cue,
        births: &mut Vec<records::Births>,
    ) -> Option<Task> {
        let program = self.emitter.full.as_ref()?;
        let task = self.full.take_step(device, &program.plan, cue);
        if task.as_ref().is_none_or(|task| task.is_first) {
            pool.release_all(&mut self.holding, 0);
        }
        // What a full pool refused, it asks for again in each step.
        let (held, wanted) = (self.holding.id_limit(), u64::from(program.slots()));
        let is_first = task.as_ref()?.is_first;
        pool.extend(&mut self.holding, wanted, Claim::Certain);
        let count = self.holding.id_limit().min(wanted).saturating_sub(held);
        births.push(records::Births { count: count as u32, ..Default::default() });
        if is_first {
            self.flags |= records::RUN_FRESH;
            self.known.dropped += wanted - count;
        }
        task
    }

    /// Takes in the words that a report has for its kernels: a full kernel's totals, then the debug words.
    pub fn hear_notes(&mut self, step: u64, mut words: &[u32]) {
        if let Some((program, (totals, rest))) =
            self.emitter.full.as_ref().zip(words.split_first_chunk())
        {
            self.full.hear(&program.plan, step, *totals, &mut self.known);
            words = rest;
        }
        words.clone_into(&mut self.debug_words);
    }

    pub fn debug_readings(&self) -> impl Iterator<Item = DebugReading> {
        let (sites, words) = (self.emitter.debug_sites(), self.debug_words.as_chunks().0);
        // The words may be those of the kernels before an edit.
        sites
            .iter()
            .zip(words)
            .filter(|_| sites.len() == words.len())
            .map(|(site, words)| site.read(words))
    }

    /// Takes in the report of the step after which it had `bounds`. `empty_pages` gives the first ids
    /// of that step's empty pages, in order and to 32 bits.
    pub fn hear(
        &mut self,
        tally: Tally,
        (step, bounds): (u64, Bounds),
        empty_pages: impl Iterator<Item = u32>,
    ) {
        if self.emitter.full.is_some() {
            return;
        }
        let before = std::mem::replace(&mut self.known_tally, tally);
        let rise = |count: fn(&Tally) -> u32| u64::from(count(&tally).wrapping_sub(count(&before)));
        let known = &mut self.known;
        known.spawned += rise(|it| it.spawned);
        known.dropped += rise(|it| it.dropped);
        known.non_finite += rise(|it| it.non_finite);
        if tally.lowest_non_finite != 0 {
            known.first_non_finite.get_or_insert(((!tally.lowest_non_finite).into(), step));
        }
        known.hits += rise(|it| it.hits);
        known.alive = tally.spawned.wrapping_sub(tally.died).into();
        known.peak = known.peak.max(known.alive);

        self.known_bounds = bounds;
        let unreported = self.bounds.repeating - bounds.repeating + self.bounds.once - bounds.once;
        self.ceiling = self.ceiling.min(known.spawned + unreported);

        self.emptied.clear();
        // A page with slots still to fill is not empty for good.
        let behind = empty_pages.map(|first_id| tally.spawned.wrapping_sub(first_id).cast_signed());
        for behind in behind.take_while(|behind| *behind >= PAGE_SLOTS.cast_signed()) {
            let first_id = known.spawned.saturating_sub(behind as u64);
            let end = first_id + u64::from(PAGE_SLOTS);
            match self.emptied.last_mut() {
                Some(last) if last.end == first_id => last.end = end,
                _ => self.emptied.push(first_id..end),
            }
        }
    }

    /// Adds its spans to a list whose pages so far number `first_page`, as run number `index`.
    /// The record that it gives lacks the poses, the time and the births.
    pub fn list(
        &self,
        spans: &mut Vec<records::Span>,
        index: u32,
        first_page: u32,
        instance_seed: u32,
    ) -> records::Run {
        let mut next_page = first_page;
        spans.extend(self.holding.spans().iter().map(|span| {
            next_page += span.pages;
            let first_id = span.first_id as u32;
            records::Span {
                first_page: next_page - span.pages,
                row: span.row,
                first_id,
                run: index,
            }
        }));
        records::Run {
            emitter: Heap::emitter_index(self.settings),
            seed: records::hash(instance_seed ^ records::hash(self.emitter.seed)),
            tally: self.tally,
            flags: self.flags,
            streams: self.holding.streams(),
            first_page,
            page_count: self.holding.pages(),
            id_limit: self.holding.id_limit() as u32,
            instance_seed,
            ..Default::default()
        }
    }
}
