//! The simulation's buffers, and the list of compute passes that makes up a step.

use std::{ops::Range, sync::Arc};

use bytemuck::cast_slice;
use glam::Vec3;
use wgpu::BufferUsages;

use super::{
    plan::{BatchWork, Generation, PassContext, PoolBuffers, StepPlan},
    readback::{ReadbackSources, Readbacks},
};
use crate::{
    compile::{Program, SharedPipelines},
    gpu::{ComputeStage, GrowableBuffer, Heap, Pass, PassRecorder, Uploader},
    gpu_util,
    records::{
        BIRTHS_BYTES, CONTACT_SUBSTEPS, DispatchRange, EMITTER_BYTES, EMITTERS_PER_GROUP,
        OUTCOME_BYTES, PAGE_BYTES, PAGE_SLOTS, PREPARE_THREADS, PageMove, PrepareDispatch,
    },
    sort::SortBuffers,
    timer::Timer,
};

/// The passes that every step may have, and those that each generation adds besides its batches.
const FIXED_PASSES: usize = 7 + CONTACT_SUBSTEPS as usize;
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
    births: GrowableBuffer,
    /// The neighbour grids, and then the counts of children.
    scratch: GrowableBuffer,
    outcomes: GrowableBuffer,
    dead_pages: GrowableBuffer,
    simulator_uniforms: GrowableBuffer,
    grid_slot_count: wgpu::Buffer,
    grid_pairs: Option<SortBuffers>,
}

/// All of the simulation that lives on the GPU.
pub(crate) struct GpuState {
    pub uploader: Uploader,
    pub buffers: Buffers,
    pub heap: Heap,
    pub(super) readbacks: Readbacks,
    /// With it, each pass is timed.
    pub timer: Option<Timer>,
    pipelines: Arc<SharedPipelines>,
    /// Its buffer keeps the last list of emitters and spans, which `listing` describes.
    step_recorder: PassRecorder,
    listing: PrepareDispatch,
    view_recorder: PassRecorder,
    /// For scattering parameters and repacking the pool.
    upkeep_recorder: PassRecorder,
}

fn over(items: &Range<u32>) -> DispatchRange {
    DispatchRange { first: items.start, count: items.len() as u32, ..DispatchRange::default() }
}

fn slots(pages: &Range<u32>) -> u64 {
    pages.len() as u64 * u64::from(PAGE_SLOTS)
}

impl GpuState {
    pub fn new(device: &wgpu::Device, pipelines: Arc<SharedPipelines>) -> Self {
        let storage = |label| GrowableBuffer::new(device, label, BufferUsages::STORAGE);
        let count_usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let uniform_usage = BufferUsages::STORAGE | BufferUsages::UNIFORM;
        Self {
            uploader: Uploader::new(device),
            buffers: Buffers {
                pool: storage("particle pool"),
                counters: storage("counters"),
                instance_table: storage("instance table"),
                emitter_table: storage("emitter table"),
                emitters: storage("listed emitters"),
                pages: storage("listed pages"),
                births: storage("births"),
                scratch: storage("grids and children"),
                outcomes: storage("outcomes"),
                dead_pages: storage("dead pages"),
                simulator_uniforms: GrowableBuffer::new(
                    device,
                    "simulator uniforms",
                    uniform_usage,
                ),
                grid_slot_count: gpu_util::buffer(device, "grid slot count", 4, count_usage),
                grid_pairs: None,
            },
            heap: Heap::new(device),
            readbacks: Readbacks::default(),
            timer: None,
            pipelines,
            step_recorder: PassRecorder::new(device, "step upload"),
            listing: PrepareDispatch::default(),
            view_recorder: PassRecorder::new(device, "view upload"),
            upkeep_recorder: PassRecorder::new(device, "upkeep upload"),
        }
    }

    /// The memory of all its buffers.
    pub fn bytes(&self) -> u64 {
        let it = &self.buffers;
        let lasting =
            [&it.pool, &it.counters, &it.instance_table, &it.emitter_table, &self.heap.buffer];
        let working =
            [&it.emitters, &it.pages, &it.births, &it.scratch, &it.outcomes, &it.dead_pages];
        let pairs = it.grid_pairs.as_ref().map_or(0, |pairs| 2 * pairs.input().size());
        let buffers = lasting.into_iter().chain(working).map(|it| it.buffer.size());
        buffers.sum::<u64>() + pairs + self.step_recorder.uploaded().size()
    }

