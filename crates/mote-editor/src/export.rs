//! Baking a flipbook from the editor: on a thread and a device of its own, so that editing goes on.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};

use egui::{ColorImage, TextureHandle, TextureOptions};
use mote_effect::Content;
use mote_runtime::authoring::Bundle;
use mote_stage::{
    Alpha, BakeSettings, Framing, Gpu, PictureFormat, Progress, Sheets, Studio, Trigger, bake,
};

use crate::session::PreviewMotion;
use crate::session::playback::LATEST;

/// The longest side of the sheet's picture in the panel.
const PREVIEW_SIDE: u32 = 2048;

pub struct Export {
    pub settings: BakeSettings,
    pub format: PictureFormat,
    /// Whether the cells fit the effect, or show just what the viewport's camera does.
    pub fits: bool,
    pub baked: Option<Baked>,
    pub failure: Option<String>,
    job: Option<Job>,
    own_end: f64,
}

/// All that a sheet depends on, other than files.
#[derive(Clone, PartialEq)]
pub struct Order {
    pub content: Content,
    pub settings: BakeSettings,
    pub format: PictureFormat,
    pub framing: Framing,
    pub motion: PreviewMotion,
    pub hidden_emitters: Vec<usize>,
}

pub struct Baked {
    pub order: Order,
    pub sheets: Arc<Sheets>,
    pub saved_at: Option<PathBuf>,
    picture: Arc<ColorImage>,
    texture: Option<TextureHandle>,
}

enum Done {
    Baked(Box<Baked>),
    Saved(PathBuf),
}

/// Dropping it cancels the work.
struct Job {
    verb: &'static str,
    /// The bits of the share that is done.
    progress: Arc<AtomicU64>,
    outcome: mpsc::Receiver<Result<Done, String>>,
}

impl Default for Export {
    fn default() -> Self {
        Self {
            settings: BakeSettings::default(),
            format: PictureFormat::Png,
            fits: true,
            baked: None,
            failure: None,
            job: None,
            own_end: BakeSettings::default().end,
        }
    }
}

impl Export {
    /// Keeps the sheet's layout, and leaves its span to the new document.
    pub fn begin_document(&mut self) {
        (self.settings.start, self.settings.end) = (0.0, self.own_end);
        (self.baked, self.failure, self.job) = (None, None, None);
    }

    /// The sheet ends with the document, until the user sets another end.
    pub fn follow_end(&mut self, end_time: Option<f64>) {
        let end = end_time
            .filter(|end| *end > 0.0)
            .map_or(BakeSettings::default().end, |end| end.min(LATEST));
        if self.settings.end == std::mem::replace(&mut self.own_end, end) {
            self.settings.end = end;
        }
    }

    /// What is being done, and how much of it is.
    pub fn progress(&self) -> Option<(&'static str, f64)> {
        self.job
            .as_ref()
            .map(|job| (job.verb, f64::from_bits(job.progress.load(Ordering::Relaxed))))
    }

    pub fn cancel(&mut self) {
        self.job = None;
    }

    pub fn bake(
        &mut self,
        ctx: &egui::Context,
        adapter: Option<String>,
        bundle: Bundle,
        order: Order,
    ) {
        self.start(ctx, "Baking", move |progress| {
            let mut studio = Studio::new(&Gpu::new(adapter.as_deref())?, &bundle)?;
            studio.player.set_path(order.motion.as_path());
            studio.player.hide_emitters(order.hidden_emitters.clone());
            fire_all(&mut studio, &bundle);
            let sheets = bake(&mut studio, &order.settings, order.framing, order.format, progress)?;
            let picture = Arc::new(preview_of(&sheets));
            Ok(Done::Baked(Box::new(Baked {
                order,
                sheets: Arc::new(sheets),
                saved_at: None,
                picture,
                texture: None,
            })))
        });
    }

    pub fn save(&mut self, ctx: &egui::Context, path: PathBuf) {
        let Some(sheets) = self.baked.as_ref().map(|baked| baked.sheets.clone()) else { return };
        self.start(ctx, "Saving", move |_| Ok(sheets.save(&path).map(|_| Done::Saved(path))?));
    }

    fn start(
        &mut self,
        ctx: &egui::Context,
        verb: &'static str,
        work: impl FnOnce(Progress<'_>) -> Result<Done, Box<dyn std::error::Error>> + Send + 'static,
    ) {
        let ((sender, outcome), progress) = (mpsc::channel(), Arc::new(AtomicU64::new(0)));
        let (ctx, shared) = (ctx.clone(), Arc::downgrade(&progress));
        std::thread::spawn(move || {
            let done = work(&mut |share| {
                let Some(shared) = shared.upgrade() else { return ControlFlow::Break(()) };
                shared.store(share.to_bits(), Ordering::Relaxed);
                ctx.request_repaint_after(std::time::Duration::from_millis(100));
                ControlFlow::Continue(())
            });
            if sender.send(done.map_err(|error| error.to_string())).is_ok() {
                ctx.request_repaint();
            }
        });
        (self.job, self.failure) = (Some(Job { verb, progress, outcome }), None);
    }

    /// Takes in finished work.
    pub fn receive(&mut self) {
        let outcome = match self.job.as_ref().map(|job| job.outcome.try_recv()) {
            None | Some(Err(mpsc::TryRecvError::Empty)) => return,
            Some(outcome) => {
                outcome.unwrap_or_else(|_| Err("the work stopped unexpectedly".to_owned()))
            }
        };
        self.job = None;
        match outcome {
            Ok(Done::Baked(baked)) => self.baked = Some(*baked),
            Ok(Done::Saved(path)) => {
                self.baked.iter_mut().for_each(|baked| baked.saved_at = Some(path.clone()))
            }
            Err(cause) => self.failure = Some(cause),
        }
    }

    /// A new device has none of the old one's textures.
    pub fn forget_textures(&mut self) {
        self.baked.iter_mut().for_each(|baked| baked.texture = None);
    }
}

impl Baked {
    pub fn texture(&mut self, ctx: &egui::Context) -> egui::TextureId {
        self.texture
            .get_or_insert_with(|| {
                ctx.load_texture("sheet", self.picture.clone(), TextureOptions::LINEAR)
            })
            .id()
    }
}

/// An effect that waits for a trigger would otherwise show nothing.
pub fn fire_all(studio: &mut Studio, bundle: &Bundle) {
    studio.player.clear_triggers();
    for name in bundle.lone_effect().iter().flat_map(|it| it.effect.trigger_names()) {
        studio.player.add_trigger(Trigger { name: name.to_owned(), time: 0.0, instance: None });
    }
}

fn preview_of(sheets: &Sheets) -> ColorImage {
    let mut sheet = image::DynamicImage::from(sheets.color_bytes());
    if sheet.width().max(sheet.height()) > PREVIEW_SIDE {
        sheet = sheet.thumbnail(PREVIEW_SIDE, PREVIEW_SIDE);
    }
    let size = [sheet.width(), sheet.height()].map(|side| side as usize);
    match sheets.settings.alpha {
        Alpha::Straight => ColorImage::from_rgba_unmultiplied(size, sheet.as_bytes()),
        Alpha::Premultiplied => ColorImage::from_rgba_premultiplied(size, sheet.as_bytes()),
    }
}
