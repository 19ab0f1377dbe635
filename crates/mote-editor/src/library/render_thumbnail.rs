//! Renders the thumbnail of an effect, a scene or a model.

use std::ops::ControlFlow;

use image::RgbaImage;
use mote_effect::Emission;
use mote_export::{OffscreenRenderer, RenderError, fire_all_triggers};
use mote_runtime::authoring::Bundle;
use mote_stage::StageSettings;

use crate::preview_motion::PreviewMotion;

pub const SIDE: u32 = 192;

/// An effect that ends is sampled at these fractions of its length, and an endless one at `STEADY_SECONDS`.
const SAMPLE_FRACTIONS: [f64; 3] = [0.06, 0.16, 0.45];
const STEADY_SECONDS: f64 = 3.0;
/// A finer grid would hardly show at this size, and takes a software adapter minutes.
const FLUID_RESOLUTION: u32 = 40;

/// Renders a few moments, and returns the brightest.
pub fn render_thumbnail(
    renderer: &mut OffscreenRenderer,
    bundle: &Bundle,
) -> Result<Option<RgbaImage>, RenderError> {
    renderer.load(&bundle.with_coarse_fluids(FLUID_RESOLUTION))?;
    let effect = bundle.lone_effect().map(|it| &it.effect);
    let emissions = || effect.iter().flat_map(|it| &it.emitters).flat_map(|it| &it.emission);
    let path = PreviewMotion::suited_to(effect).as_path();
    let travels = path.is_some();
    renderer.player.set_path(path);
    fire_all_triggers(renderer, bundle);
    let flows = travels
        || effect.is_none()
        || emissions().any(|it| matches!(it, Emission::Continuous { .. }));
    let times = match bundle.end_time().or((!flows).then_some(STEADY_SECONDS)) {
        Some(end) => SAMPLE_FRACTIONS.map(|share| share * end.min(2.0 * STEADY_SECONDS)).to_vec(),
        None => vec![STEADY_SECONDS],
    };
    let is_model = bundle.scene.instances.is_empty();
    let mut settings = StageSettings { grid: false, ..StageSettings::of(bundle.stage()) };
    if is_model {
        settings.ground = glam::Vec3::splat(0.3);
    }
    let mut pictures = Vec::new();
    renderer.player.seek(0.0);
    for time in times {
        renderer.seek(time, &mut |_| ControlFlow::Continue(()))?;
        let mut camera =
            renderer.fit_camera(&[time], [SIDE; 2], None, &mut |_| ControlFlow::Continue(()))?;
        if let Some([low, high]) = bundle.level.as_ref().filter(|_| is_model).map(|it| it.bounds())
        {
            camera.frame(low, high, 1.0);
        }
        renderer.render(&camera, &settings, [SIDE; 2])?;
        pictures.push(renderer.read_srgb()?);
    }
    Ok(pictures
        .into_iter()
        .max_by_key(|picture| picture.iter().map(|&channel| u64::from(channel)).sum::<u64>()))
}
