//! Each step's counts and empty pages, on their way back to the CPU. Nothing waits for them.

use std::{
    collections::VecDeque,
    ops::Range,
    sync::mpsc::{self, Receiver, TryRecvError},
};

use wgpu::BufferUsages;

use super::plan::Owner;
use crate::{
    instance::Crowd,
    records::{PAGE_SLOTS, Span, Tally},
    wiring,
};

const MOST_SPARES: usize = 32;

struct Report {
    staging: wgpu::Buffer,
    mapped: Receiver<bool>,
    owners: Vec<Owner>,
    spans: Vec<Span>,
}

#[derive(Default)]
pub(crate) struct Reports {
    on_the_way: VecDeque<Report>,
    spares: Vec<wgpu::Buffer>,
}

impl Reports {
    /// A tally for each run, then a bit for each page.
    pub(super) fn bytes(runs: usize, pages: u32) -> u64 {
        (runs * size_of::<Tally>()) as u64 + u64::from(pages.div_ceil(32)) * 4
    }

    /// `parts` are a buffer, an offset and a length each: the report itself, and then its notes.
    pub(super) fn send(
        &mut self,
        (device, encoder): (&wgpu::Device, &mut wgpu::CommandEncoder),
        parts: &[(&wgpu::Buffer, u64, u64)],
        owners: Vec<Owner>,
        spans: Vec<Span>,
    ) {
        let bytes = parts.iter().map(|(.., bytes)| bytes).sum::<u64>();
        self.spares.retain(|spare| spare.size() >= bytes);
        let staging = self.spares.pop().unwrap_or_else(|| {
            let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
            wiring::buffer(device, "step report", bytes.next_power_of_two().max(1024), usage)
        });
        let mut end = 0;
        for &(buffer, offset, bytes) in parts {
            encoder.copy_buffer_to_buffer(buffer, offset, &staging, end, bytes);
            end += bytes;
        }
        let (sender, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |result| {
            // The report has been forgotten if nobody listens.
            sender.send(result.is_ok()).ok();
        });
        self.on_the_way.push_back(Report { staging, mapped, owners, spans });
    }

    pub fn are_on_the_way(&self) -> bool {
        !self.on_the_way.is_empty()
    }

    /// Forgets those that have not come.
    pub fn forget(&mut self) {
        self.on_the_way.clear();
    }

    /// Hands the reports that have come to their runs.
    pub fn deliver(&mut self, instances: &mut Crowd) {
        while let Some(report) = self.on_the_way.front() {
            let mapped = match report.mapped.try_recv() {
                Err(TryRecvError::Empty) => break,
                other => other.unwrap_or(false),
            };
            if let Some(report) = self.on_the_way.pop_front().filter(|_| mapped) {
                if let Ok(bytes) = report.staging.get_mapped_range(..) {
                    report.deliver(&bytes, instances);
                }
                report.staging.unmap();
                self.spares.push(report.staging);
                self.spares.truncate(MOST_SPARES);
            }
        }
    }
}

impl Report {
    fn deliver(&self, bytes: &[u8], instances: &mut Crowd) {
        let (tallies, empty) = bytes.split_at(self.owners.len() * size_of::<Tally>());
        let (tallies, empty): (&[Tally], &[u32]) =
            (bytemuck::cast_slice(tallies), bytemuck::cast_slice(empty));
        let pages = self.owners.last().map_or(0, |last| last.pages.end);
        let (empty, notes) = empty.split_at(pages.div_ceil(32) as usize);
        for (owner, tally) in self.owners.iter().zip(tallies) {
            let Some(runs) = instances.runs_mut(owner.instance) else { continue };
            // An edit may have moved the run in its instance's list.
            let mut places = std::iter::once(owner.index).chain(0..runs.len());
            let is_owner = |at: &usize| runs.get(*at).is_some_and(|run| run.serial == owner.serial);
            let Some(place) = places.find(is_owner) else { continue };
            let spans = &self.spans[owner.spans.clone()];
            let first_ids = set_bits(empty, owner.pages.clone()).map(|page| {
                let span = spans[spans.partition_point(|span| span.first_page <= page) - 1];
                span.first_id.wrapping_add((page - span.first_page) * PAGE_SLOTS)
            });
            runs[place].hear(*tally, (owner.step, owner.bounds), first_ids);
            runs[place].hear_notes(owner.step, &notes[owner.notes.clone()]);
        }
    }
}

fn set_bits(words: &[u32], within: Range<u32>) -> impl Iterator<Item = u32> {
    let in_word = |index: u32| {
        let rest = |word: &u32| Some(word & (word - 1)).filter(|rest| *rest != 0);
        let first = Some(words[index as usize]).filter(|word| *word != 0);
        std::iter::successors(first, rest).map(move |word| index * 32 + word.trailing_zeros())
    };
    let bits = (within.start / 32..within.end.div_ceil(32)).flat_map(in_word);
    bits.filter(move |bit| within.contains(bit))
}
