//! The tiled path: a batch's quads are binned on screen, and each pixel blends its own from front to
//! back in a compute shader, until nothing more can show through. `shaders/tiles` has the details.

use wgpu::{BindGroup, BindingResource, CommandEncoder, ComputePass, LoadOp, TextureView};

use super::{
    context::{PassContext, bind},
    material_pipelines::{KernelSet, TilePipeline},
    records::{THREADS, TILE_PIXELS},
    targets::TileTargets,
    tile_buffers::{self, BinBuffers},
    variants::{ComputeKey, LinkKey, QueueVariant, RenderKey, TileVariant},
    view_setup::ViewSetup,
};
use crate::gpu_util::{self, compute_pass};

/// `find_ranges` loops, so this many workgroups serve any number of pairs.
const MAX_RANGE_GROUPS: u32 = 1024;
const RESOLVE_SIDE: u32 = 16;

/// The pipelines of one queue that depend on its materials.
pub struct TilePipelines {
    variant: TileVariant,
    bound_quads: TilePipeline,
    walk_tile: TilePipeline,
}

impl TilePipelines {
    /// `None` if the queue is rasterised, or the driver refuses one of its kernels.
    pub fn new(
        context: &PassContext<'_>,
        queue: &QueueVariant,
        kernels: &KernelSet,
    ) -> Option<Self> {
        let (variant, pipelines) = (queue.tiles?, context.pipelines);
        let pipeline = |is_linked, link, key| match is_linked {
            true => pipelines.link(link, kernels)?.tiles(),
            false => Some(TilePipeline { pipeline: pipelines.compute(key), group_level: 0 }),
        };
        let (bound, walk) =
            (LinkKey::BoundQuads(queue.queue), LinkKey::WalkTile(queue.queue, variant.features));
        Some(Self {
            variant,
            bound_quads: pipeline(variant.displaces, bound, variant.bound_quads)?,
            walk_tile: pipeline(queue.has_kernels, walk, variant.walk_tile)?,
        })
    }

    /// The finest level of bins that can serve a view of `size`.
    pub fn first_bin_level(&self, size: [u32; 2]) -> u32 {
        tile_buffers::first_bin_level(size).max(self.walk_tile.group_level)
    }
}

/// One batch of built quads.
pub struct TilePasses<'a> {
    pub context: &'a PassContext<'a>,
    pub variant: &'a QueueVariant,
    pub bins: &'a BinBuffers,
    pub quads_group: &'a BindGroup,
    pub common: &'a BindGroup,
    /// The workgroups that have a thread for each quad.
    pub groups: u32,
}

