//! The list of compute passes that makes up a step, and the buffers that they bind.

use std::ops::Range;

use super::plan::{BatchWork, Generation, PassContext, PoolBuffers, StepPlan};
use crate::{
    compile::{Program, SharedPipelines},
    gpu::{ComputeStage, GrowableBuffer, Heap, Pass},
    records::{
        CONTACT_SUBSTEPS, DispatchRange, EMITTERS_PER_GROUP, PAGE_SLOTS, PREPARE_THREADS,
        PrepareDispatch,
    },
    sort::SortBuffers,
};

/// The passes that every step may have, and those that each generation adds besides its batches.
const FIXED_PASSES: usize = 8 + CONTACT_SUBSTEPS as usize;
const PASSES_PER_GENERATION: usize = 3;

pub(crate) struct Buffers {
    // These last from step to step.
    pub pool: GrowableBuffer,
    pub counters: GrowableBuffer,
    pub instance_table: GrowableBuffer,
    pub emitter_table: GrowableBuffer,
    // `prepare_step` and `prepare_view` fill these two.
    pub emitters: GrowableBuffer,
    pub pages: GrowableBuffer,
    pub(super) births: GrowableBuffer,
    /// The neighbour grids, and then the counts of children.
    pub(super) scratch: GrowableBuffer,
    pub(super) outcomes: GrowableBuffer,
    pub(super) dead_pages: GrowableBuffer,
    pub(super) grid_slot_count: wgpu::Buffer,
    pub(super) grid_pairs: Option<SortBuffers>,
}

pub(super) fn max_passes(plan: &StepPlan) -> usize {
    FIXED_PASSES + plan.generations.len() * PASSES_PER_GENERATION + 2 * plan.batches.len()
}

pub(super) fn over(items: &Range<u32>) -> DispatchRange {
    DispatchRange { first: items.start, count: items.len() as u32, ..DispatchRange::default() }
}

pub(super) fn slots(pages: &Range<u32>) -> u64 {
    pages.len() as u64 * u64::from(PAGE_SLOTS)
}

impl Buffers {
    /// The pool, the pages, the emitters and `heap`.
    pub(super) fn with_particles<'a>(&'a self, heap: &'a Heap) -> [&'a wgpu::Buffer; 4] {
        [&self.pool, &self.pages, &self.emitters, &heap.buffer].map(|it| &it.buffer)
    }

    pub(super) fn prepare<'a>(
        &'a self,
        stage: &'a ComputeStage,
        uniforms: PrepareDispatch,
        [listed, heap, last]: [&'a wgpu::Buffer; 3],
    ) -> Pass<'a> {
        let [instance_table, emitter_table, counters, emitters, pages] = [
            &self.instance_table,
            &self.emitter_table,
            &self.counters,
            &self.emitters,
            &self.pages,
        ]
        .map(|it| &it.buffer);
        let threads = uniforms.emitter_count.div_ceil(EMITTERS_PER_GROUP) * PREPARE_THREADS
            + uniforms.page_count;
        stage
            .dispatch(
                threads.into(),
                uniforms,
                &[listed, instance_table, emitter_table, heap, counters, emitters, pages, last],
            )
            .into()
    }
}

/// Turns a plan into passes.
pub(super) struct StepPasses<'a> {
    pub plan: &'a StepPlan,
    pub pipelines: &'a SharedPipelines,
    pub buffers: &'a Buffers,
    pub heap: &'a wgpu::Buffer,
    pub uploaded: &'a wgpu::Buffer,
    pub listing: PrepareDispatch,
    /// The word of `uploaded` at which the plan's indices start.
    pub first_index: u32,
}

