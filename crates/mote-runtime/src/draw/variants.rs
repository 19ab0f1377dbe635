//! Decides which render queue draws a material, and with which shader variants.
//!
//! A queue uses the least variant that serves all its materials. Each kind of variant is a ladder, so
//! several effects together need no pipeline that one of them does not need alone. The occluder map is
//! the one exception: see [`PipelineCache::missing`](super::PipelineCache::missing).

use wgpu::{CompareFunction, TextureFormat, TextureUsages};

use super::{
    layouts::{HALF_COLOR_FORMAT, HALF_DEPTH_FORMAT, SPLAT_FORMAT},
    records::*,
    shaders::FormLevel,
    view::{DrawOptions, Show, View},
};

/// The groups that particles are drawn in, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RenderQueue {
    /// They come before the particles that write depth, so they mark only the level.
    Decals,
    OpaqueMeshes,
    Cutouts,
    /// Empty on a device with dual-source blending, where these join [`RenderQueue::Blended`].
    Multiply,
    Blended,
    Distortion,
}

impl RenderQueue {
    pub const ALL: [Self; 6] = [
        Self::Decals,
        Self::OpaqueMeshes,
        Self::Cutouts,
        Self::Multiply,
        Self::Blended,
        Self::Distortion,
    ];

    pub fn of(material: &Material, setup: &ViewSetup) -> Self {
        match material.blend {
            BLEND_CUTOUT if material.form == FORM_MESH => Self::OpaqueMeshes,
            _ if setup.options.show.is_geometry() => Self::Blended,
            BLEND_CUTOUT => Self::Cutouts,
            BLEND_DISTORTION => Self::Distortion,
            BLEND_MULTIPLY if !setup.dual_source && setup.options.show == Show::Color => {
                Self::Multiply
            }
            _ if material.form == FORM_DECAL => Self::Decals,
            _ => Self::Blended,
        }
    }

    /// Whether it mixes blend modes, and so needs an order.
    pub fn is_ordered(self) -> bool {
        matches!(self, Self::Decals | Self::Blended)
    }

    pub fn is_opaque(self) -> bool {
        matches!(self, Self::OpaqueMeshes | Self::Cutouts)
    }
}

/// How much of the material function a fragment shader has. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ShadingLevel {
    Dots,
    Textured,
    Shaded,
    Full,
}

impl ShadingLevel {
    pub fn features(self) -> u32 {
        // Without a texture or light, the first two change nothing. The third only shapes the quad.
        const DOTS: u32 = FEATURE_WRAP | FEATURE_FLAT | FEATURE_EXTRAS;
        const TEXTURED: u32 = DOTS | FEATURE_TEXTURE | FEATURE_STRIP;
        const SHADED: u32 = TEXTURED
            | FEATURE_MESH
            | FEATURE_FRAME_BLEND
            | FEATURE_SOFT_EDGE
            | FEATURE_EROSION
            | FEATURE_LIGHT;
        [DOTS, TEXTURED, SHADED, u32::MAX][self as usize]
    }

    fn least_with(features: u32) -> Self {
        let mut lean = [Self::Dots, Self::Textured, Self::Shaded].into_iter();
        lean.find(|level| features & !level.features() == 0).unwrap_or(Self::Full)
    }
}

fn least_forms_with(features: u32) -> FormLevel {
    match (features & FEATURE_STRIP, features & (FEATURE_MESH | FEATURE_DECAL | FEATURE_EXTRAS)) {
        (0, 0) => FormLevel::Sprites,
        (0, _) => FormLevel::Meshes,
        _ => FormLevel::Strips,
    }
}

/// What a render pipeline must know of its targets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TargetFormats {
    pub color: TextureFormat,
    pub depth: TextureFormat,
    /// Passes for a fragment that is at least as near.
    pub depth_compare: CompareFunction,
}

/// All about a view and its device that decides which pipelines draw it.
#[derive(Debug, Clone, Copy)]
pub struct ViewSetup {
    pub formats: TargetFormats,
    pub options: DrawOptions,
    pub color_usage: TextureUsages,
    pub depth_usage: TextureUsages,
    pub dual_source: bool,
}

