//! Baking a flipbook from the editor: on a thread and a device of its own, so that editing goes on.

mod fitting;
mod job;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{ColorImage, TextureHandle, TextureOptions};
use mote_effect::Content;
use mote_runtime::authoring::Bundle;
use mote_stage::{
    Alpha, BakeSettings, Framing, Gpu, Guide, PictureFormat, SheetFiles, Sheets, SourceFiles,
    Studio, Trigger, bake,
};

use crate::session::PreviewMotion;
use crate::session::playback::LATEST;
use fitting::Fitting;
use job::{Failure, Job};

/// The longest side of the sheet's picture in the panel.
const PREVIEW_SIDE: u32 = 2048;

pub struct Export {
    pub settings: BakeSettings,
    pub format: PictureFormat,
    /// Whether the cells fit the effect, or show just what the viewport's camera does.
    pub fits: bool,
    pub baked: Option<Baked>,
    pub failure: Option<String>,
    job: Option<(Task, Job<Done>)>,
    fitting: Fitting,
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    Baking,
    Saving,
}

enum Done {
    Baked(Box<Baked>),
    Saved(PathBuf),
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
            fitting: Fitting::default(),
            own_end: BakeSettings::default().end,
        }
    }
}

impl Export {
    /// Keeps the sheet's layout, and leaves its span to the new document.
    pub fn begin_document(&mut self) {
        (self.settings.start, self.settings.end) = (0.0, self.own_end);
        (self.baked, self.failure, self.job) = (None, None, None);
        self.fitting = Fitting::default();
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
    pub fn progress(&self) -> Option<(Task, f64)> {
        self.job.as_ref().map(|(task, job)| (*task, job.share_done()))
    }

    /// What a fitted cell covers, as last found.
    pub fn guide(&self) -> Option<Guide> {
        self.fitting.guide
    }

    /// Keeps the guide in step with `order`, unless a bake finds it anyway.
    pub fn follow_fit(
        &mut self,
        ctx: &egui::Context,
        adapter: Option<&str>,
        wanted: Option<(Bundle, Order)>,
    ) {
        let (bundle, order) = wanted.unzip();
        let baked = self.baked.as_ref().filter(|it| Some(&it.order) == order.as_ref());
        let order = order.filter(|_| baked.is_none() && self.job.is_none());
        self.fitting.follow(ctx, order, |order| {
            let adapter = adapter.map(str::to_owned);
            Job::start(ctx, move |progress| {
                let mut studio = order.studio(adapter.as_deref(), &bundle.unwrap_or_default())?;
                Ok(order.framing.guide(&mut studio, &order.settings, progress)?)
            })
        });
        self.fitting.guide = baked.map(|it| it.sheets.guide).or(self.fitting.guide);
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
        let job = Job::start(ctx, move |progress| {
            let mut studio = order.studio(adapter.as_deref(), &bundle)?;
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
        (self.job, self.failure) = (Some((Task::Baking, job)), None);
    }

    /// `sources` lists the files that the sheets must not replace. It runs on the job's thread.
    pub fn save(
        &mut self,
        ctx: &egui::Context,
        path: PathBuf,
        sources: impl FnOnce() -> SourceFiles + Send + 'static,
    ) {
        let Some(sheets) = self.baked.as_ref().map(|baked| baked.sheets.clone()) else { return };
        let job = Job::start(ctx, move |_| {
            sheets.save(&SheetFiles::checked(&path, None, &sheets.settings, &sources())?)?;
            Ok(Done::Saved(path))
        });
        (self.job, self.failure) = (Some((Task::Saving, job)), None);
    }

    /// Takes in finished work.
    pub fn receive(&mut self) {
        let Some(outcome) = self.job.as_ref().and_then(|(_, job)| job.outcome()) else { return };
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

impl Order {
    fn studio(&self, adapter: Option<&str>, bundle: &Bundle) -> Result<Studio, Failure> {
        let mut studio = Studio::new(&Gpu::new(adapter)?, bundle)?;
        studio.player.set_path(self.motion.as_path());
        studio.player.hide_emitters(self.hidden_emitters.clone());
        fire_all(&mut studio, bundle);
        Ok(studio)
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
    let names = bundle.effects.values().flat_map(|it| it.effect.trigger_names());
    for name in BTreeSet::from_iter(names) {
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
