//! Chooses the camera and projection of a bake.

use glam::{Mat4, Vec2, Vec3, camera::rh::proj::directx};
use mote_stage::{Camera, StageSettings};

use super::BakeSettings;
use crate::{OffscreenRenderer, Progress, RenderError};

/// The side, in pixels, of the small renders in which the effect's outline is measured.
const PROBE_SIDE: u32 = 192;
/// The least channel value that counts as visible. It is a tenth of a PNG's first step.
const MIN_VISIBLE: f32 = 3e-5;

/// How the camera is chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framing {
    /// Without perspective, from these angles of a [`Camera`], as close as shows all of every cell.
    Fit { yaw: f32, pitch: f32 },
    /// Just what this camera sees.
    Through(Camera),
}

/// The camera and projection with which a sheet is rendered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BakeView {
    pub camera: Camera,
    /// The metres that a cell's image covers at the camera's target, without its padding.
    pub size: Vec2,
    pub orthographic: bool,
}

impl BakeView {
    /// The image's corners in the world, clockwise from the top left.
    pub fn corners(&self) -> [Vec3; 4] {
        [[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]].map(|corner| {
            self.camera.target
                + self.camera.rotation() * (Vec2::from(corner) * self.size).extend(0.0)
        })
    }

    pub(super) fn projection(&self) -> Option<Mat4> {
        let (half, depth) = (self.size / 2.0, self.camera.distance * 2.0);
        // Depth runs from 1 to 0, as the stage's does.
        self.orthographic
            .then(|| directx::orthographic(-half.x, half.x, -half.y, half.y, depth, 0.0))
    }
}

impl Framing {
    /// The view to bake in. A fit simulates and renders every cell to find it.
    pub fn resolve(
        self,
        renderer: &mut OffscreenRenderer,
        settings: &BakeSettings,
        progress: Progress<'_>,
    ) -> Result<BakeView, RenderError> {
        let pixels = Vec2::from(settings.content_size().map(|side| side as f32));
        let (yaw, pitch) = match self {
            Self::Fit { yaw, pitch } => (yaw, pitch),
            Self::Through(camera) => {
                let size = pixels / pixels.y * camera.height_at_target();
                return Ok(BakeView { camera, size, orthographic: false });
            }
        };
        let times = settings.times();
        let bounds = renderer.bounds_over(&times, &mut |share| progress(share * 0.4))?;
        let [low, high] = bounds.unwrap_or([Vec3::splat(-0.5), Vec3::splat(0.5)]);
        let reach = low.distance(high).clamp(1e-3, 1e6);
        let camera = Camera {
            target: low.midpoint(high),
            distance: reach * 16.0 + 10.0,
            yaw,
            pitch,
            ..Camera::default()
        };
        let mut view = BakeView { camera, size: Vec2::splat(reach * 1.25), orthographic: true };

        // Particle positions ignore streaks, trails, meshes and fading, so the fit is refined on renders.
        for _ in 0..6 {
            let seen = outline(renderer, &view, &times, &mut |share| progress(0.4 + share * 0.6))?;
            let Some([low, high]) = seen else { break };
            if low.min_element() <= -0.5 || high.max_element() >= 0.5 {
                view.size *= 3.0;
                continue;
            }
            let middle = low.midpoint(high) * view.size * Vec2::new(1.0, -1.0);
            view.camera.fly(middle.extend(0.0));
            view.size *= high - low + 2.0 / PROBE_SIDE as f32;
            // An outline of a few pixels is only a rough one.
            if (high - low).max_element() > 0.2 {
                break;
            }
            view.size = Vec2::splat(view.size.max_element() * 1.5);
        }
        let room = (pixels - 3.0).max(pixels / 2.0);
        Ok(BakeView { size: pixels * (view.size / room).max_element(), ..view })
    }
}

/// The bounding rectangle of the visible pixels at these times, from -0.5 to 0.5 across and down the view.
fn outline(
    renderer: &mut OffscreenRenderer,
    view: &BakeView,
    times: &[f64],
    progress: Progress<'_>,
) -> Result<Option<[Vec2; 2]>, RenderError> {
    let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    renderer.for_each_time(times, progress, |renderer| {
        renderer.render_with_projection(
            &view.camera,
            view.projection(),
            &StageSettings::clear(),
            [PROBE_SIDE; 2],
        )?;
        for (x, y, pixel) in renderer.read_linear()?.enumerate_pixels() {
            if pixel.0.iter().any(|channel| *channel > MIN_VISIBLE) {
                let corner = Vec2::new(x as f32, y as f32);
                (low, high) = (low.min(corner), high.max(corner + 1.0));
            }
        }
        Ok(())
    })?;
    Ok(low.is_finite().then(|| [low, high].map(|corner| corner / PROBE_SIDE as f32 - 0.5)))
}
