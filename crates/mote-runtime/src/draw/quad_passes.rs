//! Records one render queue: cull, compact and sort its items, then build and draw their quads a batch at a time.

use wgpu::{BindGroup, CommandEncoder, LoadOp, TextureView};

use super::{
    context::{PassContext, bind},
    light::LightMap,
    material_pipelines::Pipeline,
    queue_list::{Chunk, ChunkLayout, ChunkLimits, QueueList},
    records::*,
    scratch::{PARAMS_STRIDE, Scratch},
    splat,
    targets::{DistortionTargets, SplatTargets, TileTargets},
    tile_passes::{TilePasses, TilePipelines},
    variants::{ComputeKey, LinkKey, QueueVariant, RenderKey, RenderQueue},
    view::View,
};
use crate::{
    gpu::Uploader,
    gpu_util::{self, compute_pass},
};

pub struct QueuePasses<'a> {
    pub context: &'a PassContext<'a>,
    /// The view whose targets its quads are rasterised into.
    pub targets: &'a View<'a>,
    pub list: &'a QueueList,
    pub variant: &'a QueueVariant,
    pub limits: &'a ChunkLimits,
    /// Each of these is here only if the queue uses it.
    pub scene_depth: Option<&'a TextureView>,
    pub splats: Option<&'a SplatTargets>,
    pub tiles: Option<&'a TileTargets>,
    pub distortion: Option<&'a DistortionTargets>,
}

