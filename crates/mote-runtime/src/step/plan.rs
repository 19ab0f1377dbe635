//! Lays out one step of every instance as flat tables, in batches that share a pipeline.

use std::{collections::HashMap, ops::Range, sync::Arc};

use mote_kernel::DEBUG_WORDS;

use crate::{
    InstanceId, Transform,
    clock::STEPS_PER_SECOND,
    full::{Buffers, Setting, TOTALS, Task},
    instance::{Bounds, Turn},
    loading::{FullProgram, LoadedEmitter},
    records::{Births, OUTCOME_BYTES, PAGE_SLOTS, Run, Span},
};

/// A grid's number and a cell's key share the 32 bits of a sort key.
const MOST_GRIDS: u32 = 1 << (32 - CELL_KEY_BITS);
const CELL_KEY_BITS: u32 = 22;
const GRID_LISTS: u32 = 4;

/// Runs and their pages, as `list_pages` takes them.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub runs: Vec<Run>,
    pub spans: Vec<Span>,
    pub pages: u32,
}

impl Listing {
    /// Adds a run, and gives its record to be completed.
    pub fn add(&mut self, run: &crate::instance::Run, instance_seed: u32, step: u64) -> &mut Run {
        let record = run.list(&mut self.spans, self.runs.len() as u32, self.pages, instance_seed);
        self.pages += record.page_count;
        let time = (step as f64 / STEPS_PER_SECOND as f64) as f32;
        self.runs.push_mut(Run { step: step as u32, time, ..record })
    }
}

/// Whose figures an entry of a report holds.
#[derive(Debug)]
pub(crate) struct Owner {
    pub instance: InstanceId,
    pub index: usize,
    pub serial: u64,
    pub bounds: Bounds,
    pub spans: Range<usize>,
    pub pages: Range<u32>,
    pub step: u64,
    /// Its words among the report's notes.
    pub notes: Range<usize>,
}

/// Pages that one dispatch steps.
#[derive(Debug)]
pub(super) struct StepBatch {
    pub pipeline: wgpu::ComputePipeline,
    pub textures: Option<wgpu::BindGroup>,
    pub pages: Range<u32>,
}

/// One run of a full kernel.
#[derive(Debug)]
pub(super) struct FullTurn {
    pub program: Arc<FullProgram>,
    pub task: Task,
    pub setting: Setting,
    pub pages: Range<u32>,
}

/// Words that go back to the CPU with the report.
#[derive(Debug)]
pub(super) struct Note {
    /// `None` stands for the outcomes.
    pub buffer: Option<wgpu::Buffer>,
    pub offset: u64,
    pub bytes: u64,
}

/// The runs whose parents have all taken the step.
#[derive(Debug, Default)]
pub(super) struct Generation {
    pub runs: Range<u32>,
    pub links: Range<u32>,
    /// The scratch entries of those links.
    pub entries: Range<u32>,
    pub batches: Vec<StepBatch>,
    pub full_turns: Vec<FullTurn>,
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub listing: Listing,
    pub(super) owners: Vec<Owner>,
    pub(super) births: Vec<Births>,
    /// The index in `births` of each link.
    pub(super) links: Vec<u32>,
    pub(super) generations: Vec<Generation>,
    pub(super) notes: Vec<Note>,
    /// The outcomes that hold debug words, after those of the pages.
    pub(super) debug_outcomes: u32,
    grids: u32,
    pub(super) grid_key_bits: u32,
    pub(super) grid_slots: u32,
    /// The rows of the scratch buffer: the grids' lists, then the links' entries.
    pub(super) scratch_rows: u32,
    /// Whether a grid or some births were left out for want of room.
    pub overflows: bool,
}

