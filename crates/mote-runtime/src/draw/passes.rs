//! Records one queue: cull, pack and sort its items, then build and draw them a batch at a time.

use wgpu::{BindingResource, BufferUsages, LoadOp};

use super::{
    View,
    appearance::Queue,
    painter::Kit,
    pipelines::Rasters,
    plan::Plan,
    records::{DRAW_WORDS, Job, SOLID_TRIANGLES, THREADS},
    scratch::{Scratch, WORK_ENTRY_BYTES},
    splat::Canvas,
    targets::{DistortionTargets, HalfTargets},
    wardrobe::Wardrobe,
};
use crate::{
    timer::Timer,
    wiring::{self, compute_pass},
};

const JOB_BYTES: u64 = size_of::<Job>() as u64;
// Jobs lie end to end, and each is bound at its own offset.
const _: () = assert!(JOB_BYTES.is_multiple_of(256));

/// What the queues of one view share.
pub struct Passes<'a> {
    pub device: &'a wgpu::Device,
    pub kit: &'a Kit,
    pub rasters: &'a Rasters,
    pub wardrobe: &'a Wardrobe,
    pub scratch: &'a Scratch,
    pub view: &'a View<'a>,
    pub particles: wgpu::BindGroup,
    /// The view's depth, if shaders may read it.
    pub scene_depth: Option<wgpu::TextureView>,
    pub timer: Option<&'a Timer>,
    /// Each of these is here only if it is to be used.
    pub canvas: Option<&'a Canvas>,
    pub half: Option<(&'a HalfTargets, &'a Rasters)>,
    pub distortion: Option<&'a DistortionTargets>,
}

/// Where a queue's quads go.
struct Target<'a> {
    color: &'a wgpu::TextureView,
    load: LoadOp<wgpu::Color>,
    depth: &'a wgpu::TextureView,
    readable_depth: Option<&'a wgpu::TextureView>,
    rasters: &'a Rasters,
}

/// A queue's jobs: one for each batch of quads, and one for the view itself.
struct Jobs {
    batches: Vec<wgpu::BindGroup>,
    view: wgpu::BindGroup,
}

