//! One step of every instance, as the flat tables that the GPU is sent. Its storage is reused.

use std::{collections::HashMap, ops::Range, sync::Arc};

use mote_kernel::DEBUG_WORDS;

use super::emitter::EmitterState;
use crate::{
    clock::STEPS_PER_SECOND,
    compile::{CompiledEmitter, Program, SharedPipelines},
    gpu::{Dispatch, Pass, Uploader},
    records::{
        BIRTHS_BYTES, BirthRequest, CONTACT_ROWS, EMITTER_HAS_PARENTS, EMITTER_TELEPORTS_SHIFT,
        GRID_ROWS, ListedEmitter, ListedSpan, ListedTrigger, OUTCOME_BYTES, PAGE_SLOTS,
    },
};

/// A grid's number and a cell's key share the 32 bits of a sort key.
const MAX_GRIDS: u32 = 1 << (32 - CELL_KEY_BITS);
const CELL_KEY_BITS: u32 = 22;
/// The key of the one batch of a list that is only drawn.
const DRAWN_BATCH: u64 = 0;

/// Sums of upper bounds on an emitter's births.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct BirthBounds {
    /// Births that can come again in every step.
    pub repeating: u64,
    /// Births at their parents' deaths, which the same parents cannot give twice.
    pub once: u64,
}

/// Leads from a listed emitter's counters back to that emitter.
#[derive(Clone, Copy, Debug)]
pub(super) struct ReadbackTarget {
    /// The instance's index in the store, and the emitter's in its effect.
    pub owner: [u32; 2],
    pub serial: u32,
    pub row: u32,
    pub step: u64,
    pub bounds: BirthBounds,
}

/// More words that an emitter reads back.
pub(super) struct ExtraReadback {
    pub listed: u32,
    /// `None` stands for the debug words, which follow the pages' outcomes.
    pub buffer: Option<wgpu::Buffer>,
    pub bytes: Range<u64>,
}

/// The buffers that every simulator's passes may bind.
#[derive(Clone, Copy)]
pub(super) struct PoolBuffers<'a> {
    pub pool: &'a wgpu::Buffer,
    pub pages: &'a wgpu::Buffer,
    pub emitters: &'a wgpu::Buffer,
}

/// What a simulator's own passes may use.
#[derive(Clone, Copy)]
pub(super) struct PassContext<'a> {
    pub pipelines: &'a SharedPipelines,
    pub pool: PoolBuffers<'a>,
    pub heap: &'a wgpu::Buffer,
    pub births: &'a wgpu::Buffer,
    pub scratch: &'a wgpu::Buffer,
}

/// The passes of one emitter whose simulator keeps its state outside the pool.
pub(super) trait OwnPasses: Send {
    /// Fills its own buffers, ahead of all the step's passes.
    fn upload(&self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder);

    /// Steps its particles, once its parents have been stepped.
    fn simulate<'a>(&'a self, context: PassContext<'a>) -> Pass<'a>;

    /// The dispatch that then writes its particles to its `pages` of the list.
    fn export<'a>(&'a self, pages: Range<u32>, context: PassContext<'a>) -> Option<Dispatch<'a>>;
}

pub(super) enum BatchWork {
    /// `update_particles`, with the program of this emitter.
    Update(Arc<CompiledEmitter>),
    Own(Box<dyn OwnPasses>),
    None,
}

/// The pages that one dispatch steps.
pub(super) struct Batch {
    key: Option<u64>,
    pub generation: usize,
    pub work: BatchWork,
    /// Until the plan is finished, these and the spans count from the batch's first page.
    pub pages: Range<u32>,
    spans: Vec<ListedSpan>,
}

/// The emitters at one depth of the chains of parents and children.
#[derive(Default)]
pub(super) struct Generation {
    /// Those that have parent events, and the indices in `births` of the events.
    emitters: Vec<u32>,
    events: Vec<u32>,
    /// Once the plan is finished, where those two lie in `indices`, and the events' rows of the scratch buffer.
    pub listed_emitters: Range<u32>,
    pub listed_events: Range<u32>,
    pub counts: Range<u32>,
}

#[derive(Default)]
pub(super) struct StepPlan {
    pub emitters: Vec<ListedEmitter>,
    pub targets: Vec<ReadbackTarget>,
    pub births: Vec<BirthRequest>,
    pub triggers: Vec<ListedTrigger>,
    pub batches: Vec<Batch>,
    pub generations: Vec<Generation>,
    pub extra_readbacks: Vec<ExtraReadback>,
    /// The outcomes that hold debug words.
    pub debug_outcomes: u32,
    pub grid_slots: u32,
    /// Whether the particles of any grid collide with each other.
    pub has_contacts: bool,
    /// Whether a grid or some births were left out for want of room.
    pub overflows: bool,
    // `finish` fills these.
    pub spans: Vec<ListedSpan>,
    pub indices: Vec<u32>,
    pub pages: u32,
    pub scratch_rows: u32,