impl ViewSetup {
    /// The view that pipelines are built for until a real one is known: HDR, with reversed depth.
    pub fn assumed(device: &wgpu::Device) -> Self {
        Self {
            formats: TargetFormats {
                color: TextureFormat::Rgba16Float,
                depth: TextureFormat::Depth32Float,
                depth_compare: CompareFunction::GreaterEqual,
            },
            options: DrawOptions::default(),
            color_usage: TextureUsages::all(),
            depth_usage: TextureUsages::all(),
            dual_source: device.features().contains(wgpu::Features::DUAL_SOURCE_BLENDING),
        }
    }

    pub fn of(device: &wgpu::Device, view: &View<'_>) -> Self {
        let (z, w) = (view.projection.z_axis, view.projection.w_axis);
        let (color, depth) = (view.color.texture(), view.depth.texture());
        let is_reversed = z.z * w.w > w.z * z.w;
        let depth_compare =
            if is_reversed { CompareFunction::GreaterEqual } else { CompareFunction::LessEqual };
        Self {
            formats: TargetFormats { color: color.format(), depth: depth.format(), depth_compare },
            options: view.options,
            color_usage: color.usage(),
            depth_usage: depth.usage(),
            ..Self::assumed(device)
        }
    }

    /// Whether shaders can read the colour target, or else a copy of it.
    pub fn can_read_color(&self) -> bool {
        self.color_usage.intersects(TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC)
    }

    /// Whether shaders can read the depth buffer, or else a copy of it.
    pub fn can_read_depth(&self) -> bool {
        self.depth_usage.intersects(TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC)
    }

    fn can_splat(&self) -> bool {
        self.options.splat_pixels() > 0.0
            && self.formats.color == SPLAT_FORMAT
            && self
                .color_usage
                .contains(TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING)
            && self.can_read_depth()
    }
}

/// The union of what one queue's materials need.
#[derive(Debug, Clone, Copy, Default)]
pub struct QueueNeeds {
    pub features: u32,
    pub has_ribbons: bool,
    pub multiplies: bool,
    /// The features of the materials that cover what is behind them, if there are any.
    pub occluder_features: Option<u32>,
    /// The features of the materials that can be splatted, if there are any.
    pub splat_features: Option<u32>,
    /// Whether any material cannot be splatted.
    pub has_quads: bool,
}

impl QueueNeeds {
    pub fn add(&mut self, material: &Material) {
        self.features |= material.features;
        self.has_ribbons |= material.form == FORM_RIBBON;
        self.multiplies |= material.blend == BLEND_MULTIPLY;
        if material.blend != BLEND_ADDITIVE {
            *self.occluder_features.get_or_insert(0) |= material.features;
        }
        if material.options & OPTION_SPLAT == 0 {
            self.has_quads = true;
        } else {
            *self.splat_features.get_or_insert(0) |= material.features;
        }
    }

