//! What a host draws into, and from where.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::records::{self, DrawParams};

/// A camera and the targets that particles are drawn into.
///
/// Each target is a view of a whole 2D texture, in that texture's own format.
///
/// Both may be multisampled. Then the only usage that matters is `TEXTURE_BINDING` on `depth`, which turns everything on.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct View<'a> {
    /// Linear colour with premultiplied alpha, best in `Rgba16Float`. It is
    /// drawn over, never cleared. Distortion needs it to allow `COPY_SRC` or `TEXTURE_BINDING`.
    /// [Tiles](DrawPath) need `TEXTURE_BINDING`. All draws fastest if it is `Rgba16Float` and allows
    /// `STORAGE_BINDING` too.
    pub color: &'a wgpu::TextureView,
    /// The scene's depth, the same size as `color`. It hides particles, and opaque ones write to it.
    /// Soft edges, tiles and the fast path for small particles need it to allow
    /// `TEXTURE_BINDING`, or else `COPY_SRC`, which costs a copy.
    pub depth: &'a wgpu::TextureView,
    /// Where a multisampled `color` is resolved to afterwards, if anything was drawn.
    pub resolve_target: Option<&'a wgpu::TextureView>,
    /// From the world to the camera's space, which looks along -Z with +Y up.
    pub world_to_camera: Mat4,
    /// From the camera's space to clip space: perspective or orthographic, with depth from 0 to 1
    /// in either direction.
    pub projection: Mat4,
    /// What lit particles are lit by.
    pub lighting: Lighting,
    /// The host's own lights, which reach lit particles as those of particles do. The first 1,024 count.
    pub lights: &'a [PointLight],
    /// How to draw.
    pub options: DrawOptions,
}

impl<'a> View<'a> {
    /// With the default lighting and options.
    pub fn new(
        color: &'a wgpu::TextureView,
        depth: &'a wgpu::TextureView,
        world_to_camera: Mat4,
        projection: Mat4,
    ) -> Self {
        let (lighting, options) = Default::default();
        Self {
            color,
            depth,
            resolve_target: None,
            world_to_camera,
            projection,
            lighting,
            lights: &[],
            options,
        }
    }
}

/// Choices about how a view is drawn. Start from the default, and set the fields.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct DrawOptions {
    /// What the image shows.
    pub show: Show,
    /// How blended particles are drawn. The image is the same on each path, but that rasterised
    /// distortion bends the particles in front of it too.
    pub path: DrawPath,
    /// Additive sprites no longer than this many pixels are drawn by a compute shader, not as quads.
    /// The image is the same either way. 0 turns that off.
    pub compute_pixels: f32,
    /// The metres from the camera that [`Show::Depth`] shows as 0. Half floats are most precise near it.
    pub depth_origin: f32,
    /// The metres that [`Show::Depth`] shows as 1.
    pub depth_unit: f32,
    /// Shows a plane through each fluid, in false colour, in place of its gas.
    pub slice: Option<FluidSlice>,
}

impl Default for DrawOptions {
    fn default() -> Self {
        Self {
            show: Show::Color,
            path: DrawPath::Auto,
            compute_pixels: 4.0,
            depth_origin: 0.0,
            depth_unit: 1.0,
            slice: None,
        }
    }
}

impl DrawOptions {
    /// The most that [`DrawOptions::compute_pixels`] counts for.
    // Turned and sheared, a sprite can span twice its longest side, and must fit in a screen tile.
    pub const MOST_COMPUTE_PIXELS: f32 = (records::SPLAT_TILE_SIDE / 2) as f32;

    pub(super) fn splat_pixels(&self) -> f32 {
        let wanted = self.show == Show::Color && self.compute_pixels > 0.0;
        if wanted { self.compute_pixels.min(Self::MOST_COMPUTE_PIXELS) } else { 0.0 }
    }
}

/// A plane through a fluid's box, on which one of its fields is shown. Blocked faces show as lines.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FluidSlice {
    /// What is shown.
    pub field: FluidField,
    /// The axis of the box that the plane faces along: 0, 1 or 2.
    pub axis: usize,
    /// Where it cuts that axis, from 0 to 1.
    pub at: f32,
}

/// What a fluid has in each cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FluidField {
    /// The smoke's density. An amount goes from dark blue at 0, through red at 1, toward white.
    Smoke,
    /// The heat.
    Heat,
    /// The fuel that has not burned.
    Fuel,
    /// The flames.
    Flame,
    /// The speed, which is red at 2 m/s.
    Speed,
    /// The velocity along the box's axes as red, green and blue. Still gas is grey.
    Velocity,
}

/// The two ways to draw blended particles.
///
/// Tiles need a colour target that allows `TEXTURE_BINDING` and a depth buffer that can be read.
/// With materials, they also need [`wgpu::Features::SUBGROUP`]. Without those, quads are rasterised.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawPath {
    /// Tiles for a view that has distortion, materials, or particles that cover others. Otherwise, quads.
    #[default]
    Auto,
    /// The rasteriser shades every quad, from back to front.
    Quads,
    /// A compute shader blends each pixel from front to back, and stops once nothing more can show through.
    Tiles,
}

