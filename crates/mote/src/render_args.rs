//! The arguments that `render` and `bake` share.

use glam::Vec3;
use mote_effect::Diagnostic;
use mote_export::{OffscreenRenderer, RenderError, indices_to_hide};
use mote_runtime::authoring::Bundle;
use mote_stage::{Camera, Gpu};

use crate::{arguments, playback::PlaybackArgs, progress::Bar};

/// The arguments that choose what is rendered.
#[derive(clap::Args)]
pub struct SubjectArgs {
    #[command(flatten)]
    pub playback: PlaybackArgs,
    /// Leave an effect's emitter or fluid out of the image, though it still sets off its children. May be given many times.
    #[arg(long, value_name = "EMITTER")]
    hide: Vec<String>,
}

impl SubjectArgs {
    pub fn hides_emitters(&self) -> bool {
        !self.hide.is_empty()
    }

    /// A renderer that plays `bundle` as the flags say.
    pub fn renderer(&self, gpu: &Gpu, bundle: &Bundle) -> anyhow::Result<OffscreenRenderer> {
        let hidden = indices_to_hide(bundle, self.hide.iter().map(String::as_str));
        let hidden = hidden.map_err(|problem| {
            Diagnostic::error(&self.playback.input.file, format!("--hide: {problem}"))
        })?;
        let mut renderer = OffscreenRenderer::new(gpu, bundle)?;
        self.playback.configure(&mut renderer.player, bundle)?;
        renderer.player.hide_emitters(hidden);
        Ok(renderer)
    }
}

/// The arguments that place the camera.
#[derive(clap::Args)]
pub struct CameraArgs {
    /// Where the camera stands [default: where it sees the whole effect, or for `render` the saved camera]
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    camera: Option<Vec3>,
    /// What the camera looks at [default: the middle of the effect]
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    target: Option<Vec3>,
}

impl CameraArgs {
    pub fn is_given(&self) -> bool {
        self.camera.or(self.target).is_some()
    }

    /// What the flags leave open is chosen to frame the particles at `times`.
    pub fn camera(
        &self,
        renderer: &mut OffscreenRenderer,
        times: &[f64],
        size: [u32; 2],
        bar: &Bar,
    ) -> Result<Camera, RenderError> {
        if let (Some(eye), Some(target)) = (self.camera, self.target) {
            return Ok(Camera::looking_at(eye, target));
        }
        let camera = renderer.fit_camera(times, size, self.target, &mut bar.phase("Framing"))?;
        Ok(self.camera.map_or(camera, |eye| Camera::looking_at(eye, camera.target)))
    }
}
