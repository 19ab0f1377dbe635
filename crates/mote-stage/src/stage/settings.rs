//! How the stage looks, and the uniforms that its shaders read.

use glam::{DVec4, EulerRot, Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use mote_effect::{Backdrop, Color, ToneMap};
use mote_runtime::{DrawOptions, Lighting, Show};

use crate::Camera;

/// What lies behind everything.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Background {
    /// A dark gradient with a faint horizon.
    Studio,
    /// One opaque linear colour.
    Flat(Vec3),
    /// A gradient that also lights the scenery and the particles.
    Sky { zenith: Vec3, horizon: Vec3 },
    /// Nothing, not even the grid, so that alpha is the particles' own.
    Clear,
}

impl Background {
    /// What a white surface gives back of its light when it faces up, and down.
    fn irradiance(self) -> [Vec3; 2] {
        match self {
            Self::Sky { zenith, horizon } => [horizon.lerp(zenith, 0.9), horizon * 0.2],
            _ => [Vec3::ZERO; 2],
        }
    }
}

/// What the stage adds to the particles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StageSettings {
    pub background: Background,
    pub grid: bool,
    /// Draws the level and the stand-ins.
    pub level: bool,
    /// Draws the other colliders, as lines.
    pub collider_outlines: bool,
    /// The share of light that spreads into a glow, from 0 to 1.
    pub bloom: f32,
    /// From a tight halo at 0 to a veil at 1.
    pub bloom_spread: f32,
    /// Only light above this glows.
    pub bloom_threshold: f32,
    /// Stops: each doubles the light.
    pub exposure: f32,
    /// All but `Off` also dither.
    pub tone_map: ToneMap,
    /// The colour and gloss of solids that have no material.
    pub ground: Vec3,
    pub gloss: f32,
    /// Whether solids cast shadows from the sun.
    pub shadows: bool,
    /// Multisamples the scenery.
    pub anti_aliasing: bool,
    pub lighting: Lighting,
    pub drawing: DrawOptions,
}

impl Default for StageSettings {
    fn default() -> Self {
        Self::of(&mote_effect::Stage::default())
    }
}

impl StageSettings {
    /// What a document asks for.
    pub fn of(stage: &mote_effect::Stage) -> Self {
        let light = |color: &Color| {
            DVec4::from(color.0).truncate().as_vec3().clamp(Vec3::ZERO, Vec3::splat(65504.0))
        };
        let [heading, height] =
            [stage.sun_heading, stage.sun_height].map(|it| (it % 360.0).to_radians() as f32);
        let to_sun = Quat::from_euler(EulerRot::YXZ, heading, -height, 0.0) * Vec3::Z;
        Self {
            background: match &stage.backdrop {
                Backdrop::Studio => Background::Studio,
                Backdrop::Solid { color } => Background::Flat(light(color)),
                Backdrop::Sky { zenith, horizon } => {
                    Background::Sky { zenith: light(zenith), horizon: light(horizon) }
                }
            },
            grid: stage.grid,
            level: true,
            collider_outlines: false,
            bloom: stage.bloom as f32,
            bloom_spread: stage.bloom_spread as f32,
            bloom_threshold: stage.bloom_threshold as f32,
            exposure: stage.exposure as f32,
            tone_map: stage.tone_map,
            ground: light(&stage.ground),
            gloss: stage.gloss as f32,
            shadows: stage.shadows,
            anti_aliasing: stage.anti_aliasing,
            lighting: Lighting::new(to_sun, light(&stage.sun), light(&stage.ambient)),
            drawing: DrawOptions::default(),
        }
    }

    /// The particles alone, with their own alpha.
    pub fn clear() -> Self {
        Self { background: Background::Clear, ..Self::raw() }
    }

    /// The particles alone on opaque black.
    pub fn raw() -> Self {
        Self {
            background: Background::Flat(Vec3::ZERO),
            grid: false,
            level: false,
            collider_outlines: false,
            bloom: 0.0,
            exposure: 0.0,
            tone_map: ToneMap::Off,
            shadows: false,
            anti_aliasing: false,
            lighting: Lighting::default(),
            ..Self::default()
        }
    }

