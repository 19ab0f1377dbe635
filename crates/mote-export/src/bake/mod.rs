//! Bakes an effect into flipbook sheets, for engines that cannot run Mote.

mod cell;
mod coverage;
mod encode;
mod files;
mod flipbook_effect;
mod framing;
mod pixels;
mod setup;
mod sheet_kind;
mod sheets;
mod six_way;

use cell::{CellRenderer, Layer};
pub use files::{SheetFiles, sheet_format_of};
pub use framing::BakeView;
use image::{GenericImage, Rgba32FImage, imageops};
use mote_effect::{BakeCamera, BakeSettings};
pub use setup::{check_bake, fire_all_triggers, hidden_in_bake, indices_to_hide};
pub use sheets::Sheets;

use crate::{OffscreenRenderer, Progress, RenderError};

/// Bakes what the renderer plays.
pub fn bake(
    renderer: &mut OffscreenRenderer,
    settings: &BakeSettings,
    progress: Progress<'_>,
) -> Result<Sheets, RenderError> {
    check_bake(settings, &renderer.gpu)?;
    let fitting = if matches!(settings.camera, BakeCamera::Fit { .. }) { 0.4 } else { 0.0 };
    let view = BakeView::resolve(renderer, settings, &mut |share| progress(share * fitting))?;
    renderer.player.set_camera(view.camera, settings.content_size());

    let (width, height) =
        (settings.columns * settings.cell_width, settings.rows * settings.cell_height);
    let layers = Layer::needed_by(settings);
    let mut sheets = vec![Rgba32FImage::new(width, height); layers.len()];
    let times = settings.times();
    for (index, time) in (0..).zip(&times) {
        let done =
            |share| fitting + (1.0 - fitting) * (f64::from(index) + share) / times.len() as f64;
        renderer.seek(*time, &mut |share| progress(done(share)))?;
        let mut is_cancelled = || progress(done(1.0)).is_break();
        let mut cell =
            CellRenderer { renderer, settings, view: &view, is_cancelled: &mut is_cancelled };
        for (sheet, image) in sheets.iter_mut().zip(cell.render(&layers)?) {
            write_cell(sheet, image, index, settings);
        }
    }
    Ok(encode::encode(settings, view, layers.into_iter().zip(sheets).collect()))
}

/// Puts the image in its cell. A frame past a loop's end is cross-faded with the cell one period earlier.
fn write_cell(
    sheet: &mut Rgba32FImage,
    mut image: Rgba32FImage,
    index: u32,
    settings: &BakeSettings,
) {
    let cell = index % settings.cells();
    let x = cell % settings.columns * settings.cell_width + settings.padding;
    let y = cell / settings.columns * settings.cell_height + settings.padding;
    if index >= settings.cells() {
        let earlier = imageops::crop_imm(sheet, x, y, image.width(), image.height()).to_image();
        pixels::mix(&mut image, &earlier, |_, _| cell as f32 / settings.faded_cells() as f32);
    }
    sheet.copy_from(&image, x, y).expect("a cell lies inside its sheet");
}
