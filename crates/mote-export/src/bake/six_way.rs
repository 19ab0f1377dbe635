//! Six-way light maps: a cell lit from each of the camera's axes, with its own shadows.
//!
//! Alpha blending weights each layer by the chance that a ray stops there. So a render of depth and
//! its square gives the mean and variance of where light is absorbed: a variance shadow map of a volume.
//! One such render from the camera places each pixel in space, and one from each light shades it.

use glam::{Affine3A, Vec2, Vec3, Vec4};
use image::Rgba32FImage;
use mote_runtime::Show;
use mote_stage::Camera;

use super::{BakeView, pixels};
use crate::{OffscreenRenderer, RenderError};

/// Toward each light, in the camera's space: right, top and back, then left, bottom and front.
pub const LIGHTS: [[Vec3; 3]; 2] =
    [[Vec3::X, Vec3::Y, Vec3::NEG_Z], [Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z]];
/// Where a pixel's ray is sampled, in standard deviations from its mean depth.
const RAY_SAMPLES: [f32; 3] = [-1.0, 0.0, 1.0];
/// The standard deviations by which a point is moved toward the light, so that a lit surface is not half in its own shadow.
const SHADOW_BIAS: f32 = 0.8;
/// The share of light that scatters on into the volume, which keeps the unlit side from going black.
const SCATTERED: f32 = 0.3;
/// How many times deeper the scattered light reaches than the direct light.
const SCATTER_REACH: f32 = 3.0;
/// How strongly the particles' normals add detail that is finer than their shadows.
const NORMAL_DETAIL: f32 = 0.45;

/// A covered pixel of the cell.
struct Receiver {
    pixel: (u32, u32),
    alpha: f32,
    /// In the camera's space.
    normal: Vec3,
    /// Along its ray, in world axes from the camera's target.
    points: [Vec3; RAY_SAMPLES.len()],
}

/// The positive and the negative light map, premultiplied. `depth` is the cell's [`Show::OccluderDepth`].
pub fn light_maps(
    renderer: &mut OffscreenRenderer,
    view: &BakeView,
    depth: &Rgba32FImage,
    normals: &Rgba32FImage,
) -> Result<[Rgba32FImage; 2], RenderError> {
    let receivers = receivers(view, depth, normals);
    let mut maps = [(); 2].map(|()| Rgba32FImage::new(depth.width(), depth.height()));
    if receivers.is_empty() {
        return Ok(maps);
    }
    let side = depth.width().max(depth.height()).clamp(32, 512);
    for (map, lights) in maps.iter_mut().zip(LIGHTS) {
        for (channel, to_light) in lights.into_iter().enumerate() {
            let shadows = ShadowMap::render(renderer, view, to_light, &receivers, side)?;
            // Most normals face the front light, whose map would otherwise clip to white.
            let neutral = if to_light == Vec3::Z { 0.7 } else { 0.3 };
            for Receiver { pixel: (x, y), alpha, normal, points } in &receivers {
                let lit = points.iter().map(|point| shadows.light_at(*point)).sum::<f32>();
                let detail = 1.0 + NORMAL_DETAIL * alpha * (normal.dot(to_light) - neutral);
                let pixel = map.get_pixel_mut(*x, *y);
                pixel[channel] = (lit / points.len() as f32 * detail).clamp(0.0, 1.0) * alpha;
                pixel[3] = *alpha;
            }
        }
    }
    darken_creases(&mut maps);
    Ok(maps)
}

/// Light from the camera casts no shadow that the camera sees, and would look flat. So the front map
/// takes ambient occlusion from the four side maps.
fn darken_creases([positive, negative]: &mut [Rgba32FImage; 2]) {
    /// The mean of the side maps on an open surface that faces the camera, which each side light grazes.
    const OPEN: f32 = 0.52;
    for (a, b) in positive.pixels().zip(negative.pixels_mut()).filter(|(a, _)| a[3] > 0.0) {
        let sides = (a[0] + a[1] + b[0] + b[1]) / (4.0 * a[3]);
        b[2] *= 0.4 + 0.6 * (sides / OPEN).min(1.0);
    }
}

/// The mean and standard deviation of a premultiplied pixel's depth, in the render's units.
fn distribution(moments: Vec4) -> (f32, f32) {
    // Half floats blur the moments by about this share of the mean, which would show as acne on solids.
    const PRECISION: f32 = 0.03;
    let (mean, square) = (moments.x / moments.w, moments.y / moments.w);
    (mean, (square - mean * mean).max(0.0).sqrt().max(PRECISION * mean.abs()))
}