    /// The sun, and the ambient light with the sky's added.
    pub(super) fn particle_lighting(&self) -> Lighting {
        let [above, below] = self.background.irradiance();
        Lighting::new(
            self.lighting.to_sun,
            self.lighting.sun,
            self.lighting.ambient + above.midpoint(below),
        )
    }

    /// Only light is bloomed, exposed and tone mapped: the other views are read as numbers.
    pub(super) fn effective(&self) -> Self {
        match self.drawing.show {
            Show::Color => *self,
            _ => Self { bloom: 0.0, exposure: 0.0, tone_map: ToneMap::Off, ..*self },
        }
    }
}

/// What the shading of solids needs to know of the scenery as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SceneryShading {
    /// The haze is scaled by the camera's distance from this point.
    pub center: Vec3,
    /// The height of the endless floor, if there are pads above it.
    pub floor_under_pads: Option<f32>,
}

/// `StageUniforms` in `common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct StageUniforms {
    relative_to_clip: Mat4,
    relative_to_view: Mat4,
    pub relative_to_shadow: [Mat4; 2],
    rays: [glam::Vec4; 3],
    origin: Vec3,
    haze_distance: f32,
    eye: Vec3,
    grid: f32,
    to_sun: Vec3,
    bloom: f32,
    sun: Vec3,
    exposure: f32,
    ambient: Vec3,
    tone_map: u32,
    background: Vec3,
    backdrop: u32,
    zenith: Vec3,
    bloom_spread: f32,
    sky_above: Vec3,
    bloom_threshold: f32,
    sky_below: Vec3,
    pub light_sections: u32,
    ground: Vec3,
    gloss: f32,
    grid_offset: Vec2,
    size: Vec2,
    floor_under_pads: f32,
    padding: [f32; 3],
}

impl StageUniforms {
    pub fn new(
        camera: &Camera,
        size: Vec2,
        scenery: SceneryShading,
        settings: &StageSettings,
    ) -> Self {
        const WIDEST_GRID_SPACING: f32 = 100.0;
        let projection = camera.projection(size.x / size.y);
        let rays = [Vec3::NEG_Z, Vec3::X / projection.x_axis.x, Vec3::Y / projection.y_axis.y];
        let (backdrop, background, zenith) = match settings.background {
            Background::Clear => (0, Vec3::ZERO, Vec3::ZERO),
            Background::Flat(color) => (0, color, Vec3::ZERO),
            Background::Studio => (1, Vec3::ZERO, Vec3::ZERO),
            Background::Sky { zenith, horizon } => (2, horizon, zenith),
        };
        let [sky_above, sky_below] = settings.background.irradiance();
        Self {
            relative_to_clip: projection * camera.view_from_target(),
            relative_to_view: camera.view_from_target(),
            relative_to_shadow: Default::default(),
            rays: rays.map(|ray| (camera.rotation() * ray).extend(0.0)),
            origin: camera.target,
            haze_distance: 3.0 * camera.eye().distance(scenery.center).max(3.0),
            eye: camera.eye_offset(),
            grid_offset: camera.target.xz() % WIDEST_GRID_SPACING,
            size,
            floor_under_pads: scenery.floor_under_pads.map_or(1e30, |y| y - camera.target.y),
            padding: [0.0; 3],
            grid: settings.grid.into(),
            to_sun: settings.lighting.to_sun.normalize_or(Vec3::Y),
            bloom: settings.bloom.clamp(0.0, 1.0),
            sun: settings.lighting.sun,
            exposure: settings.exposure.exp2(),
            ambient: settings.lighting.ambient,
            tone_map: settings.tone_map as u32,
            background,
            backdrop,
            zenith,
            bloom_spread: settings.bloom_spread.clamp(0.0, 0.95),
            sky_above,
            bloom_threshold: settings.bloom_threshold,
            sky_below,
            light_sections: 0,
            ground: settings.ground,
            gloss: settings.gloss,
        }
    }
}
