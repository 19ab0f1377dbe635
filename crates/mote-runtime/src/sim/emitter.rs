//! What the CPU keeps of one emitter of one instance, whichever simulator steps it.

use std::sync::Arc;

use mote_kernel::DebugReading;

use super::pool::PageAllocation;
use crate::{
    compile::{CompiledEmitter, EmissionState},
    gpu::HeapBlock,
    records::EMITTER_RESET,
};

/// An emitter's figures, as of the last step that has been read back from the GPU.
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
    pub first_non_finite: Option<(u64, u64)>,
    /// Hits on colliders, counting at most one for a particle in a step.
    pub hits: u64,
    /// The slots that it holds in the pool.
    pub reserved: u64,
    /// The memory of those slots, and of a full kernel's buffers.
    pub bytes: u64,
}

/// The counts that readbacks keep up to date. [`EmitterStats`] describes them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counts {
    pub spawned: u64,
    pub alive: u32,
    pub peak: u32,
    pub dropped: u64,
    pub non_finite: u64,
    pub hits: u64,
}

/// What few emitters have to report, boxed to keep [`EmitterState`] small.
#[derive(Clone, Debug, Default)]
pub(super) struct Diagnostics {
    /// Births that were dropped before they reached the GPU.
    pub excess_births: u64,
    pub first_non_finite: Option<(u64, u64)>,
    /// The words of its kernels' calls of `debug`.
    pub debug_words: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct EmitterState {
    pub compiled: Arc<CompiledEmitter>,
    /// Its row in the emitter table, and in the counters.
    pub row: u32,
    /// Distinguishes the emitter from earlier holders of its row, so that a late readback finds its own emitter or none.
    pub serial: u32,
    /// `EMITTER_RESET` and `EMITTER_NEW_STREAMS`, until its next step.
    pub flags: u32,
    /// How often keyframes have made it jump within its effect. It wraps.
    pub teleports: u16,
    /// Its index in the list of the last step or view that it took part in, and that of its batch there.
    pub listed: u32,
    pub batch: u32,
    /// Its streams have changed, and the pool is yet to be repacked for that.
    pub needs_repacking: bool,
    /// Its held particles are neither stepped nor drawn, since its instance sleeps.
    pub is_paused: bool,
    pub pages: PageAllocation,
    pub emission: EmissionState,
    pub counts: Counts,
    /// Its own parameter block, once a parameter has made it differ from the compiled one.
    pub block: Option<HeapBlock>,
    /// The address of its `ActorBinding`, or 0.
    pub actor_binding: u32,
    pub diagnostics: Option<Box<Diagnostics>>,
}

impl EmitterState {
    pub fn new(compiled: Arc<CompiledEmitter>, row: u32, serial: u32) -> Self {
        Self {
            row,
            serial,
            flags: EMITTER_RESET,
            teleports: 0,
            listed: 0,
            batch: 0,
            needs_repacking: false,
            is_paused: false,
            pages: PageAllocation::new(compiled.streams.count),
            emission: EmissionState::default(),
            counts: Counts::default(),
            block: None,
            actor_binding: 0,
            diagnostics: None,
            compiled,
        }
    }

    pub fn is_enabled(&self) -> bool {
        self.emission.enabled && self.compiled.can_play
    }

    pub fn diagnostics(&mut self) -> &mut Diagnostics {
        self.diagnostics.get_or_insert_default()
    }

    pub fn set_alive(&mut self, alive: u32) {
        self.counts.alive = alive;
        self.counts.peak = self.counts.peak.max(alive);
    }

    /// `simulator_bytes` is the memory that it has outside the pool.
    pub fn stats(&self, simulator_bytes: u64) -> EmitterStats {
        let Counts { spawned, alive, peak, dropped, non_finite, hits } = self.counts;
        let diagnostics = self.diagnostics.as_deref();
        EmitterStats {
            spawned,
            alive: alive.into(),
            peak: peak.into(),
            dropped: dropped.saturating_add(diagnostics.map_or(0, |it| it.excess_births)),
            non_finite,
            first_non_finite: diagnostics.and_then(|it| it.first_non_finite),
            hits,
            reserved: self.pages.slots().into(),
            bytes: self.pages.bytes() + simulator_bytes,
        }
    }

    pub fn debug_readings(&self) -> impl Iterator<Item = DebugReading> {
        let words = self.diagnostics.as_ref().map_or(&[][..], |it| &it.debug_words).as_chunks().0;
        let sites = self.compiled.debug_sites();
        // The words may be those of the kernels before an edit.
        sites
            .iter()
            .zip(words)
            .filter(|_| sites.len() == words.len())
            .map(|(site, words)| site.read(words))
    }
}
