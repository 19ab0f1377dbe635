//! One playing copy of an effect.

mod adopt;
mod crowd;
mod motion;
mod run;
mod schedule;
mod turn;

use std::sync::Arc;

pub(crate) use adopt::{Adoption, Roster};
pub(crate) use crowd::Crowd;
use motion::Motion;
pub use motion::Path;
pub use run::EmitterStats;
pub(crate) use run::{Bounds, Run};
use schedule::Fired;
pub(crate) use schedule::Schedule;
pub(crate) use turn::{Turn, Turns};

use crate::{
    LoadedEffect, Transform,
    clock::{self, STEP, Ticks},
    loading::Loaded,
    records,
};

/// Names an instance of an [`Engine`](crate::Engine). It is never used for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(pub(crate) u64);

/// What becomes of an instance's particles when it is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// They live out their lives, and still have their children.
    Drain,
    /// They vanish.
    Clear,
}

/// One playing copy of an effect. Changes to it show after the next [`Engine::simulate`](crate::Engine::simulate).
#[derive(Debug)]
pub struct Instance {
    effect: Arc<Loaded>,
    /// The effect that the runs are yet to be matched to.
    incoming: Option<Arc<Loaded>>,
    clears: bool,
    pub(crate) runs: Vec<Run>,
    seed: u32,
    /// The effect's clock, which starts at `prewarm`.
    time: Ticks,
    prewarm: Ticks,
    /// The engine's clock, and its time when this instance begins.
    engine_time: Ticks,
    origin: Ticks,
    next_step: u64,
    motion: Motion,
    triggers: Vec<Fired>,
    /// The first step in which it no longer emits.
    stop_step: u64,
    density: f64,
    pub(crate) priority: i32,
    visible: bool,
    hidden_emitters: Vec<usize>,
}

impl Instance {
    pub(crate) fn new(effect: &LoadedEffect, place: Transform, seed: u32, now: Ticks) -> Self {
        Self {
            effect: Arc::default(),
            incoming: Some(effect.0.clone()),
            clears: false,
            runs: Vec::new(),
            seed,
            time: effect.0.prewarm,
            prewarm: effect.0.prewarm,
            engine_time: now,
            origin: now,
            next_step: 0,
            motion: Motion::new(place),
            triggers: Vec::new(),
            stop_step: u64::MAX,
            density: 1.0,
            priority: 0,
            visible: true,
            hidden_emitters: Vec::new(),
        }
    }

    /// Moves it. Births are spread along the way from its last place. A transform that is not finite is ignored.
    pub fn set_transform(&mut self, place: Transform) {
        self.motion.move_to(place);
    }

    /// Moves it with no births along the way, and no velocity to inherit.
    pub fn teleport(&mut self, place: Transform) {
        self.motion.teleport(place);
    }

    /// Fires the effect's `OnTrigger` bursts of this name. They are born where it stands now, and
    /// earlier bursts live on.
    pub fn trigger(&mut self, name: &str) {
        self.fire(name, self.time);
    }

    /// Ends its emission for good. Triggers that were fired before still burst, unless it is cleared.
    pub fn stop(&mut self, how: Stop) {
        self.stop_step = self.stop_step.min(clock::step_covering(self.time) + 1);
        if how == Stop::Clear {
            (self.stop_step, self.clears) = (0, true);
            self.triggers.clear();
        }
    }

    /// Decides its random choices. Without it, each instance gets the number of those spawned before it.
    pub fn set_seed(&mut self, seed: u32) {
        self.seed = seed;
    }

