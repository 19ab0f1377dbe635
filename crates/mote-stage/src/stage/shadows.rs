//! The sun's shadow map: two cascades side by side, drawn again only when they or the scenery change.

use std::sync::Mutex;

use glam::{DMat3, DMat4, DVec2, DVec3, Mat4, Vec3, Vec3Swizzles};
use mote_runtime::gpu_util;
use wgpu::TextureUsages;

use super::frame::Frame;
use crate::Camera;

/// The texels along each side of a cascade.
pub(super) const CASCADE_SIDE: u32 = 2048;
/// The far cascade is at most this many times as wide as the near one. Nothing beyond it is shadowed.
const FAR_TO_NEAR: f64 = 12.0;

/// A sphere around all that casts a shadow.
#[derive(Clone, Copy, Debug)]
pub(super) struct CasterBounds {
    pub center: DVec3,
    pub radius: f64,
}

impl CasterBounds {
    /// The smallest sphere around both.
    pub fn union(self, other: Self) -> Self {
        let apart = self.center.distance(other.center);
        let radius =
            ((apart + self.radius + other.radius) / 2.0).max(self.radius).max(other.radius);
        let toward = ((radius - self.radius) / apart.max(1e-12)).min(1.0);
        Self { center: self.center.lerp(other.center, toward), radius }
    }
}

/// Where the two cascades lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cascades {
    /// The point that `to_clip` takes positions relative to.
    anchor: DVec3,
    to_clip: [DMat4; 2],
}

impl Cascades {
    /// Their sizes and places change in steps, so that shadows hold still while the camera moves.
    pub fn new(casters: CasterBounds, camera: &Camera, to_sun: Vec3) -> Self {
        let back = to_sun.as_dvec3().normalize_or(DVec3::Y);
        let (right, up) = back.any_orthonormal_pair();
        let to_light = DMat3::from_cols(right, up, back).transpose();
        let focus = (to_light * (camera.target.as_dvec3() - casters.center)).xy();
        let whole = casters.radius.max(1e-3) * 1.02;
        let near = (2.0 * (1.2 * f64::from(camera.distance)).log2()).ceil() / 2.0;
        let cascade = |wanted: f64| {
            let radius = wanted.min(whole);
            let spacing = radius / 8.0;
            let middle =
                if wanted < whole { (focus / spacing).round() * spacing } else { DVec2::ZERO };
            let scale = DVec3::new(1.0 / radius, 1.0 / radius, -0.5 / whole);
            DMat4::from_scale(scale)
                * DMat4::from_translation(-middle.extend(whole))
                * DMat4::from_mat3(to_light)
        };
        Self {
            anchor: casters.center,
            to_clip: [1.0, FAR_TO_NEAR].map(|it| cascade(it * near.exp2())),
        }
    }

    /// For positions relative to `origin`.
    pub fn matrices(&self, origin: Vec3) -> [Mat4; 2] {
        let offset = DMat4::from_translation(origin.as_dvec3() - self.anchor);
        self.to_clip.map(|it| (it * offset).as_mat4())
    }
}

#[derive(Debug)]
pub(super) struct ShadowMap {
    pub view: wgpu::TextureView,
    /// The scenery's serial number and the cascades that it shows.
    drawn: Mutex<Option<(u64, Cascades)>>,
}

impl ShadowMap {
    pub fn new(device: &wgpu::Device) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let size = [2 * CASCADE_SIDE, CASCADE_SIDE];
        let view = gpu_util::texture(device, "shadow map", size, Frame::DEPTH_FORMAT, usage);
        Self { view, drawn: Mutex::default() }
    }

    /// Says whether it has to be drawn for this scenery and these cascades, and takes it that it will be.
    pub fn claim(&self, scenery: u64, cascades: Cascades) -> bool {
        let wanted = Some((scenery, cascades));
        self.drawn.lock().map_or(true, |mut drawn| std::mem::replace(&mut *drawn, wanted) != wanted)
    }
}
