//! Compiles a look and its files into the materials that the GPU reads.

use std::sync::{Arc, LazyLock, atomic::AtomicU32};

use glam::{DVec2, DVec3, Vec2, Vec3};
use mote_effect::{
    Blend, Curve, Flipbook, Form, Gradient, Light, Look, MeshFacing, Order, Ranged, TextureFile,
    Trail,
};

use mote_kernel::Kernel;

use super::{
    curves::CurveSource,
    material_kernel::KernelUse,
    records::*,
    texture_source::{Encoding, MISSING_IMAGE, TextureSource},
};
use crate::resources::{Channels, Image, Model, Resources, generated_model};

/// The features that a material may have and still be splatted.
pub const SPLAT_FEATURES: u32 = FEATURE_EXTRAS
    | FEATURE_TEXTURE
    | FEATURE_WRAP
    | FEATURE_FLAT
    | FEATURE_FRAME_BLEND
    | FEATURE_SOFT_EDGE;

// It is shared, so that compiling a look again uploads nothing.
static MISSING_MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| Arc::new(Model::placeholder()));

/// Names a field of a material's record, for the material cache to fill in.
pub type Field<T> = fn(&mut Material) -> &mut T;

/// One thing that an emitter draws: its particles, or their trails.
#[derive(Clone, Debug, Default)]
pub struct CompiledMaterial {
    /// Lacks the GPU locations of the curves, textures and model below.
    pub record: Material,
    pub layer: i8,
    pub curves: Vec<(Field<CurveRef>, CurveSource)>,
    pub textures: Vec<(Field<AtlasRegion>, TextureSource)>,
    pub model: Option<Arc<Model>>,
    pub kernel: Option<KernelUse>,
}

/// All that drawing needs of an emitter. It is immutable: other settings make a new one, which is
/// cheap, since no curve is sampled and nothing is uploaded that the renderer already has.
#[derive(Debug)]
pub(crate) struct CompiledLook {
    pub(super) materials: Vec<CompiledMaterial>,
    /// The colours, sizes and settings of particles that are lights or shadow casters. It is never drawn.
    pub(super) source: Option<CompiledMaterial>,
    /// Where the material cache last put it, which spares the cache a look-up.
    pub(super) cache_index: AtomicU32,
}

impl CompiledLook {
    /// A texture or model that `resources` lacks is drawn as a placeholder, and a material kernel is
    /// left out. `hooks` are the emitter's hook kernels, whose attributes a material can read.
    pub fn new(look: &Look, hooks: &[Arc<Kernel>], resources: &Resources) -> Self {
        let trail =
            look.trail.as_ref().map(|it| CompiledMaterial::for_trail(look, it, hooks, resources));
        let particles = (!matches!(look.form, Form::Hidden | Form::Actor { .. }))
            .then(|| CompiledMaterial::for_particles(look, hooks, resources));
        let materials = trail.into_iter().chain(particles).collect();
        let source = CompiledMaterial::for_sources(look);
        Self { materials, source, cache_index: AtomicU32::new(u32::MAX) }
    }

    /// For an emitter whose particles are held, or are turned or scaled by a hook. Only such looks get shaders that allow for that.
    pub fn with_extras(mut self) -> Self {
        self.materials.iter_mut().for_each(|it| it.record.features |= FEATURE_EXTRAS);
        self
    }

    /// Whether one of its textures is this very image.
    pub fn shows(&self, image: &Image) -> bool {
        self.materials.iter().any(|material| {
            let of_kernel = material.kernel.iter().flat_map(|it| &it.textures).map(|it| &it.1);
            material
                .textures
                .iter()
                .map(|it| &it.1)
                .chain(of_kernel)
                .any(|it| it.image.is_same(image))
        })
    }