    /// Uploads what is new in the heap, and writes the parameters that have changed in place.
    pub fn flush_heap(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let (heap, updates) = self.heap.flush(&mut self.uploader, encoder);
        if updates.is_empty() {
            return;
        }
        let (data, count) = ([cast_slice(updates)], updates.len() as u32);
        let uploaded = self.upkeep_recorder.reserve(&self.uploader.device, &data, 1);
        let scatter =
            self.pipelines.scatter().dispatch(count.into(), over(&(0..count)), &[&uploaded, heap]);
        let labels = ("set parameters", self.timer.as_ref());
        self.upkeep_recorder.record(
            (&mut self.uploader, encoder),
            labels,
            &data,
            &[scatter.into()],
        );
        updates.clear();
    }

    /// Moves the pool's `pages` to a new buffer of `bytes`.
    pub fn repack(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        moves: &[PageMove],
        pages: u32,
        bytes: u64,
    ) {
        let (device, buffers) = (self.uploader.device.clone(), &mut self.buffers);
        let old = buffers.pool.replace(&device, bytes);
        self.step_recorder.release_buffers();
        self.view_recorder.release_buffers();
        if pages == 0 {
            // No step will come to fit these to their work.
            let Buffers { scratch, pages, outcomes, emitters, births, .. } = buffers;
            [scratch, pages, outcomes, emitters, births]
                .into_iter()
                .for_each(|it| it.fit(&device, 0));
            buffers.grid_pairs = None;
            return;
        }
        let data = [cast_slice(moves)];
        let uploaded = self.upkeep_recorder.reserve(&device, &data, 1);
        let uniforms = DispatchRange { table_length: moves.len() as u32, ..over(&(0..pages)) };
        let mut repack = self.pipelines.repack().dispatch(
            slots(&(0..pages)),
            uniforms,
            &[&uploaded, &old, &buffers.pool.buffer],
        );
        repack.caches_bind_group = false;
        let labels = ("repack the pool", self.timer.as_ref());
        self.upkeep_recorder.record((&mut self.uploader, encoder), labels, &data, &[repack.into()]);
    }

