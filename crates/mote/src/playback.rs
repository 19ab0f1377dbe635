//! What the commands that run the simulation share.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use glam::Vec3;
use mote_effect::Diagnostic;
use mote_runtime::{
    Budget,
    authoring::{Bundle, Prepared},
};
use mote_stage::{Camera, Player, Studio, StudioError, Trigger};

use crate::{arguments, console, input::Input, progress::Bar};

#[derive(clap::Args)]
pub struct Playback {
    #[command(flatten)]
    pub input: Input,
    /// Fire a trigger at a time, as in impact@0.5. May be given many times.
    #[arg(long, value_name = "NAME@S", value_parser = arguments::trigger)]
    trigger: Vec<Trigger>,
    /// Cap the pool at N particles, rounded up to whole pages
    #[arg(long, value_name = "N")]
    pool: Option<u64>,
    /// Thin instances out by their distance from this point, as a game would from its camera
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    thin_from: Option<Vec3>,
}

impl Playback {
    /// Sets up a player that has loaded `bundle`.
    pub fn direct(&self, player: &mut Player, bundle: &Bundle) -> Result<(), Diagnostic> {
        let known: BTreeSet<_> =
            bundle.effects.values().flat_map(|it| it.effect.trigger_names()).collect();
        for trigger in &self.trigger {
            if !known.contains(trigger.name.as_str()) {
                let message = format!(
                    "--trigger: there is no {:?}; there are {:?}",
                    trigger.name,
                    Vec::from_iter(known)
                );
                return Err(Diagnostic::error(&self.input.file, message));
            }
            player.add_trigger(trigger.clone());
        }
        for Prepared { effect, resources } in bundle.effects.values() {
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

    /// Says what went wrong in the playing so far, though it did not stop it.
    pub fn warn(&self, player: &mut Player) {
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
                    "emitter {name:?} lost {non_finite} particles whose values became NaN or infinite"
                ));
            }
        }
        player.take_shortage().into_iter().for_each(|message| self.say(message.to_string()));
    }

    fn say(&self, warning: String) {
        console::say(Diagnostic::warning(&self.input.file, warning));
    }
}

#[derive(clap::Args)]
pub struct Hidden {
    /// Leave an effect's emitter out of the picture, though it still sets off its children. May be given many times.
    #[arg(long, value_name = "EMITTER")]
    hide: Vec<String>,
}

impl Hidden {
    /// The emitters' indices. `file` holds the bundle.
    pub fn indices(&self, bundle: &Bundle, file: &Path) -> Result<Vec<usize>, Diagnostic> {
        let index = |name: &String| {
            let effect = &bundle.lone_effect().ok_or("it takes an effect, not a scene")?.effect;
            effect.emitter_named(name).ok_or_else(|| effect.no_such_emitter(name))
        };
        let indices: Result<_, String> = self.hide.iter().map(index).collect();
        indices.map_err(|problem| Diagnostic::error(file, format!("--hide: {problem}")))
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

/// Finds out before the long work that its result could not be written.
pub fn check_writable(out: &Path) -> Result<(), Diagnostic> {
    let folder = Path::new(".").join(out.parent().unwrap_or(out));
    if !folder.is_dir() {
        return Err(Diagnostic::error(out, "cannot write the file: its folder does not exist"));
    }
    Ok(())
}