    /// Keeps this share of the births, from 0 to 1. At 0 it drains, and then costs the GPU nothing.
    pub fn set_density(&mut self, share: f32) {
        self.density = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0).into() };
    }

    /// When the pool is full, the instances with the highest priority get its room first. The default is 0.
    pub fn set_priority(&mut self, priority: i32) {
        self.priority = priority;
    }

    /// A hidden instance is simulated but not drawn.
    pub fn set_visible(&mut self, visible: bool) {
        self.visible = visible;
    }

    /// Plays on as `effect`, with no restart. An emitter that both have by name keeps its particles.
    pub fn set_effect(&mut self, effect: &LoadedEffect) {
        self.incoming = Some(effect.0.clone());
    }

    /// Whether its particles are gone and it will have no more, so that it can be removed.
    pub fn is_finished(&self) -> bool {
        let is_over = |run: &Run| {
            let emits = self.emits_in(self.next_step) && run.emitter.enabled;
            let schedule = &run.emitter.schedule;
            let waits =
                run.emitter.full.as_ref().is_some_and(|full| run.full.is_waiting(&full.plan));
            let is_over =
                schedule.is_over(self.next_step) && (!waits || schedule.has_closed(self.next_step));
            run.holding.pages() == 0 && !run.full.is_awake() && (!emits || is_over)
        };
        self.incoming.is_none() && self.runs.iter().all(is_over)
    }

    /// Each emitter's name and figures, in the order of the file.
    pub fn emitters(&self) -> impl ExactSizeIterator<Item = (&str, EmitterStats)> {
        self.runs.iter().map(|run| (run.emitter.name.as_str(), run.stats()))
    }

    /// What each call of `debug` saw in the last step that was reported, with its emitter's index.
    #[doc(hidden)]
    pub fn debug_readings(&self) -> impl Iterator<Item = (usize, mote_kernel::DebugReading)> {
        self.runs
            .iter()
            .enumerate()
            .flat_map(|(index, run)| run.debug_readings().map(move |reading| (index, reading)))
    }

    /// Moves it along `path`, within its own transform, exactly whatever the frame rate.
    #[doc(hidden)]
    pub fn follow(&mut self, path: Option<Path>) {
        self.motion.follow(path, self.prewarm);
    }

    /// Fires a trigger as [`Instance::trigger`] would, `seconds` after the instance was spawned.
    #[doc(hidden)]
    pub fn trigger_at(&mut self, name: &str, seconds: f64) {
        self.fire(name, self.prewarm.saturating_add(clock::ticks(seconds)));
    }

    /// Has it begin at this time of the engine's clock. Until then it waits, unseen.
    #[doc(hidden)]
    pub fn begin_at(&mut self, seconds: f64) {
        self.origin = clock::ticks(seconds);
        self.follow_clock(self.engine_time);
    }

    /// The emitters with these indices are simulated but not drawn.
    #[doc(hidden)]
    pub fn hide_emitters(&mut self, indices: &[usize]) {
        indices.clone_into(&mut self.hidden_emitters);
    }

    /// The runs that have something to draw.
    pub(crate) fn shown_runs(&self) -> impl Iterator<Item = &Run> {
        let runs = self.runs.iter().enumerate().filter(|(_, run)| run.holding.pages() > 0);
        runs.filter(|(index, _)| !self.hidden_emitters.contains(index)).map(|(_, run)| run)
    }

    /// Where it is drawn.
    pub fn transform(&self) -> Transform {
        self.motion.now(self.time)
    }

    /// Where it was one step before the time drawn.
    pub(crate) fn previous_transform(&self) -> Transform {
        self.motion.step_before(self.time)
    }

    fn fire(&mut self, name: &str, time: Ticks) {
        // If the step that covers `time` has been taken, the births come with the next, at their true age.
        let step = clock::step_covering(time).max(self.next_step);
        if self.stop_step == u64::MAX {
            self.triggers.push(Fired {
                name: name.to_owned(),
                time,
                step,
                place: self.motion.now(time),
            });
        }
    }

    fn emits_in(&self, step: u64) -> bool {
        step < self.stop_step || !self.triggers.is_empty()
    }

    fn has_begun(&self) -> bool {
        self.engine_time >= self.origin
    }

    /// Two instances must never hold the same pages, so only a checkpoint may copy one.
    fn duplicate(&self) -> Self {
        Self {
            effect: self.effect.clone(),
            incoming: self.incoming.clone(),
            runs: self.runs.clone(),
            motion: self.motion.clone(),
            triggers: self.triggers.clone(),
            hidden_emitters: self.hidden_emitters.clone(),
            ..*self
        }
    }

    /// The pack that its newest effect came from.
    pub(crate) fn source(&self) -> Option<&crate::engine::Source> {
        self.incoming.as_ref().unwrap_or(&self.effect).source.as_ref()
    }

    pub(crate) fn delay(&mut self, ticks: Ticks) {
        self.origin += ticks;
        self.follow_clock(self.engine_time);
    }

    fn follow_clock(&mut self, engine_time: Ticks) {
        self.engine_time = engine_time;
        self.time = self.prewarm + engine_time.saturating_sub(self.origin);
    }

    /// Whether its steps would do nothing until the host calls on it.
    fn is_idle(&self) -> bool {
        let is_idle = |run: &Run| {
            let schedule = &run.emitter.schedule;
            let is_quiet = !(self.emits_in(self.next_step) && run.emitter.enabled)
                || (run.emitter.full.is_none() && schedule.is_over(self.next_step))
                || (schedule.is_endless() && self.density == 0.0)
                || (schedule.is_endless()
                    && run.emitter.full.is_none()
                    && schedule.needs_the_host());
            run.holding.pages() == 0 && !run.awaits_report() && !run.full.is_awake() && is_quiet
        };
        self.runs.iter().all(is_idle)
            && self.triggers.is_empty()
            && self.motion.is_still()
            && self.next_step > clock::step_covering(self.time)
    }

    /// Passes over the steps that it slept through.
    fn skip_to(&mut self, engine_time: Ticks) {
        self.follow_clock(engine_time);
        self.next_step = self.next_step.max(clock::step_covering(self.time) + 1);
        self.note_place();
    }

    pub(crate) fn density(&self) -> f32 {
        self.density as f32
    }

    pub(crate) fn note_place(&mut self) {
        self.motion.stamp(self.time);
    }

    pub(crate) fn is_behind(&self) -> bool {
        self.has_begun() && self.next_step <= clock::step_covering(self.time)
    }

    /// The seed that all its emitters' seeds are mixed with.
    pub(crate) fn mixed_seed(&self) -> u32 {
        records::hash(self.effect.seed ^ records::hash(self.seed))
    }

    /// Its last step, and how far before the end of that its clock stands, in steps. `None` while
    /// it is hidden or still prewarming.
    pub(crate) fn shown_step(&self) -> Option<(u64, f32)> {
        let step = self.next_step.checked_sub(1)?;
        let look_back = clock::in_steps((step * STEP).saturating_sub(self.time)).min(1.0);
        (self.visible && self.has_begun() && step * STEP >= self.prewarm)
            .then_some((step, look_back as f32))
    }

    /// Where the last step left it.
    pub(crate) fn stepped_transform(&self) -> Transform {
        self.motion.stepped()
    }
}