    max_rows: u32,
    grids: u32,
    /// Each listed emitter's batch.
    emitter_batches: Vec<u32>,
    batch_indices: HashMap<u64, u32>,
    spare_spans: Vec<Vec<ListedSpan>>,
}

fn rows_per_grid_slot(has_contacts: bool) -> u32 {
    GRID_ROWS + if has_contacts { CONTACT_ROWS } else { 0 }
}

impl StepPlan {
    /// Empties it, for a device whose buffers hold `max_bytes`.
    pub fn reset(&mut self, max_bytes: u64) {
        for Batch { mut spans, .. } in self.batches.drain(..).rev() {
            spans.clear();
            self.spare_spans.push(spans);
        }
        self.emitters.clear();
        self.targets.clear();
        self.births.clear();
        self.triggers.clear();
        self.generations.clear();
        self.extra_readbacks.clear();
        self.spans.clear();
        self.indices.clear();
        self.emitter_batches.clear();
        self.batch_indices.clear();
        (self.debug_outcomes, self.grid_slots, self.grids, self.overflows) = (0, 0, 0, false);
        self.has_contacts = false;
        self.max_rows = (max_bytes / 16).min(1 << 30) as u32;
    }

    /// Puts the emitter in the batch of its pooled program.
    #[inline]
    pub fn join_batch(&mut self, emitter: &mut EmitterState) {
        let Program::Pooled(program) = &emitter.compiled.program else { return };
        // The batches come in the same order from step to step, so the last index usually holds.
        if self
            .batches
            .get(emitter.batch as usize)
            .is_none_or(|batch| batch.key != Some(program.batch_key))
        {
            let work = || BatchWork::Update(emitter.compiled.clone());
            emitter.batch = self.find_batch(program.batch_key, emitter.compiled.generation, work);
        }
    }

    /// Puts the emitter in a batch of its own.
    pub fn add_own_passes(&mut self, emitter: &mut EmitterState, passes: Box<dyn OwnPasses>) {
        emitter.batch = self.push_batch(None, emitter.compiled.generation, BatchWork::Own(passes));
    }

    #[cold]
    fn find_batch(&mut self, key: u64, generation: usize, work: impl FnOnce() -> BatchWork) -> u32 {
        self.batch_indices.get(&key).copied().unwrap_or_else(|| {
            let index = self.push_batch(Some(key), generation, work());
            self.batch_indices.insert(key, index);
            index
        })
    }

    fn push_batch(&mut self, key: Option<u64>, generation: usize, work: BatchWork) -> u32 {
        let spans = self.spare_spans.pop().unwrap_or_default();
        self.batches.push(Batch { key, generation, work, pages: 0..0, spans });
        self.generation(generation);
        self.batches.len() as u32 - 1
    }

    fn generation(&mut self, index: usize) -> &mut Generation {
        if self.generations.len() <= index {
            self.generations.resize_with(index + 1, Generation::default);
        }
        &mut self.generations[index]
    }

    /// Lists an emitter that has a batch, with its pages and the births from `first_birth` on.
    #[inline]
    pub fn add_emitter(
        &mut self,
        emitter: &mut EmitterState,
        owner: [u32; 2],
        step: u64,
        first_birth: usize,
        bounds: BirthBounds,
    ) {
        self.targets.push(ReadbackTarget {
            owner,
            serial: emitter.serial,
            row: emitter.row,
            step,
            bounds,
        });
        self.list(emitter, step, first_birth);
        emitter.flags = 0;
    }

    /// Lists an emitter's pages for drawing alone.
    pub fn add_drawn(&mut self, emitter: &mut EmitterState, step: u64) {
        if self.batches.is_empty() {
            self.push_batch(Some(DRAWN_BATCH), 0, BatchWork::None);
        }
        emitter.batch = 0;
        self.list(emitter, step, 0);
    }

    #[inline]
    fn list(&mut self, emitter: &mut EmitterState, step: u64, first_birth: usize) {
        emitter.listed = self.emitters.len() as u32;
        let batch = &mut self.batches[emitter.batch as usize];
        self.emitter_batches.push(emitter.batch);
        self.emitters.push(ListedEmitter {
            row: emitter.row,
            flags: emitter.flags | u32::from(emitter.teleports) << EMITTER_TELEPORTS_SHIFT,
            step: step as u32,
            time: (step as f64 / STEPS_PER_SECOND as f64) as f32,
            first_page: batch.pages.end,
            page_count: emitter.pages.pages(),
            first_births: first_birth as u32,
            births_count: (self.births.len() - first_birth) as u32,
            id_limit: emitter.pages.id_limit() as u32,
            ..ListedEmitter::default()
        });
        for span in emitter.pages.spans() {
            let (first_page, first_id) = (batch.pages.end, span.first_id as u32);
            batch.spans.push(ListedSpan {
                first_page,
                row: span.row,
                first_id,
                emitter: emitter.listed,
            });
            batch.pages.end += span.pages;
        }
    }

    /// Asks for the children of one of the next emitter's events. `row` is the event's in its parameter block.
    pub fn add_parent_event(&mut self, generation: usize, row: u32, listed_parent: u32) {
        let index = self.births.len() as u32;
        self.generation(generation).events.push(index);
        self.births.push(BirthRequest::for_children(row, listed_parent, 0));
    }

