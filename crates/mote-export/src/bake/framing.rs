//! Chooses the camera and projection of a bake.

use glam::{DVec3, Mat4, UVec2, Vec2, Vec3, camera::rh::proj::directx};
use mote_effect::{BakeCamera, BakeSettings};
use mote_runtime::Show;
use mote_stage::{Camera, StageSettings};

use super::coverage::{Coverage, PROBE_SIDE};
use crate::{OffscreenRenderer, Progress, RenderError};

/// The most times that a fit renders every frame.
const MAX_REFINEMENTS: u32 = 8;

/// The share of a cell's width and height that is not padding.
pub fn content_fraction(settings: &BakeSettings) -> Vec2 {
    UVec2::from(settings.content_size()).as_vec2() / UVec2::from(settings.cell_size()).as_vec2()
}

/// The camera and projection with which a sheet is rendered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BakeView {
    pub camera: Camera,
    /// The metres that a cell's image covers at the camera's target, without its padding.
    pub size: Vec2,
    pub orthographic: bool,
    /// The shares of the image over which it fades out: at its left and top, then at its right and bottom.
    pub(super) edge_fades: [Vec2; 2],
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

    /// The metres that a rendered depth of 1 stands for. It keeps depths in the range of half floats.
    pub(super) fn depth_unit(&self) -> f32 {
        self.size.max_element() / 2.0
    }

    /// The stage for a view of anything but colour. It is unlit, and depth is counted from the camera's target.
    pub(super) fn data_stage(&self, show: Show) -> StageSettings {
        let mut stage = StageSettings::clear();
        stage.drawing.show = show;
        stage.drawing.depth_origin = self.camera.distance;
        stage.drawing.depth_unit = self.depth_unit();
        (stage.lighting.sun, stage.lighting.ambient) = (Vec3::ZERO, Vec3::ZERO);
        stage
    }

    /// The view to bake in. A fit simulates and renders every cell to find it.
    pub fn resolve(
        renderer: &mut OffscreenRenderer,
        settings: &BakeSettings,
        progress: Progress<'_>,
    ) -> Result<Self, RenderError> {
        let pixels = UVec2::from(settings.content_size()).as_vec2();
        match settings.camera {
            BakeCamera::Perspective { position, target } => {
                let [eye, target] = [position, target].map(|it| DVec3::from(it).as_vec3());
                let camera = Camera::looking_at(eye, target);
                let size = pixels / pixels.y * camera.height_at_target();
                Ok(Self { camera, size, orthographic: false, edge_fades: [Vec2::ZERO; 2] })
            }
            BakeCamera::Fit { yaw, pitch, crop } => {
                let camera = Camera { yaw: yaw as f32, pitch: pitch as f32, ..Camera::default() };
                let tight = Self::fit(renderer, camera, crop as f32, &settings.times(), progress)?;
                let room = (pixels - 3.0).max(pixels / 2.0);
                let size = pixels * (tight.size / room).max_element();
                // A cell of another shape has room to spare along one axis, which the fades take up.
                let spare = (size - tight.size) / 2.0;
                let edge_fades = tight.edge_fades.map(|fade| {
                    let widened = (fade * tight.size + spare) / size;
                    Vec2::select(fade.cmpgt(Vec2::ZERO), widened, Vec2::ZERO)
                });
                Ok(Self { size, edge_fades, ..tight })
            }
        }
    }

    /// The smallest view, of any shape, from the camera's direction.
    fn fit(
        renderer: &mut OffscreenRenderer,
        camera: Camera,
        crop: f32,
        times: &[f64],
        progress: Progress<'_>,
    ) -> Result<Self, RenderError> {
        let bounds = renderer.bounds_over(times, &mut |share| progress(share * 0.4))?;
        let [low, high] = bounds.unwrap_or([Vec3::splat(-0.5), Vec3::splat(0.5)]);
        let reach = low.distance(high).clamp(1e-3, 1e6);
        let camera = Camera { target: low.midpoint(high), distance: reach * 16.0 + 10.0, ..camera };
        let size = Vec2::splat(reach * 1.25);
        let mut view = Self { camera, size, orthographic: true, edge_fades: [Vec2::ZERO; 2] };

        // Particle positions ignore streaks, trails, meshes and fading, so the fit is refined on renders.
        let mut was_cropped = [Vec2::ZERO; 2];
        for _ in 0..MAX_REFINEMENTS {
            let coverage = view.coverage(renderer, times, &mut |it| progress(0.4 + it * 0.6))?;
            let Some(outline) = coverage.outline(crop) else { break };
            let (low, high) = (outline.low, outline.high);
            let at_edge = [low.cmple(Vec2::splat(-0.5)), high.cmpge(Vec2::splat(0.5))];
            if (0..2).any(|side| (at_edge[side] & was_cropped[side].cmpeq(Vec2::ZERO)).any()) {
                view.size *= 3.0;
                continue;
            }
            let middle = low.midpoint(high) * view.size * Vec2::new(1.0, -1.0);
            view.camera.fly(middle.extend(0.0));
            let kept = high - low + 2.0 / PROBE_SIDE as f32;
            view.size *= kept;
            // What an earlier pass cropped may lie just outside this one's view.
            was_cropped = [0, 1].map(|side| was_cropped[side].max(outline.fades[side] / kept));
            view.edge_fades = was_cropped;
            // An outline of a few pixels is only a rough one.
            if (high - low).max_element() > 0.2 {
                break;
            }
            view.size = Vec2::splat(view.size.max_element() * 1.5);
        }
        Ok(view)
    }

    fn coverage(
        &self,
        renderer: &mut OffscreenRenderer,
        times: &[f64],
        progress: Progress<'_>,
    ) -> Result<Coverage, RenderError> {
        let (mut coverage, stage) = (Coverage::default(), StageSettings::clear());
        renderer.for_each_time(times, progress, |renderer| {
            let size = [PROBE_SIDE; 2];
            renderer.render_with_projection(&self.camera, self.projection(), &stage, size)?;
            coverage.add(&renderer.read_linear()?);
            Ok(())
        })?;
        Ok(coverage)
    }
}
