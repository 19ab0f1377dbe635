//! Bakes an effect into a flipbook sheet, for engines that cannot run Mote.

mod files;
mod flipbook_effect;
mod framing;
mod pixels;
mod settings;
mod sheets;

pub use files::SheetFiles;
pub use framing::{BakeView, Framing};
use glam::{Mat4, Vec2, Vec3};
use image::{GenericImage, Rgba32FImage, imageops};
use mote_runtime::Show;
use mote_stage::StageSettings;
pub use settings::{Alpha, BakeSettings};
pub use sheets::Sheets;

use crate::{OffscreenRenderer, OutputFormat, Progress, RenderError};

/// Supersampling enlarges the render targets up to this side. The remaining samples come from more passes.
const MAX_SUPERSAMPLED_SIDE: u32 = 2048;

/// Bakes what the renderer plays. A PNG is tone mapped unless the settings are raw, and an EXR never is.
pub fn bake(
    renderer: &mut OffscreenRenderer,
    settings: &BakeSettings,
    framing: Framing,
    format: OutputFormat,
    progress: Progress<'_>,
) -> Result<Sheets, RenderError> {
    settings.check_for(&renderer.gpu)?;
    let fitting = if matches!(framing, Framing::Fit { .. }) { 0.4 } else { 0.0 };
    let view = framing.resolve(renderer, settings, &mut |share| progress(share * fitting))?;

    let blank = || {
        Rgba32FImage::new(
            settings.columns * settings.cell_width,
            settings.rows * settings.cell_height,
        )
    };
    let mut color = blank();
    let [mut motion, mut normals] =
        [settings.motion_vectors, settings.normals].map(|on| on.then(blank));
    let times = settings.times();
    for (index, time) in (0..).zip(&times) {
        let done =
            |share| fitting + (1.0 - fitting) * (f64::from(index) + share) / times.len() as f64;
        renderer.seek(*time, &mut |share| progress(done(share)))?;
        let mut is_cancelled = || progress(done(1.0)).is_break();
        let mut cell =
            CellRenderer { renderer, settings, view: &view, is_cancelled: &mut is_cancelled };
        write_cell(&mut color, &cell.color(format)?, index, settings);
        for (sheet, show) in [(&mut motion, Show::Motion), (&mut normals, Show::Normals)] {
            if let Some(sheet) = sheet {
                write_cell(sheet, &cell.data(show)?, index, settings);
            }
        }
    }

    let (motion, motion_strength) = motion.map(|sheet| encode_motion(sheet, settings)).unzip();
    let normals = normals.map(|sheet| {
        pixels::data_sheet(sheet, settings.cell_size(), |stored| {
            let normal = if stored == Vec3::ZERO { Vec3::Z } else { stored * 2.0 - 1.0 };
            normal.normalize_or(Vec3::Z) * 0.5 + 0.5
        })
    });
    let motion_strength = motion_strength.unwrap_or_default();
    Ok(Sheets { settings: settings.clone(), format, view, color, motion, motion_strength, normals })
}

/// Renders one cell's colour, motion and normals at the renderer's current time.
struct CellRenderer<'a> {
    renderer: &'a mut OffscreenRenderer,
    settings: &'a BakeSettings,
    view: &'a BakeView,
    is_cancelled: &'a mut dyn FnMut() -> bool,
}

impl CellRenderer<'_> {
    fn color(&mut self, format: OutputFormat) -> Result<Rgba32FImage, RenderError> {
        if self.settings.raw {
            return self.supersampled(&StageSettings::clear());
        }
        let sharp =
            StageSettings { tone_map: format == OutputFormat::Png, ..StageSettings::clear() };
        let mut image = self.supersampled(&sharp)?;
        let glowing =
            self.supersampled(&StageSettings { bloom: StageSettings::default().bloom, ..sharp })?;
        pixels::mix(&mut image, &glowing, |x, y| {
            pixels::vignette(self.settings.content_size(), x, y)
        });
        Ok(image)
    }

    fn data(&mut self, show: Show) -> Result<Rgba32FImage, RenderError> {
        let mut stage = StageSettings::clear();
        stage.drawing.show = show;
        self.supersampled(&stage)
    }

    /// Averages an even grid of samples in each pixel. Where one enlarged pass cannot hold them all,
    /// each of several is shifted by a fraction of a pixel, so that memory follows the cell's size.
    fn supersampled(&mut self, stage: &StageSettings) -> Result<Rgba32FImage, RenderError> {
        let ([width, height], samples) = (self.settings.content_size(), self.settings.supersample);
        let fits = |factor: &u32| width.max(height) * factor <= MAX_SUPERSAMPLED_SIDE;
        let mut factors = (2..=samples).rev().filter(|factor| samples.is_multiple_of(*factor));
        let factor = factors.find(fits).unwrap_or(1);
        let (size, shifts) = ([width * factor, height * factor], samples / factor);

        let (renderer, camera) = (&mut *self.renderer, &self.view.camera);
        let projection = self.view.projection();
        let projection = projection.unwrap_or(camera.projection(width as f32 / height as f32));
        let mut mean = Rgba32FImage::new(width, height);
        for pass in 0..shifts * shifts {
            if (self.is_cancelled)() {
                return Err(RenderError::Cancelled);
            }
            let place = Vec2::new((pass % shifts) as f32, (pass / shifts) as f32);
            let pixels = (place + 0.5) / shifts as f32 - 0.5;
            let in_clip_space = pixels * 2.0 / Vec2::from(size.map(|side| side as f32));
            let shifted = Mat4::from_translation(in_clip_space.extend(0.0)) * projection;
            renderer.render_with_projection(camera, Some(shifted), stage, size)?;
            let image = renderer.stage.capture_tone_mapped(&renderer.gpu, &renderer.frame)?;
            pixels::add_downsampled(&mut mean, &image, factor);
        }
        mean.iter_mut().for_each(|sum| *sum /= (samples * samples) as f32);
        Ok(mean)
    }
}

/// Puts the image in its cell. A frame past a loop's end is cross-faded with the cell one period earlier.
fn write_cell(sheet: &mut Rgba32FImage, image: &Rgba32FImage, index: u32, settings: &BakeSettings) {
    let cell = index % settings.cells();
    let x = cell % settings.columns * settings.cell_width + settings.padding;
    let y = cell / settings.columns * settings.cell_height + settings.padding;
    let mut image = image.clone();
    if index >= settings.cells() {
        let earlier = imageops::crop_imm(sheet, x, y, image.width(), image.height()).to_image();
        pixels::mix(&mut image, &earlier, |_, _| cell as f32 / settings.faded_cells() as f32);
    }
    sheet.copy_from(&image, x, y).expect("a cell lies inside its sheet");
}

/// Converts velocity from views a second to cells a frame, scaled so that the fastest fills the range.
fn encode_motion(sheet: Rgba32FImage, settings: &BakeSettings) -> (Rgba32FImage, f32) {
    let to_cells = settings.content_fraction() / settings.frame_rate() as f32;
    let moved =
        |pixel| (Vec2::from_slice(&pixels::unpremultiply(pixel).0) * to_cells).abs().max_element();
    // What moves by more than a cell in a frame has nothing in common with the next.
    let strength = sheet.pixels().map(moved).fold(1e-4, f32::max).min(1.0);
    let encode = |motion: Vec3| {
        (motion.truncate() * to_cells / strength * 0.5 + 0.5)
            .clamp(Vec2::ZERO, Vec2::ONE)
            .extend(0.0)
    };
    (pixels::data_sheet(sheet, settings.cell_size(), encode), strength)
}
