//! Each step's counters and dead pages, on their way back to the CPU. Nothing waits for them.

use std::{
    collections::VecDeque,
    ops::Range,
    sync::{Arc, OnceLock},
};

use wgpu::BufferUsages;

use super::{
    plan::{ReadbackTarget, StepPlan},
    simulator::EmitterReadback,
};
use crate::{
    gpu_util,
    records::{Counters, ListedSpan, PAGE_SLOTS},
};

const MAX_SPARES: usize = 32;
const COUNTERS_BYTES: u64 = size_of::<Counters>() as u64;

/// Its buffer holds a range of the counters, a bit for each page, and the extra words.
struct Readback {
    staging: wgpu::Buffer,
    /// Whether mapping succeeded, once it is over.
    mapped: Arc<OnceLock<bool>>,
    rows: Range<u32>,
    pages: u32,
    targets: Vec<ReadbackTarget>,
    spans: Vec<ListedSpan>,
    /// Each is a listed emitter and a number of words, in the order of the list.
    extra_words: Vec<(u32, usize)>,
}

/// The buffers that a step leaves its results in.
pub(super) struct ReadbackSources<'a> {
    pub counters: &'a wgpu::Buffer,
    pub dead_pages: &'a wgpu::Buffer,
    pub outcomes: &'a wgpu::Buffer,
}

#[derive(Default)]
pub(super) struct Readbacks {
    pending: VecDeque<Readback>,
    spares: Vec<Readback>,
}

impl Readbacks {
    pub fn dead_pages_bytes(pages: u32) -> u64 {
        u64::from(pages.div_ceil(32)) * 4
    }

    /// Records the copies for a step. It takes the plan's targets and spans.
    pub fn request(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        sources: ReadbackSources<'_>,
        plan: &mut StepPlan,
    ) {
        let widen = |(low, high): (u32, u32), target: &ReadbackTarget| {
            (low.min(target.row), high.max(target.row + 1))
        };
        let (first_row, end_row) = plan.targets.iter().fold((u32::MAX, 0), widen);
        let counters = (
            sources.counters,
            u64::from(first_row) * COUNTERS_BYTES..u64::from(end_row) * COUNTERS_BYTES,
        );
        let extras = plan
            .extra_readbacks
            .iter()
            .map(|it| (it.buffer.as_ref().unwrap_or(sources.outcomes), it.bytes.clone()));
        let parts = [counters, (sources.dead_pages, 0..Self::dead_pages_bytes(plan.pages))]
            .into_iter()
            .chain(extras);

        let bytes = parts.clone().map(|(_, bytes)| bytes.end - bytes.start).sum::<u64>();
        let size = bytes.next_power_of_two().max(1024);
        self.spares.retain(|spare| (size..=size * 4).contains(&spare.staging.size()));
        let (staging, mut targets, mut spans) = match self.spares.pop() {
            Some(spare) => (spare.staging, spare.targets, spare.spans),
            None => {
                let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
                (gpu_util::buffer(device, "readback", size, usage), Vec::new(), Vec::new())
            }
        };
        let mut end = 0;
        for (buffer, bytes) in parts.filter(|(_, bytes)| !bytes.is_empty()) {
            encoder.copy_buffer_to_buffer(
                buffer,
                bytes.start,
                &staging,
                end,
                bytes.end - bytes.start,
            );
            end += bytes.end - bytes.start;
        }
        let mapped = Arc::new(OnceLock::new());
        let outcome = MapOutcome(mapped.clone());
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |result| {
            outcome.set(result.is_ok())
        });

        std::mem::swap(&mut targets, &mut plan.targets);
        std::mem::swap(&mut spans, &mut plan.spans);
        let extra_words = plan
            .extra_readbacks
            .iter()
            .map(|it| (it.listed, (it.bytes.end - it.bytes.start) as usize / 4))
            .collect();
        self.pending.push_back(Readback {
            staging,
            mapped,
            rows: first_row..end_row,
            pages: plan.pages,
            targets,
            spans,
            extra_words,
        });
    }

    pub fn are_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Forgets those that have not arrived.
    pub fn discard(&mut self) {
        self.pending.clear();
    }

    /// Calls `apply` for each emitter of each readback that has arrived, in the order of the steps.
    pub fn drain(&mut self, mut apply: impl FnMut(&ReadbackTarget, &EmitterReadback<'_>)) {
        while let Some(readback) = self.pending.pop_front_if(|it| it.mapped.get().is_some()) {
            if readback.mapped.get() == Some(&true) {
                if let Ok(bytes) = readback.staging.get_mapped_range(..) {
                    readback.visit(&bytes, &mut apply);
                }
                readback.staging.unmap();
                self.spares.push(readback);
                self.spares.truncate(MAX_SPARES);
            }
        }
    }
}

/// Counts as a failure if wgpu drops it unanswered, as with an encoder that is never submitted.
struct MapOutcome(Arc<OnceLock<bool>>);

impl MapOutcome {
    fn set(&self, succeeded: bool) {
        self.0.get_or_init(|| succeeded);
    }
}

impl Drop for MapOutcome {
    fn drop(&mut self) {
        self.set(false);
    }
}

impl Readback {
    fn visit(&self, bytes: &[u8], apply: &mut impl FnMut(&ReadbackTarget, &EmitterReadback<'_>)) {
        let (counters, rest) = bytes.split_at(self.rows.len() * size_of::<Counters>());
        let (counters, rest): (&[Counters], &[u32]) =
            (bytemuck::cast_slice(counters), bytemuck::cast_slice(rest));
        let (dead_bits, mut words) = rest.split_at(self.pages.div_ceil(32) as usize);
        let (dead_owners, dead_ids) = self.dead_pages(dead_bits);
        let (mut next_dead, mut extras) = (0, self.extra_words.iter().peekable());
        for (target, listed) in self.targets.iter().zip(0..) {
            let first_dead = next_dead;
            next_dead +=
                dead_owners[first_dead..].iter().take_while(|owner| **owner == listed).count();
            let mut word_count = 0;
            while let Some((_, count)) = extras.next_if(|(owner, _)| *owner == listed) {
                word_count += count;
            }
            let readback = EmitterReadback {
                step: target.step,
                counters: &counters[(target.row - self.rows.start) as usize],
                bounds: target.bounds,
                dead_pages: &dead_ids[first_dead..next_dead],
                words: words.split_off(..word_count).unwrap_or_default(),
            };
            apply(target, &readback);
        }
    }

    /// For each dead page, its listed emitter and its first id. They are sorted by emitter.
    fn dead_pages(&self, bits: &[u32]) -> (Vec<u32>, Vec<u32>) {
        let mut dead = Vec::new();
        for (&word, index) in bits.iter().zip(0..).filter(|(word, _)| **word != 0) {
            let rest = |word: &u32| Some(word & (word - 1)).filter(|rest| *rest != 0);
            for page in std::iter::successors(Some(word), rest)
                .map(|word| index * 32 + word.trailing_zeros())
            {
                let span =
                    self.spans[self.spans.partition_point(|span| span.first_page <= page) - 1];
                dead.push((
                    span.emitter,
                    span.first_id.wrapping_add((page - span.first_page) * PAGE_SLOTS),
                ));
            }
        }
        dead.sort_by_key(|(emitter, _)| *emitter);
        dead.into_iter().unzip()
    }
}
