//! The arguments and warnings of the commands that run the simulation.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use mote_effect::Diagnostic;
use mote_playback::{Player, Trigger};
use mote_runtime::{
    Budget, Shortage,
    authoring::{Bundle, EffectBundle, EngineExt},
};

use crate::{arguments, console, input::Input};

#[derive(clap::Args)]
pub struct PlaybackArgs {
    #[command(flatten)]
    pub input: Input,
    /// Fire a trigger at a time, as in impact@0.5, or with a position, normal and colour, as in
    /// impact@0.5:2,0,1:0,1,0:1,0.5,0. In a scene, INSTANCE.NAME fires it for one instance. May be given many times.
    #[arg(long, value_name = "NAME@S", value_parser = arguments::trigger)]
    trigger: Vec<Trigger>,
    /// Cap the pool at N particles, rounded up to whole pages
    #[arg(long, value_name = "N")]
    pool: Option<u64>,
    /// Thin instances out by their distance from this point, as a game would from its camera
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    thin_from: Option<Vec3>,
}

impl PlaybackArgs {
    pub fn has_triggers(&self) -> bool {
        !self.trigger.is_empty()
    }

    /// Sets up a player that has loaded `bundle`.
    pub fn configure(&self, player: &mut Player, bundle: &Bundle) -> Result<(), Diagnostic> {
        let emitters: usize = bundle.playing().map(|(.., it)| it.effect.emitters.len()).sum();
        let limit = player.engine().max_emitters();
        if emitters > limit {
            let message = format!(
                "its instances have {emitters} emitters in all, over this GPU's limit of {limit}"
            );
            return Err(Diagnostic::error(&self.input.file, message));
        }
        let known: BTreeSet<_> =
            bundle.effects.values().flat_map(|it| it.effect.trigger_names()).collect();
        for trigger in &self.trigger {
            let addressed = bundle.playing().filter_map(|(index, instance, prepared)| {
                let name = trigger.name.strip_prefix(&instance.name)?.strip_prefix('.')?;
                let own = Trigger { name: name.to_owned(), instance: Some(index), ..*trigger };
                prepared.effect.trigger_names().contains(&name).then_some(own)
            });
            if addressed.map(|own| player.add_trigger(own)).count() > 0 {
                continue;
            }
            if !known.contains(trigger.name.as_str()) {
                let names = Vec::from_iter(known);
                let others = if names.is_empty() { "none".into() } else { format!("{names:?}") };
                let message = format!(
                    "--trigger: no trigger is named {:?}; there are {others}",
                    trigger.name
                );
                return Err(Diagnostic::error(&self.input.file, message));
            }
            player.add_trigger(trigger.clone());
        }
        for EffectBundle { effect, resources } in bundle.effects.values() {
            for settings in effect.emitters.iter().filter_map(|it| it.full_kernel.as_ref()) {
                let kernel = resources.kernels.get(&settings.compiled_name());
                if kernel.and_then(|it| it.plan(settings).ok()).is_some_and(|it| it.uses_counters) {
                    self.say(format!(
                        "{} uses counters, so another run may differ",
                        settings.file.0
                    ));
                }
            }
        }
        player.set_budget(self.pool.map_or(Budget::default(), Budget::particles));
        player.set_viewer(self.thin_from);
        Ok(())
    }

    /// Prints warnings about the simulation so far, and fails if an effect or the level was left out.
    pub fn report(&self, player: &mut Player) -> Result<(), Diagnostic> {
        let mut totals = BTreeMap::<_, [u64; 2]>::new();
        for (name, stats) in player.instances().flat_map(|(_, instance)| instance.emitters()) {
            let [dropped, non_finite] = totals.entry(name.to_owned()).or_default();
            *dropped += stats.dropped;
            *non_finite += stats.non_finite;
        }
        for (name, [dropped, non_finite]) in totals {
            if dropped > 0 {
                self.say(format!(
                    "emitter {name:?} dropped {dropped} births because the pool is full, or its full kernel has no free slot, so another run may differ"
                ));
            }
            if non_finite > 0 {
                self.say(format!(
                    "emitter {name:?} lost {non_finite} of its particles, whose values became NaN or infinite"
                ));
            }
        }
        let blank = player.instances().flat_map(|(_, instance)| instance.blank_emitters());
        for (name, cause) in blank.collect::<BTreeSet<_>>() {
            self.say(format!("emitter {name:?}: {cause}"));
        }
        match player.take_shortage() {
            Some(shortage @ (Shortage::Effects | Shortage::Level | Shortage::Fluids)) => {
                return Err(Diagnostic::error(&self.input.file, shortage));
            }
            Some(shortage) => self.say(shortage.to_string()),
            None => {}
        }
        Ok(())
    }

    fn say(&self, warning: String) {
        console::say(Diagnostic::warning(&self.input.file, warning));
    }
}
