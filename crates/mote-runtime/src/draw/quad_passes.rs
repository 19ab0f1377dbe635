//! Records one render queue: cull, compact and sort its items, then build and draw their quads a batch at a time.

use wgpu::{BindGroup, CommandEncoder, LoadOp, TextureView};

use super::{
    context::{PassContext, bind},
    fullscreen,
    light::LightMap,
    queue_list::{Chunk, ChunkLayout, ChunkLimits, QueueList},
    records::{DRAW_WORDS, DrawParams, FEATURE_LIGHT, OPAQUE_TRIANGLES, THREADS, WORK_ENTRY_BYTES},
    scratch::{PARAMS_STRIDE, Scratch},
    splat,
    targets::{DistortionTargets, HalfTargets, SplatTargets},
    variants::{ComputeKey, QueueVariant, RenderKey, RenderQueue},
};
use crate::{
    gpu::Uploader,
    gpu_util::{self, compute_pass},
};

pub struct QueuePasses<'a> {
    pub context: &'a PassContext<'a>,
    pub list: &'a QueueList,
    pub variant: &'a QueueVariant,
    pub limits: &'a ChunkLimits,
    /// Each of these is here only if the queue uses it.
    pub scene_depth: Option<&'a TextureView>,
    pub splats: Option<&'a SplatTargets>,
    pub half: Option<&'a HalfTargets>,
    pub distortion: Option<&'a DistortionTargets>,
}

