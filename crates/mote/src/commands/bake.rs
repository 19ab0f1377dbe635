//! `mote bake`.

use std::path::PathBuf;

use mote_export::{Alpha, BakeSettings, Framing, OutputFormat, SheetFiles, bake};
use mote_runtime::authoring::Bundle;
use mote_stage::Gpu;

use crate::{
    Options,
    arguments::{self, MAX_SECONDS},
    console::{self, WrongUsage},
    progress::Bar,
    render_args::{CameraArgs, SubjectArgs},
};

#[derive(clap::Args)]
pub struct Bake {
    #[command(flatten)]
    subject: SubjectArgs,
    /// The sheet, a .png or .exr. A .json beside it describes it.
    #[arg(long, short, value_name = "SHEET")]
    out: PathBuf,
    /// Columns and rows of cells
    #[arg(long, value_name = "CxR", value_parser = arguments::size, default_value = "8x8")]
    grid: [u32; 2],
    /// A cell's size in pixels: one number, or WxH
    #[arg(long, value_name = "SIZE", value_parser = arguments::size, default_value = "256")]
    cell: [u32; 2],
    /// The time of the first cell
    #[arg(long, value_name = "S", value_parser = arguments::seconds, default_value = "0", allow_negative_numbers = true)]
    start: f64,
    /// The time of the cell that would follow the last [default: the effect's end, or 2 s after the start]
    #[arg(long, value_name = "E", value_parser = arguments::seconds, allow_negative_numbers = true)]
    end: Option<f64>,
    /// Make a seamless loop, cross-faded over this share of the cells
    #[arg(long = "loop", value_name = "SHARE", num_args = 0..=1, require_equals = true, default_missing_value = "0.5")]
    loop_fade: Option<f64>,
    #[command(flatten)]
    camera_args: CameraArgs,
    /// Turn the fitted view about +Y, in degrees from the front
    #[arg(long, value_name = "DEGREES", value_parser = arguments::number, default_value = "0")]
    #[arg(allow_negative_numbers = true, conflicts_with_all = ["camera", "target"])]
    yaw: f32,
    /// Raise the fitted view, in degrees above level
    #[arg(long, value_name = "DEGREES", value_parser = arguments::number, default_value = "0")]
    #[arg(allow_negative_numbers = true, conflicts_with_all = ["camera", "target"])]
    pitch: f32,
    /// Leave out bloom and tone mapping
    #[arg(long)]
    raw: bool,
    /// Write a PNG with premultiplied alpha, which also holds additive light
    #[arg(long)]
    premultiplied: bool,
    /// Draw N×N samples for each pixel
    #[arg(long, value_name = "N", default_value = "1")]
    supersample: u32,
    /// A clear border inside each cell, in pixels
    #[arg(long, value_name = "PIXELS", default_value = "0")]
    padding: u32,
    /// Also write SHEET_motion, which says how each cell moves into the next
    #[arg(long)]
    motion_vectors: bool,
    /// Also write SHEET_normals
    #[arg(long)]
    normals: bool,
    /// Also write an effect that plays the sheet back
    #[arg(long, value_name = "FILE")]
    effect: Option<PathBuf>,
}

impl Bake {
    pub fn run(self, options: &Options) -> anyhow::Result<()> {
        let format = OutputFormat::of(&self.out).map_err(|error| WrongUsage(error.to_string()))?;
        let (bundle, sources) = self.subject.playback.input.load_with_sources(options)?;
        let settings = self.settings(self.end(&bundle)?);
        settings.check().map_err(WrongUsage)?;
        let files = || SheetFiles::checked(&self.out, self.effect.as_deref(), &settings, &sources);
        files()?;
        let gpu = Gpu::new(options.adapter.as_deref())?;
        settings.check_for(&gpu)?;
        let mut renderer = self.subject.renderer(&gpu, &bundle)?;

        let bar = Bar::start()?;
        let framing = if self.camera_args.is_given() {
            Framing::Through(self.camera_args.camera(
                &mut renderer,
                &settings.times(),
                settings.content_size(),
                &bar,
            )?)
        } else {
            Framing::Fit { yaw: self.yaw, pitch: self.pitch.clamp(-90.0, 90.0) }
        };
        let sheets = bake(&mut renderer, &settings, framing, format, &mut bar.phase("Baking"))?;
        drop(bar);
        self.subject.playback.report(&mut renderer.player)?;

        // A bake can take minutes, in which a file may appear under one of the names.
        Ok(console::list(&sheets.save(&files()?)?)?)
    }

    fn end(&self, bundle: &Bundle) -> Result<f64, WrongUsage> {
        let own =
            bundle.end_time().map(|end| (end * 1e6).round() / 1e6).filter(|end| *end > self.start);
        match self.end.or(own) {
            Some(end) if end > MAX_SECONDS => Err(WrongUsage(format!(
                "{} lasts {end} s, until its last particle's lifetime is over, and a bake reaches \
                 {MAX_SECONDS} s at most; shorten it, or choose a part with --end",
                self.subject.playback.input.file.display()
            ))),
            end => Ok(end.unwrap_or((self.start + 2.0).min(MAX_SECONDS))),
        }
    }

    fn settings(&self, end: f64) -> BakeSettings {
        let ([columns, rows], [cell_width, cell_height]) = (self.grid, self.cell);
        BakeSettings {
            columns,
            rows,
            cell_width,
            cell_height,
            padding: self.padding,
            start: self.start,
            end,
            loop_fade: self.loop_fade,
            supersample: self.supersample,
            raw: self.raw,
            alpha: if self.premultiplied { Alpha::Premultiplied } else { Alpha::Straight },
            motion_vectors: self.motion_vectors,
            normals: self.normals,
        }
    }
}
