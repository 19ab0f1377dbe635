//! A look and its files, worked into the form that the GPU reads.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3};
use mote_effect::{
    Blend, Curve, Form, Gradient, Light, Look, MeshFacing, Order, PictureFile, Ranged, Trail,
};

use super::{
    Image,
    atlas::{Encoding, SheetSource},
    records::{self, *},
};
use crate::resources::{Model, Resources};

/// The passes that particles are drawn in, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Queue {
    SolidMeshes,
    SolidQuads,
    /// Joins [`Queue::Blended`] on a device with dual-source blending.
    Multiplied,
    Blended,
    Distortion,
}

impl Queue {
    pub fn is_solid(self) -> bool {
        matches!(self, Self::SolidMeshes | Self::SolidQuads)
    }
}

/// The least that a shader must do to draw a look. Each level includes those before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    #[default]
    Dots,
    Textured,
    Shaded,
    Full,
}

/// One thing that an emitter draws: its particles, or their trails.
#[derive(Debug)]
pub(super) struct Part {
    /// Its curves count from 1 in `curves`. Its sheets and first vertex are not yet placed.
    pub record: records::Look,
    pub curves: Vec<[f32; 4]>,
    pub texture: Option<SheetSource>,
    pub normal_map: Option<SheetSource>,
    pub noise: Option<SheetSource>,
    pub motion: Option<SheetSource>,
    pub model: Option<Arc<Model>>,
    pub queue: Queue,
    pub layer: i32,
}

/// All that drawing needs of an emitter. It never changes: an edit makes a new one.
#[derive(Debug)]
pub(crate) struct Appearance {
    pub(super) parts: Vec<Part>,
}

impl Appearance {
    /// A picture or model that `resources` lacks is drawn as a placeholder.
    pub fn new(look: &Look, resources: &Resources) -> Self {
        let trail = look.trail.as_ref().map(|trail| Part::of_trail(look, trail, resources));
        let particles = (look.form != Form::Hidden).then(|| Part::of_particles(look, resources));
        Self { parts: trail.into_iter().chain(particles).collect() }
    }

    pub fn is_hidden(&self) -> bool {
        self.parts.is_empty()
    }
}

impl Part {
    fn of_particles(look: &Look, resources: &Resources) -> Self {
        let mut part = Self::of_material(look, resources);
        part.set_form(look, resources);
        let records::Look { flags, form, .. } = part.record;
        let plain = flags & (ADDITIVE | LIT | ERODES | MOTION_VECTORS) == ADDITIVE;
        part.flag(SPLATS, plain && form < FORM_RIBBON);
        part
    }

    fn of_trail(look: &Look, trail: &Trail, resources: &Resources) -> Self {
        let material = Look {
            blend: trail.blend.clone(),
            texture: trail.texture.clone(),
            scroll: [trail.scroll, 0.0],
            light: trail.lit.then(Light::default),
            flipbook: None,
            erosion: None,
            ..look.clone()
        };
        let mut part = Self::of_material(&material, resources);
        part.set_strip(
            FORM_TRAIL,
            &trail.width_over_length,
            &trail.color_over_length,
            trail.tile_length,
        );
        part.record.seconds = trail.seconds as f32;
        part.record.trail_width = trail.width as f32;
        part.record.pieces = trail.history().samples - 1;
        part.flag(OWN_COLOR, !trail.inherit_color);
        part
    }

    fn of_material(look: &Look, resources: &Resources) -> Self {
        let turns = |degrees: Ranged| vec2([degrees.min, degrees.max]) / 360.0;
        let mut part = Self {
            record: records::Look {
                pivot: vec2(look.pivot),
                angle: turns(look.angle),
                spin: turns(look.spin),
                scroll: vec2(look.scroll),
                aspect: look.aspect as f32,
                min_pixels: look.min_pixels as f32,
                soft_edge: look.soft_edge as f32,
                near_fade: look.near_fade as f32,
                columns: 1,
                frames: 1,
                pieces: 1,
                ..Default::default()
            },
            curves: Vec::new(),
            texture: None,
            normal_map: None,
            noise: None,
            motion: None,
            model: None,
            queue: Queue::Blended,
            layer: look.layer,
        };
        part.set_over_life(look);
        part.set_pictures(look, resources);
        part.set_blend(&look.blend);
        if let Some(erosion) = &look.erosion {
            part.flag(ERODES, true);
            part.record.erosion_curve = part.curve(&erosion.over_life);
            part.record.erosion_softness = erosion.softness.max(1e-3) as f32;
            part.record.noise_scroll = vec2(erosion.noise_scroll);
        }
        if let Some(light) = &look.light {
            part.flag(LIT, true);
            part.record.light_curve = part.curve(&light.amount);
            part.record.translucency = light.translucency as f32;
        }
        part.flag(WRAPS, look.scroll != [0.0; 2]);
        part.flag(BY_AGE, look.order != Order::Depth);
        part.flag(NEWEST_FIRST, look.order == Order::OldestInFront);
        part
    }

