//! One fixed step of all instances, on the GPU.
//!
//! The runs' pages are listed, and neighbour grids built. Then each generation counts its parents'
//! children, admits its births and takes the step. Last, a census reports to the CPU.

mod dispatch;
mod plan;
mod report;
pub(crate) mod shaders;

use std::sync::OnceLock;

pub(crate) use dispatch::Stage;
use dispatch::{Dispatch, Dispatcher};
use plan::{FullTurn, StepBatch};
pub(crate) use plan::{Listing, Plan};
pub(crate) use report::Reports;
use wgpu::BufferUsages;

use crate::{
    full::FullStepper,
    memory::{Heap, Table, Uploader},
    records::{GROUP_THREADS, Move, OUTCOME_BYTES, PAGE_BYTES, PAGE_SLOTS},
    sort::{SortBuffers, Sorter},
    timer::Timer,
    wiring::{
        self,
        Slot::{Read, Write},
    },
};

/// The buffers that last from step to step.
pub(crate) struct State {
    pub pool: Table,
    pub tallies: Table,
    pub heap: Heap,
}

/// The stages that few effects need, built when one first does.
#[derive(Default)]
struct RareStages {
    repack: OnceLock<[Stage; 1]>,
    children: OnceLock<[Stage; 2]>,
    grid: OnceLock<([Stage; 3], Sorter)>,
    full: Option<FullStepper>,
}

pub(crate) struct Stepper {
    pub uploader: Uploader,
    pub state: State,
    pub reports: Reports,
    pub step_layout: wgpu::BindGroupLayout,
    pub pages: Table,
    pub runs: Table,
    spans: Table,
    births: Table,
    links: Table,
    scratch: Table,
    outcomes: Table,
    report: Table,
    grid_count: wgpu::Buffer,
    grid_pairs: Option<SortBuffers>,
    pub dispatcher: Dispatcher,
    list_pages: Stage,
    admit: Stage,
    census: Stage,
    rare: RareStages,
}

impl Stepper {
    pub fn new(device: &wgpu::Device) -> Self {
        let table = |label| Table::new(device, label, BufferUsages::STORAGE);
        let [list_pages] =
            Stage::all(device, shaders::LIST_PAGES, ["list_pages"], &[Read, Read, Read, Write]);
        let [admit] = Stage::all(device, shaders::ADMIT, ["admit"], &[Write; 4]);
        let [census] = Stage::all(
            device,
            shaders::CENSUS,
            ["census"],
            &[Read, Read, Write, Write, Write, Read],
        );
        Self {
            uploader: Uploader::new(device),
            state: State {
                pool: table("particle pool"),
                tallies: table("tallies"),
                heap: Heap::new(device),
            },
            reports: Reports::default(),
            step_layout: Stage::layout(
                device,
                "step",
                &[Write, Read, Read, Read, Read, Read, Read, Write],
            ),
            pages: table("pages"),
            runs: table("runs"),
            spans: table("spans"),
            births: table("births"),
            links: table("links"),
            scratch: table("grids and children"),
            outcomes: table("outcomes"),
            report: table("report"),
            grid_count: wiring::buffer(
                device,
                "grid slots",
                4,
                BufferUsages::STORAGE | BufferUsages::COPY_DST,
            ),
            grid_pairs: None,
            dispatcher: Dispatcher::new(device),
            list_pages,
            admit,
            census,
            rare: RareStages::default(),
        }
    }

    /// The memory of all its buffers.
    pub fn bytes(&self) -> u64 {
        let State { pool, tallies, heap } = &self.state;
        let lists = [&self.pages, &self.runs, &self.spans, &self.births, &self.links];
        let others = [pool, tallies, &heap.table, &self.scratch, &self.outcomes, &self.report];
        let pairs = self.grid_pairs.as_ref().map_or(0, |pairs| 2 * pairs.input().size());
        lists.into_iter().chain(others).map(|table| table.buffer.size()).sum::<u64>() + pairs
    }

