//! Draws a view: lists its emitters by render queue, sizes the scratch memory, and has each queue recorded.

use std::sync::Arc;

use wgpu::{TextureUsages, TextureView};

use super::{
    context::{ParticleBuffers, PassContext, SharedResources},
    light::{LightGatherer, LightMap, LightReadback},
    material::CompiledLook,
    material_cache::MaterialCache,
    pipelines::PipelineCache,
    queue_list::{ChunkLayout, ChunkLimits, QueueList},
    records::{
        FEATURE_DECAL, FEATURE_DEPTH_BEHIND, FEATURE_LIGHT, FEATURE_SOFT_EDGE, FEATURE_VOLUMES,
        max_buffer_bytes,
    },
    sample_counter::SampleCounter,
    scratch::{Scratch, ScratchSize},
    shortage::DrawShortage,
    targets::{self, DistortionTargets, ResolvedTargets, SplatTargets, TargetCache, TileTargets},
    variants::{QueueVariant, RenderQueue},
    view::{LightGrid, Show, View},
    view_passes::ViewPasses,
    view_setup::ViewSetup,
    volume::{VolumeItem, VolumePasses, VolumeRenderer},
};
use crate::{gpu::Uploader, gpu_util, resources::Image, timer::Timer};

const QUEUES: usize = RenderQueue::ALL.len();

/// Everything between the particle pool and the pixels.
pub(crate) struct Renderer {
    pub timer: Option<Timer>,
    pub light_readback: LightReadback,
    pub sample_counter: Option<SampleCounter>,
    pub(super) materials: MaterialCache,
    queue: wgpu::Queue,
    pipelines: Arc<PipelineCache>,
    shared: SharedResources,
    uploader: Uploader,
    limits: ChunkLimits,
    lists: [QueueList; QUEUES],
    scratch: Scratch,
    lights: LightGatherer,
    light_map: LightMap,
    volumes: VolumeRenderer,
    splat_targets: TargetCache<SplatTargets>,
    /// Without and with the planes that hold each pixel's layers.
    tile_targets: [TargetCache<TileTargets>; 2],
    distortion_maps: TargetCache<TextureView>,
    distortion_targets: TargetCache<DistortionTargets>,
    depth_copies: TargetCache<TextureView>,
    resolved_targets: TargetCache<ResolvedTargets>,
}

impl Renderer {
    /// Builds no pipeline. `pipelines` must be for the same device.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, pipelines: Arc<PipelineCache>) -> Self {
        Self {
            timer: None,
            sample_counter: None,
            materials: MaterialCache::new(device),
            queue: queue.clone(),
            shared: SharedResources::new(&pipelines),
            uploader: Uploader::new(device),
            limits: ChunkLimits::new(device),
            lists: Default::default(),
            scratch: Scratch::new(device, &pipelines.sorter, ScratchSize::default()),
            lights: LightGatherer::default(),
            light_map: LightMap::default(),
            volumes: VolumeRenderer::default(),
            light_readback: LightReadback::default(),
            splat_targets: TargetCache::default(),
            tile_targets: Default::default(),
            distortion_maps: TargetCache::default(),
            distortion_targets: TargetCache::default(),
            depth_copies: TargetCache::default(),
            resolved_targets: TargetCache::default(),
            pipelines,
        }
    }

    /// Records a single-sample copy of a view's depth. `None` unless that is multisampled and can be read.
    pub fn resolve_depth(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View<'_>,
    ) -> Option<TextureView> {
        let (color, setup) = (view.color.texture(), self.pipelines.expect_view(view));
        let targets = self.resolved_targets.get(color, setup.is_resolved(), |size| {
            ResolvedTargets::new(&self.pipelines.device, size, color.format())
        })?;
        targets.fill(&self.pipelines, encoder, view);
        Some(targets.depth.clone())
    }

    /// Starts the list of what `view` shows. Any number of views may share one submission.
    pub fn begin<'a>(&'a mut self, view: &'a View<'a>) -> DrawList<'a> {
        self.materials.begin_draw();
        self.lists.iter_mut().for_each(QueueList::clear);
        self.lights.clear();
        DrawList {
            world_to_camera: view.world_to_camera,
            setup: self.pipelines.expect_view(view),
            renderer: self,
            view,
            kernel_textures: Vec::new(),
        }
    }
}

