//! What the command and the editor both do before a bake.

use std::collections::BTreeSet;

use mote_effect::BakeSettings;
use mote_playback::Trigger;
use mote_runtime::authoring::Bundle;
use mote_stage::Gpu;

use crate::{OffscreenRenderer, RenderError};

/// Like [`BakeSettings::check`], and refuses what is too large for this GPU.
pub fn check_bake(settings: &BakeSettings, gpu: &Gpu) -> Result<(), RenderError> {
    settings.check().map_err(RenderError::Settings)?;
    let times = |count: u32, side: u32| u64::from(count) * u64::from(side);
    let sheet =
        [times(settings.columns, settings.cell_width), times(settings.rows, settings.cell_height)];
    OffscreenRenderer::check_size(gpu, "the sheet", sheet).map(drop)
}

/// The indices of the emitters and fluids with these names, for [`mote_playback::Player::hide_emitters`].
pub fn indices_to_hide<'a>(
    bundle: &Bundle,
    names: impl Iterator<Item = &'a str>,
) -> Result<Vec<usize>, String> {
    let index = |name: &str| {
        let effect = &bundle.lone_effect().ok_or("it takes an effect, not a scene")?.effect;
        effect.emitter_or_fluid_named(name).ok_or_else(|| effect.no_such_emitter(name))
    };
    names.map(index).collect()
}

/// The indices of the emitters and fluids that the settings hide. An empty name is one not yet chosen.
pub fn hidden_in_bake(settings: &BakeSettings, bundle: &Bundle) -> Result<Vec<usize>, RenderError> {
    let names = settings.hide.iter().map(|name| name.0.as_str()).filter(|name| !name.is_empty());
    let hidden = indices_to_hide(bundle, names);
    hidden.map_err(|problem| RenderError::Settings(format!("bake.hide: {problem}")))
}

/// An effect that waits for a trigger would otherwise show nothing.
pub fn fire_all_triggers(renderer: &mut OffscreenRenderer, bundle: &Bundle) {
    renderer.player.clear_triggers();
    let names = bundle.effects.values().flat_map(|it| it.effect.trigger_names());
    for name in BTreeSet::from_iter(names) {
        renderer.player.add_trigger(Trigger::new(name, 0.0));
    }
}