    fn set_over_life(&mut self, look: &Look) {
        let (size, color) =
            (self.curve(&look.size_over_life), self.gradient(&look.color_over_life));
        (self.record.size_curve, self.record.color_curve) = (size, color);
        self.record.other_size_curve =
            look.other_size_over_life.as_ref().map_or(size, |it| self.curve(it));
        self.record.other_color_curve =
            look.other_color_over_life.as_ref().map_or(color, |it| self.gradient(it));
        if look.spin_over_life != Curve::default() {
            let (step, mut turned) = (1.0 / f64::from(CURVE_POINTS - 1), 0.0);
            self.record.turn_curve = self.sampled(|at| {
                let so_far = turned;
                turned += look.spin_over_life.sample(at + step / 2.0) * step;
                [so_far; 4]
            });
        }
    }

    fn set_pictures(&mut self, look: &Look, resources: &Resources) {
        let mut grid = [1, 1];
        if let Some(flipbook) = &look.flipbook {
            grid = [flipbook.columns, flipbook.rows].map(|cells| cells.clamp(1, 256));
            self.record.columns = grid[0];
            self.record.frames = flipbook.frames.unwrap_or(u32::MAX).clamp(1, grid[0] * grid[1]);
            self.record.fps = flipbook.fps.unwrap_or(0.0) as f32;
            self.record.motion_strength = flipbook.motion_strength as f32;
            self.flag(BY_FPS, flipbook.fps.is_some());
            self.flag(RANDOM_START, flipbook.random_start);
            self.flag(BLEND_FRAMES, flipbook.blend_frames);
        }
        let sheet = |file: Option<&PictureFile>, grid, encoding| {
            let file = file.filter(|file| !file.is_empty())?;
            let image = resources.picture(file).cloned().unwrap_or_else(Image::placeholder);
            Some(SheetSource { image, grid, encoding })
        };
        let encoding = match look.blend {
            Blend::Premultiplied => Encoding::Premultiplied,
            _ => Encoding::Straight,
        };
        let normal_map = match &look.blend {
            Blend::Distortion { normal_map, .. } => normal_map.as_ref(),
            _ => look.light.as_ref().and_then(|light| light.normal_map.as_ref()),
        };
        self.texture = sheet(look.texture.as_ref(), grid, encoding);
        self.normal_map = sheet(normal_map, grid, Encoding::Numbers);
        self.noise = sheet(
            look.erosion.as_ref().and_then(|it| it.noise.as_ref()),
            [1, 1],
            Encoding::Numbers,
        );
        let motion = look.flipbook.as_ref().and_then(|it| it.motion_vectors.as_ref());
        self.motion = sheet(motion, grid, Encoding::Numbers);
        self.flag(MOTION_VECTORS | BLEND_FRAMES, self.motion.is_some());
        self.flag(TEXTURED, self.texture.is_some());
        self.flag(NORMAL_MAP, self.normal_map.is_some());
        self.flag(NOISE, self.noise.is_some());
    }

    fn set_blend(&mut self, blend: &Blend) {
        let (flag, queue, amount) = match *blend {
            Blend::Additive => (ADDITIVE, Queue::Blended, 0.0),
            Blend::Alpha => (0, Queue::Blended, 0.0),
            Blend::Premultiplied => (PREMULTIPLIED, Queue::Blended, 0.0),
            Blend::Multiply => (MULTIPLY, Queue::Multiplied, 0.0),
            Blend::Cutout { threshold } => (CUTOUT, Queue::SolidQuads, threshold),
            Blend::Distortion { strength, .. } => (0, Queue::Distortion, strength),
        };
        self.flag(flag, true);
        (self.queue, self.record.blend_amount) = (queue, amount as f32);
        if flag == CUTOUT {
            // A cut-out cannot be made fainter to pay for being wider.
            self.record.min_pixels = 0.0;
        }
    }