    pub fn is_empty(&self) -> bool {
        !self.has_quads && self.splat_features.is_none()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ComputeKey {
    ListRibbonPoints,
    Cull(FormLevel),
    SumClusters,
    SumBlocks,
    Compact,
    CopyBatchItems,
    BuildQuads(FormLevel),
    BuildMovingQuads,
    WriteMaterialInputs,
    MapOccluders(FormLevel),
    Splat { only_dots: bool, forms: FormLevel },
    CopyTiles,
    ResolveSplats,
    Light(LightPass),
}

/// The passes of `shaders/light`, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LightPass {
    Weigh,
    ChooseThreshold,
    Count,
    Write,
    Cluster,
    Quads,
}

impl LightPass {
    pub const ALL: [Self; 6] =
        [Self::Weigh, Self::ChooseThreshold, Self::Count, Self::Write, Self::Cluster, Self::Quads];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct QuadKey {
    pub formats: TargetFormats,
    pub queue: RenderQueue,
    pub shading: ShadingLevel,
    pub show: Show,
    pub dual_source: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RenderKey {
    Quads(QuadKey),
    CopyColor(TextureFormat),
    Distort(TextureFormat),
    DownsampleDepth,
    Upsample(TextureFormat),
    AtlasCopy,
    AtlasDownsample,
}

/// How one queue of one view is drawn.
#[derive(Debug, Clone, Copy)]
pub struct QueueVariant {
    pub queue: RenderQueue,
    pub sorted: bool,
    pub half_resolution: bool,
    pub extras_per_quad: u32,
    pub list_ribbon_points: Option<ComputeKey>,
    /// Runs only together with `splat`.
    pub map_occluders: Option<ComputeKey>,
    pub splat: Option<ComputeKey>,
    pub cull: ComputeKey,
    pub build_quads: ComputeKey,
    pub draw_quads: QuadKey,
    /// Whether `draw_quads` has material kernels linked in.
    pub has_kernels: bool,
}

impl QueueVariant {
    /// `None` if the view does not draw this queue.
    pub fn new(queue: RenderQueue, needs: &QueueNeeds, setup: &ViewSetup) -> Option<Self> {
        let show = setup.options.show;
        let (is_color, is_blended) = (show == Show::Color, queue == RenderQueue::Blended);
        let can_distort = is_color && setup.can_read_color();
        if needs.is_empty() || (queue == RenderQueue::Distortion && !can_distort) {
            return None;
        }
        let half_resolution = is_blended
            && is_color
            && setup.options.half_resolution
            && setup.can_read_depth()
            && !needs.multiplies;
        let has_kernels = needs.features & FEATURE_KERNEL != 0;
        // Kernels are linked only into the top of each ladder, or another effect could call for a new link.
        let may_multiply = has_kernels && setup.dual_source && !half_resolution;
        let dual_source = queue.is_ordered() && is_color && (needs.multiplies || may_multiply);
        let least_shading = match queue {
            _ if dual_source || !is_color => ShadingLevel::Full,
            RenderQueue::Blended => ShadingLevel::Dots,
            RenderQueue::Distortion => ShadingLevel::Shaded,
            _ => ShadingLevel::Textured,
        };
        let shading = ShadingLevel::least_with(needs.features).max(least_shading);
        let mut formats = setup.formats;
        if half_resolution {
            (formats.color, formats.depth) = (HALF_COLOR_FORMAT, HALF_DEPTH_FORMAT);
        }
        let forms = least_forms_with(needs.features);
        let (build_quads, extras_per_quad) = match (show, forms) {
            (Show::Motion, _) => (ComputeKey::BuildMovingQuads, STRIP_EXTRAS + MOTION_EXTRAS),
            (_, FormLevel::Strips) => (ComputeKey::BuildQuads(forms), STRIP_EXTRAS),
            _ => (ComputeKey::BuildQuads(forms), 0),
        };
        let occluders = needs.occluder_features.filter(|_| is_blended);
        let splat = |features| ComputeKey::Splat {
            only_dots: ShadingLevel::least_with(features) == ShadingLevel::Dots,
            forms: least_forms_with(features),
        };
        Some(Self {
            queue,
            sorted: queue.is_ordered()
                && !show.is_geometry()
                && (needs.occluder_features.is_some() || !is_color),
            half_resolution,
            extras_per_quad: extras_per_quad + if has_kernels { MATERIAL_EXTRAS } else { 0 },
            list_ribbon_points: needs.has_ribbons.then_some(ComputeKey::ListRibbonPoints),
            map_occluders: occluders.map(|it| ComputeKey::MapOccluders(least_forms_with(it))),
            splat: needs.splat_features.filter(|_| setup.can_splat()).map(splat),
            cull: ComputeKey::Cull(forms),
            build_quads,
            draw_quads: QuadKey { formats, queue, shading, show, dual_source },
            has_kernels,
        })
    }

    /// All that it uses but the sort and the occluder map, the slowest to build first.
    pub fn compute_keys(&self) -> impl Iterator<Item = ComputeKey> {
        use ComputeKey::*;
        let splatting = self.splat.into_iter().flat_map(|splat| [splat, CopyTiles, ResolveSplats]);
        let compacting = [SumClusters, SumBlocks, Compact, CopyBatchItems];
        let building = [self.build_quads, self.cull].into_iter().chain(self.list_ribbon_points);
        building
            .chain(self.has_kernels.then_some(WriteMaterialInputs))
            .chain(splatting)
            .chain(compacting)
    }

    /// All that it uses but a pipeline with material kernels.
    pub fn render_keys(&self, setup: &ViewSetup) -> impl Iterator<Item = RenderKey> + use<> {
        let (format, distorts) = (setup.formats.color, self.queue == RenderQueue::Distortion);
        let can_copy = setup.color_usage.contains(TextureUsages::COPY_SRC);
        let all = [
            (!self.has_kernels, RenderKey::Quads(self.draw_quads)),
            (self.half_resolution, RenderKey::DownsampleDepth),
            (self.half_resolution, RenderKey::Upsample(format)),
            (distorts, RenderKey::Distort(format)),
            (distorts && !can_copy, RenderKey::CopyColor(format)),
        ];
        all.into_iter().filter_map(|(is_used, key)| is_used.then_some(key))
    }
}
