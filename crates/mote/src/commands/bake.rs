//! `mote bake`.

use std::path::PathBuf;

use mote_effect::{BUILT_IN_PREFIX, BakeCamera, BakeSettings, Diagnostic};
use mote_export::{
    SheetFiles, bake, check_bake, fire_all_triggers, hidden_in_bake, sheet_format_of,
};
use mote_runtime::authoring::Bundle;
use mote_stage::Gpu;

use crate::{
    Options,
    bake_args::BakeArgs,
    console::{self, WrongUsage},
    progress::Bar,
    render_args::{CameraArgs, SubjectArgs},
};

#[derive(clap::Args)]
#[command(after_help = "A flag replaces the setting that the file saves under `bake`. \
    The defaults apply where it saves none. A switch is turned off as in --normals=false.")]
pub struct Bake {
    #[command(flatten)]
    subject: SubjectArgs,
    /// The sheet, a .png, .tga or .exr. A .json beside it describes it. [default: NAME_sheet.png]
    #[arg(long, short, value_name = "SHEET")]
    out: Option<PathBuf>,
    #[command(flatten)]
    camera_args: CameraArgs,
    #[command(flatten)]
    flags: BakeArgs,
    /// Also write an effect that plays the sheet back
    #[arg(long, value_name = "FILE")]
    effect: Option<PathBuf>,
}

impl Bake {
    pub fn run(self, options: &Options) -> anyhow::Result<()> {
        let format = self.out.as_deref().map(sheet_format_of).transpose();
        let format = format.map_err(|error| WrongUsage(error.to_string()))?;
        let playback = &self.subject.playback;
        let (bundle, sources) = playback.input.load_with_sources(options)?;
        let mut settings = self.settings(&bundle)?;
        settings.format = format.unwrap_or(settings.format);
        let out = self.out.clone().unwrap_or_else(|| self.default_out(&settings));
        let files = |it: &_| SheetFiles::checked(&out, self.effect.as_deref(), it, &sources);
        files(&settings)?;
        let gpu = Gpu::new(options.adapter.as_deref())?;
        check_bake(&settings, &gpu)?;

        let mut renderer = self.subject.renderer(&gpu, &bundle)?;
        if !self.subject.hides_emitters() {
            let hidden = hidden_in_bake(&settings, &bundle);
            let hidden = hidden.map_err(|error| Diagnostic::error(&playback.input.file, error))?;
            renderer.player.hide_emitters(hidden);
        }
        if settings.fire_triggers && !playback.has_triggers() {
            fire_all_triggers(&mut renderer, &bundle);
        }

        let bar = Bar::start()?;
        if self.camera_args.is_given() {
            let (times, size) = (settings.times(), settings.content_size());
            let camera = self.camera_args.camera(&mut renderer, &times, size, &bar)?;
            let [position, target] = [camera.eye(), camera.target].map(|it| it.as_dvec3().into());
            settings.camera = BakeCamera::Perspective { position, target };
        }
        let sheets = bake(&mut renderer, &settings, &mut bar.phase("Baking"))?;
        drop(bar);
        playback.report(&mut renderer.player)?;

        // A bake can take minutes, in which a file may appear under one of the names.
        Ok(console::list(&sheets.save(&files(&settings)?)?)?)
    }

    /// The document's settings, with the flags applied and the end filled in.
    fn settings(&self, bundle: &Bundle) -> Result<BakeSettings, WrongUsage> {
        let saved = bundle.lone_effect().map_or(&bundle.scene.bake, |it| &it.effect.bake);
        let settings = self.flags.applied_to(saved.clone()).with_default_end(bundle.end_time());
        let (end, limit) = (settings.end_time(), BakeSettings::MAX_TIME);
        if end > limit {
            return Err(WrongUsage(format!(
                "{} lasts {end} s, until its last particle's lifetime is over, and a bake reaches \
                 {limit} s at most; shorten it, or choose a part with --end",
                self.subject.playback.input.file.display()
            )));
        }
        settings.check().map_err(WrongUsage)?;
        Ok(settings)
    }

    fn default_out(&self, settings: &BakeSettings) -> PathBuf {
        let stem =
            self.subject.playback.input.file.file_stem().unwrap_or_default().to_string_lossy();
        format!(
            "{}_sheet.{}",
            stem.trim_start_matches(BUILT_IN_PREFIX),
            settings.format.extension()
        )
        .into()
    }
}