    /// A copy in which the second image of each pair takes the place of the first, which has its size.
    pub fn with_images<'a>(&self, pairs: impl Iterator<Item = &'a (Image, Image)>) -> Self {
        let mut materials = self.materials.clone();
        for (old, new) in pairs {
            for CompiledMaterial { textures, kernel, .. } in &mut materials {
                let of_kernel =
                    kernel.iter_mut().flat_map(|it| &mut it.textures).map(|it| &mut it.1);
                let all = textures.iter_mut().map(|it| &mut it.1).chain(of_kernel);
                all.filter(|it| it.image.is_same(old)).for_each(|it| it.image = new.clone());
            }
        }
        Self { materials, source: self.source.clone(), cache_index: AtomicU32::new(u32::MAX) }
    }

    /// Whether it draws nothing and lights nothing.
    pub fn is_hidden(&self) -> bool {
        self.materials.is_empty() && !self.has_sources()
    }

    /// Whether its particles are lights or shadow casters.
    pub fn has_sources(&self) -> bool {
        self.source.is_some()
    }
}

impl CompiledMaterial {
    fn for_particles(look: &Look, hooks: &[Arc<Kernel>], resources: &Resources) -> Self {
        let mut material = Self::without_form(look, resources);
        material.set_form(look, resources);
        material.set_axes(look);
        material.set_kernel(KernelUse::new(look, hooks, resources));
        let Material { blend, features, .. } = material.record;
        material
            .set_option(OPTION_SPLAT, blend == BLEND_ADDITIVE && features & !SPLAT_FEATURES == 0);
        material
    }

    fn for_sources(look: &Look) -> Option<Self> {
        let shadow = look.light.as_ref().map_or(0.0, |light| light.shadow as f32);
        let mut source = SourceSettings { shadow, ..Default::default() };
        if let Some(light) = &look.point_light {
            [source.intensity, source.range, source.radius] =
                [light.intensity, light.range, light.radius].map(|it| it as f32);
        }
        (look.point_light.is_some() || shadow > 0.0).then(|| {
            let mut material = Self::default();
            material.record.source = source;
            material.set_over_life(look);
            material
        })
    }

    fn for_trail(look: &Look, trail: &Trail, hooks: &[Arc<Kernel>], resources: &Resources) -> Self {
        let look = Look {
            blend: trail.blend.clone(),
            texture: trail.texture.clone(),
            scroll: [trail.scroll, 0.0],
            light: trail.lit.then(Light::default),
            flipbook: None,
            erosion: None,
            form: Form::Hidden,
            material: trail.material.clone(),
            ..look.clone()
        };
        let mut material = Self::without_form(&look, resources);
        material.set_strip(&trail.width_over_length, &trail.color_over_length, trail.tile_length);
        material.set_kernel(KernelUse::new(&look, hooks, resources));
        material.set_option(OPTION_WHITE_TRAIL, !trail.inherit_color);
        let record = &mut material.record;
        (record.form, record.quads_per_particle) = (FORM_TRAIL, trail.history().samples - 1);
        (record.seconds, record.trail_width) = (trail.seconds as f32, trail.width as f32);
        material
    }

    fn without_form(look: &Look, resources: &Resources) -> Self {
        let turns = |degrees: Ranged| vec2([degrees.min, degrees.max]) / 360.0;
        let record = Material {
            pivot: vec2(look.pivot),
            angle: turns(look.angle),
            spin: turns(look.spin),
            scroll: vec2(look.scroll),
            aspect: look.aspect as f32,
            min_pixels: look.min_pixels as f32,
            soft_edge: look.soft_edge as f32,
            near_fade: look.near_fade as f32,
            order: match look.order {
                Order::Depth => ORDER_DEPTH,
                Order::NewestInFront => ORDER_NEWEST_IN_FRONT,
                Order::OldestInFront => ORDER_OLDEST_IN_FRONT,
            },
            frames: 1,
            quads_per_particle: 1,
            trail_width: 1.0,
            ..Default::default()
        };
        let layer = look.layer.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
        let mut material = Self { record, layer, ..Self::default() };
        material.set_over_life(look);
        material.set_textures(look, resources);
        material.set_blend(&look.blend);
        material.set_shading(look);
        material
    }

