//! Records a view's render queues in order, and resolves what they leave into its colour target.

use wgpu::{CommandEncoder, TextureView};

use super::{
    context::PassContext,
    fullscreen, multisample,
    quad_passes::QueuePasses,
    queue_list::{ChunkLimits, QueueList},
    splat,
    targets::{self, DistortionTargets, ResolvedTargets, SplatTargets, TileTargets},
    tile_passes,
    variants::{QueueVariant, RenderQueue},
    view::View,
    view_setup::ViewSetup,
    volume::{VolumePasses, VolumeTargets},
};
use crate::gpu::Uploader;

pub struct ViewPasses<'a> {
    pub context: &'a PassContext<'a>,
    pub setup: &'a ViewSetup,
    /// The view with the host's own targets. The context's has `resolved` in their place, if that is here.
    pub host: &'a View<'a>,
    pub resolved: Option<&'a ResolvedTargets>,
    /// These two have an entry for each queue.
    pub lists: &'a [QueueList],
    pub variants: &'a [Option<QueueVariant>],
    pub limits: &'a ChunkLimits,
    /// Each of these is here only if some queue uses it.
    pub scene_depth: Option<&'a TextureView>,
    pub depth_copy: Option<&'a TextureView>,
    pub splats: Option<&'a SplatTargets>,
    pub tiles: Option<&'a TileTargets>,
    pub distortion: Option<&'a DistortionTargets>,
    pub volumes: Option<(&'a VolumePasses<'a>, &'a VolumeTargets)>,
}

impl ViewPasses<'_> {
    pub fn record(&self, encoder: &mut CommandEncoder, uploader: &mut Uploader) {
        use RenderQueue::*;
        let context = self.context;
        let draws = |queue| self.variants[queue as usize].is_some();
        encoder.push_debug_group("draw particles");
        if draws(Decals) {
            self.copy_depth(encoder);
            self.draw(encoder, uploader, Decals);
            self.resolve_tiles(encoder, Decals, None);
            self.composite(encoder, None);
        }
        self.draw(encoder, uploader, OpaqueMeshes);
        self.draw(encoder, uploader, Cutouts);
        let blends = draws(Blended) || draws(Distortion) || self.volumes.is_some();
        if blends {
            self.copy_depth(encoder);
        }
        if let Some((passes, targets)) = self.volumes {
            passes.draw(encoder, uploader, targets, self.scene_depth);
        }
        if let Some(tiles) = self.tiles.filter(|_| context.distortion_map.is_some()) {
            self.draw(encoder, uploader, Distortion);
            tiles.clear(encoder);
        }
        self.draw(encoder, uploader, Blended);
        self.resolve_tiles(encoder, Blended, context.distortion_map);
        if let Some(targets) = self.splats {
            let common = context.common_group(0, self.scene_depth);
            context.timed(encoder, "resolve splats", |it| {
                splat::resolve(context, it, targets, &common)
            });
        }
        if let Some(targets) = self.distortion {
            self.draw(encoder, uploader, Distortion);
            context.timed(encoder, "distort", |it| fullscreen::distort(context, it, targets));
        }
        if blends {
            let rasterised = self.distortion.map(|it| &it.displacements);
            self.composite(encoder, context.distortion_map.or(rasterised));
        }
        if let Some(target) =
            self.host.resolve_target.filter(|_| self.setup.host_formats.samples > 1)
        {
            multisample::resolve(encoder, self.host.color, target);
        }
        encoder.pop_debug_group();
    }

    fn composite(&self, encoder: &mut CommandEncoder, displacements: Option<&TextureView>) {
        if let Some(resolved) = self.resolved {
            self.context.timed(encoder, "composite samples", |encoder| {
                resolved.composite(self.context, encoder, self.host, displacements)
            });
        }
    }

    /// Makes the scene's depth readable as it now is, and its colour too if that is multisampled.
    fn copy_depth(&self, encoder: &mut CommandEncoder) {
        if let Some(resolved) = self.resolved {
            self.context.timed(encoder, "resolve samples", |encoder| {
                resolved.fill(self.context.pipelines, encoder, self.host)
            });
        }
        if let Some(copy) = self.depth_copy {
            targets::copy_texture(encoder, self.context.view.depth.texture(), copy.texture());
        }
    }

    fn draw(&self, encoder: &mut CommandEncoder, uploader: &mut Uploader, queue: RenderQueue) {
        let Some(variant) = &self.variants[queue as usize] else { return };
        let passes = QueuePasses {
            context: self.context,
            targets: if queue.is_opaque() { self.host } else { self.context.view },
            list: &self.lists[queue as usize],
            variant,
            limits: self.limits,
            scene_depth: self.scene_depth.filter(|_| !queue.is_opaque()),
            splats: self.splats.filter(|_| variant.splat.is_some()),
            tiles: self.tiles.filter(|_| variant.tiles.is_some()),
            distortion: self.distortion.filter(|_| queue == RenderQueue::Distortion),
        };
        passes.record(encoder, uploader);
    }

    /// Does nothing unless tiles have drawn `queue`, or there is a `distortion_map` to apply.
    fn resolve_tiles(
        &self,
        encoder: &mut CommandEncoder,
        queue: RenderQueue,
        distortion_map: Option<&TextureView>,
    ) {
        let (context, variant) = (self.context, self.variants[queue as usize]);
        let is_needed = distortion_map.is_some() || variant.is_some_and(|it| it.tiles.is_some());
        let Some(targets) = self.tiles.filter(|_| is_needed) else { return };
        let common = context.common_group(0, self.scene_depth);
        context.timed(encoder, "resolve tiles", |encoder| {
            tile_passes::resolve(context, encoder, self.setup, (targets, distortion_map), &common);
        });
    }
}