    /// Sizes the lists for `plan`, and notes where its tables will lie in the upload.
    fn lay_out<'a>(&mut self, plan: &'a StepPlan, level: u32) -> [&'a [u8]; 5] {
        let device = &self.uploader.device;
        self.buffers.emitters.fit(device, plan.emitters.len() as u64 * EMITTER_BYTES);
        self.buffers.pages.fit(device, u64::from(plan.pages) * PAGE_BYTES);
        let data = [
            cast_slice(&plan.emitters),
            cast_slice(&plan.spans),
            cast_slice(&plan.births),
            cast_slice(&plan.poses),
            cast_slice(&plan.indices),
        ];
        let first_row =
            |part: usize| data[..part].iter().map(|it: &&[u8]| it.len() as u32 / 16).sum();
        self.listing = PrepareDispatch {
            emitter_count: plan.emitters.len() as u32,
            page_count: plan.pages,
            spans: first_row(1),
            span_count: plan.spans.len() as u32,
            births: first_row(2),
            poses: first_row(3),
            level,
            flag_mask: u32::MAX,
            ..PrepareDispatch::default()
        };
        data
    }

    /// Records one step. `level` is the address of the level's colliders.
    pub(super) fn step(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &mut StepPlan,
        level: u32,
    ) {
        let device = self.uploader.device.clone();
        self.fit_step_buffers(encoder, plan);
        self.record_own_passes(encoder, plan);
        let data = self.lay_out(plan, level);
        let max_passes =
            FIXED_PASSES + plan.generations.len() * PASSES_PER_GENERATION + plan.batches.len();
        let uploaded = self.step_recorder.reserve(&device, &data, max_passes);
        let step = StepPasses {
            plan,
            pipelines: &self.pipelines,
            buffers: &self.buffers,
            heap: &self.heap.buffer.buffer,
            uploaded: &uploaded,
            listing: self.listing,
            first_index: data[..4].iter().map(|it| it.len() as u32 / 4).sum(),
        };
        let labels = ("step particles", self.timer.as_ref());
        self.step_recorder.record((&mut self.uploader, encoder), labels, &data, &step.list());
        // A view that uses this list again must not reset what this step has reset.
        self.listing.flag_mask = 0;

        let Buffers { counters, dead_pages, outcomes, .. } = &self.buffers;
        let sources = ReadbackSources {
            counters: &counters.buffer,
            dead_pages: &dead_pages.buffer,
            outcomes: &outcomes.buffer,
        };
        self.readbacks.request(&device, encoder, sources, plan);
        if plan.debug_outcomes > 0 {
            let [offset, bytes] =
                [plan.pages, plan.debug_outcomes].map(|count| u64::from(count) * OUTCOME_BYTES);
            encoder.clear_buffer(&outcomes.buffer, offset, Some(bytes));
        }
    }

    fn fit_step_buffers(&mut self, encoder: &mut wgpu::CommandEncoder, plan: &StepPlan) {
        let (device, buffers, slots) = (&self.uploader.device, &mut self.buffers, plan.grid_slots);
        buffers.births.fit(device, plan.births.len() as u64 * BIRTHS_BYTES);
        buffers.scratch.fit(device, u64::from(plan.scratch_rows) * 16);
        buffers.outcomes.fit(device, u64::from(plan.pages + plan.debug_outcomes) * OUTCOME_BYTES);
        buffers.dead_pages.fit(device, Readbacks::dead_pages_bytes(plan.pages));
        buffers
            .grid_pairs
            .take_if(|pairs| pairs.capacity() < slots || pairs.capacity() / 8 > slots + 4096);
        if slots > 0 {
            let count = &buffers.grid_slot_count;
            buffers.grid_pairs.get_or_insert_with(|| {
                self.pipelines.sorter().buffers(device, slots + slots / 4, count)
            });
            self.uploader.write(encoder, count, 0, bytemuck::bytes_of(&slots));
        }
    }

    fn record_own_passes(&mut self, encoder: &mut wgpu::CommandEncoder, plan: &StepPlan) {
        for batch in &plan.batches {
            let BatchWork::Own(passes) = &batch.work else { continue };
            Timer::measure(self.timer.as_ref(), encoder, passes.label(), |encoder| {
                let (uploader, uniforms) =
                    (&mut self.uploader, &mut self.buffers.simulator_uniforms);
                passes.record(PassContext {
                    uploader,
                    encoder,
                    pipelines: &self.pipelines,
                    uniforms,
                });
            });
        }
    }

    /// Uploads a list of emitters and pages for views, where the last step's does not serve.
    pub(super) fn list_for_views(&mut self, encoder: &mut wgpu::CommandEncoder, plan: &StepPlan) {
        let data = self.lay_out(plan, 0);
        self.step_recorder.reserve(&self.uploader.device, &data, 0);
        self.step_recorder.record((&mut self.uploader, encoder), ("list pages", None), &data, &[]);
    }

    /// Fills `emitters` and `pages` for a view around `origin`. `view_data` is as `prepare.wgsl` describes it.
    pub fn prepare_view(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        origin: Vec3,
        view_data: [&[u8]; 2],
    ) {
        let uploaded = self.view_recorder.reserve(&self.uploader.device, &view_data, 1);
        let uniforms = PrepareDispatch {
            view_origin: origin,
            view_poses: view_data[0].len() as u32 / 16,
            ..self.listing
        };
        let (listed, heap) = (self.step_recorder.uploaded(), &self.heap.buffer.buffer);
        let prepare = self.buffers.prepare(
            self.pipelines.prepare_view(),
            uniforms,
            [listed, heap, &uploaded],
        );
        let labels = ("prepare view", self.timer.as_ref());
        self.view_recorder.record((&mut self.uploader, encoder), labels, &view_data, &[prepare]);
    }
}

impl Buffers {
    fn prepare<'a>(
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
struct StepPasses<'a> {
    plan: &'a StepPlan,
    pipelines: &'a SharedPipelines,
    buffers: &'a Buffers,
    heap: &'a wgpu::Buffer,
    uploaded: &'a wgpu::Buffer,
    listing: PrepareDispatch,
    /// The word of `uploaded` at which the plan's indices start.
    first_index: u32,
}

impl<'a> StepPasses<'a> {
    /// The passes of a step, in order. Those with no work are left out.
    fn list(&self) -> Vec<Pass<'a>> {
        let buffers = [self.uploaded, self.heap, &self.buffers.births.buffer];
        let mut passes =
            vec![self.buffers.prepare(self.pipelines.prepare_step(), self.listing, buffers)];
        passes.extend(self.neighbors().into_iter().flatten());
        for (index, generation) in self.plan.generations.iter().enumerate() {
            passes.extend(self.children(generation).into_iter().flatten());
            let batches = self.plan.batches.iter().filter(|batch| batch.generation == index);
            passes.extend(batches.filter_map(|batch| self.update(&batch.work, &batch.pages)));
        }
        passes.push(self.reduce_counters());
        passes
    }

    fn pool(&self) -> PoolBuffers<'a> {
        let Buffers { pool, pages, emitters, .. } = self.buffers;
        PoolBuffers { pool: &pool.buffer, pages: &pages.buffer, emitters: &emitters.buffer }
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
            BatchWork::Own(passes) => passes.export(listed.clone(), self.pool()).map(Pass::from),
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