    fn set_over_life(&mut self, look: &Look) {
        let other_size = look.other_size_over_life.as_ref().unwrap_or(&look.size_over_life);
        let other_color = look.other_color_over_life.as_ref().unwrap_or(&look.color_over_life);
        self.set_curve(|it| &mut it.size_curve, &look.size_over_life, CurveSource::Curve);
        self.set_curve(|it| &mut it.other_size_curve, other_size, CurveSource::Curve);
        self.set_curve(|it| &mut it.turn_curve, &look.spin_over_life, CurveSource::Integral);
        self.set_gradient(|it| &mut it.color_curve, &look.color_over_life);
        self.set_gradient(|it| &mut it.other_color_curve, other_color);
    }

    fn set_shading(&mut self, look: &Look) {
        self.set_feature(FEATURE_WRAP, look.scroll != [0.0; 2]);
        self.set_feature(FEATURE_SOFT_EDGE, self.record.soft_edge > 0.0);
        if let Some(erosion) = &look.erosion {
            self.set_feature(FEATURE_EROSION, true);
            self.set_curve(|it| &mut it.erosion_curve, &erosion.over_life, CurveSource::Curve);
            self.record.erosion_softness = erosion.softness.max(1e-3) as f32;
            self.record.noise_scroll = vec2(erosion.noise_scroll);
        }
        if let Some(light) = &look.light {
            self.set_feature(FEATURE_LIGHT, true);
            self.set_curve(|it| &mut it.light_curve, &light.amount, CurveSource::Curve);
            self.record.translucency = light.translucency as f32;
            if let Some(maps) = &light.six_way {
                self.record.six_way_emission =
                    glam::DVec4::from(maps.emission.0).truncate().as_vec3();
            }
        }
    }

    /// Returns the flipbook's grid of cells.
    fn set_flipbook(&mut self, flipbook: &Flipbook) -> [u32; 2] {
        let grid = [flipbook.columns, flipbook.rows].map(|cells| cells.clamp(1, 256));
        self.record.frames = flipbook.frames.unwrap_or(u32::MAX).clamp(1, grid[0] * grid[1]);
        self.record.fps = flipbook.fps.unwrap_or(0.0) as f32;
        self.record.motion_strength = flipbook.motion_strength as f32;
        self.set_option(OPTION_LOOP_FRAMES, flipbook.fps.is_some());
        self.set_option(OPTION_RANDOM_START, flipbook.random_start);
        self.set_feature(FEATURE_FRAME_BLEND, flipbook.blend_frames);
        grid
    }

    fn set_textures(&mut self, look: &Look, resources: &Resources) {
        let grid = look.flipbook.as_ref().map_or([1, 1], |flipbook| self.set_flipbook(flipbook));
        let mut add =
            |field: Field<AtlasRegion>, feature, file: Option<&TextureFile>, grid, encoding| {
                let Some(file) = file.filter(|file| !file.is_empty()) else { return };
                let image = resources.texture(file).unwrap_or(&MISSING_IMAGE).clone();
                let (source, frames) =
                    (TextureSource { image, grid, encoding }, self.record.frames);
                let region = field(&mut self.record);
                (region.columns, region.frames) = (source.grid[0] as f32, frames as f32);
                self.textures.push((field, source));
                self.set_feature(feature, true);
            };
        let color = match look.blend {
            Blend::Premultiplied => Encoding::Premultiplied,
            _ => Encoding::Straight,
        };
        let normal_map = match &look.blend {
            Blend::Distortion { normal_map, .. } => normal_map.as_ref(),
            _ => look.light.as_ref().and_then(|light| light.normal_map.as_ref()),
        };
        let noise = look.erosion.as_ref().and_then(|erosion| erosion.noise.as_ref());
        let motion = look.flipbook.as_ref().and_then(|flipbook| flipbook.motion_vectors.as_ref());
        let motion_features = FEATURE_MOTION_VECTORS | FEATURE_FRAME_BLEND;
        add(|it| &mut it.texture, FEATURE_TEXTURE, look.texture.as_ref(), grid, color);
        add(|it| &mut it.normal_map, FEATURE_NORMAL_MAP, normal_map, grid, Encoding::Data);
        add(|it| &mut it.noise, FEATURE_NOISE, noise, [1, 1], Encoding::Data);
        add(|it| &mut it.motion_vectors, motion_features, motion, grid, Encoding::Data);
        let six_way = look.light.as_ref().and_then(|light| light.six_way.as_ref());
        if let Some(maps) = six_way.filter(|it| !it.map_a.is_empty() && !it.map_b.is_empty()) {
            add(|it| &mut it.six_way_a, FEATURE_SIX_WAY, Some(&maps.map_a), grid, Encoding::Data);
            add(|it| &mut it.six_way_b, FEATURE_SIX_WAY, Some(&maps.map_b), grid, Encoding::Data);
        }
        let is_hdr =
            |(_, it): &(_, TextureSource)| matches!(it.image.channels(), Channels::Floats(_));
        self.set_option(OPTION_HDR_TEXTURE, self.textures.iter().any(is_hdr));
    }

