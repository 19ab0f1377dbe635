//! `mote render`.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use mote_effect::{Diagnostic, Stage};
use mote_export::{OffscreenRenderer, OutputFormat, RenderError, SourceFiles, save_animation};
use mote_stage::{Background, Camera, Gpu, StageSettings};

use crate::{
    Options,
    arguments::{self, MAX_SECONDS},
    console::{self, WrongUsage},
    progress::Bar,
    render_args::{CameraArgs, SubjectArgs},
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("when").required(true).args(["time", "frames"]))]
pub struct Render {
    #[command(flatten)]
    subject: SubjectArgs,
    /// Draw one image at this time, in seconds
    #[arg(long, value_name = "S", value_parser = arguments::seconds, allow_negative_numbers = true)]
    time: Option<f64>,
    /// Draw frames A to just before B (A..=B has B too). Frame n shows the time n / fps.
    #[arg(long, value_name = "A..B", value_parser = arguments::frames)]
    frames: Option<Range<u32>>,
    /// Frames a second
    #[arg(long, value_name = "N", value_parser = arguments::frame_rate, default_value = "30", conflicts_with = "time")]
    fps: f64,
    /// A .png or .exr. A frame's number replaces #### in the name, or else ends it. An .apng holds all the frames.
    #[arg(long, short, value_name = "IMAGE")]
    out: PathBuf,
    /// The image's size in pixels
    #[arg(long, value_name = "WxH", value_parser = arguments::size, default_value = "1280x720")]
    size: [u32; 2],
    #[command(flatten)]
    camera_args: CameraArgs,
    /// The particles alone on opaque black: no stage, bloom, tone mapping or dither
    #[arg(long)]
    raw: bool,
    /// A flat background in linear R,G,B with no grid, or `clear` for none
    #[arg(long, value_name = "COLOUR", value_parser = arguments::background)]
    background: Option<Background>,
    /// Brighten by this many stops, on top of the file's own exposure
    #[arg(long, value_name = "STOPS", value_parser = arguments::number, default_value = "0", allow_negative_numbers = true)]
    exposure: f32,
}

impl Render {
    pub fn run(self, options: &Options) -> anyhow::Result<()> {
        self.check_usage()?;
        let (bundle, sources) = self.subject.playback.input.load_with_sources(options)?;
        let gpu = Gpu::new(options.adapter.as_deref())?;
        OffscreenRenderer::check_size(&gpu, "the image", self.size.map(u64::from))?;
        self.prepare_outputs(&sources)?;
        let mut renderer = self.subject.renderer(&gpu, &bundle)?;
        let stage = Some(bundle.stage()).filter(|_| !self.raw);
        let written = match self.frames.clone() {
            Some(frames) => self.sequence(&mut renderer, stage, frames)?,
            None => self.still(&mut renderer, stage)?,
        };
        self.subject.playback.report(&mut renderer.player)?;
        Ok(console::list(&written)?)
    }

    fn is_animation(&self) -> bool {
        self.frames.is_some()
            && self.out.extension().is_some_and(|it| it.eq_ignore_ascii_case("apng"))
    }

    fn check_usage(&self) -> Result<(), WrongUsage> {
        if let (Err(error), false) = (OutputFormat::of(&self.out), self.is_animation()) {
            return Err(WrongUsage(format!("{error}, or with --frames in .apng")));
        }
        if self.frames.as_ref().is_some_and(|it| f64::from(it.end - 1) / self.fps > MAX_SECONDS) {
            return Err(WrongUsage(format!("the last frame is past the limit of {MAX_SECONDS} s")));
        }
        Ok(())
    }

    /// Makes a sequence's folder, and finds out before the long work whether every image may be written.
    fn prepare_outputs(&self, sources: &SourceFiles) -> anyhow::Result<()> {
        if self.frames.is_some() {
            fs::create_dir_all(Path::new(".").join(&self.out).with_file_name("")).map_err(
                |error| Diagnostic::error(&self.out, format!("cannot make the folder: {error}")),
            )?;
        }
        Ok(match self.frames.clone().filter(|_| !self.is_animation()) {
            Some(mut frames) => {
                frames.try_for_each(|it| sources.check_output(&numbered(&self.out, it)))
            }
            None => sources.check_output(&self.out),
        }?)
    }

