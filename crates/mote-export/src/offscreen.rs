//! Takes pictures of an effect or a scene with no window: for the commands, baking and thumbnails.

use std::{collections::HashMap, ops::ControlFlow, path::Path};

use glam::{Mat4, Vec3};
use image::{Rgba32FImage, RgbaImage};
use mote_playback::{Player, Trigger};
use mote_runtime::authoring::Bundle;
use mote_stage::{Camera, Frame, Gpu, GpuError, Scenery, Stage, StageSettings};

use crate::{ExportError, StudioError, frame::read_srgb, save_frame};

/// The seconds of simulation between two chances to cancel.
const STRIDE: f64 = 0.25;
/// The most seconds that are played to find out how far an effect reaches.
const LONGEST_SURVEY: f64 = 10.0;

/// Hears what share of some long work is done, and may break it off.
pub type Progress<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

/// A player, a stage and a frame. Every call waits for the GPU.
pub struct Studio {
    pub player: Player,
    pub(crate) gpu: Gpu,
    pub(crate) stage: Stage,
    pub(crate) frame: Frame,
    /// Those of the last shot.
    settings: StageSettings,
    /// The seconds after which the bundle has shown all that it does.
    span: f64,
}

impl Studio {
    pub fn new(gpu: &Gpu, bundle: &Bundle) -> Result<Self, StudioError> {
        let (player, stage, frame) = (Player::new(gpu), Stage::new(gpu), Frame::new(gpu, [1; 2]));
        let mut studio = Self {
            player,
            gpu: gpu.clone(),
            stage,
            frame,
            settings: StageSettings::raw(),
            span: 0.0,
        };
        studio.load(bundle).map(|()| studio)
    }

    /// Changes to another bundle, which is quicker than a new studio.
    pub fn load(&mut self, bundle: &Bundle) -> Result<(), StudioError> {
        self.player.load(bundle)?;
        self.stage.set_scenery(&self.gpu, &Scenery::new(bundle));

        let spans = bundle.playing().map(|(_, instance, prepared)| {
            let effect = prepared.driven(&instance.overrides);
            let settled = effect.emitters.iter().map(|it| it.start + 2.0 * it.lifetime.max);
            instance.start + effect.end_time().unwrap_or_else(|| settled.fold(0.0, f64::max))
        });
        self.span = spans.fold(0.0, f64::max);
        Ok(())
    }

    /// Refuses what no texture of this GPU can hold.
    pub fn check_size(
        gpu: &Gpu,
        what: &'static str,
        size: [u64; 2],
    ) -> Result<[u32; 2], StudioError> {
        let limit = Frame::max_side(gpu);
        if size.iter().any(|side| *side > limit.into()) {
            return Err(StudioError::TooLarge { what, size, limit });
        }
        Ok(size.map(|side| side as u32))
    }

    /// Seeks to `time` exactly.
    pub fn go_to(&mut self, time: f64, progress: Progress<'_>) -> Result<(), StudioError> {
        seek_in_strides(&mut self.player, time, progress)
    }

    /// Seeks to each of these times, which should rise, and calls `look` there.
    pub(crate) fn visit(
        &mut self,
        times: &[f64],
        progress: Progress<'_>,
        mut look: impl FnMut(&mut Self) -> Result<(), StudioError>,
    ) -> Result<(), StudioError> {
        for (done, time) in times.iter().enumerate() {
            self.go_to(*time, &mut |share| progress((done as f64 + share) / times.len() as f64))?;
            look(self)?;
        }
        Ok(())
    }

    /// The box around the particles at all these times, which should rise.
    pub(crate) fn bounds_over(
        &mut self,
        times: &[f64],
        progress: Progress<'_>,
    ) -> Result<Option<[Vec3; 2]>, StudioError> {
        let mut all = None;
        self.visit(times, progress, |studio| {
            let boxes = all.into_iter().chain(studio.player.bounds()?);
            all = boxes.reduce(|[low, high]: [Vec3; 2], [min, max]| [low.min(min), high.max(max)]);
            Ok(())
        })?;
        Ok(all)
    }

    /// Rising times that show all that the bundle does, from its start and from each trigger's first firing.
    /// They depend on nothing else, so separate runs agree on them.
    pub fn survey_times(&self) -> Vec<f64> {
        const LOOKS: u32 = 12;
        let span = self.span.min(LONGEST_SURVEY);
        let mut firsts = HashMap::new();
        for Trigger { name, time, .. } in self.player.triggers() {
            let first = firsts.entry(name).or_insert(*time);
            *first = first.min(*time);
        }
        let looks = |from: f64| {
            (0..LOOKS).map(move |look| from + span * f64::from(look) / f64::from(LOOKS))
        };
        let mut times: Vec<_> = firsts.into_values().chain([0.0]).flat_map(looks).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// Draws the present moment, for [`Studio::picture`], [`Studio::light`] or [`Studio::save`].
    pub fn shoot(
        &mut self,
        camera: &Camera,
        settings: &StageSettings,
        size: [u32; 2],
    ) -> Result<(), StudioError> {
        self.shoot_through(camera, None, settings, size)
    }

    /// `projection` replaces the camera's for the particles, so the stage must show nothing of its own.
    pub(crate) fn shoot_through(
        &mut self,
        camera: &Camera,
        projection: Option<Mat4>,
        settings: &StageSettings,
        size: [u32; 2],
    ) -> Result<(), StudioError> {
        self.settings = *settings;
        let Self { gpu, stage, frame, player, .. } = self;
        frame.resize(gpu, Self::check_size(gpu, "the picture", size.map(u64::from))?);
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("picture") };
        let mut encoder = gpu.device.create_command_encoder(&descriptor);
        let mut view = stage.begin(gpu, &mut encoder, frame, camera, settings);
        view.projection = projection.unwrap_or(view.projection);
        player.draw(&mut encoder, &view);
        stage.finish(&mut encoder, frame, settings);
        gpu.queue.submit([encoder.finish()]);
        Ok(gpu.wait()?)
    }

    /// The last shot as a screen shows it, with straight alpha.
    pub fn picture(&self) -> Result<RgbaImage, GpuError> {
        read_srgb(&self.gpu, &self.stage, &self.frame, &self.settings)
    }

    /// The last shot before tone mapping: linear, with premultiplied alpha.
    pub fn light(&self) -> Result<Rgba32FImage, GpuError> {
        self.stage.capture_linear(&self.gpu, &self.frame)
    }

    /// Saves the last shot as PNG or EXR.
    pub fn save(&self, path: &Path) -> Result<(), ExportError> {
        save_frame(&self.gpu, &self.stage, &self.frame, &self.settings, path)
    }
}

/// Seeks to `time` exactly, a little at a time so that it can be followed and cancelled.
pub fn seek_in_strides(
    player: &mut Player,
    time: f64,
    progress: Progress<'_>,
) -> Result<(), StudioError> {
    let start = if time < player.reached() { 0.0 } else { player.reached() };
    let strides = ((time - start) / STRIDE).ceil().max(1.0);
    for stride in 1..=strides as u64 {
        player.seek(if stride as f64 == strides { time } else { start + stride as f64 * STRIDE });
        player.settle()?;
        if progress(stride as f64 / strides).is_break() {
            return Err(StudioError::Cancelled);
        }
    }
    Ok(())
}