    fn set_blend(&mut self, blend: &Blend) {
        let record = &mut self.record;
        (record.blend, record.blend_amount) = match *blend {
            Blend::Additive => (BLEND_ADDITIVE, 0.0),
            Blend::Alpha => (BLEND_ALPHA, 0.0),
            Blend::Premultiplied => (BLEND_PREMULTIPLIED, 0.0),
            Blend::Multiply => (BLEND_MULTIPLY, 0.0),
            Blend::Cutout { threshold } => (BLEND_CUTOUT, threshold as f32),
            Blend::Distortion { strength, .. } => (BLEND_DISTORTION, strength as f32),
        };
        if record.blend == BLEND_CUTOUT {
            // A cut-out cannot be made fainter to make up for being wider, and has no depth to read.
            (record.min_pixels, record.soft_edge) = (0.0, 0.0);
        }
        self.set_feature(FEATURE_MULTIPLY, matches!(blend, Blend::Multiply));
    }

    fn set_form(&mut self, look: &Look, resources: &Resources) {
        let record = &mut self.record;
        match &look.form {
            Form::Billboard | Form::Hidden | Form::Actor { .. } => record.form = FORM_BILLBOARD,
            Form::Stretched { seconds } => {
                (record.form, record.seconds) = (FORM_STRETCHED, *seconds as f32)
            }
            Form::Axis { axis } => (record.form, record.axis) = (FORM_AXIS, direction(*axis)),
            Form::Flat { normal } => (record.form, record.axis) = (FORM_FLAT, direction(*normal)),
            Form::Surface => record.form = FORM_SURFACE,
            Form::Decal { depth, max_angle, wrap } => self.set_decal(*depth, *max_angle, *wrap),
            Form::Ribbon {
                width_over_length,
                color_over_length,
                tile_length,
                normal,
                break_length,
            } => {
                record.form = FORM_RIBBON;
                record.break_length = break_length.map_or(f32::MAX, |metres| metres as f32);
                record.axis = normal.map_or(Vec3::ZERO, direction);
                self.set_strip(width_over_length, color_over_length, *tile_length);
            }
            Form::Beam { width_over_length, color_over_length, tile_length, .. } => {
                self.set_strip(width_over_length, color_over_length, *tile_length);
                self.set_beam(&look.form);
            }
            Form::Mesh { file, facing } => {
                self.set_mesh(resources.model(file).unwrap_or(&MISSING_MODEL), facing);
            }
            Form::GeneratedMesh { facing, .. } => {
                self.set_mesh(
                    generated_model(&look.form).as_ref().unwrap_or(&MISSING_MODEL),
                    facing,
                );
            }
        }
        self.set_feature(FEATURE_FLAT, matches!(self.record.form, FORM_FLAT | FORM_SURFACE));
    }

