//! The interface between an emitter and whatever steps its particles.

use super::{
    camera::KernelCamera,
    emitter::EmitterState,
    kernel_texture::KernelTexture,
    plan::{BirthBounds, StepPlan},
    pool::PageAllocator,
};
use crate::{
    compile::{BirthSink, FiredTrigger, Program, StepInput},
    records::Counters,
};

/// One way to simulate an emitter. It owns its schedule, its passes, its readback and its checkpoint.
///
/// Every simulator leaves its particles in the pool's pages, so children, snapshots and drawing have
/// no special case.
pub(super) trait Simulator {
    /// Schedules one step, takes the pages for it and joins the plan, unless there is nothing to do.
    /// Returns whether it joined.
    fn plan_step(&mut self, emitter: &mut EmitterState, step: &mut StepContext<'_>) -> bool;

    /// Takes in what a step left. Returns whether there are now [pages to free](Self::free_dead_pages).
    fn apply_readback(
        &mut self,
        emitter: &mut EmitterState,
        readback: &EmitterReadback<'_>,
    ) -> bool;

    /// It is called at the start of a step, since a view may look back at those that died in the last.
    fn free_dead_pages(&mut self, _emitter: &mut EmitterState, _pool: &mut PageAllocator) {}

    /// How many living particles its children must allow for.
    fn population(&self, emitter: &EmitterState) -> Population;

    /// An upper bound on how many of its leading slots have ever held a particle.
    fn used_slots(&self, emitter: &EmitterState) -> u32 {
        emitter.pages.slots()
    }

    fn activity(&self) -> Activity;

    /// The textures that its kernel writes, while it runs.
    fn textures(&self) -> Vec<KernelTexture<'_>> {
        Vec::new()
    }

    /// Why it shows nothing, if it runs and that is so.
    fn diagnosis(&self) -> Option<String> {
        None
    }

    /// Carries on under an edited program. Returns false if its particles cannot live on under it.
    fn set_program(&mut self, program: &Program) -> bool;

    /// Updates uniforms that it uploads itself, from word `first` on.
    fn set_uniforms(&mut self, _first: usize, _words: &[u32]) {}

    /// The memory that it has outside the pool.
    fn gpu_bytes(&self) -> u64 {
        0
    }

    /// Makes a clone independent of its original, for a checkpoint or its restoring. The readbacks
    /// that were on their way will not reach it.
    fn detach(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder);
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Population {
    /// An upper bound on the particles alive at any time since the last readback.
    pub max_alive: u64,
    /// Whether a slot can hold a new particle as soon as its last has died.
    pub reuses_slots: bool,
}

/// What keeps an emitter with no pages from being idle or finished.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Activity {
    /// It has state outside the pool.
    pub is_running: bool,
    /// It makes particles whenever its emitter is open, with no births asked for.
    pub starts_by_itself: bool,
    pub awaits_readback: bool,
}

/// An emitter that has been planned, as its children see it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Parent {
    pub population: Population,
    /// Its index in the step's list, if it takes part with any pages.
    pub listed: Option<u32>,
}

pub(super) struct StepContext<'a> {
    pub device: &'a wgpu::Device,
    pub pool: &'a mut PageAllocator,
    pub plan: &'a mut StepPlan,
    pub camera: &'a mut KernelCamera,
    pub input: StepInput<'a>,
    /// The seed that the instance's emitters mix with their own.
    pub seed: u32,
    /// False once the instance has stopped, and while it sleeps.
    pub instance_emits: bool,
    /// For how many steps the instance's density has been 0.
    pub steps_asleep: u64,
    /// The instance's index in the store, and the emitter's in its effect.
    pub owner: [u32; 2],
    /// By their indices in the effect. Parents are planned before their children.
    pub parents: &'a mut [Parent],
}

impl StepContext<'_> {
    /// Adds the emitter's scheduled births to the plan, and gives their number.
    #[inline]
    pub fn schedule_births(&mut self, emitter: &mut EmitterState) -> u64 {
        let schedule = &emitter.compiled.schedule;
        let has_births = !schedule.is_over(self.input.step) || !self.input.refills.is_empty();
        // A trigger with a position may be near the camera, however far away its instance sleeps.
        let emits = self.instance_emits || self.input.triggers.iter().any(FiredTrigger::is_placed);
        if !(has_births && emits && emitter.is_enabled()) {
            return 0;
        }
        let StepPlan { births: requests, triggers, .. } = self.plan;
        let mut sink = BirthSink { requests, triggers, total: 0, excess: 0 };
        schedule.births(&mut emitter.emission, &self.input, &mut sink);
        if sink.excess > 0 {
            let excess = &mut emitter.diagnostics().excess_births;
            *excess = excess.saturating_add(sink.excess);
        }
        sink.total
    }
}

/// What one step left of one emitter.
pub(super) struct EmitterReadback<'a> {
    pub step: u64,
    pub counters: &'a Counters,
    /// What it gave when it joined the plan.
    pub bounds: BirthBounds,
    /// The first ids of its dead pages, in order, to 32 bits.
    pub dead_pages: &'a [u32],
    /// What it asked for with [`StepPlan::read_back`].
    pub words: &'a [u32],
}
