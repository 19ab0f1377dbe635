//! How the stage looks, and the uniforms that its shaders read.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};
use mote_runtime::{DrawOptions, Lighting, Show};

use crate::Camera;

/// What lies behind everything.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Background {
    /// A dark gradient with a faint horizon.
    Studio,
    /// One opaque linear colour.
    Flat(Vec3),
    /// Nothing, not even the grid, so that alpha is the particles' own.
    Clear,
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
    /// Stops: each doubles the light.
    pub exposure: f32,
    /// Rolls highlights off and dithers, where otherwise they clip.
    pub tone_map: bool,
    pub lighting: Lighting,
    pub drawing: DrawOptions,
}

impl Default for StageSettings {
    fn default() -> Self {
        Self {
            background: Background::Studio,
            grid: true,
            level: true,
            bloom: 0.16,
            tone_map: true,
            ..Self::raw()
        }
    }
}

impl StageSettings {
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
            tone_map: false,
            lighting: Lighting::default(),
            drawing: DrawOptions::default(),
        }
    }

    /// Only light is bloomed, exposed and tone mapped: the other views are read as numbers.
    pub(super) fn effective(&self) -> Self {
        match self.drawing.show {
            Show::Color => *self,
            _ => Self { bloom: 0.0, exposure: 0.0, tone_map: false, ..*self },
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
    tone_map: f32,
    background: Vec3,
    studio: f32,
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
        Self {
            relative_to_clip: projection * camera.view_from_target(),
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
            tone_map: settings.tone_map.into(),
            background: match settings.background {
                Background::Flat(color) => color,
                Background::Studio | Background::Clear => Vec3::ZERO,
            },
            studio: (settings.background == Background::Studio).into(),
        }
    }
}