    /// The saved camera, unless a flag places another.
    fn camera(
        &self,
        renderer: &mut OffscreenRenderer,
        stage: Option<&Stage>,
        times: &[f64],
        bar: &Bar,
    ) -> Result<Camera, RenderError> {
        match stage.and_then(Camera::saved_in).filter(|_| !self.camera_args.is_given()) {
            Some(saved) => Ok(saved),
            None => self.camera_args.camera(renderer, times, self.size, bar),
        }
    }

    /// `stage` is the document's, unless the image is raw.
    fn settings(&self, stage: Option<&Stage>) -> StageSettings {
        let mut settings = stage.map_or_else(StageSettings::raw, StageSettings::of);
        settings.exposure = (settings.exposure + self.exposure).clamp(-24.0, 24.0);
        if let Some(background) = self.background {
            (settings.background, settings.grid) = (background, false);
            settings.level &= background != Background::Clear;
        }
        settings
    }

    fn still(
        &self,
        renderer: &mut OffscreenRenderer,
        stage: Option<&Stage>,
    ) -> anyhow::Result<Vec<PathBuf>> {
        let (bar, time) = (Bar::start()?, self.time.unwrap_or_default());
        renderer.seek(time, &mut bar.phase("Simulating"))?;
        let camera = self.camera(renderer, stage, &[time], &bar)?;
        renderer.render(&camera, &self.settings(stage), self.size)?;
        renderer.save(&self.out)?;
        Ok(vec![self.out.clone()])
    }

    fn sequence(
        &self,
        renderer: &mut OffscreenRenderer,
        stage: Option<&Stage>,
        frames: Range<u32>,
    ) -> anyhow::Result<Vec<PathBuf>> {
        let (bar, settings) = (Bar::start()?, self.settings(stage));
        // The camera does not depend on the frame range, so that the parts of a split job match.
        let camera = self.camera(renderer, stage, &renderer.framing_times(), &bar)?;
        let mut progress = bar.phase("Rendering");
        let mut render = |renderer: &mut OffscreenRenderer, frame: u32| {
            let done = |share| (f64::from(frame - frames.start) + share) / frames.len() as f64;
            renderer.seek(f64::from(frame) / self.fps, &mut |share| progress(done(share)))?;
            renderer.render(&camera, &settings, self.size)
        };
        if self.is_animation() {
            save_animation(&self.out, (self.size, frames.len() as u32, self.fps), |index| {
                render(renderer, frames.start + index)?;
                anyhow::Ok(renderer.read_srgb()?)
            })?;
            return Ok(vec![self.out.clone()]);
        }
        let save = |frame| {
            let path = numbered(&self.out, frame);
            render(renderer, frame)?;
            renderer.save(&path)?;
            Ok(path)
        };
        frames.clone().map(save).collect()
    }
}

/// The frame's number in place of the name's last run of `#` or its `%04d`, or else after its stem.
pub(super) fn numbered(pattern: &Path, frame: u32) -> PathBuf {
    let stem = pattern.file_stem().unwrap_or_default().to_string_lossy();
    let hashes = stem.rsplit_once('#').map(|(before, after)| {
        let start = before.trim_end_matches('#');
        (start, before.len() - start.len() + 1, after)
    });
    let printf = stem.rsplit_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        Some((before, format!("0{width}").parse::<u8>().ok()?.into(), after))
    });
    let stem = match hashes.or(printf) {
        Some((before, width, after)) => format!("{before}{frame:0width$}{after}"),
        None => format!("{stem}_{frame:04}"),
    };
    pattern.with_file_name(stem).with_added_extension(pattern.extension().unwrap_or_default())
}

#[test]
fn a_frames_number_goes_where_the_name_says() {
    for (pattern, expected) in [
        ("#/fire.v2.png", "#/fire.v2_0012.png"),
        ("#1_###x.exr", "#1_012x.exr"),
        ("f%05d.png", "f00012.png"),
        ("100%.png", "100%_0012.png"),
    ] {
        assert_eq!(numbered(Path::new(pattern), 12), Path::new(expected));
    }
}
