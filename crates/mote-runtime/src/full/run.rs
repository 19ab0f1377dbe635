//! When a full kernel's run has buffers, and what the CPU knows of its particles.

use mote_kernel::full::{Count, Extent, Plan, PlannedPass};

use super::buffers::{ALIVE, Buffers, GRANTED, Latest, NON_FINITE, REFUSED, SEEN_BORN, TOTALS};
use crate::EmitterStats;

/// An empty run that may have more births keeps its buffers for this many steps after the last.
const IDLE_STEPS: u64 = 120;

/// What the emitter wants of one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cue {
    pub step: u64,
    /// The births that its emission asks for.
    pub asked: u64,
    /// Whether it is emitting, and within its start and duration.
    pub is_open: bool,
    /// Whether its emission may ask for births later.
    pub may_ask: bool,
}

/// One step's work.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub buffers: Buffers,
    /// Whether the buffers are new.
    pub is_first: bool,
    pub(super) asked: u32,
    /// Whether every pass runs, with a step of no length.
    pub(super) stands_still: bool,
    /// Whether what the kernel goes on making is hidden.
    pub(super) is_closed: bool,
    pub(super) before: Latest,
    after: Latest,
}

impl Task {
    /// The passes that run, each with its index. The first step shows what is born in it, unmoved.
    pub(super) fn passes<'a>(
        &self,
        plan: &'a Plan,
    ) -> impl Iterator<Item = (usize, &'a PlannedPass)> + use<'a> {
        let (is_first, stands_still) = (self.is_first, self.stands_still);
        plan.passes.iter().enumerate().filter(move |(_, pass)| match is_first {
            true => pass.at_reset || spawns(pass) || stands_still,
            false => !pass.at_reset,
        })
    }

    /// The side of a store that holds the latest state after the step.
    pub fn result(&self, store: usize) -> &wgpu::Buffer {
        self.buffers.side(store, self.after[store])
    }
}

fn spawns(pass: &PlannedPass) -> bool {
    pass.extent == Extent::Counted(Count::Spawn)
}

#[derive(Clone, Debug)]
struct Awake {
    buffers: Buffers,
    latest: Latest,
    first_step: u64,
    /// The last step in which the emitter let the kernel make particles.
    last_active: u64,
    totals: [u32; TOTALS],
    /// The last step that has been reported.
    heard: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FullRun {
    awake: Option<Awake>,
    has_begun: bool,
}

impl FullRun {
    pub fn is_awake(&self) -> bool {
        self.awake.is_some()
    }

    /// Whether it is yet to start, or would start again, with no births asked for.
    pub fn is_waiting(&self, plan: &Plan) -> bool {
        !self.has_begun || !plan.takes_spawn_count()
    }

    pub fn bytes(&self) -> u64 {
        self.awake.as_ref().map_or(0, |awake| awake.buffers.bytes())
    }

    /// Gives it buffers of its own, where it shares them with a clone.
    pub fn detach(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        if let Some(awake) = &mut self.awake {
            awake.buffers = awake.buffers.copied(device, encoder);
        }
    }

    /// Wakes it, or lets it sleep. `None` while it is dormant.
    pub fn take_step(&mut self, device: &wgpu::Device, plan: &Plan, cue: Cue) -> Option<Task> {
        let is_asked = plan.takes_spawn_count();
        let is_active = (is_asked && cue.asked > 0) || (cue.is_open && self.is_waiting(plan));
        // When a report comes depends on the frame rate, so a kernel that is repeatable must keep its state between bursts.
        let may_sleep = |awake: &mut Awake| {
            let is_empty = awake.totals[ALIVE] == 0
                && awake.heard.is_some_and(|heard| heard > awake.last_active);
            let is_idle = plan.uses_counters && cue.step > awake.last_active + IDLE_STEPS;
            !is_active && is_empty && (!is_asked || !cue.may_ask || is_idle)
        };
        self.awake.take_if(may_sleep);
        let is_first = self.awake.is_none();
        if is_first && !is_active {
            return None;
        }
        self.has_begun = true;
        let awake = self.awake.get_or_insert_with(|| Awake {
            buffers: Buffers::new(device, plan),
            latest: vec![false; plan.stores.len()],
            first_step: cue.step,
            last_active: cue.step,
            totals: [0; TOTALS],
            heard: None,
        });
        if is_active {
            awake.last_active = cue.step;
        }
        let asked = if is_asked { cue.asked.min(u32::MAX.into()) as u32 } else { 0 };
        let mut task = Task {
            buffers: awake.buffers.clone(),
            is_first,
            asked,
            stands_still: is_first && asked > 0 && !plan.passes.iter().any(spawns),
            is_closed: !is_asked && !cue.is_open,
            before: awake.latest.clone(),
            after: Vec::new(),
        };
        task.passes(plan)
            .flat_map(|(_, pass)| &pass.swaps)
            .for_each(|&store| awake.latest[store] ^= true);
        task.after.clone_from(&awake.latest);
        Some(task)
    }

    /// Takes in the totals after `step`.
    pub fn hear(
        &mut self,
        plan: &Plan,
        step: u64,
        totals: [u32; TOTALS],
        known: &mut EmitterStats,
    ) {
        let Some(awake) = self.awake.as_mut().filter(|awake| step >= awake.first_step) else {
            return;
        };
        let before = std::mem::replace(&mut awake.totals, totals);
        let rise = |word: usize| u64::from(totals[word].wrapping_sub(before[word]));
        awake.heard = Some(step);
        known.spawned += rise(if plan.takes_spawn_count() { GRANTED } else { SEEN_BORN });
        known.dropped += rise(REFUSED);
        known.non_finite += rise(NON_FINITE);
        known.alive = totals[ALIVE].into();
        known.peak = known.peak.max(known.alive);
    }
}