fn receivers(view: &BakeView, depth: &Rgba32FImage, normals: &Rgba32FImage) -> Vec<Receiver> {
    let (rotation, size) =
        (view.camera.rotation(), Vec2::new(depth.width() as f32, depth.height() as f32));
    let covered = depth.enumerate_pixels().filter(|(.., it)| it[3] >= pixels::MIN_COVERAGE);
    let receiver = |(x, y, moments): (u32, u32, &image::Rgba<f32>)| {
        let place = ((Vec2::new(x as f32, y as f32) + 0.5) / size - 0.5) * Vec2::new(1.0, -1.0);
        let (mean, deviation) = distribution(moments.0.into());
        let points = RAY_SAMPLES.map(|offset| {
            let beyond = (mean + offset * deviation) * view.depth_unit();
            let spread = if view.orthographic { 1.0 } else { 1.0 + beyond / view.camera.distance };
            rotation * (place * view.size * spread).extend(-beyond)
        });
        let stored = pixels::unpremultiply(normals.get_pixel(x, y));
        let normal = (Vec3::from_slice(&stored.0) * 2.0 - 1.0) * stored[3];
        Receiver { pixel: (x, y), alpha: moments[3].min(1.0), normal, points }
    };
    covered.map(receiver).collect()
}

/// The occluders as one light sees them.
struct ShadowMap {
    moments: Rgba32FImage,
    /// From a receiver's point to the map's U and V, and to depth in the map's units.
    to_map: Affine3A,
}

impl ShadowMap {
    /// It covers just the receivers across, and everything along the light.
    fn render(
        renderer: &mut OffscreenRenderer,
        view: &BakeView,
        to_light: Vec3,
        receivers: &[Receiver],
        side: u32,
    ) -> Result<Self, RenderError> {
        let aim = Camera::looking_at(view.camera.rotation() * to_light, Vec3::ZERO);
        let to_light_space = aim.rotation().inverse();
        let points = receivers.iter().flat_map(|it| it.points).map(|it| to_light_space * it);
        let grow = |(low, high): (Vec3, Vec3), point| (low.min(point), high.max(point));
        let (low, high) = points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow);
        let center = low.midpoint(high);
        // The pixels are square, since small particles are enlarged to cover one.
        let width = (high - low).truncate().max_element() * 1.02 + 0.01 * view.depth_unit();

        let distance = view.camera.distance.max(4.0 * low.distance(high));
        let mut camera = Camera { yaw: aim.yaw, pitch: aim.pitch, distance, ..view.camera };
        camera.fly(center);
        let size = Vec2::splat(width);
        let light = BakeView { camera, size, orthographic: true, ..*view };
        let stage = light.data_stage(Show::OccluderDepth);
        renderer.render_with_projection(&camera, light.projection(), &stage, [side; 2])?;

        let scale = Vec3::new(1.0 / width, -1.0 / width, -1.0 / light.depth_unit());
        let to_map = Affine3A::from_translation(Vec3::new(0.5, 0.5, 0.0) - center * scale)
            * Affine3A::from_scale(scale)
            * Affine3A::from_quat(to_light_space);
        Ok(Self { moments: renderer.read_linear()?, to_map })
    }

    /// The share of the light that reaches a receiver's point.
    fn light_at(&self, point: Vec3) -> f32 {
        let place = self.to_map.transform_point3(point);
        let moments = self.sample(place.truncate());
        if moments.w < pixels::MIN_COVERAGE {
            return 1.0;
        }
        let (mean, deviation) = distribution(moments);
        // A solid surface has no variance, but slopes within a texel, which is 2 / width units wide.
        let deviation = deviation.max(4.0 / self.moments.width() as f32);
        let deviations = (place.z - mean) / deviation - SHADOW_BIAS;
        // The logistic curve stands in for the normal distribution's.
        let absorbed = |deviations: f32| 1.0 / (1.0 + (-1.7 * deviations).exp());
        let scattered = absorbed(deviations / SCATTER_REACH - 0.5);
        1.0 - moments.w.min(1.0)
            * ((1.0 - SCATTERED) * absorbed(deviations) + SCATTERED * scattered)
    }

    /// Bilinear filtering. The image crate's clamps to 0 and 1, which moments exceed.
    fn sample(&self, uv: Vec2) -> Vec4 {
        let last = self.moments.width() - 1;
        let place = (uv * (last + 1) as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(last as f32));
        let (corner, share) = (place.as_uvec2(), place.fract());
        let texel = |x: u32, y: u32| Vec4::from(self.moments.get_pixel(x.min(last), y.min(last)).0);
        let row = |y| texel(corner.x, y).lerp(texel(corner.x + 1, y), share.x);
        row(corner.y).lerp(row(corner.y + 1), share.y)
    }
}
