//! The simulation's side of the GPU: it sizes the buffers, uploads the tables and records the passes.

use std::sync::Arc;

use bytemuck::cast_slice;
use glam::Vec3;
use wgpu::BufferUsages;

use super::{
    camera::KernelCamera,
    fluid::{FluidPasses, ScratchCache},
    passes::{Buffers, StepPasses, max_passes, over, slots},
    plan::{BatchWork, StepPlan},
    readback::{ReadbackSources, Readbacks},
};
use crate::{
    compile::SharedPipelines,
    draw::View,
    gpu::{GrowableBuffer, Heap, Pass, PassRecorder, Uploader},
    gpu_util,
    records::{
        BIRTHS_BYTES, DispatchRange, EMITTER_BYTES, OUTCOME_BYTES, PAGE_BYTES, PageMove,
        PrepareDispatch,
    },
    timer::Timer,
};

/// All of the simulation that lives on the GPU.
pub(crate) struct GpuState {
    pub uploader: Uploader,
    pub buffers: Buffers,
    pub heap: Heap,
    pub camera: KernelCamera,
    pub(super) readbacks: Readbacks,
    pub(super) fluid_scratch: ScratchCache,
    /// With it, each pass is timed.
    pub timer: Option<Timer>,
    pub(super) pipelines: Arc<SharedPipelines>,
    /// Its buffer keeps the last list of emitters and spans, which `listing` describes.
    step_recorder: PassRecorder,
    listing: PrepareDispatch,
    view_recorder: PassRecorder,
    /// For scattering parameters and repacking the pool.
    upkeep_recorder: PassRecorder,
}

impl GpuState {
    pub fn new(device: &wgpu::Device, pipelines: Arc<SharedPipelines>) -> Self {
        let storage = |label| GrowableBuffer::new(device, label, BufferUsages::STORAGE);
        let count_usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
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
                grid_slot_count: gpu_util::buffer(device, "grid slot count", 4, count_usage),
                grid_pairs: None,
            },
            heap: Heap::new(device),
            camera: KernelCamera::default(),
            readbacks: Readbacks::default(),
            fluid_scratch: ScratchCache::default(),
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
        buffers.sum::<u64>()
            + pairs
            + self.fluid_scratch.bytes()
            + self.step_recorder.uploaded().size()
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
            cast_slice(&plan.triggers),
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
            triggers: first_row(3),
            level,
            flag_mask: u32::MAX,
            ..PrepareDispatch::default()
        };
        data
    }

    /// Records one step of the particles, which `fluids` carry. `level` is the address of the level's colliders.
    pub(super) fn step(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &mut StepPlan,
        level: u32,
        fluids: &[FluidPasses<'_>],
    ) {
        let device = self.uploader.device.clone();
        self.fit_step_buffers(encoder, plan);
        self.upload_own_passes(encoder, plan);
        let data = self.lay_out(plan, level);
        let uploaded = self.step_recorder.reserve(&device, &data, max_passes(plan));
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
        let mut passes = step.list();
        if !fluids.is_empty() {
            let particles = self.buffers.with_particles(&self.heap);
            let carry = move |pass: &mut wgpu::ComputePass<'_>| {
                fluids.iter().for_each(|fluid| fluid.record_into(pass, &fluid.carry(particles)));
            };
            passes.insert(1, Pass::Custom("carry_particles", Box::new(carry)));
        }
        self.step_recorder.record((&mut self.uploader, encoder), labels, &data, &passes);
        drop(passes);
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

    fn upload_own_passes(&mut self, encoder: &mut wgpu::CommandEncoder, plan: &StepPlan) {
        for batch in &plan.batches {
            let BatchWork::Own(passes) = &batch.work else { continue };
            passes.upload(&mut self.uploader, encoder);
        }
    }

    /// Keeps a view's camera, and its depth if any full kernel reads that, for the next steps.
    pub fn show_to_kernels(&mut self, encoder: &mut wgpu::CommandEncoder, view: &View<'_>) {
        (self.camera.world_to_camera, self.camera.projection) =
            (view.world_to_camera, view.projection);
        self.camera.capture_depth(
            &self.uploader.device,
            encoder,
            &self.pipelines,
            view.depth.texture(),
        );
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