impl QueuePasses<'_> {
    /// It leaves splats, tiles and distortion to be resolved into the colour target.
    pub fn record(&self, encoder: &mut CommandEncoder, uploader: &mut Uploader) {
        let (context, Scratch { work, quads, bins, .. }) = (self.context, self.context.scratch);
        let quads_group =
            &context.buffer_group("quads", &context.pipelines.layouts.quads, [quads, work]);
        self.splats.into_iter().for_each(|targets| splat::clear(encoder, targets));
        let tiles = TilePipelines::new(context, self.variant, &self.list.kernels).zip(self.tiles);
        if tiles.is_none() && self.tiles.is_some() {
            // Loading has reported any kernel that the driver refuses.
            return;
        }
        let first_bin_level =
            tiles.as_ref().map_or(0, |(it, targets)| it.first_bin_level(targets.size));
        let clear = LoadOp::Clear(wgpu::Color::TRANSPARENT);
        let mut load = if self.distortion.is_some() { clear } else { LoadOp::Load };
        for index in self.in_order(self.list.chunks.len() as u32) {
            let chunk = &self.list.chunks[index as usize];
            let layout = &ChunkLayout::new(chunk, self.variant, self.limits);
            self.upload(encoder, uploader, index, layout, first_bin_level);
            let batch_groups: Vec<_> = (0..layout.batches())
                .map(|batch| context.common_group(batch, self.scene_depth))
                .collect();
            self.cull(encoder, chunk, layout, &batch_groups[0]);
            if self.variant.sorted {
                context.timed(encoder, "sort", |encoder| {
                    let (sorter, pairs) = (&context.pipelines.sorter, &context.scratch.pairs);
                    sorter.sort(&mut compute_pass(encoder, "sort"), pairs, layout.items, u32::BITS);
                });
            }
            for batch in self.in_order(layout.batches()) {
                let (common, groups) = (&batch_groups[batch as usize], layout.batch_groups(batch));
                context.timed(encoder, "build quads", |it| self.build_quads(it, common, groups));
                let is_lit = self.list.drawn_features & FEATURE_LIGHT != 0;
                if is_lit && self.variant.queue != RenderQueue::Cutouts {
                    LightMap::record(context, encoder, batch, groups * THREADS);
                }
                let variant = self.variant;
                let binning = bins.as_ref().map(|bins| TilePasses {
                    context,
                    variant,
                    bins,
                    quads_group,
                    common,
                    groups,
                });
                if let (Some(passes), Some((pipelines, targets))) = (&binning, &tiles) {
                    passes.draw(encoder, pipelines, targets);
                    continue;
                }
                if let Some(passes) =
                    binning.filter(|_| context.counts_samples && !variant.queue.is_opaque())
                {
                    passes.measure(encoder);
                }
                let load = std::mem::replace(&mut load, LoadOp::Load);
                context.timed(encoder, "draw quads", |it| {
                    self.draw_quads(it, [quads_group, common], batch, load)
                });
            }
        }
    }

    /// Chunks and batches are numbered from the back. The rasteriser starts there, and tiles at the front.
    fn in_order(&self, count: u32) -> impl Iterator<Item = u32> + use<> {
        let from_front = self.tiles.is_some();
        (0..count).map(move |index| if from_front { count - 1 - index } else { index })
    }

    fn tile_flags(&self, is_last: bool, layout: &ChunkLayout) -> u32 {
        let follows_decals = self.variant.queue != RenderQueue::Decals;
        let repeats = self.variant.tiles.is_some_and(|it| layout.batch_size > it.max_tile_quads);
        let flags = [
            (follows_decals && self.context.distortion_map.is_some(), TILES_DISTORTED),
            (repeats || !is_last, TILES_CONTINUED),
            (!is_last, TILES_MORE_BEHIND),
            (self.context.counts_samples, TILES_COUNT_SAMPLES),
        ];
        flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum()
    }

    fn upload(
        &self,
        encoder: &mut CommandEncoder,
        uploader: &mut Uploader,
        chunk_index: u32,
        layout: &ChunkLayout,
        first_bin_level: u32,
    ) {
        let PassContext { view, scratch, materials, .. } = self.context;
        let (chunk, color) = (&self.list.chunks[chunk_index as usize], view.color.texture());
        let is_unindexed = self.variant.queue == RenderQueue::OpaqueMeshes;
        let params = |batch: u32| DrawParams {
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
            has_volumes: (self.variant.queue == RenderQueue::Blended
                && self.context.volume_layers.is_some())
            .into(),
            light_sections: self.context.light_sections,
            tile_flags: self.tile_flags(chunk_index == 0 && batch == 0, layout),
            first_bin_level,
            max_tile_quads: self.variant.tiles.map_or(0, |it| it.max_tile_quads),
            batch_serial: (chunk_index << 16) + batch + 1,
            ..view.camera_params(color)
        };
        let mut bytes = Vec::new();
        for params in (0..layout.batches()).map(params) {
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
        common: &BindGroup,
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
                splat::draw(context, encoder, (self.variant, layout.items), targets, common);
            });
        }
        context.timed(encoder, "cull", |encoder| {
            let mut pass = compute_pass(encoder, "cull");
            // The splat pass has culled every material that can be splatted, but has written no sort keys.
            if self.splats.is_none() || self.list.needs.has_quads || self.variant.sorted {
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
        [quads, common]: [&BindGroup; 2],
        batch: u32,
        load: LoadOp<wgpu::Color>,
    ) {
        let (context, queue) = (self.context, self.variant.queue);
        let color = self.distortion.map_or(self.targets.color, |it| &it.displacements);
        let depth = Some((self.targets.depth, queue.is_opaque().then_some(LoadOp::Load)));
        let mut pass = gpu_util::render_pass(encoder, "draw quads", (color, load), depth);
        pass.set_bind_group(0, quads, &[]);
        pass.set_bind_group(1, common, &[]);
        let (draws, arguments) = (&context.scratch.draws, u64::from(1 + batch * DRAW_WORDS) * 4);
        for key in self.variant.quad_keys() {
            if self.variant.has_kernels {
                let linked = context.pipelines.link(LinkKey::Quads(key), &self.list.kernels);
                // Loading has reported any kernel that the driver refuses.
                let Some(pipeline) = linked.and_then(Pipeline::render) else { return };
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(2, context.material_kernels.as_ref(), &[]);
            } else {
                pass.set_pipeline(&context.pipelines.render(RenderKey::Quads(key)));
            }
            if queue == RenderQueue::OpaqueMeshes {
                pass.draw_indirect(draws, arguments);
            } else {
                pass.set_index_buffer(context.shared.indices.slice(..), wgpu::IndexFormat::Uint16);
                pass.draw_indexed_indirect(draws, arguments);
            }
        }
    }

    fn compact_group(&self) -> BindGroup {
        let Scratch { work, draws, pairs, .. } = self.context.scratch;
        let layout = &self.context.pipelines.layouts.compact;
        self.context.buffer_group("compact", layout, [work, pairs.spare(), pairs.input(), draws])
    }
}
