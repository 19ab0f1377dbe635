//! What to bake, and the offscreen renderer that is set up for it.

use std::collections::BTreeSet;

use mote_effect::Content;
use mote_export::{BakeSettings, Framing, OffscreenRenderer, OutputFormat};
use mote_playback::Trigger;
use mote_runtime::authoring::Bundle;
use mote_stage::Gpu;

use super::task::TaskError;
use crate::preview_motion::PreviewMotion;

/// Everything that a baked sheet depends on, other than files.
#[derive(Clone, PartialEq)]
pub struct BakeRequest {
    pub content: Content,
    pub settings: BakeSettings,
    pub format: OutputFormat,
    pub framing: Framing,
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
        renderer.player.hide_emitters(self.hidden_emitters.clone());
        fire_all_triggers(&mut renderer, bundle);
        Ok(renderer)
    }
}

/// An effect that waits for a trigger would otherwise show nothing.
pub fn fire_all_triggers(renderer: &mut OffscreenRenderer, bundle: &Bundle) {
    renderer.player.clear_triggers();
    let names = bundle.effects.values().flat_map(|it| it.effect.trigger_names());
    for name in BTreeSet::from_iter(names) {
        renderer.player.add_trigger(Trigger { name: name.to_owned(), time: 0.0, instance: None });
    }
}
