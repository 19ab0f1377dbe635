//! What the commands that take pictures share.

use glam::Vec3;
use mote_effect::Diagnostic;
use mote_export::{Studio, StudioError};
use mote_runtime::authoring::Bundle;
use mote_stage::{Camera, Gpu};

use crate::{arguments, playback::Playback, progress::Bar};

/// What the pictures are of.
#[derive(clap::Args)]
pub struct Subject {
    #[command(flatten)]
    pub playback: Playback,
    /// Leave an effect's emitter out of the picture, though it still sets off its children. May be given many times.
    #[arg(long, value_name = "EMITTER")]
    hide: Vec<String>,
}

impl Subject {
    /// A studio that plays `bundle` as the flags say.
    pub fn studio(&self, gpu: &Gpu, bundle: &Bundle) -> anyhow::Result<Studio> {
        let index = |name: &String| {
            let effect = &bundle.lone_effect().ok_or("it takes an effect, not a scene")?.effect;
            effect.emitter_named(name).ok_or_else(|| effect.no_such_emitter(name))
        };
        let hidden: Result<_, String> = self.hide.iter().map(index).collect();
        let hidden = hidden.map_err(|problem| {
            Diagnostic::error(&self.playback.input.file, format!("--hide: {problem}"))
        })?;
        let mut studio = Studio::new(gpu, bundle)?;
        self.playback.direct(&mut studio.player, bundle)?;
        studio.player.hide_emitters(hidden);
        Ok(studio)
    }
}

/// Where the camera is, as far as the flags say.
#[derive(clap::Args)]
pub struct Aim {
    /// Where the camera stands [default: where it sees the whole effect]
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    camera: Option<Vec3>,
    /// What the camera looks at [default: the middle of the effect]
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    target: Option<Vec3>,
}

impl Aim {
    pub fn is_given(&self) -> bool {
        self.camera.or(self.target).is_some()
    }

    /// What the flags leave open is chosen to frame the particles at `times`.
    pub fn camera(
        &self,
        studio: &mut Studio,
        times: &[f64],
        size: [u32; 2],
        bar: &Bar,
    ) -> Result<Camera, StudioError> {
        if let (Some(eye), Some(target)) = (self.camera, self.target) {
            return Ok(Camera::looking_at(eye, target));
        }
        let camera = studio.frame(times, size, self.target, &mut bar.phase("Framing"))?;
        Ok(self.camera.map_or(camera, |eye| Camera::looking_at(eye, camera.target)))
    }
}