impl TilePasses<'_> {
    /// Counts the samples of a batch that the rasteriser draws.
    pub fn measure(&self, encoder: &mut CommandEncoder) {
        let mut pass = compute_pass(encoder, "measure quads");
        self.bind(&mut pass, false, &self.bin_group());
        self.context.dispatch(&mut pass, ComputeKey::MeasureQuads, self.groups);
    }

    pub fn draw(
        &self,
        encoder: &mut CommandEncoder,
        pipelines: &TilePipelines,
        targets: &TileTargets,
    ) {
        let context = self.context;
        let TilePipelines { variant: tiles, bound_quads, walk_tile } = pipelines;
        let max_pairs = tile_buffers::max_pairs(self.groups * THREADS);

        let bin_group = &self.bin_group();
        context.timed(encoder, "bin quads", |encoder| {
            self.bins.clear(encoder, targets.size);
            let mut pass = compute_pass(encoder, "bin quads");
            self.bind(&mut pass, tiles.displaces, bin_group);
            pass.set_pipeline(&bound_quads.pipeline);
            pass.dispatch_workgroups(self.groups, 1, 1);
            self.bind(&mut pass, false, bin_group);
            context.dispatch(&mut pass, ComputeKey::PlacePairs, 1);
            context.dispatch(&mut pass, ComputeKey::WritePairs, self.groups);
        });
        context.timed(encoder, "sort bins", |encoder| {
            let mut pass = compute_pass(encoder, "sort bins");
            context.pipelines.sorter.sort(&mut pass, &self.bins.pairs, max_pairs, u16::BITS);
            self.bind(&mut pass, false, bin_group);
            let groups = max_pairs.div_ceil(THREADS).min(MAX_RANGE_GROUPS);
            context.dispatch(&mut pass, ComputeKey::FindRanges, groups);
        });
        context.timed(encoder, "blend tiles", |encoder| {
            let group = self.walk_group(*tiles, targets);
            let mut pass = compute_pass(encoder, "blend tiles");
            self.bind(&mut pass, self.variant.has_kernels, &group);
            pass.set_pipeline(&walk_tile.pipeline);
            let group_pixels = TILE_PIXELS << walk_tile.group_level;
            let [columns, rows] = targets.size.map(|side| side.div_ceil(group_pixels));
            for _ in 0..(self.groups * THREADS).div_ceil(tiles.max_tile_quads) {
                pass.dispatch_workgroups(columns, rows, 1);
            }
        });
    }

    fn bind(&self, pass: &mut ComputePass<'_>, is_linked: bool, own: &BindGroup) {
        let kernels = self.context.material_kernels.as_ref().filter(|_| is_linked);
        let kernels = kernels.unwrap_or(&self.context.shared.empty_group);
        bind(pass, [self.quads_group, self.common, kernels, own]);
    }

    fn bin_group(&self) -> BindGroup {
        let buffers = [&self.bins.binning, self.bins.pairs.input()];
        self.context.buffer_group("binning", &self.context.pipelines.layouts.binning, buffers)
    }

    fn walk_group(&self, tiles: TileVariant, targets: &TileTargets) -> BindGroup {
        let PassContext { pipelines, view, shared, distortion_map, .. } = *self.context;
        let (read_map, output) = match distortion_map {
            Some(map) if tiles.distorts => (&shared.dummy_texture, map),
            map => (map.unwrap_or(&shared.dummy_texture), &targets.blended),
        };
        let buffers = [&self.bins.binning, self.bins.pairs.input(), &targets.state];
        let resources = (buffers.map(wgpu::Buffer::as_entire_binding).into_iter())
            .chain([view.color, read_map, output].map(BindingResource::TextureView));
        gpu_util::group(&pipelines.device, "walk tiles", &pipelines.layouts.walk_tile, resources)
    }
}

/// Takes what the tiles have blended to the view's colour target, bent by `distortion_map` if there is one.
pub fn resolve(
    context: &PassContext<'_>,
    encoder: &mut CommandEncoder,
    setup: &ViewSetup,
    (targets, distortion_map): (&TileTargets, Option<&TextureView>),
    view_group: &BindGroup,
) {
    let PassContext { pipelines, view, shared, .. } = *context;
    let layouts = &pipelines.layouts;
    let inputs = |layout, textures: &[&TextureView]| {
        let textures = textures.iter().map(|it| BindingResource::TextureView(it));
        let resources = std::iter::once(targets.state.as_entire_binding()).chain(textures);
        gpu_util::group(&pipelines.device, "resolve tiles", layout, resources)
    };
    let dispatch = |encoder: &mut CommandEncoder, key, inputs: &BindGroup, destination| {
        let output = context.texture_group("resolved", &layouts.written_color, [destination]);
        let mut pass = compute_pass(encoder, "resolve tiles");
        bind(&mut pass, [&shared.empty_group, view_group, inputs, &output]);
        pass.set_pipeline(&pipelines.compute(key));
        let [columns, rows] = targets.size.map(|side| side.div_ceil(RESOLVE_SIDE));
        pass.dispatch_workgroups(columns, rows, 1);
    };
    if distortion_map.is_some() {
        let inputs = inputs(&layouts.copy_undrawn, &[view.color]);
        dispatch(encoder, ComputeKey::CopyUndrawn, &inputs, &targets.blended);
    }
    let map = distortion_map.unwrap_or(&shared.dummy_texture);
    let inputs = inputs(&layouts.resolve_tiles, &[&targets.blended, map]);
    if setup.can_store_color() {
        dispatch(encoder, ComputeKey::ResolveTiles, &inputs, view.color);
    } else {
        let pipeline = pipelines.render(RenderKey::ResolveTiles(setup.formats.color));
        let pass =
            gpu_util::render_pass(encoder, "resolve tiles", (view.color, LoadOp::Load), None);
        gpu_util::cover(pass, &pipeline, &[&shared.empty_group, view_group, &inputs]);
    }
    targets.clear(encoder);
}