impl Plan {
    /// `turns` has each instance's together, and points into `scheduled`.
    pub fn new(turns: &[Turn<'_>], scheduled: &[Births], most_scratch_rows: u32) -> Self {
        let mut order: Vec<_> = (0..turns.len()).collect();
        order.sort_by_cached_key(|&turn| {
            let emitter = &turns[turn].run.emitter;
            (emitter.generation, emitter.program.linked.hash, emitter.tier)
        });
        let mut plan = Self::default();
        plan.listing.runs.reserve(turns.len());
        plan.owners.reserve(turns.len());
        for &turn in &order {
            plan.add_run(&turns[turn], most_scratch_rows);
        }
        plan.scratch_rows = GRID_LISTS * plan.grid_slots;
        plan.grid_key_bits = CELL_KEY_BITS + plan.grids.next_power_of_two().ilog2();

        let has_links = turns.iter().any(|turn| !turn.run.links.is_empty());
        let parents =
            plan.owners.iter().zip(0..).filter(|(owner, _)| has_links && !owner.pages.is_empty());
        let parents: HashMap<_, u32> =
            parents.map(|(owner, run)| ((owner.instance, owner.index), run)).collect();
        let mut first = 0;
        let generation_of = |turn: &usize| turns[*turn].run.emitter.generation;
        for members in order.chunk_by(|a, b| generation_of(a) == generation_of(b)) {
            let runs = first..first + members.len() as u32;
            let (first_link, first_entry) = (plan.links.len() as u32, plan.scratch_rows);
            let (mut batches, mut full_turns) = (Vec::<StepBatch>::new(), Vec::new());
            for (turn, run) in members.iter().map(|turn| &turns[*turn]).zip(runs.clone()) {
                let parent = |index| parents.get(&(turn.instance, index)).copied();
                plan.add_births(turn, run, scheduled, parent, most_scratch_rows);
                plan.add_notes(turn, run as usize);
                let LoadedEmitter { pipeline, textures, full, local, .. } = &*turn.run.emitter;
                let pages = plan.owners[run as usize].pages.clone();
                if let Some((program, task)) = full.clone().zip(turn.work.task.clone()) {
                    let place = if *local { Transform::IDENTITY } else { turn.work.poses[1] };
                    let setting = Setting {
                        stretch: program.stretch,
                        step: turn.step,
                        seed: plan.listing.runs[run as usize].seed,
                        place,
                    };
                    full_turns.push(FullTurn { program, task, setting, pages });
                    continue;
                }
                match batches.last_mut() {
                    Some(last)
                        if (&last.pipeline, &last.textures, last.pages.end)
                            == (pipeline, textures, pages.start) =>
                    {
                        last.pages.end = pages.end;
                    }
                    _ => batches.push(StepBatch {
                        pipeline: pipeline.clone(),
                        textures: textures.clone(),
                        pages,
                    }),
                }
            }
            first = runs.end;
            let (links, entries) =
                (first_link..plan.links.len() as u32, first_entry..plan.scratch_rows);
            plan.generations.push(Generation { runs, links, entries, batches, full_turns });
        }
        plan
    }

    fn add_run(&mut self, turn: &Turn<'_>, most_scratch_rows: u32) {
        let first_span = self.listing.spans.len();
        let record = self.listing.add(turn.run, turn.seed, turn.step);
        [record.start_pose, record.pose] = turn.work.poses.map(Into::into);
        record.flags = turn.work.flags;
        let slots = record.page_count * PAGE_SLOTS;
        if turn.run.emitter.has_neighbors && slots > 0 {
            if self.grids < MOST_GRIDS
                && GRID_LISTS * (self.grid_slots + slots) <= most_scratch_rows
            {
                self.grids += 1;
                (record.grid, record.first_grid_slot) = (self.grids, self.grid_slots);
                self.grid_slots += slots;
            } else {
                self.overflows = true;
            }
        }
        let pages = record.first_page..record.first_page + record.page_count;
        self.owners.push(Owner {
            instance: turn.instance,
            index: turn.work.index,
            serial: turn.run.serial,
            bounds: turn.run.bounds(),
            spans: first_span..self.listing.spans.len(),
            pages,
            step: turn.step,
            notes: 0..0,
        });
    }

    /// Must be called for each run in order, once all are listed.
    fn add_notes(&mut self, turn: &Turn<'_>, run: usize) {
        let first = run.checked_sub(1).map_or(0, |before| self.owners[before].notes.end);
        let mut words = turn.run.emitter.debug_sites().len() * DEBUG_WORDS;
        let bytes = words as u64 * 4;
        if let Some(task) = &turn.work.task {
            let buffer = Some(task.buffers.state.clone());
            self.notes.push(Note { buffer: buffer.clone(), offset: 0, bytes: TOTALS as u64 * 4 });
            self.notes.push(Note { buffer, offset: Buffers::DEBUG_OFFSET, bytes });
            words += TOTALS;
        } else if words > 0 {
            let outcome = self.listing.pages + self.debug_outcomes;
            self.listing.runs[run].debug = outcome;
            self.debug_outcomes += bytes.div_ceil(OUTCOME_BYTES) as u32;
            self.notes.push(Note {
                buffer: None,
                offset: u64::from(outcome) * OUTCOME_BYTES,
                bytes,
            });
        }
        self.owners[run].notes = first..first + words;
    }

    fn add_births(
        &mut self,
        turn: &Turn<'_>,
        run: u32,
        scheduled: &[Births],
        run_of_parent: impl Fn(usize) -> Option<u32>,
        most_scratch_rows: u32,
    ) {
        let first = self.births.len() as u32;
        let rows = (self.births.len() + turn.work.births.len() + turn.run.links.len())
            * size_of::<Births>()
            / 16;
        if rows > most_scratch_rows as usize {
            self.overflows = true;
            return;
        }
        self.births.extend_from_slice(&scheduled[turn.work.births.clone()]);
        for (link, &place) in turn.run.emitter.links.iter().zip(&turn.run.links) {
            let parent_run =
                run_of_parent(link.parent).filter(|_| turn.work.takes_children && link.most > 0);
            let Some(parent_run) = parent_run else { continue };
            let events = self.scratch_rows;
            let end = events + self.listing.runs[parent_run as usize].page_count;
            if end > most_scratch_rows {
                self.overflows = true;
                continue;
            }
            self.scratch_rows = end;
            self.links.push(self.births.len() as u32);
            self.births.push(Births { link: place, parent_run, events, ..Births::default() });
        }
        let record = &mut self.listing.runs[run as usize];
        (record.first_births, record.births_count) = (first, self.births.len() as u32 - first);
    }
}