    fn set_form(&mut self, look: &Look, resources: &Resources) {
        let record = &mut self.record;
        match &look.form {
            Form::Billboard | Form::Hidden => record.form = FORM_BILLBOARD,
            Form::Stretched { seconds } => {
                (record.form, record.seconds) = (FORM_STRETCHED, *seconds as f32)
            }
            Form::Axis { axis } => (record.form, record.axis) = (FORM_AXIS, direction(*axis)),
            Form::Flat { normal } => (record.form, record.axis) = (FORM_FLAT, direction(*normal)),
            Form::Surface => record.form = FORM_SURFACE,
            Form::Ribbon {
                width_over_length,
                color_over_length,
                tile_length,
                normal,
                break_length,
            } => {
                record.break_length = break_length.map_or(f32::MAX, |metres| metres as f32);
                record.axis = normal.map_or(Vec3::ZERO, direction);
                self.set_strip(FORM_RIBBON, width_over_length, color_over_length, *tile_length);
            }
            Form::Mesh { file, facing } => {
                let model = resources.model(file).cloned();
                self.set_mesh(model.unwrap_or_else(|| Arc::new(Model::placeholder())), facing);
            }
        }
    }

    fn set_strip(&mut self, form: u32, width: &Curve, color: &Gradient, tile_length: Option<f64>) {
        self.record.form = form;
        self.record.width_along_curve = self.curve(width);
        self.record.color_along_curve = self.gradient(color);
        self.record.tiling = tile_length.map_or(0.0, |metres| metres.recip() as f32);
        self.flag(WRAPS, tile_length.is_some());
    }

    fn set_mesh(&mut self, model: Arc<Model>, facing: &MeshFacing) {
        let record = &mut self.record;
        record.form = FORM_MESH;
        record.mesh_facing = match facing {
            MeshFacing::Tumble => FACING_TUMBLE,
            MeshFacing::Upright => FACING_UPRIGHT,
            MeshFacing::Velocity => FACING_VELOCITY,
            MeshFacing::Surface => FACING_SURFACE,
        };
        record.axis.x = super::table::vertices(&model)
            .map(|[place, _]| Vec3::from_slice(&place).length())
            .fold(0.0, f32::max);
        record.triangles = model.triangle_count() as u32;
        record.pieces = record.triangles;
        if self.queue == Queue::SolidQuads {
            (self.queue, record.pieces) =
                (Queue::SolidMeshes, record.triangles.div_ceil(SOLID_TRIANGLES));
        }
        self.flag(WRAPS, true);
        self.model = Some(model);
    }

    fn flag(&mut self, flag: u32, on: bool) {
        self.record.flags |= if on { flag } else { 0 };
    }

    fn curve(&mut self, curve: &Curve) -> u32 {
        if *curve == Curve::default() {
            FLAT_CURVE
        } else {
            self.sampled(|at| [curve.sample(at); 4])
        }
    }

    fn gradient(&mut self, gradient: &Gradient) -> u32 {
        if *gradient == Gradient::default() {
            FLAT_CURVE
        } else {
            self.sampled(|at| gradient.sample(at))
        }
    }

    fn sampled(&mut self, mut sample: impl FnMut(f64) -> [f64; 4]) -> u32 {
        let place = self.curves.len() as u32 + 1;
        let points =
            (0..CURVE_POINTS).map(|point| sample(f64::from(point) / f64::from(CURVE_POINTS - 1)));
        self.curves.extend(points.map(|values| values.map(|value| value as f32)));
        place
    }

    pub fn sheets(&self) -> impl Iterator<Item = &SheetSource> {
        [&self.texture, &self.normal_map, &self.noise, &self.motion].into_iter().flatten()
    }

    pub fn detail(&self) -> Detail {
        let records::Look { flags, form, soft_edge, .. } = self.record;
        if flags & (NORMAL_MAP | NOISE | MOTION_VECTORS) != 0 {
            Detail::Full
        } else if flags & (LIT | ERODES | BLEND_FRAMES) != 0 || soft_edge > 0.0 || form == FORM_MESH
        {
            Detail::Shaded
        } else if flags & TEXTURED != 0 || form >= FORM_RIBBON {
            Detail::Textured
        } else {
            Detail::Dots
        }
    }
}

fn vec2(pair: [f64; 2]) -> Vec2 {
    DVec2::from(pair).as_vec2()
}

fn direction(vector: [f64; 3]) -> Vec3 {
    DVec3::from(vector).normalize_or(DVec3::Y).as_vec3()
}
