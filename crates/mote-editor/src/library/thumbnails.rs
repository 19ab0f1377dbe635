//! Draws thumbnails on a thread and a device of their own, so that none can hold up the viewport.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use egui::ColorImage;
use glam::Vec3;
use image::{DynamicImage, ImageBuffer, RgbaImage};
use mote_effect::FileKind;
use mote_runtime::Channels;
use mote_stage::{Assets, Camera, Frame, Gpu, Stage, StageSettings};

use super::Subject;
use crate::Options;

const SIDE: u32 = 192;

pub struct Thumbnails {
    wanted: mpsc::Sender<Subject>,
    finished: mpsc::Receiver<(Subject, ColorImage)>,
}

impl Thumbnails {
    pub fn start(ctx: egui::Context, options: Options, _: PathBuf) -> Self {
        let ((wanted, inbox), (outbox, finished)) = (mpsc::channel::<Subject>(), mpsc::channel());
        std::thread::spawn(move || {
            let mut studio = Studio { options, gpu: None };
            let mut waiting = Vec::new();
            loop {
                waiting.extend(inbox.try_iter());
                // Pictures and models are quick, and a picker is open for them now.
                let next = waiting.iter().position(|(kind, _)| *kind != FileKind::Effect);
                let next = (!waiting.is_empty()).then(|| waiting.remove(next.unwrap_or(0)));
                let Some(subject) = next.or_else(|| inbox.recv().ok()) else { return };
                if let Some(picture) = studio.draw(&subject) {
                    let size = [picture.width(), picture.height()].map(|side| side as usize);
                    if outbox
                        .send((subject, ColorImage::from_rgba_unmultiplied(size, &picture)))
                        .is_err()
                    {
                        return;
                    }
                    ctx.request_repaint();
                }
            }
        });
        Self { wanted, finished }
    }

    pub fn ask(&self, subject: Subject) {
        if self.wanted.send(subject).is_err() {
            tracing::warn!("the thread that draws thumbnails has stopped");
        }
    }

    pub fn finished(&self) -> impl Iterator<Item = (Subject, ColorImage)> {
        self.finished.try_iter()
    }
}

struct Studio {
    options: Options,
    gpu: Option<(Gpu, Stage)>,
}

impl Studio {
    fn draw(&mut self, (kind, origin): &Subject) -> Option<RgbaImage> {
        let name = origin.path().to_str()?;
        match kind {
            FileKind::Picture => picture(name),
            FileKind::Model => self.model(name),
            FileKind::Effect => None,
            FileKind::Kernel | FileKind::VectorField => None,
        }
    }

    fn open_gpu(&mut self) -> Option<&mut (Gpu, Stage)> {
        if self.gpu.as_ref().is_none_or(|(gpu, _)| gpu.lost().is_some()) {
            let gpu = Gpu::new(self.options.adapter.as_deref()).ok()?;
            self.gpu = Some((gpu.clone(), Stage::new(&gpu)));
        }
        self.gpu.as_mut()
    }

    fn model(&mut self, name: &str) -> Option<RgbaImage> {
        let triangles: Vec<_> = Assets::model(Path::new(""), name).ok()?.triangles().collect();
        let corners = triangles.iter().flatten().copied();
        let mut camera = Camera { pitch: 25.0, ..Camera::default() };
        camera.frame(corners.clone().reduce(Vec3::min)?, corners.reduce(Vec3::max)?, 1.0);
        let settings =
            StageSettings { level: true, tone_map: true, exposure: 1.5, ..StageSettings::raw() };
        let (gpu, stage) = self.open_gpu()?;
        let (frame, mut encoder) =
            (Frame::new(gpu, [SIDE; 2]), gpu.device.create_command_encoder(&Default::default()));
        stage.set_level(gpu, &triangles);
        stage.begin(gpu, &mut encoder, &frame, &camera, &settings);
        stage.finish(&mut encoder, &frame, &settings);
        gpu.queue.submit([encoder.finish()]);
        stage.capture(gpu, &frame).ok()
    }
}

fn picture(name: &str) -> Option<RgbaImage> {
    let picture = Assets::picture(Path::new(""), name).ok()?;
    let [width, height] = picture.size();
    let whole = match picture.channels().clone() {
        Channels::Bytes(all) => {
            DynamicImage::ImageRgba8(ImageBuffer::from_raw(width, height, all)?)
        }
        Channels::Words(all) => {
            DynamicImage::ImageRgba16(ImageBuffer::from_raw(width, height, all)?)
        }
        Channels::Floats(all) => {
            mote_stage::to_straight_srgb(&ImageBuffer::from_raw(width, height, all)?).into()
        }
        _ => return None,
    };
    Some(whole.thumbnail(SIDE, SIDE).into_rgba8())
}