    /// Moves the pool to a new buffer of `bytes`.
    pub fn repack(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        moves: &[Move],
        pages: u32,
        bytes: u64,
    ) {
        let device = self.uploader.device.clone();
        let old = self.state.pool.renew(&device, bytes);
        if pages == 0 {
            // No step will come to fit these to their work.
            [&mut self.scratch, &mut self.pages, &mut self.outcomes]
                .into_iter()
                .for_each(|it| it.fit(&device, 0));
            self.grid_pairs = None;
            return;
        }
        self.spans.fill(&mut self.uploader, encoder, moves);
        let build = || Stage::all(&device, shaders::REPACK, ["repack"], &[Read, Read, Write]);
        let [repack] = self.rare.repack.get_or_init(build);
        let buffers = [&self.spans.buffer, &old, &self.state.pool.buffer];
        let dispatch = repack.over(0..pages, PAGE_SLOTS, &buffers).searching(moves.len());
        self.dispatcher.encode(
            (&mut self.uploader, encoder),
            "repack the pool",
            &[dispatch],
            |_, _| {},
        );
    }

    /// Fills `pages` and `runs`, for drawing.
    pub fn list(&mut self, encoder: &mut wgpu::CommandEncoder, listing: &Listing) {
        let dispatch = self.upload_listing(encoder, listing);
        self.dispatcher.encode(
            (&mut self.uploader, encoder),
            "list drawn pages",
            &[dispatch],
            |_, _| {},
        );
    }

    fn upload_listing(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        listing: &Listing,
    ) -> Dispatch {
        self.spans.fill(&mut self.uploader, encoder, &listing.spans);
        self.runs.fill(&mut self.uploader, encoder, &listing.runs);
        self.pages.fit(&self.uploader.device, u64::from(listing.pages) * PAGE_BYTES);
        let buffers =
            [&self.spans, &self.runs, &self.state.tallies, &self.pages].map(|it| &it.buffer);
        self.list_pages.over(0..listing.pages, 1, &buffers).searching(listing.spans.len())
    }

    pub fn step(&mut self, encoder: &mut wgpu::CommandEncoder, plan: Plan) {
        let device = self.uploader.device.clone();
        let (run_count, page_count) = (plan.listing.runs.len(), plan.listing.pages);
        let report_bytes = Reports::bytes(run_count, page_count);
        let mut dispatches = vec![self.upload_listing(encoder, &plan.listing)];
        self.births.fill(&mut self.uploader, encoder, &plan.births);
        self.links.fill(&mut self.uploader, encoder, &plan.links);
        self.scratch.fit(&device, u64::from(plan.scratch_rows) * 16);
        self.outcomes.fit(&device, u64::from(page_count + plan.debug_outcomes) * OUTCOME_BYTES);
        self.report.fit(&device, report_bytes);
        dispatches.extend(self.build_grids(encoder, &plan).into_iter().flatten());
        self.run_full_kernels(encoder, &plan);

        let State { pool, tallies, heap } = &self.state;
        let [pool, tallies, heap, pages, runs] =
            [pool, tallies, &heap.table, &self.pages, &self.runs].map(|it| &it.buffer);
        let [births, links, scratch, outcomes, report] =
            [&self.births, &self.links, &self.scratch, &self.outcomes, &self.report]
                .map(|it| &it.buffer);
        for generation in plan.generations {
            if !generation.links.is_empty() {
                let [count, sum] = self.rare.children.get_or_init(|| {
                    let slots = [Read, Read, Read, Read, Read, Read, Write, Write];
                    Stage::all(
                        &device,
                        shaders::COUNT_CHILDREN,
                        ["count_children", "sum_children"],
                        &slots,
                    )
                });
                let buffers = [pool, pages, runs, heap, heap, links, births, scratch];
                dispatches
                    .push(count.over(generation.entries, 1, &buffers).searching(plan.links.len()));
                dispatches.push(sum.over(generation.links, GROUP_THREADS, &buffers));
            }
            dispatches.push(self.admit.over(generation.runs, 1, &[runs, births, tallies, report]));
            for StepBatch { pipeline, textures, pages: batch } in generation.batches {
                let stage = Stage {
                    label: "take_step",
                    layout: self.step_layout.clone(),
                    pipeline,
                    threads: PAGE_SLOTS,
                };
                let buffers = [pool, pages, runs, heap, heap, births, scratch, outcomes];
                dispatches.push_mut(stage.over(batch, PAGE_SLOTS, &buffers)).textures = textures;
            }
            for FullTurn { program, task, pages: batch, .. } in generation.full_turns {
                let sources = program.plan.drawn.stores.iter().map(|&store| task.result(store));
                let buffers: Vec<_> = [pool, pages, runs, heap, &task.buffers.state]
                    .into_iter()
                    .chain(sources)
                    .collect();
                let export =
                    program.export.as_ref().map(|stage| stage.over(batch, PAGE_SLOTS, &buffers));
                dispatches.extend(export.map(|export| export.searching(program.slots() as usize)));
            }
        }
        let buffers = [pages, runs, outcomes, tallies, report, pool];
        dispatches.push(self.census.over(0..page_count, 1, &buffers).searching(run_count));

        let sorting = self.rare.grid.get().zip(self.grid_pairs.as_ref());
        self.dispatcher.encode(
            (&mut self.uploader, encoder),
            "step particles",
            &dispatches,
            |label, pass| {
                if let Some(((_, sorter), pairs)) = sorting.filter(|_| label == "find_cells") {
                    sorter.sort(pass, pairs, plan.grid_slots, plan.grid_key_bits);
                }
            },
        );
        let notes = plan
            .notes
            .iter()
            .map(|note| (note.buffer.as_ref().unwrap_or(outcomes), note.offset, note.bytes));
        let parts: Vec<_> = [(report, 0, report_bytes)].into_iter().chain(notes).collect();
        self.reports.send((&device, encoder), &parts, plan.owners, plan.listing.spans);
        if plan.debug_outcomes > 0 {
            let [offset, bytes] =
                [page_count, plan.debug_outcomes].map(|count| u64::from(count) * OUTCOME_BYTES);
            encoder.clear_buffer(outcomes, offset, Some(bytes));
        }
    }

