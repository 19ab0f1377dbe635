//! Renders an effect or a scene without a window, for the commands, baking and thumbnails.

use std::{collections::HashMap, ops::ControlFlow, path::Path};

use glam::{Mat4, Vec3};
use image::{Rgba32FImage, RgbaImage};
use mote_playback::{Player, Trigger};
use mote_runtime::authoring::Bundle;
use mote_stage::{Camera, Frame, Gpu, GpuError, Scenery, Stage, StageSettings};

use crate::{ExportError, RenderError, frame::read_srgb, save_frame};

/// The seconds of simulation between two chances to cancel.
const SEEK_CHUNK_SECONDS: f64 = 0.25;
/// The longest stretch that is simulated to find the bounds of an effect.
const MAX_FRAMING_SECONDS: f64 = 10.0;

/// A callback that receives the completed fraction of a long task, and may cancel it.
pub type Progress<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

/// Plays a bundle and renders it to a texture. Every call blocks until the GPU is done.
pub struct OffscreenRenderer {
    pub player: Player,
    pub(crate) gpu: Gpu,
    pub(crate) stage: Stage,
    pub(crate) frame: Frame,
    /// The settings of the last render.
    settings: StageSettings,
    /// The seconds until every effect has ended or reached its steady state.
    duration: f64,
    /// The scenery at rest and its scene, if keyframes move any of it.
    moving_scenery: Option<(Scenery, std::sync::Arc<mote_effect::Scene>)>,
}

impl OffscreenRenderer {
    pub fn new(gpu: &Gpu, bundle: &Bundle) -> Result<Self, RenderError> {
        let (player, stage, frame) = (Player::new(gpu), Stage::new(gpu), Frame::new(gpu, [1; 2]));
        let mut renderer = Self {
            player,
            gpu: gpu.clone(),
            stage,
            frame,
            settings: StageSettings::raw(),
            duration: 0.0,
            moving_scenery: None,
        };
        renderer.load(bundle).map(|()| renderer)
    }

    /// Switches to another bundle. This keeps the pipelines, so it is faster than a new renderer.
    pub fn load(&mut self, bundle: &Bundle) -> Result<(), RenderError> {
        self.player.load(bundle)?;
        let scenery = Scenery::new(bundle);
        self.stage.set_scenery(&self.gpu, &scenery);
        let moves = scenery.at_time(&bundle.scene, 0.0).is_some();
        self.moving_scenery = moves.then(|| (scenery, bundle.scene.clone()));

        let durations = bundle.playing().map(|(_, instance, prepared)| {
            let effect = prepared.as_placed(instance);
            let settled = effect.emitters.iter().map(|it| it.start + 2.0 * it.lifetime.max);
            // Gas takes a few seconds to fill its box.
            let filling = if effect.fluids.is_empty() { 0.0 } else { 3.0 };
            let settled = settled.map(|time| time + filling);
            instance.start + effect.end_time().unwrap_or_else(|| settled.fold(0.0, f64::max))
        });
        self.duration = durations.fold(0.0, f64::max);
        Ok(())
    }

    /// Fails if `size` is over this GPU's texture size limit. `what` names the image in the error.
    pub fn check_size(
        gpu: &Gpu,
        what: &'static str,
        size: [u64; 2],
    ) -> Result<[u32; 2], RenderError> {
        let limit = Frame::max_side(gpu);
        if size.iter().any(|side| *side > limit.into()) {
            return Err(RenderError::TooLarge { what, size, limit });
        }
        Ok(size.map(|side| side as u32))
    }

    /// Seeks to `time` exactly.
    pub fn seek(&mut self, time: f64, progress: Progress<'_>) -> Result<(), RenderError> {
        seek_in_chunks(&mut self.player, time, progress)
    }

    /// Seeks to each of the ascending `times`, and calls `visit` there.
    pub(crate) fn for_each_time(
        &mut self,
        times: &[f64],
        progress: Progress<'_>,
        mut visit: impl FnMut(&mut Self) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        for (done, time) in times.iter().enumerate() {
            self.seek(*time, &mut |share| progress((done as f64 + share) / times.len() as f64))?;
            visit(self)?;
        }
        Ok(())
    }