impl<'a> StepPasses<'a> {
    /// The passes of a step, in order. Those with no work are left out.
    pub fn list(&self) -> Vec<Pass<'a>> {
        let buffers = [self.uploaded, self.heap, &self.buffers.births.buffer];
        let mut passes =
            vec![self.buffers.prepare(self.pipelines.prepare_step(), self.listing, buffers)];
        passes.extend(self.neighbors().into_iter().flatten());
        for (index, generation) in self.plan.generations.iter().enumerate() {
            passes.extend(self.children(generation).into_iter().flatten());
            let batches = self.plan.batches.iter().filter(|batch| batch.generation == index);
            for batch in batches {
                if let BatchWork::Own(own) = &batch.work {
                    passes.push(own.simulate(self.own_context()));
                }
                passes.extend(self.update(&batch.work, &batch.pages));
            }
        }
        passes.push(self.reduce_counters());
        passes
    }

    fn pool(&self) -> PoolBuffers<'a> {
        let Buffers { pool, pages, emitters, .. } = self.buffers;
        PoolBuffers { pool: &pool.buffer, pages: &pages.buffer, emitters: &emitters.buffer }
    }

    fn own_context(&self) -> PassContext<'a> {
        let (births, scratch) = (&self.buffers.births.buffer, &self.buffers.scratch.buffer);
        PassContext {
            pipelines: self.pipelines,
            pool: self.pool(),
            heap: self.heap,
            births,
            scratch,
        }
    }

    /// Builds the neighbour grids, and works out flocking and contacts.
    fn neighbors(&self) -> Option<Vec<Pass<'a>>> {
        let (slot_count, key_bits) = (self.plan.grid_slots, self.plan.grid_key_bits());
        let pairs = self.buffers.grid_pairs.as_ref().filter(|_| slot_count > 0)?;
        let (PoolBuffers { pool, pages, emitters }, pipelines) = (self.pool(), self.pipelines);
        let with = |pairs| [pool, pages, emitters, self.heap, pairs, &self.buffers.scratch.buffer];
        let (all_pages, sorted) = (0..self.plan.pages, with(pairs.output(key_bits)));
        let each_slot = |stage: &'a ComputeStage, substep| {
            let uniforms =
                DispatchRange { first: substep, count: slot_count, ..DispatchRange::default() };
            stage.dispatch(slot_count.into(), uniforms, &sorted).into()
        };
        let mut passes = vec![
            pipelines
                .find_cells()
                .dispatch(slots(&all_pages), over(&all_pages), &with(pairs.input()))
                .into(),
            Pass::Custom(
                "sort_cells",
                Box::new(move |pass| pipelines.sorter().sort(pass, pairs, slot_count, key_bits)),
            ),
            each_slot(pipelines.fill_cells(), 0),
            each_slot(pipelines.flock(), 0),
        ];
        if self.plan.has_contacts {
            passes.push(each_slot(pipelines.list_contacts(), 0));
            passes.extend(
                (0..CONTACT_SUBSTEPS).map(|substep| each_slot(pipelines.solve_contacts(), substep)),
            );
        }
        Some(passes)
    }

    /// Counts and numbers the births that a generation's parents give it.
    fn children(&self, generation: &Generation) -> Option<[Pass<'a>; 3]> {
        let Generation { listed_emitters, listed_events, counts, .. } = generation;
        if listed_emitters.is_empty() {
            return None;
        }
        let (PoolBuffers { pool, pages, emitters }, pipelines) = (self.pool(), self.pipelines);
        let Buffers { births, scratch, counters, .. } = self.buffers;
        let with_table = |items, table: &Range<u32>| DispatchRange {
            table: self.first_index + table.start,
            table_length: table.len() as u32,
            ..over(items)
        };
        let counting =
            [pool, pages, emitters, self.heap, self.uploaded, &births.buffer, &scratch.buffer];
        let admitting = [self.uploaded, emitters, &births.buffer, &counters.buffer];
        let event_threads = listed_events.len() as u64 * u64::from(ComputeStage::GROUP_THREADS);
        Some([
            pipelines
                .count_children()
                .dispatch(counts.len() as u64, with_table(counts, listed_events), &counting)
                .into(),
            pipelines
                .sum_children()
                .dispatch(event_threads, with_table(listed_events, listed_events), &counting)
                .into(),
            pipelines
                .admit()
                .dispatch(
                    listed_emitters.len() as u64,
                    with_table(listed_emitters, listed_emitters),
                    &admitting,
                )
                .into(),
        ])
    }

    fn update(&self, work: &'a BatchWork, listed: &Range<u32>) -> Option<Pass<'a>> {
        match work {
            BatchWork::Own(passes) => {
                passes.export(listed.clone(), self.own_context()).map(Pass::from)
            }
            BatchWork::Update(emitter) => {
                let Program::Pooled(program) = &emitter.program else { return None };
                let PoolBuffers { pool, pages, emitters } = self.pool();
                let Buffers { births, scratch, outcomes, .. } = self.buffers;
                let buffers = [
                    pool,
                    pages,
                    emitters,
                    self.heap,
                    &births.buffer,
                    &scratch.buffer,
                    &outcomes.buffer,
                ];
                let mut dispatch = program.stage.dispatch(slots(listed), over(listed), &buffers);
                dispatch.textures = program.textures.as_ref();
                Some(dispatch.into())
            }
            BatchWork::None => None,
        }
    }

    fn reduce_counters(&self) -> Pass<'a> {
        let PoolBuffers { pool, pages, emitters } = self.pool();
        let Buffers { outcomes, counters, dead_pages, .. } = self.buffers;
        let uniforms = DispatchRange {
            table_length: self.listing.emitter_count,
            ..over(&(0..self.plan.pages))
        };
        let buffers =
            [pages, emitters, &outcomes.buffer, &counters.buffer, &dead_pages.buffer, pool];
        self.pipelines
            .reduce_counters()
            .dispatch(uniforms.count.max(uniforms.table_length).into(), uniforms, &buffers)
            .into()
    }
}
