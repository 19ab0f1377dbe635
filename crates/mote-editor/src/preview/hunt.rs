//! Finds an emitter's first NaN.
//!
//! The engine removes such a particle at once and only counts it. But a seek is exact, so halving the
//! time finds the step, and the particle is the one that is gone in that step before its time.

use std::collections::HashSet;

use mote_runtime::authoring::{Particle, step_at};
use mote_stage::{GpuError, Player};

use crate::session::Session;
use crate::session::playback::STEP;

pub struct Hunt {
    emitter: usize,
    /// The step that is looked for lies in this range, if it is not its end.
    steps: std::ops::Range<u64>,
    last: u64,
}

impl Hunt {
    pub fn new(emitter: usize, time: f64) -> Self {
        let last = step_at(time);
        Self { emitter, steps: 0..last + 1, last }
    }

    /// Looks at one step, and gives itself back if there is more to do.
    pub fn go_on(
        mut self,
        player: &mut Player,
        session: &mut Session,
    ) -> Result<Option<Self>, GpuError> {
        if !self.steps.is_empty() {
            let middle = self.steps.start.midpoint(self.steps.end);
            go_to(player, middle)?;
            let figures =
                player.instances().find_map(|(_, instance)| instance.emitters().nth(self.emitter));
            match figures.is_some_and(|(_, it)| it.non_finite > 0) {
                true => self.steps.end = middle,
                false => self.steps.start = middle + 1,
            }
            return Ok(Some(self));
        }
        let step = self.steps.end;
        if step > self.last {
            session.playback.seek(session.playback.time());
            session.say("The effect as it now stands has no NaN up to the playhead".to_owned());
            return Ok(None);
        }
        let survivors: HashSet<_> =
            self.particles_at(player, step)?.iter().map(|it| it.id).collect();
        let before = step.saturating_sub(1);
        let is_lost =
            |it: &Particle| !survivors.contains(&it.id) && f64::from(it.lifetime - it.age) > STEP;
        let suspect = self.particles_at(player, before)?.into_iter().find(is_lost).map(|it| it.id);
        session.playback.seek(before as f64 * STEP);
        session.measures.first_nan =
            Some(crate::measures::FirstNan { emitter: self.emitter, step, suspect, shown: false });
        Ok(None)
    }

    fn particles_at(&self, player: &mut Player, step: u64) -> Result<Vec<Particle>, GpuError> {
        go_to(player, step)?;
        Ok(player.particles()?.into_iter().flatten().nth(self.emitter).unwrap_or_default())
    }
}

fn go_to(player: &mut Player, step: u64) -> Result<(), GpuError> {
    player.seek(step as f64 * STEP);
    player.settle()
}