impl QueuePasses<'_> {
    pub fn record(&self, encoder: &mut CommandEncoder, uploader: &mut Uploader) {
        let context = self.context;
        let view_group = &context.common_group(0, self.scene_depth);
        let clear = LoadOp::Clear(wgpu::Color::TRANSPARENT);
        let mut load = if self.distortion.is_some() { clear } else { LoadOp::Load };
        self.splats.into_iter().for_each(|targets| splat::clear(encoder, targets));
        for (index, chunk) in self.list.chunks.iter().enumerate() {
            let layout = &ChunkLayout::new(chunk, self.variant.extras_per_quad, self.limits);
            self.upload(encoder, uploader, chunk, layout);
            let depth = self.half.map(|half| &half.depth).or(self.scene_depth);
            let batch_groups: Vec<_> =
                (1..=layout.batches()).map(|index| context.common_group(index, depth)).collect();
            self.cull(encoder, chunk, layout, [view_group, &batch_groups[0]]);
            if self.variant.sorted {
                context.timed(encoder, "sort", |encoder| {
                    let (sorter, pairs) = (&context.pipelines.sorter, &context.scratch.pairs);
                    sorter.sort(&mut compute_pass(encoder, "sort"), pairs, layout.items, u32::BITS);
                });
            }
            if let Some(half) = self.half.filter(|_| index == 0) {
                context.timed(encoder, "downsample depth", |encoder| {
                    fullscreen::downsample_depth(context, encoder, half, view_group);
                });
            }
            for (common, batch) in batch_groups.iter().zip(0..) {
                let groups = layout.batch_groups(batch);
                context.timed(encoder, "build quads", |it| self.build_quads(it, common, groups));
                if self.list.drawn_features & FEATURE_LIGHT != 0 && !self.variant.queue.is_opaque()
                {
                    LightMap::record(context, encoder, 1 + batch, groups * THREADS);
                }
                let load = std::mem::replace(&mut load, LoadOp::Load);
                context.timed(encoder, "draw quads", |it| self.draw_quads(it, common, batch, load));
            }
        }
        if let Some(half) = self.half {
            context.timed(encoder, "upsample", |it| {
                fullscreen::upsample(context, it, half, view_group)
            });
        }
        if let Some(targets) = self.splats {
            context.timed(encoder, "resolve splats", |it| {
                splat::resolve(context, it, targets, view_group)
            });
        }
        if let Some(targets) = self.distortion {
            context.timed(encoder, "distort", |it| fullscreen::distort(context, it, targets));
        }
    }

    /// The colour and depth attachments of the queue's quads.
    fn attachments(&self) -> (&TextureView, &TextureView) {
        match (self.half, self.distortion) {
            (Some(half), _) => (&half.color, &half.depth),
            (_, Some(distortion)) => (&distortion.displacements, self.context.view.depth),
            _ => (self.context.view.color, self.context.view.depth),
        }
    }

    fn upload(
        &self,
        encoder: &mut CommandEncoder,
        uploader: &mut Uploader,
        chunk: &Chunk,
        layout: &ChunkLayout,
    ) {
        let PassContext { view, scratch, materials, .. } = self.context;
        let is_unindexed = self.variant.queue == RenderQueue::OpaqueMeshes;
        let params = |target: &TextureView, batch| DrawParams {
            has_depth: self.scene_depth.is_some().into(),
            atlas_texel_size: materials.atlas.texel_size(),
            splat_pixels: self.splats.map_or(0.0, |_| view.options.splat_pixels()),
            sorted: self.variant.sorted.into(),
            drawable_count: chunk.drawables.len() as u32,
            cluster_count: chunk.clusters,
            layer_bits: self.list.layer_bits(),
            first_quad: batch * layout.batch_size,
            batch_size: layout.batch_size,
            batch_count: layout.batches(),
            vertices_per_quad: if is_unindexed { OPAQUE_TRIANGLES * 3 } else { 0 },
            first_ribbon_entry: layout.first_ribbon_entry,
            first_batch_item: layout.first_batch_item,
            first_extra: layout.first_extra,
            extras_per_quad: self.variant.extras_per_quad,
            light_sections: self.context.light_sections,
            ..view.camera_params(target.texture())
        };
        let batches = (0..layout.batches()).map(|batch| params(self.attachments().0, batch));
        let mut bytes = Vec::new();
        for params in std::iter::once(params(view.color, 0)).chain(batches) {
            bytes.resize(bytes.len().next_multiple_of(PARAMS_STRIDE as usize), 0);
            bytes.extend_from_slice(bytemuck::bytes_of(&params));
        }
        uploader.write(encoder, &scratch.params, 0, &bytes);
        let drawables = bytemuck::cast_slice(&self.list.drawables[chunk.drawables.clone()]);
        uploader.write(encoder, &scratch.work, WORK_ENTRY_BYTES, drawables);
    }

    /// Splats what it can, and leaves the other visible items in the sort's input, in their own order.
    fn cull(
        &self,
        encoder: &mut CommandEncoder,
        chunk: &Chunk,
        layout: &ChunkLayout,
        common_groups @ [_, common]: [&BindGroup; 2],
    ) {
        let (context, item_groups) = (self.context, layout.items.div_ceil(THREADS));
        let buffers = [&context.scratch.work, context.scratch.pairs.spare()];
        let keys =
            context.buffer_group("cull", &context.pipelines.layouts.work_and_output, buffers);
        if let Some(key) = self.variant.list_ribbon_points.filter(|_| chunk.ribbon_entries > 0) {
            context.timed(encoder, "list ribbon points", |encoder| {
                let mut pass = compute_pass(encoder, "list ribbon points");
                bind(&mut pass, [&context.particles, common, &keys]);
                context.dispatch(&mut pass, key, chunk.drawables.len() as u32);
            });
        }
        if let Some(targets) = self.splats {
            context.timed(encoder, "splat", |encoder| {
                splat::draw(context, encoder, (self.variant, layout.items), targets, common_groups);
            });
        }
        context.timed(encoder, "cull", |encoder| {
            let mut pass = compute_pass(encoder, "cull");
            // The splat pass has culled every material that can be splatted.
            if self.splats.is_none() || self.list.needs.has_quads {
                bind(&mut pass, [&context.particles, common, &keys]);
                context.dispatch(&mut pass, self.variant.cull, item_groups);
            }
            bind(&mut pass, [&context.shared.empty_group, common, &self.compact_group()]);
            context.dispatch(&mut pass, ComputeKey::SumClusters, layout.blocks);
            context.dispatch(&mut pass, ComputeKey::SumBlocks, 1);
            context.dispatch(&mut pass, ComputeKey::Compact, item_groups);
        });
    }

    fn build_quads(&self, encoder: &mut CommandEncoder, common: &BindGroup, groups: u32) {
        let (context, layout) = (self.context, &self.context.pipelines.layouts.work_and_output);
        let Scratch { work, quads, .. } = context.scratch;
        let output = context.buffer_group("build quads", layout, [work, quads]);
        let mut pass = compute_pass(encoder, "build quads");
        bind(&mut pass, [&context.shared.empty_group, common, &self.compact_group()]);
        context.dispatch(&mut pass, ComputeKey::CopyBatchItems, groups.div_ceil(4));
        bind(&mut pass, [&context.particles, common, &output]);
        context.dispatch(&mut pass, self.variant.build_quads, groups);
        if self.variant.has_kernels {
            context.dispatch(&mut pass, ComputeKey::WriteMaterialInputs, groups);
        }
    }

    fn draw_quads(
        &self,
        encoder: &mut CommandEncoder,
        common: &BindGroup,
        batch: u32,
        load: LoadOp<wgpu::Color>,
    ) {
        let (context, queue) = (self.context, self.variant.queue);
        let Scratch { work, quads, draws, .. } = context.scratch;
        let quads = context.buffer_group("quads", &context.pipelines.layouts.quads, [quads, work]);
        let (color, depth) = self.attachments();
        let depth = Some((depth, queue.is_opaque().then_some(LoadOp::Load)));
        let mut pass = gpu_util::render_pass(encoder, "draw quads", (color, load), depth);
        let key = self.variant.draw_quads;
        if self.variant.has_kernels {
            // Loading has reported any kernel that the driver refuses.
            let Some(pipeline) = context.pipelines.link(key, &self.list.kernels) else { return };
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(2, context.material_kernels.as_ref(), &[]);
        } else {
            pass.set_pipeline(&context.pipelines.render(RenderKey::Quads(key)));
        }
        pass.set_bind_group(0, &quads, &[]);
        pass.set_bind_group(1, common, &[]);
        let arguments = u64::from(1 + batch * DRAW_WORDS) * 4;
        if queue == RenderQueue::OpaqueMeshes {
            pass.draw_indirect(draws, arguments);
        } else {
            pass.set_index_buffer(context.shared.indices.slice(..), wgpu::IndexFormat::Uint16);
            pass.draw_indexed_indirect(draws, arguments);
        }
    }

    fn compact_group(&self) -> BindGroup {
        let Scratch { work, draws, pairs, .. } = self.context.scratch;
        let layout = &self.context.pipelines.layouts.compact;
        self.context.buffer_group("compact", layout, [work, pairs.spare(), pairs.input(), draws])
    }
}