    fn set_decal(&mut self, depth: f64, max_degrees: f64, wrap: bool) {
        let record = &mut self.record;
        record.form = FORM_DECAL;
        (record.decal.depth, record.decal.unfold) = (depth as f32, f32::from(wrap));
        record.decal.max_angle = max_degrees.to_radians() as f32;
        // It lies on the depth buffer, so it can neither write to it nor fade by its distance from it.
        record.features = record.features & !FEATURE_SOFT_EDGE | FEATURE_DECAL | FEATURE_FLAT;
        if record.blend == BLEND_CUTOUT {
            record.blend = BLEND_ALPHA;
        }
    }

    fn set_strip(&mut self, width: &Curve, color: &Gradient, tile_length: Option<f64>) {
        self.set_curve(|it| &mut it.strip_width_curve, width, CurveSource::Curve);
        self.set_gradient(|it| &mut it.strip_color_curve, color);
        self.record.tiling = tile_length.map_or(0.0, |metres| metres.recip() as f32);
        self.set_feature(FEATURE_STRIP, true);
        self.set_feature(FEATURE_WRAP, tile_length.is_some());
    }

    fn set_mesh(&mut self, model: &Arc<Model>, facing: &MeshFacing) {
        let record = &mut self.record;
        record.form = FORM_MESH;
        record.mesh_facing = match facing {
            MeshFacing::Tumble => FACING_TUMBLE,
            MeshFacing::Upright => FACING_UPRIGHT,
            MeshFacing::Velocity => FACING_VELOCITY,
            MeshFacing::Surface => FACING_SURFACE,
            MeshFacing::Camera => FACING_CAMERA,
        };
        let triangles_per_quad = if record.blend == BLEND_CUTOUT { OPAQUE_TRIANGLES } else { 1 };
        record.quads_per_particle = (model.triangle_count() as u32).div_ceil(triangles_per_quad);
        self.set_feature(FEATURE_MESH | FEATURE_WRAP, true);
        self.model = Some(model.clone());
    }

    /// Comes after the form, since a sprite's vertices are never displaced.
    fn set_kernel(&mut self, used: Option<KernelUse>) {
        let Some(KernelUse { kernel, needs, .. }) = &used else { return };
        let has_vertices = self.record.features & (FEATURE_MESH | FEATURE_STRIP) != 0;
        self.record.kernel = kernel.material_id();
        self.set_feature(FEATURE_KERNEL, true);
        self.set_feature(FEATURE_DISPLACE, needs.displaces && has_vertices);
        self.set_feature(
            FEATURE_DEPTH_BEHIND,
            needs.reads_depth && self.record.blend != BLEND_CUTOUT,
        );
        self.set_feature(FEATURE_READS_COLOR, needs.reads_color);
        self.kernel = used;
    }

    fn set_feature(&mut self, feature: u32, on: bool) {
        self.record.features |= if on { feature } else { 0 };
    }

    fn set_option(&mut self, option: u32, on: bool) {
        self.record.options |= if on { option } else { 0 };
    }

    /// The scale stays in the record, so a parameter that drives it resamples nothing.
    pub(super) fn set_curve(
        &mut self,
        field: Field<CurveRef>,
        curve: &Curve,
        source: fn(Curve) -> CurveSource,
    ) {
        *field(&mut self.record) = CurveRef { first: FLAT_CURVE, scale: curve.scale as f32 };
        if !curve.is_flat() {
            self.curves.push((field, source(Curve { scale: 1.0, ..curve.clone() })));
        }
    }

    fn set_gradient(&mut self, field: Field<CurveRef>, gradient: &Gradient) {
        *field(&mut self.record) = CurveRef { first: FLAT_CURVE, scale: 1.0 };
        if *gradient != Gradient::default() {
            self.curves.push((field, CurveSource::Gradient(gradient.clone())));
        }
    }
}

fn vec2(pair: [f64; 2]) -> Vec2 {
    DVec2::from(pair).as_vec2()
}

fn direction(vector: [f64; 3]) -> Vec3 {
    DVec3::from(vector).normalize_or(DVec3::Y).as_vec3()
}