    /// The particles' bounding box over all the ascending `times`.
    pub(crate) fn bounds_over(
        &mut self,
        times: &[f64],
        progress: Progress<'_>,
    ) -> Result<Option<[Vec3; 2]>, RenderError> {
        let mut all = None;
        self.for_each_time(times, progress, |renderer| {
            let boxes = all.into_iter().chain(renderer.player.bounds()?);
            all = boxes.reduce(|[low, high]: [Vec3; 2], [min, max]| [low.min(min), high.max(max)]);
            Ok(())
        })?;
        Ok(all)
    }

    /// Ascending sample times that cover the effects, from time 0 and from each trigger's first firing.
    /// They depend on nothing else, so separate runs agree on them.
    pub fn framing_times(&self) -> Vec<f64> {
        const SAMPLES: u32 = 12;
        let duration = self.duration.min(MAX_FRAMING_SECONDS);
        let mut firsts = HashMap::new();
        for Trigger { name, time, .. } in self.player.triggers() {
            let first = firsts.entry(name).or_insert(*time);
            *first = first.min(*time);
        }
        let samples = |from: f64| {
            (0..SAMPLES).map(move |sample| from + duration * f64::from(sample) / f64::from(SAMPLES))
        };
        let mut times: Vec<_> = firsts.into_values().chain([0.0]).flat_map(samples).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// Renders the current time, for [`Self::read_srgb`], [`Self::read_linear`] or [`Self::save`].
    /// Kernels that read the camera are first replayed, if they have seen another.
    pub fn render(
        &mut self,
        camera: &Camera,
        settings: &StageSettings,
        size: [u32; 2],
    ) -> Result<(), RenderError> {
        if self.player.set_camera(*camera, size) {
            self.player.seek(self.player.time());
            self.player.settle()?;
        }
        self.render_with_projection(camera, None, settings, size)
    }

    /// `projection` replaces the camera's for the particles, so `settings` must hide the backdrop and scenery.
    /// Kernels keep the camera that they have.
    pub(crate) fn render_with_projection(
        &mut self,
        camera: &Camera,
        projection: Option<Mat4>,
        settings: &StageSettings,
        size: [u32; 2],
    ) -> Result<(), RenderError> {
        self.settings = *settings;
        let (moving, time) = (self.moving_scenery.as_ref(), self.player.time());
        if let Some(scenery) = moving.and_then(|(scenery, scene)| scenery.at_time(scene, time)) {
            self.stage.set_scenery(&self.gpu, &scenery);
        }
        let Self { gpu, stage, frame, player, .. } = self;
        frame.resize(gpu, Self::check_size(gpu, "the image", size.map(u64::from))?);
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("image") };
        let mut encoder = gpu.device.create_command_encoder(&descriptor);
        player.show_actors(&mut encoder, stage);
        let mut view =
            stage.begin_lit(gpu, &mut encoder, frame, camera, settings, |encoder, view| {
                player.gather_lights(encoder, view)
            });
        view.projection = projection.unwrap_or(view.projection);
        player.draw(&mut encoder, &view);
        stage.finish(&mut encoder, frame, settings);
        gpu.queue.submit([encoder.finish()]);
        Ok(gpu.wait()?)
    }

    /// The last render as a screen shows it, with straight alpha.
    pub fn read_srgb(&self) -> Result<RgbaImage, GpuError> {
        read_srgb(&self.gpu, &self.stage, &self.frame, &self.settings)
    }

    /// The last render before tone mapping: linear, with premultiplied alpha.
    pub fn read_linear(&self) -> Result<Rgba32FImage, GpuError> {
        self.stage.capture_linear(&self.gpu, &self.frame)
    }

    /// Saves the last render as PNG or EXR.
    pub fn save(&self, path: &Path) -> Result<(), ExportError> {
        save_frame(&self.gpu, &self.stage, &self.frame, &self.settings, path)
    }
}

/// Seeks to `time` exactly, in chunks, between which it reports progress and can be cancelled.
pub fn seek_in_chunks(
    player: &mut Player,
    time: f64,
    progress: Progress<'_>,
) -> Result<(), RenderError> {
    let start = if time < player.reached() { 0.0 } else { player.reached() };
    let chunks = ((time - start) / SEEK_CHUNK_SECONDS).ceil().max(1.0);
    for chunk in 1..=chunks as u64 {
        player.seek(if chunk as f64 == chunks {
            time
        } else {
            start + chunk as f64 * SEEK_CHUNK_SECONDS
        });
        player.settle()?;
        if progress(chunk as f64 / chunks).is_break() {
            return Err(RenderError::Cancelled);
        }
    }
    Ok(())
}
