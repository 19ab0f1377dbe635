//! Bakes an effect into a flipbook sheet, for engines that cannot run Mote.

mod files;
mod flipbook_effect;
mod framing;
mod pixels;
mod settings;
mod sheets;

pub use files::SheetFiles;
pub use framing::{Framing, Guide};
use glam::{Mat4, Vec2, Vec3};
use image::{GenericImage, Rgba32FImage, imageops};
use mote_runtime::Show;
use mote_stage::StageSettings;
pub use settings::{Alpha, BakeSettings};
pub use sheets::Sheets;

use crate::{PictureFormat, Progress, Studio, StudioError};

/// Supersampling enlarges the render targets up to this side. The remaining samples come from more passes.
const MAX_SUPERSAMPLED_SIDE: u32 = 2048;

/// Bakes what the studio plays. A PNG is tone mapped unless the settings are raw, and an EXR never is.
pub fn bake(
    studio: &mut Studio,
    settings: &BakeSettings,
    framing: Framing,
    format: PictureFormat,
    progress: Progress<'_>,
) -> Result<Sheets, StudioError> {
    settings.check_for(&studio.gpu)?;
    let fitting = if matches!(framing, Framing::Fit { .. }) { 0.4 } else { 0.0 };
    let guide = framing.guide(studio, settings, &mut |share| progress(share * fitting))?;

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
        studio.go_to(*time, &mut |share| progress(done(share)))?;
        let mut is_cancelled = || progress(done(1.0)).is_break();
        let mut shot = Shot { studio, settings, guide: &guide, is_cancelled: &mut is_cancelled };
        place(&mut color, &shot.color(format)?, index, settings);
        for (sheet, show) in [(&mut motion, Show::Motion), (&mut normals, Show::Normals)] {
            if let Some(sheet) = sheet {
                place(sheet, &shot.data(show)?, index, settings);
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
    Ok(Sheets {
        settings: settings.clone(),
        format,
        guide,
        color,
        motion,
        motion_strength,
        normals,
    })
}

/// The pictures of one moment.
struct Shot<'a> {
    studio: &'a mut Studio,
    settings: &'a BakeSettings,
    guide: &'a Guide,
    is_cancelled: &'a mut dyn FnMut() -> bool,
}

impl Shot<'_> {
    fn color(&mut self, format: PictureFormat) -> Result<Rgba32FImage, StudioError> {
        if self.settings.raw {
            return self.take(&StageSettings::clear());
        }
        let sharp =
            StageSettings { tone_map: format == PictureFormat::Png, ..StageSettings::clear() };
        let mut picture = self.take(&sharp)?;
        let glowing =
            self.take(&StageSettings { bloom: StageSettings::default().bloom, ..sharp })?;
        pixels::mix(&mut picture, &glowing, |x, y| {
            pixels::vignette(self.settings.picture_size(), x, y)
        });
        Ok(picture)
    }

    fn data(&mut self, show: Show) -> Result<Rgba32FImage, StudioError> {
        let mut stage = StageSettings::clear();
        stage.drawing.show = show;
        self.take(&stage)
    }

    /// Averages an even grid of samples in each pixel. Where one enlarged pass cannot hold them all,
    /// each of several is shifted by a fraction of a pixel, so that memory follows the cell's size.
    fn take(&mut self, stage: &StageSettings) -> Result<Rgba32FImage, StudioError> {
        let ([width, height], samples) = (self.settings.picture_size(), self.settings.supersample);
        let fits = |factor: &u32| width.max(height) * factor <= MAX_SUPERSAMPLED_SIDE;
        let mut factors = (2..=samples).rev().filter(|factor| samples.is_multiple_of(*factor));
        let factor = factors.find(fits).unwrap_or(1);
        let (size, shifts) = ([width * factor, height * factor], samples / factor);

        let (studio, camera) = (&mut *self.studio, &self.guide.camera);
        let projection = self.guide.projection();
        let projection = projection.unwrap_or(camera.projection(width as f32 / height as f32));
        let mut mean = Rgba32FImage::new(width, height);
        for pass in 0..shifts * shifts {
            if (self.is_cancelled)() {
                return Err(StudioError::Cancelled);
            }
            let place = Vec2::new((pass % shifts) as f32, (pass / shifts) as f32);
            let pixels = (place + 0.5) / shifts as f32 - 0.5;
            let in_clip_space = pixels * 2.0 / Vec2::from(size.map(|side| side as f32));
            let shifted = Mat4::from_translation(in_clip_space.extend(0.0)) * projection;
            studio.shoot_through(camera, Some(shifted), stage, size)?;
            let picture = studio.stage.capture_toned(&studio.gpu, &studio.frame)?;
            pixels::add_shrunk(&mut mean, &picture, factor);
        }
        mean.iter_mut().for_each(|sum| *sum /= (samples * samples) as f32);
        Ok(mean)
    }
}

/// Puts the picture in its cell. One from past the end of a loop is faded over the cell a lap before it.
fn place(sheet: &mut Rgba32FImage, picture: &Rgba32FImage, index: u32, settings: &BakeSettings) {
    let cell = index % settings.cells();
    let x = cell % settings.columns * settings.cell_width + settings.padding;
    let y = cell / settings.columns * settings.cell_height + settings.padding;
    let mut picture = picture.clone();
    if index >= settings.cells() {
        let earlier = imageops::crop_imm(sheet, x, y, picture.width(), picture.height()).to_image();
        pixels::mix(&mut picture, &earlier, |_, _| cell as f32 / settings.faded_cells() as f32);
    }
    sheet.copy_from(&picture, x, y).expect("a cell lies inside its sheet");
}

/// From pictures a second to cells a frame, scaled so that the fastest fills the range.
fn encode_motion(sheet: Rgba32FImage, settings: &BakeSettings) -> (Rgba32FImage, f32) {
    let to_cells = settings.picture_share() / settings.frame_rate() as f32;
    let moved =
        |pixel| (Vec2::from_slice(&pixels::uncovered(pixel).0) * to_cells).abs().max_element();
    // What moves by more than a cell in a frame has nothing in common with the next.
    let strength = sheet.pixels().map(moved).fold(1e-4, f32::max).min(1.0);
    let encode = |motion: Vec3| {
        (motion.truncate() * to_cells / strength * 0.5 + 0.5)
            .clamp(Vec2::ZERO, Vec2::ONE)
            .extend(0.0)
    };
    (pixels::data_sheet(sheet, settings.cell_size(), encode), strength)
}
