//! Automatic framing: aims a camera at the visible particles, ignoring faint haze and stray sparks.

use glam::{Vec2, Vec3};
use mote_stage::{Camera, StageSettings};

use crate::{OffscreenRenderer, Progress, RenderError};

/// The longer side, in pixels, of the small renders that are measured.
const PROBE_SIDE: f32 = 192.0;
/// The fraction of the view that the particles should fill.
const FILL: f32 = 0.86;
/// The fraction of the total brightness that may be cropped on each side.
const OUTLIER_SHARE: f32 = 0.005;
/// Pixels under this share of the strongest one do not count.
const FAINT_THRESHOLD: f32 = 0.03;

impl OffscreenRenderer {
    /// A camera that frames the particles at all the ascending `times`. It looks at `target` if given.
    pub fn fit_camera(
        &mut self,
        times: &[f64],
        [width, height]: [u32; 2],
        target: Option<Vec3>,
        progress: Progress<'_>,
    ) -> Result<Camera, RenderError> {
        // An iteration over several times needs a replay, while one at the current time is nearly free.
        let iterations = if times.len() > 1 { 2 } else { 4 };
        let mut report =
            |pass: u32, share: f64| progress((f64::from(pass) + share) / f64::from(iterations + 1));
        let mut camera = Camera::default();
        camera.target = target.unwrap_or(camera.target);
        let Some([low, high]) = self.bounds_over(times, &mut |share| report(0, share))? else {
            return Ok(camera);
        };
        // Mirroring the box about a given target centres it there.
        let mirror = |corner: Vec3| target.map_or(corner, |target| target * 2.0 - corner);
        let shape = Vec2::new(width as f32, height as f32);
        camera.frame(low.min(mirror(high)), high.max(mirror(low)), shape.x / shape.y);

        let size = (shape / shape.max_element() * PROBE_SIDE).round().max(Vec2::ONE);
        for iteration in 1..=iterations {
            let visible =
                self.visible_rect(&camera, times, size, &mut |share| report(iteration, share))?;
            let Some([low, high]) = visible else { break };
            let middle = if target.is_some() { size / 2.0 } else { low.midpoint(high) };
            let filled = ((high - middle).max(middle - low) * 2.0 / size).max_element() / FILL;
            camera.pan(size / 2.0 - middle, size.y);
            // What is near the camera grows faster than the distance shrinks, so zooming in is damped.
            camera.zoom(if filled < 1.0 { filled.powf(0.8).max(0.25) } else { filled });
        }
        Ok(camera)
    }

    /// The screen-space bounds of the visible particles in a view of `size`, in pixels.
    fn visible_rect(
        &mut self,
        camera: &Camera,
        times: &[f64],
        size: Vec2,
        progress: Progress<'_>,
    ) -> Result<Option<[Vec2; 2]>, RenderError> {
        let [width, height] = size.as_uvec2().to_array();
        let mut brightness = vec![0.0_f32; (width * height) as usize];
        self.for_each_time(times, progress, |renderer| {
            renderer.render_with_projection(
                camera,
                None,
                &StageSettings::clear(),
                [width, height],
            )?;
            for (value, pixel) in brightness.iter_mut().zip(renderer.read_linear()?.pixels()) {
                *value = pixel.0.into_iter().fold(*value, f32::max).min(1.0);
            }
            Ok(())
        })?;
        let least = brightness.iter().copied().fold(0.0, f32::max) * FAINT_THRESHOLD;
        let (mut columns, mut rows) = (vec![0.0; width as usize], vec![0.0; height as usize]);
        for (at, value) in brightness.into_iter().enumerate().filter(|(_, it)| *it > least) {
            columns[at % width as usize] += value;
            rows[at / width as usize] += value;
        }
        let spans = span(&columns).zip(span(&rows));
        Ok(spans
            .map(|([left, right], [top, bottom])| [Vec2::new(left, top), Vec2::new(right, bottom)]))
    }
}

/// The range of indices that holds the weight. Outliers extend it by at most a fifth on each side.
fn span(weights: &[f32]) -> Option<[f32; 2]> {
    let without = |left_out: f32| {
        let passes = || {
            let mut sum = 0.0;
            move |weight: &f32| {
                sum += weight;
                sum > left_out
            }
        };
        Some(
            [weights.iter().position(passes())?, weights.iter().rposition(passes())? + 1]
                .map(|at| at as f32),
        )
    };
    let ([first, last], [low, high]) =
        (without(0.0)?, without(weights.iter().sum::<f32>() * OUTLIER_SHARE)?);
    let near = (high - low) * 0.2;
    Some([first.max(low - near), last.min(high + near)])
}