/// What a view's image shows of the particles.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Show {
    /// The particles as they look.
    #[default]
    Color,
    /// How many quads cover each pixel. Each adds 1/16 of red, 1/64 of green and 1/256 of blue.
    Overdraw,
    /// The edges of the quads and triangles.
    Wireframe,
    /// Normals in the camera's space, as `n * 0.5 + 0.5`, premultiplied by their coverage.
    Normals,
    /// How fast the particles cross the view, in its widths to the right and its heights down each
    /// second, premultiplied by their coverage.
    Motion,
    /// The light of additive particles, of unlit ones brighter than white, and of lit ones as the view lights them.
    Emission,
    /// The mean depth at which the particles stop a ray, and its mean square, premultiplied by their
    /// coverage. A sprite counts as a ball. [`DrawOptions::depth_origin`] and [`DrawOptions::depth_unit`] give the scale.
    Depth,
    /// Like [`Show::Depth`], without the additive particles, which block no light.
    OccluderDepth,
    /// In red, how much sunlight the fluids would give back if their smoke were white. In green, the
    /// share of the coverage that is theirs and not the particles'.
    FluidSunlight,
}

impl Show {
    /// Its `SHOW_` constant in the shaders.
    pub(super) fn code(self) -> u32 {
        match self {
            Self::Color => records::SHOW_COLOR,
            Self::Overdraw => records::SHOW_OVERDRAW,
            Self::Wireframe => records::SHOW_WIREFRAME,
            Self::Normals => records::SHOW_NORMALS,
            Self::Motion => records::SHOW_MOTION,
            Self::Emission => records::SHOW_EMISSION,
            Self::Depth => records::SHOW_DEPTH,
            Self::OccluderDepth => records::SHOW_OCCLUDER_DEPTH,
            Self::FluidSunlight => records::SHOW_FLUID_SUNLIGHT,
        }
    }

    /// Whether it shows the quads themselves, whatever is on them.
    pub(super) fn is_geometry(self) -> bool {
        matches!(self, Self::Overdraw | Self::Wireframe)
    }
}

/// A sun and an ambient light, in linear RGB.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The direction toward the sun, of any length.
    pub to_sun: Vec3,
    /// What a white surface gives back when it faces the sun.
    pub sun: Vec3,
    /// What a white surface gives back in shadow.
    pub ambient: Vec3,
}

impl Lighting {
    /// Takes the fields in their order.
    pub const fn new(to_sun: Vec3, sun: Vec3, ambient: Vec3) -> Self {
        Self { to_sun, sun, ambient }
    }
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            to_sun: Vec3::new(-0.5, 0.75, 0.45),
            sun: Vec3::new(1.0, 0.92, 0.8),
            ambient: Vec3::new(0.16, 0.19, 0.26),
        }
    }
}

/// A light that shines alike in all directions, and casts no shadow.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PointLight {
    /// In the world.
    pub position: Vec3,
    /// What a white surface gives back when it faces the light from 1 m, in linear RGB.
    pub color: Vec3,
    /// At distance d, the light is `color * (1 - (d / range)^6)^2 / sqrt(d^4 + radius^4)`, and nothing beyond `range`.
    pub range: f32,
    /// The size of the source, within which the inverse square levels off.
    pub radius: f32,
}

impl PointLight {
    /// A small source, 5 cm in radius.
    pub const fn new(position: Vec3, color: Vec3, range: f32) -> Self {
        Self { position, color, range, radius: 0.05 }
    }
}

/// A view's lights and shadow casters, for a shader that includes `shaders/light/lookup.wgsl`.
/// It holds until the engine is given another view.
#[derive(Debug, Clone)]
pub struct LightGrid {
    pub texture: wgpu::TextureView,
    /// A bit for each section that is filled.
    pub sections: u32,
}

impl View<'_> {
    /// The parameters that are the same for every queue drawn into `target`.
    pub(super) fn camera_params(&self, target: &wgpu::Texture) -> DrawParams {
        let (projection, inverse) = (self.projection, self.projection.inverse());
        let margin = |row: usize| {
            let (side, w) = (projection.row(row).xyz(), projection.row(3).xyz());
            (w + side).length().max((w - side).length())
        };
        DrawParams {
            world_to_view: self.world_to_camera,
            projection,
            unproject: Vec4::new(
                inverse.z_axis.z,
                inverse.w_axis.z,
                inverse.z_axis.w,
                inverse.w_axis.w,
            ),
            depth_view: Vec4::new(self.options.depth_origin, self.options.depth_unit, 0.0, 0.0),
            to_sun: self
                .world_to_camera
                .transform_vector3(self.lighting.to_sun)
                .normalize_or(Vec3::Y),
            pixel_size: 2.0 / (projection.y_axis.y.abs() * target.height() as f32),
            sun: self.lighting.sun,
            perspective: (projection.z_axis.w != 0.0).into(),
            ambient: self.lighting.ambient,
            frustum_margin: Vec2::new(margin(0), margin(1)),
            target_size: Vec2::new(target.width() as f32, target.height() as f32),
            show: self.options.show.code(),
            ..DrawParams::default()
        }
    }
}
