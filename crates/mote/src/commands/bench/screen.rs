//! The render target that every benchmark draws into.

use glam::Vec3;
use mote_playback::Player;
use mote_runtime::{DrawOptions, DrawPath, View, authoring::Timer};
use mote_stage::{Camera, Frame, Gpu, Scenery, Stage, StageSettings};

use super::{Bench, PathChoice};

pub const SIZE: [u32; 2] = [1920, 1080];
pub const DRAW: &str = "frame";

/// The camera and the target of every scenario.
pub struct Screen {
    stage: Stage,
    frame: Frame,
    pub camera: Camera,
    settings: StageSettings,
}

impl Screen {
    pub fn new(bench: &Bench, gpu: &Gpu) -> Self {
        let mut settings = StageSettings::raw();
        settings.drawing.compute_pixels = bench.compute_pixels as f32;
        settings.drawing.path = match bench.path {
            PathChoice::Auto => DrawPath::Auto,
            PathChoice::Quads => DrawPath::Quads,
            PathChoice::Tiles => DrawPath::Tiles,
        };
        Self {
            stage: Stage::new(gpu),
            frame: Frame::new(gpu, SIZE),
            camera: Camera::looking_at(Vec3::Z * 10.0, Vec3::ZERO),
            settings,
        }
    }

    pub fn set_scenery(&mut self, gpu: &Gpu, scenery: &Scenery) {
        self.stage.set_scenery(gpu, scenery);
        self.settings.level = true;
    }

    pub fn options(&mut self) -> &mut DrawOptions {
        &mut self.settings.drawing
    }

    /// Clears, draws, and copies the result to an 8-bit texture, with no bloom or tone mapping. The copy is not timed.
    pub fn show(
        &self,
        gpu: &Gpu,
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &View<'_>),
        timer: Option<&Timer>,
    ) -> wgpu::SubmissionIndex {
        self.submit(gpu, timer, |encoder| {
            let view = self.stage.begin(gpu, encoder, &self.frame, &self.camera, &self.settings);
            draw(encoder, &view);
        })
    }

    /// Like [`Screen::show`], with the particles' lights on the scenery.
    pub fn show_lit(&mut self, gpu: &Gpu, player: &mut Player, timer: Option<&Timer>) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        player.show_actors(&mut encoder, &mut self.stage);
        gpu.queue.submit([encoder.finish()]);
        self.submit(gpu, timer, |encoder| {
            let Self { stage, frame, camera, settings } = &*self;
            let view = stage.begin_lit(gpu, encoder, frame, camera, settings, |encoder, view| {
                player.gather_lights(encoder, view)
            });
            player.draw(encoder, &view);
        });
    }

    fn submit(
        &self,
        gpu: &Gpu,
        timer: Option<&Timer>,
        draw: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> wgpu::SubmissionIndex {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("frame") };
        let mut encoder = gpu.device.create_command_encoder(&descriptor);
        Timer::measure(timer, &mut encoder, DRAW, draw);
        self.stage.finish(&mut encoder, &self.frame, &self.settings);
        timer.into_iter().for_each(|timer| timer.finish_frame(&mut encoder));
        gpu.queue.submit([encoder.finish()])
    }

    pub fn save(&self, bench: &Bench, gpu: &Gpu) -> anyhow::Result<()> {
        let save =
            |path| mote_export::save_frame(gpu, &self.stage, &self.frame, &self.settings, path);
        Ok(bench.png.as_deref().map_or(Ok(()), save)?)
    }
}