impl Passes<'_> {
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, queue: Queue, plan: &Plan) {
        let canvas = self.canvas.filter(|_| queue == Queue::Blended);
        let half = self.half.filter(|_| queue == Queue::Blended);
        let distortion = self.distortion.filter(|_| queue == Queue::Distortion);
        let mut target = Target {
            color: self.view.color,
            load: LoadOp::Load,
            depth: self.view.depth,
            readable_depth: self.scene_depth.as_ref().filter(|_| !queue.is_solid()),
            rasters: self.rasters,
        };
        if let Some((HalfTargets { color, depth }, rasters)) = half {
            target = Target { color, depth, readable_depth: Some(depth), rasters, ..target };
        } else if let Some(DistortionTargets { pushes, .. }) = distortion {
            (target.color, target.load) = (pushes, LoadOp::Clear(wgpu::Color::TRANSPARENT));
        }

        let jobs = self.upload(encoder, queue, plan, &target, canvas.is_some());
        let (quads_job, view_job) = (&jobs.batches[0], &jobs.view);
        if plan.ribbon_points > 0 {
            self.timed(encoder, "measure ribbons", |encoder| {
                let mut pass = self.begin_gathering(encoder, "measure ribbons", quads_job);
                let drawables = plan.drawables.len() as u32;
                dispatch(&mut pass, &self.kit.gathering.measure_ribbons, drawables);
            });
        }
        if let Some(canvas) = canvas {
            self.timed(encoder, "splat", |it| self.splat(it, plan, canvas, [quads_job, view_job]));
        }
        let already_culled = canvas.is_some() && !plan.has_quads;
        self.timed(encoder, "cull", |it| self.cull(it, plan, quads_job, already_culled));
        if plan.sorted {
            self.timed(encoder, "sort", |encoder| {
                let mut pass = compute_pass(encoder, "sort");
                self.kit.sorter.sort(&mut pass, &self.scratch.pairs, plan.items(), u32::BITS);
            });
        }
        if let Some((half, _)) = half {
            self.timed(encoder, "shrink depth", |it| self.shrink_depth(it, half, view_job));
        }
        self.draw_batches(encoder, queue, plan, &jobs.batches, target);
        if let Some((half, _)) = half {
            self.timed(encoder, "enlarge", |it| self.enlarge(it, half, view_job));
        }
        if let Some(canvas) = canvas {
            self.timed(encoder, "develop splats", |it| self.develop(it, canvas, view_job));
        }
        if let Some(targets) = distortion {
            self.timed(encoder, "distort", |it| self.distort(it, targets));
        }
    }

    fn timed(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        label: &'static str,
        work: impl FnOnce(&mut wgpu::CommandEncoder),
    ) {
        Timer::measure(self.timer, encoder, label, work);
    }

    /// Sends the plan in a buffer of its own, since a queued write would land before every view of a submission.
    fn upload(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        queue: Queue,
        plan: &Plan,
        target: &Target<'_>,
        splats: bool,
    ) -> Jobs {
        let atlas_side = self.wardrobe.atlas.view.texture().width();
        let job = |color: &wgpu::TextureView, batch| Job {
            has_depth: target.readable_depth.is_some().into(),
            atlas_texel: (atlas_side as f32).recip(),
            sorted: plan.sorted.into(),
            drawables: plan.drawables.len() as u32,
            tiles: plan.tiles,
            layer_bits: plan.layer_bits(),
            first_quad: batch * plan.batch_size,
            batch_size: plan.batch_size,
            batches: plan.batches(),
            mesh_vertices: if queue == Queue::SolidMeshes { SOLID_TRIANGLES * 3 } else { 0 },
            first_staged: plan.first_staged(),
            splat_pixels: if splats { self.view.options.splat_pixels() } else { 0.0 },
            ..self.view.job(color.texture())
        };
        let batches = (0..plan.batches()).map(|batch| job(target.color, batch));
        let jobs: Vec<_> = batches.chain([job(self.view.color, 0)]).collect();
        let (jobs, drawables): (&[u8], &[u8]) =
            (bytemuck::cast_slice(&jobs), bytemuck::cast_slice(&plan.drawables));
        let buffer = wiring::filled_buffer(
            self.device,
            "draw plan",
            &[jobs, drawables].concat(),
            BufferUsages::UNIFORM | BufferUsages::COPY_SRC,
        );
        encoder.copy_buffer_to_buffer(
            &buffer,
            jobs.len() as u64,
            &self.scratch.work,
            WORK_ENTRY_BYTES,
            drawables.len() as u64,
        );
        let group = |index| {
            let resources = [
                BindingResource::Buffer(wgpu::BufferBinding {
                    buffer: &buffer,
                    offset: u64::from(index) * JOB_BYTES,
                    size: wgpu::BufferSize::new(JOB_BYTES),
                }),
                self.wardrobe.looks.as_entire_binding(),
                BindingResource::TextureView(&self.wardrobe.table.view),
            ];
            wiring::group(self.device, "draw job", &self.kit.layouts.job, resources)
        };
        Jobs { batches: (0..plan.batches()).map(group).collect(), view: group(plan.batches()) }
    }

    fn begin_gathering<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        label: &str,
        job: &wgpu::BindGroup,
    ) -> wgpu::ComputePass<'a> {
        let buffers = [&self.scratch.work, self.scratch.pairs.spare()];
        let group = self.group(label, &self.kit.layouts.gather, buffers);
        let mut pass = compute_pass(encoder, label);
        bind(&mut pass, [&self.particles, job, &group]);
        pass
    }

    /// Leaves the visible items in the sort's input buffer, in their own order.
    fn cull(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &Plan,
        job: &wgpu::BindGroup,
        already_culled: bool,
    ) {
        let gathering = &self.kit.gathering;
        let item_groups = plan.items().div_ceil(THREADS);
        let mut pass = self.begin_gathering(encoder, "cull", job);
        if !already_culled {
            dispatch(&mut pass, &gathering.cull[usize::from(plan.every_form)], item_groups);
        }
        bind(&mut pass, [&gathering.nothing, job, &self.packing()]);
        dispatch(&mut pass, &gathering.sum_tiles, plan.blocks());
        dispatch(&mut pass, &gathering.sum_blocks, 1);
        dispatch(&mut pass, &gathering.pack, item_groups);
    }

    fn draw_batches(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        queue: Queue,
        plan: &Plan,
        jobs: &[wgpu::BindGroup],
        Target { color, mut load, depth, readable_depth, rasters }: Target<'_>,
    ) {
        let Scratch { work, draws, quads, .. } = self.scratch;
        let (gathering, packing) = (&self.kit.gathering, self.packing());
        let building = self.group("build quads", &self.kit.layouts.gather, [work, quads]);
        let resources = self.with_pictures(quads, readable_depth);
        let drawing = wiring::group(self.device, "quads", &self.kit.layouts.raster, resources);
        for (job, batch) in jobs.iter().zip(0..) {
            self.timed(encoder, "build quads", |encoder| {
                let groups = plan.batch_quads(batch) / THREADS;
                let mut pass = compute_pass(encoder, "build quads");
                bind(&mut pass, [&gathering.nothing, job, &packing]);
                dispatch(&mut pass, &gathering.stage_batch, groups.div_ceil(4));
                bind(&mut pass, [&self.particles, job, &building]);
                let build = &gathering.build[usize::from(plan.every_form)];
                dispatch(&mut pass, build, groups);
            });
            let load = std::mem::replace(&mut load, LoadOp::Load);
            self.timed(encoder, "draw quads", |encoder| {
                let depth = Some((depth, queue.is_solid().then_some(LoadOp::Load)));
                let mut pass = wiring::render_pass(encoder, "draw quads", (color, load), depth);
                pass.set_pipeline(rasters.for_queue(queue, plan, self.view.options.show));
                pass.set_bind_group(0, &drawing, &[]);
                pass.set_bind_group(1, job, &[]);
                let arguments = u64::from(1 + batch * DRAW_WORDS) * 4;
                if queue == Queue::SolidMeshes {
                    pass.draw_indirect(draws, arguments);
                } else {
                    pass.set_index_buffer(self.kit.indices.slice(..), wgpu::IndexFormat::Uint16);
                    pass.draw_indexed_indirect(draws, arguments);
                }
            });
        }
    }

    fn packing(&self) -> wgpu::BindGroup {
        let Scratch { work, draws, pairs, .. } = self.scratch;
        self.group("pack", &self.kit.layouts.pack, [work, pairs.spare(), pairs.input(), draws])
    }

    /// A buffer, and after it the textures that materials read.
    pub fn with_pictures<'a>(
        &'a self,
        buffer: &'a wgpu::Buffer,
        depth: Option<&'a wgpu::TextureView>,
    ) -> [BindingResource<'a>; 4] {
        [
            buffer.as_entire_binding(),
            BindingResource::TextureView(&self.wardrobe.atlas.view),
            BindingResource::Sampler(&self.kit.sampler),
            BindingResource::TextureView(depth.unwrap_or(&self.kit.no_depth)),
        ]
    }

    fn group<const N: usize>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        buffers: [&wgpu::Buffer; N],
    ) -> wgpu::BindGroup {
        wiring::group(self.device, label, layout, buffers.map(wgpu::Buffer::as_entire_binding))
    }
}

pub fn bind<const N: usize>(pass: &mut wgpu::ComputePass<'_>, groups: [&wgpu::BindGroup; N]) {
    for (group, index) in groups.into_iter().zip(0..) {
        pass.set_bind_group(index, group, &[]);
    }
}

/// Folds into two dimensions past the limit on one, which may add a few idle workgroups.
pub fn dispatch(pass: &mut wgpu::ComputePass<'_>, pipeline: &wgpu::ComputePipeline, groups: u32) {
    let rows = groups.div_ceil(u16::MAX.into());
    pass.set_pipeline(pipeline);
    pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
}
