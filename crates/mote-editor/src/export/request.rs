//! What to bake, and the offscreen renderer that is set up for it.

use mote_effect::{BakeSettings, Content};
use mote_export::{OffscreenRenderer, fire_all_triggers, hidden_in_bake};
use mote_runtime::authoring::Bundle;
use mote_stage::Gpu;

use super::task::TaskError;
use crate::preview_motion::PreviewMotion;

/// Everything that a baked sheet depends on, other than files.
#[derive(Clone, PartialEq)]
pub struct BakeRequest {
    pub content: Content,
    /// The document's, with its end filled in.
    pub settings: BakeSettings,
    pub motion: PreviewMotion,
    pub hidden_emitters: Vec<usize>,
}

impl BakeRequest {
    pub(super) fn renderer(
        &self,
        adapter: Option<&str>,
        bundle: &Bundle,
    ) -> Result<OffscreenRenderer, TaskError> {
        let mut renderer = OffscreenRenderer::new(&Gpu::new(adapter)?, bundle)?;
        renderer.player.set_path(self.motion.as_path());
        let mut hidden = hidden_in_bake(&self.settings, bundle)?;
        hidden.extend(&self.hidden_emitters);
        renderer.player.hide_emitters(hidden);
        if self.settings.fire_triggers {
            fire_all_triggers(&mut renderer, bundle);
        }
        Ok(renderer)
    }
}