    /// Has a listed emitter's births numbered only once its parents have been stepped.
    pub fn admit_after_parents(&mut self, emitter: &EmitterState) {
        self.emitters[emitter.listed as usize].flags |= EMITTER_HAS_PARENTS;
        self.generation(emitter.compiled.generation).emitters.push(emitter.listed);
    }

    /// Gives a listed emitter a neighbour grid.
    pub fn add_grid(&mut self, emitter: &EmitterState) {
        let listed = &mut self.emitters[emitter.listed as usize];
        let slots = listed.page_count * PAGE_SLOTS;
        let has_contacts = self.has_contacts || emitter.compiled.has_contacts;
        let rows = u64::from(rows_per_grid_slot(has_contacts)) * u64::from(self.grid_slots + slots);
        if self.grids == MAX_GRIDS || rows > self.max_rows.into() {
            self.overflows |= slots > 0;
        } else if slots > 0 {
            (self.grids, self.has_contacts) = (self.grids + 1, has_contacts);
            (listed.grid, listed.first_grid_slot) = (self.grids, self.grid_slots);
            self.grid_slots += slots;
        }
    }

    pub fn grid_key_bits(&self) -> u32 {
        CELL_KEY_BITS + self.grids.next_power_of_two().ilog2()
    }

    /// Gives a listed emitter's hook kernels room for their calls of `debug`, and reads that back.
    pub fn add_debug_words(&mut self, emitter: &EmitterState) {
        let bytes = (emitter.compiled.debug_sites().len() * DEBUG_WORDS * 4) as u64;
        let first = u64::from(self.debug_outcomes) * OUTCOME_BYTES;
        self.emitters[emitter.listed as usize].debug = self.debug_outcomes;
        self.debug_outcomes += bytes.div_ceil(OUTCOME_BYTES) as u32;
        self.extra_readbacks.push(ExtraReadback {
            listed: emitter.listed,
            buffer: None,
            bytes: first..first + bytes,
        });
    }

    /// Reads part of a simulator's own buffer back with a listed emitter's counters.
    pub fn read_back(&mut self, emitter: &EmitterState, buffer: &wgpu::Buffer, bytes: Range<u64>) {
        self.extra_readbacks.push(ExtraReadback {
            listed: emitter.listed,
            buffer: Some(buffer.clone()),
            bytes,
        });
    }

    /// Lays the batches' pages end to end, and gives the parent events their rows of the scratch buffer.
    pub fn finish(&mut self) {
        self.pages = 0;
        for batch in &mut self.batches {
            let first = self.pages;
            self.pages += batch.pages.end;
            batch.pages = first..self.pages;
            self.spans.extend(
                batch
                    .spans
                    .iter()
                    .map(|span| ListedSpan { first_page: first + span.first_page, ..*span }),
            );
        }
        if self.batches.len() > 1 {
            for (listed, batch) in self.emitters.iter_mut().zip(&self.emitter_batches) {
                listed.first_page += self.batches[*batch as usize].pages.start;
            }
        }
        for extra in self.extra_readbacks.iter_mut().filter(|extra| extra.buffer.is_none()) {
            let offset = u64::from(self.pages) * OUTCOME_BYTES;
            extra.bytes = extra.bytes.start + offset..extra.bytes.end + offset;
            self.emitters[extra.listed as usize].debug += self.pages;
        }
        self.drop_births_past_the_limit();
        self.place_parent_events();
    }

    fn drop_births_past_the_limit(&mut self) {
        let limit = (u64::from(self.max_rows) * 16 / BIRTHS_BYTES) as u32;
        if self.births.len() > limit as usize {
            self.overflows = true;
            self.births.truncate(limit as usize);
            for listed in &mut self.emitters {
                listed.births_count =
                    listed.births_count.min(limit.saturating_sub(listed.first_births));
            }
        }
    }

    fn place_parent_events(&mut self) {
        self.scratch_rows = rows_per_grid_slot(self.has_contacts) * self.grid_slots;
        for generation in &mut self.generations {
            let (first_event, first_count) = (self.indices.len() as u32, self.scratch_rows);
            for &index in &generation.events {
                let Some(request) = self.births.get_mut(index as usize) else { break };
                let [row, parent, ..]: [u32; 4] = bytemuck::cast(*request);
                let end = self.scratch_rows + self.emitters[parent as usize].page_count;
                if end > self.max_rows {
                    (self.overflows, *request) = (true, bytemuck::Zeroable::zeroed());
                    continue;
                }
                *request = BirthRequest::for_children(row, parent, self.scratch_rows);
                self.scratch_rows = end;
                self.indices.push(index);
            }
            generation.counts = first_count..self.scratch_rows;
            generation.listed_events = first_event..self.indices.len() as u32;
            self.indices.extend(&generation.emitters);
            generation.listed_emitters = generation.listed_events.end..self.indices.len() as u32;
        }
    }
}
