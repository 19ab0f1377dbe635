//! Baking a flipbook from the editor: on a thread and a device of its own, so that editing goes on.

mod fit_preview;
mod request;
mod task;

pub use request::BakeRequest;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{ColorImage, TextureHandle, TextureOptions};
use fit_preview::FitPreview;
use mote_effect::Alpha;
use mote_export::{BakeView, SheetFiles, Sheets, SourceFiles, bake};
use mote_runtime::authoring::Bundle;
use task::BackgroundTask;

/// The longest side of the sheet's preview texture, in pixels.
const PREVIEW_SIDE: u32 = 2048;

#[derive(Default)]
pub struct Export {
    pub baked: Option<BakedSheet>,
    pub failure: Option<String>,
    task: Option<(Phase, BackgroundTask<TaskResult>)>,
    fit_preview: FitPreview,
}

pub struct BakedSheet {
    pub request: BakeRequest,
    pub sheets: Arc<Sheets>,
    pub saved_at: Option<PathBuf>,
    picture: Arc<ColorImage>,
    /// Made from `picture` in the frame after the bake, or after a lost device.
    pub texture: Option<TextureHandle>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Baking,
    Saving,
}

enum TaskResult {
    BakedSheet(Box<BakedSheet>),
    Saved(PathBuf),
}

impl Export {
    /// What is being done, and how much of it is.
    pub fn progress(&self) -> Option<(Phase, f64)> {
        self.task.as_ref().map(|(phase, task)| (*phase, task.fraction_done()))
    }

    /// What a fitted cell covers, as last found.
    pub fn guide(&self) -> Option<BakeView> {
        self.fit_preview.guide
    }

    /// Keeps the guide in step with `request`, unless a bake finds it anyway.
    pub fn update_fit_preview(
        &mut self,
        ctx: &egui::Context,
        adapter: Option<&str>,
        wanted: Option<(Bundle, BakeRequest)>,
    ) {
        let (bundle, request) = wanted.unzip();
        let baked = self.baked.as_ref().filter(|it| Some(&it.request) == request.as_ref());
        let request = request.filter(|_| baked.is_none() && self.task.is_none());
        self.fit_preview.update(ctx, request, |request| {
            let adapter = adapter.map(str::to_owned);
            BackgroundTask::start(ctx, move |progress| {
                let mut renderer =
                    request.renderer(adapter.as_deref(), &bundle.unwrap_or_default())?;
                Ok(BakeView::resolve(&mut renderer, &request.settings, progress)?)
            })
        });
        self.fit_preview.guide = baked.map(|it| it.sheets.view).or(self.fit_preview.guide);
    }

    pub fn cancel(&mut self) {
        self.task = None;
    }

    pub fn bake(
        &mut self,
        ctx: &egui::Context,
        adapter: Option<String>,
        bundle: Bundle,
        request: BakeRequest,
    ) {
        let task = BackgroundTask::start(ctx, move |progress| {
            let mut renderer = request.renderer(adapter.as_deref(), &bundle)?;
            let sheets = bake(&mut renderer, &request.settings, progress)?;
            let picture = Arc::new(preview_of(&sheets));
            Ok(TaskResult::BakedSheet(Box::new(BakedSheet {
                request,
                sheets: Arc::new(sheets),
                saved_at: None,
                picture,
                texture: None,
            })))
        });
        (self.task, self.failure) = (Some((Phase::Baking, task)), None);
    }

    /// `sources` lists the files that the sheets must not replace. It runs on the task's thread.
    pub fn save(
        &mut self,
        ctx: &egui::Context,
        path: PathBuf,
        sources: impl FnOnce() -> SourceFiles + Send + 'static,
    ) {
        let Some(sheets) = self.baked.as_ref().map(|baked| baked.sheets.clone()) else { return };
        let task = BackgroundTask::start(ctx, move |_| {
            sheets.save(&SheetFiles::checked(&path, None, &sheets.settings, &sources())?)?;
            Ok(TaskResult::Saved(path))
        });
        (self.task, self.failure) = (Some((Phase::Saving, task)), None);
    }

    /// Takes in finished work.
    pub fn receive(&mut self, ctx: &egui::Context) {
        self.take_outcome();
        if let Some(BakedSheet { picture, texture: texture @ None, .. }) = &mut self.baked {
            *texture = Some(ctx.load_texture("sheet", picture.clone(), TextureOptions::LINEAR));
        }
    }

    fn take_outcome(&mut self) {
        let Some(outcome) = self.task.as_ref().and_then(|(_, task)| task.outcome()) else { return };
        self.task = None;
        match outcome {
            Ok(TaskResult::BakedSheet(baked)) => self.baked = Some(*baked),
            Ok(TaskResult::Saved(path)) => {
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