/// The emitters of one view. Adding one neither allocates nor hashes, unless its look is new.
pub(crate) struct DrawList<'a> {
    /// The matrix for the host's lights, where that of the view has another origin.
    pub world_to_camera: glam::Mat4,
    renderer: &'a mut Renderer,
    view: &'a View<'a>,
    setup: ViewSetup,
    kernel_textures: Vec<(Image, wgpu::TextureView)>,
}

impl DrawList<'_> {
    /// Has each texture, which holds the bits of floats, take the place of its image in this view.
    pub fn set_kernel_textures(&mut self, textures: Vec<(Image, wgpu::TextureView)>) {
        self.kernel_textures = textures;
    }

    /// Gives the fluids that run. Like a declared look, any that `may_run` has its say in the shaders.
    pub fn set_volumes(&mut self, items: Vec<VolumeItem>, may_run: bool) {
        let Renderer { pipelines, lists, lights, volumes, .. } = self.renderer;
        lists[RenderQueue::Blended as usize].needs.features |=
            if may_run { FEATURE_VOLUMES } else { 0 };
        volumes.list(&pipelines.device, (self.view, self.world_to_camera), items, lights);
    }

    /// Notes the look of an emitter that has nothing to draw just now.
    ///
    /// The looks of all emitters choose the shaders and fill the atlas. So the image does not depend
    /// on when empty pages were freed, and an emitter that starts late causes no upload.
    pub fn declare(&mut self, look: &Arc<CompiledLook>) {
        let Renderer { materials, lists, .. } = self.renderer;
        Self::rows_of(look, materials, lists, &self.setup);
    }

    /// Declares `look`, and draws with it the first `slots` slots of the `emitter`th listed emitter.
    /// Particles at one depth are drawn in the order of these calls.
    pub fn push(&mut self, look: &Arc<CompiledLook>, emitter: u32, slots: u32) {
        let Renderer { materials, lists, limits, lights, .. } = self.renderer;
        let rows = Self::rows_of(look, materials, lists, &self.setup);
        if let Some((source, row)) = look.source.as_ref().zip(rows[look.materials.len()]) {
            lights.push((&source.record.source, row), emitter, slots);
        }
        for (material, row) in look.materials.iter().zip(rows) {
            if let Some(row) = row.filter(|_| slots > 0) {
                let queue = RenderQueue::of(&material.record, &self.setup);
                lists[queue as usize].push((material, row), emitter, slots, limits);
            }
        }
    }

    fn rows_of<'a>(
        look: &Arc<CompiledLook>,
        materials: &'a mut MaterialCache,
        lists: &mut [QueueList],
        setup: &ViewSetup,
    ) -> &'a [Option<u32>] {
        let (cached, is_first) = materials.get(look);
        for material in look.materials.iter().filter(|_| is_first) {
            let queue = RenderQueue::of(&material.record, setup);
            lists[queue as usize].declare(material);
            let blended = &mut lists[RenderQueue::Blended as usize];
            blended.needs.is_distorted |= queue == RenderQueue::Distortion;
        }
        &cached.rows
    }

    /// The variant of each queue that has something to draw.
    fn variants(&self) -> [Option<QueueVariant>; QUEUES] {
        let color = self.view.color.texture();
        let splat_bytes = SplatTargets::buffer_bytes([color.width(), color.height()]);
        let splats_fit = splat_bytes <= max_buffer_bytes(&self.renderer.pipelines.device);
        RenderQueue::ALL.map(|queue| {
            let list = &self.renderer.lists[queue as usize];
            let mut variant = QueueVariant::new(queue, &list.needs, &self.setup)?;
            variant.splat = variant.splat.filter(|_| list.has_splats && splats_fit);
            (!list.chunks.is_empty()).then_some(variant)
        })
    }

    fn shading_reads_depth(&self) -> bool {
        let features = FEATURE_SOFT_EDGE | FEATURE_DECAL | FEATURE_DEPTH_BEHIND;
        self.renderer.lists.iter().any(|list| list.drawn_features & features != 0)
            || self.renderer.volumes.any_on_screen()
    }

    fn shortages(&self, variants: &[Option<QueueVariant>]) -> Vec<DrawShortage> {
        let (lists, options) = (&self.renderer.lists, self.view.options);
        let draws = |queue| options.show == Show::Color && !lists[queue as usize].chunks.is_empty();
        let is_split = |it: &QueueVariant| it.sorted && lists[it.queue as usize].chunks.len() > 1;
        let distorts = draws(RenderQueue::Distortion);
        let all = [
            (lists.iter().any(|list| list.overflows), DrawShortage::Geometry),
            (variants.iter().flatten().any(is_split), DrawShortage::DepthOrder),
            (distorts && !self.setup.can_read_color(), DrawShortage::ColorUsage),
            (self.shading_reads_depth() && !self.setup.can_read_depth(), DrawShortage::DepthUsage),
        ];
        all.into_iter().filter_map(|(is_short, shortage)| is_short.then_some(shortage)).collect()
    }

    /// Records only the gathering of the view's lights and shadow casters. `None` if it has neither.
    /// `read_back` also sends the lights to the renderer's [`LightReadback`].
    pub fn gather_lights(
        self,
        encoder: &mut wgpu::CommandEncoder,
        ParticleBuffers { pool, pages, emitters, heap, posed_vertices }: ParticleBuffers<'_>,
        read_back: bool,
    ) -> Option<LightGrid> {
        let Self { renderer, view, world_to_camera, .. } = self;
        let Renderer { pipelines, materials, uploader, lights, .. } = renderer;
        let PipelineCache { device, layouts, .. } = &**pipelines;
        materials.upload(pipelines, &renderer.queue, uploader, encoder, &mut Vec::new());
        let sections = lights.sections(view.lights);
        let texture = (sections != 0).then(|| lights.reserve(device));
        let buffers = [pool, pages, emitters, heap];
        let context = &PassContext {
            pipelines,
            shared: &renderer.shared,
            materials,
            scratch: &renderer.scratch,
            view,
            particles: gpu_util::group(device, "drawn particles", &layouts.particles, buffers),
            posed_vertices,
            material_kernels: None,
            world_to_camera,
            light_sections: sections,
            light_grid: None,
            light_map: None,
            distortion_map: None,
            volume_layers: None,
            counts_samples: false,
            timer: None,
        };
        VolumePasses { context, renderer: &renderer.volumes }.prepare(encoder, uploader);
        lights.record(context, encoder, uploader);
        uploader.finish(encoder);
        if read_back {
            renderer.light_readback.request(device, encoder, lights, world_to_camera);
        }
        Some(LightGrid { texture: texture?, sections })
    }

    /// Records the view's passes, and returns the limits that it ran into.
    pub fn draw(
        self,
        encoder: &mut wgpu::CommandEncoder,
        ParticleBuffers { pool, pages, emitters, heap, posed_vertices }: ParticleBuffers<'_>,
    ) -> Vec<DrawShortage> {
        let variants = self.variants();
        let mut shortages = self.shortages(&variants);
        let any = |test: fn(&QueueVariant) -> bool| variants.iter().flatten().any(test);
        let (splats, tiles) = (any(|it| it.splat.is_some()), any(|it| it.tiles.is_some()));
        let reads_depth =
            self.setup.can_read_depth() && (splats || tiles || self.shading_reads_depth());
        let Self { renderer, view, setup, kernel_textures, world_to_camera } = self;
        let Renderer { pipelines, materials, uploader, lists, limits, scratch, .. } = renderer;
        let PipelineCache { device, layouts, sorter, .. } = &**pipelines;

        materials.upload(pipelines, &renderer.queue, uploader, encoder, &mut shortages);
        for (image, texture) in &kernel_textures {
            materials.atlas.overwrite(encoder, pipelines, image, texture);
        }
        lists.iter_mut().for_each(QueueList::rank_layers);
        let counts_samples = renderer.sample_counter.is_some();
        let (mut needed, mut keeps_layers) = (ScratchSize::default(), false);
        for variant in variants.iter().flatten() {
            let chunks = &lists[variant.queue as usize].chunks;
            for layout in chunks.iter().map(|chunk| ChunkLayout::new(chunk, variant, limits)) {
                needed = needed.max(ScratchSize::of(layout, counts_samples));
                let is_split = chunks.len() > 1 || layout.batches() > 1;
                keeps_layers |= variant.tiles.is_some_and(|tiles| {
                    is_split || tiles.distorts || layout.batch_size > tiles.max_tile_quads
                });
            }
        }
        scratch.fit(device, sorter, needed);
        let is_lit = view.options.show == Show::Color
            && (lists.iter().any(|list| list.drawn_features & FEATURE_LIGHT != 0)
                || renderer.volumes.any_on_screen());
        let light_sections = if is_lit { renderer.lights.sections(view.lights) } else { 0 };
        let light_grid = (light_sections != 0).then(|| renderer.lights.reserve(device));
        let light_map =
            (light_sections != 0).then(|| renderer.light_map.reserve(device, needed.quads));

        let (host, host_color) = (view, view.color.texture());
        let draws_any = variants.iter().any(Option::is_some) || !renderer.volumes.is_empty();
        let resolves = setup.is_resolved() && draws_any;
        let resolved = renderer.resolved_targets.get(host_color, resolves, |size| {
            ResolvedTargets::new(device, size, host_color.format())
        });
        let view = &resolved.map_or(*host, |it| it.view(host));
        let (color, depth) = (view.color.texture(), view.depth.texture());
        let distorts_in_tiles =
            variants[RenderQueue::Distortion as usize].map(|it| it.tiles.is_some());
        let copies_depth =
            reads_depth && !setup.depth_usage.contains(TextureUsages::TEXTURE_BINDING);
        let splats = renderer
            .splat_targets
            .get(color, splats, |size| SplatTargets::new(device, layouts, size));
        let [without_planes, with_planes] = &mut renderer.tile_targets;
        let tiles = [(without_planes, false), (with_planes, true)].map(|(cache, has_planes)| {
            let wanted = tiles && has_planes == keeps_layers;
            cache.get(color, wanted, |size| TileTargets::new(device, size, has_planes))
        });
        let distortion_map =
            renderer.distortion_maps.get(color, distorts_in_tiles == Some(true), |size| {
                targets::stored_texture(device, "distortion map", size)
            });
        let distortion =
            renderer.distortion_targets.get(color, distorts_in_tiles == Some(false), |size| {
                DistortionTargets::new(device, size, color.format())
            });
        let depth_copy = renderer.depth_copies.get(depth, copies_depth, |size| {
            targets::render_target(device, "copy of the scene's depth", size, depth.format())
        });
        let scene_depth = reads_depth.then(|| {
            let readable = depth_copy.map_or(depth, TextureView::texture);
            readable.create_view(&wgpu::TextureViewDescriptor {
                label: Some("scene depth"),
                aspect: wgpu::TextureAspect::DepthOnly,
                ..Default::default()
            })
        });

        let volume_targets = renderer.volumes.targets(device, color, &setup);
        if draws_any {
            let material_kernels = variants.iter().flatten().any(|it| it.has_kernels).then(|| {
                let buffers = [
                    wgpu::BindingResource::TextureView(&materials.data.view),
                    pool.clone(),
                    emitters.clone(),
                ];
                gpu_util::group(device, "material kernels", &layouts.material_kernels, buffers)
            });
            let buffers = [pool, pages, emitters, heap];
            let particles = gpu_util::group(device, "drawn particles", &layouts.particles, buffers);
            let (shared, timer) = (&renderer.shared, renderer.timer.as_ref());
            let context = &PassContext {
                pipelines,
                shared,
                materials,
                scratch,
                view,
                particles,
                posed_vertices,
                material_kernels,
                world_to_camera,
                light_sections,
                light_grid,
                light_map,
                distortion_map,
                volume_layers: volume_targets.as_ref().map(|it| &it.layers),
                counts_samples,
                timer,
            };
            let volumes = VolumePasses { context, renderer: &renderer.volumes };
            volumes.prepare(encoder, uploader);
            if light_sections != 0 {
                context.timed(encoder, "gather lights", |it| {
                    renderer.lights.record(context, it, uploader)
                });
            }
            let passes = ViewPasses {
                context,
                setup: &setup,
                host,
                resolved,
                lists,
                variants: &variants,
                limits,
                scene_depth: scene_depth.as_ref(),
                depth_copy,
                splats,
                tiles: tiles[usize::from(keeps_layers)],
                distortion,
                volumes: volume_targets.as_ref().map(|targets| (&volumes, targets)),
            };
            passes.record(encoder, uploader);
        }
        if let Some(counter) = &renderer.sample_counter {
            counter.read(device, encoder, scratch.bins.as_ref());
        }
        uploader.finish(encoder);
        shortages
    }
}