    /// Records the full kernels' own passes, which need nothing of the pool.
    fn run_full_kernels(&mut self, encoder: &mut wgpu::CommandEncoder, plan: &Plan) {
        for turn in plan.generations.iter().flat_map(|generation| &generation.full_turns) {
            let stepper =
                self.rare.full.get_or_insert_with(|| FullStepper::new(&self.uploader.device));
            Timer::measure(self.dispatcher.timer.as_ref(), encoder, "full_kernel", |encoder| {
                stepper.encode(
                    (&mut self.uploader, encoder),
                    &turn.program,
                    &turn.task,
                    &turn.setting,
                );
            });
        }
    }

    /// The dispatches on either side of the sort, if the step has any grid.
    fn build_grids(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &Plan,
    ) -> Option<[Dispatch; 3]> {
        let (device, slots) = (&self.uploader.device.clone(), plan.grid_slots);
        self.grid_pairs
            .take_if(|pairs| pairs.capacity() < slots || pairs.capacity() / 8 > slots + 4096);
        if slots == 0 {
            return None;
        }
        let ([find_cells, fill_cells, meet_neighbors], sorter) = self.rare.grid.get_or_init(|| {
            let slots = [Read, Read, Read, Read, Read, Write, Write];
            (
                Stage::all(
                    device,
                    shaders::BUILD_GRID,
                    ["find_cells", "fill_cells", "meet_neighbors"],
                    &slots,
                ),
                Sorter::new(device),
            )
        });
        let pairs = self
            .grid_pairs
            .get_or_insert_with(|| sorter.buffers(device, slots + slots / 4, &self.grid_count));
        self.uploader.write(encoder, &self.grid_count, 0, bytemuck::bytes_of(&slots));
        let [pool, pages, runs, heap, scratch] =
            [&self.state.pool, &self.pages, &self.runs, &self.state.heap.table, &self.scratch]
                .map(|it| &it.buffer);
        let with = |pairs| [pool, pages, runs, heap, heap, pairs, scratch];
        let sorted = with(pairs.output(plan.grid_key_bits));
        Some([
            find_cells.over(0..plan.listing.pages, PAGE_SLOTS, &with(pairs.input())),
            fill_cells.over(0..slots, 1, &sorted),
            meet_neighbors.over(0..slots, 1, &sorted),
        ])
    }
}
