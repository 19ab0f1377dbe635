//! All of an engine's instances, on one clock. Those with nothing to do sleep, and cost a frame nothing.

use std::{collections::BTreeMap, sync::Arc};

use super::{Instance, InstanceId, Run};
use crate::{
    clock::{self, Ticks},
    draw::CompiledLook,
};

#[derive(Debug, Default)]
pub(crate) struct Crowd {
    pub awake: BTreeMap<InstanceId, Instance>,
    /// They hold no pages, and only a call from the host can give them any.
    asleep: BTreeMap<InstanceId, Instance>,
    /// How many of them have each priority.
    sleeping_priorities: BTreeMap<i32, usize>,
    now: Ticks,
    /// The time that the last simulation was asked to reach.
    simulated: Ticks,
    /// Each emitter's, once. `None` after a change.
    appearances: Option<Vec<Arc<CompiledLook>>>,
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        let copy = |all: &BTreeMap<_, Instance>| {
            all.iter().map(|(id, it)| (*id, it.duplicate())).collect()
        };
        Self {
            awake: copy(&self.awake),
            asleep: copy(&self.asleep),
            sleeping_priorities: self.sleeping_priorities.clone(),
            appearances: None,
            ..*self
        }
    }
}

impl Crowd {
    pub fn now(&self) -> Ticks {
        self.now
    }

    pub fn set_time(&mut self, now: Ticks) {
        self.now = now.min(Ticks::MAX / 4);
        self.awake.values_mut().for_each(|instance| instance.follow_clock(self.now));
    }

    pub fn get(&self, id: InstanceId) -> Option<&Instance> {
        self.awake.get(&id).or_else(|| self.asleep.get(&id))
    }

    /// Wakes it, since the host may be about to give it work.
    pub fn get_mut(&mut self, id: InstanceId) -> Option<&mut Instance> {
        if let Some(mut instance) = self.asleep.remove(&id) {
            self.sleeping_priorities.entry(instance.priority).and_modify(|count| *count -= 1);
            instance.skip_to(self.simulated);
            instance.follow_clock(self.now);
            self.awake.insert(id, instance);
        }
        self.awake.get_mut(&id)
    }

    /// For a report, which leaves a sleeper asleep.
    pub fn runs_mut(&mut self, id: InstanceId) -> Option<&mut [Run]> {
        Some(&mut self.awake.get_mut(&id).or_else(|| self.asleep.get_mut(&id))?.runs)
    }

    pub fn remove(&mut self, id: InstanceId) -> Option<Instance> {
        self.note_changed_effects();
        self.get_mut(id)?;
        self.awake.remove(&id)
    }

    /// Those that any instance has, asleep or not, from the highest.
    pub fn priorities(&self) -> Vec<i32> {
        let sleeping = self.sleeping_priorities.iter().filter(|(_, count)| **count > 0);
        let mut all: Vec<_> = sleeping.map(|(priority, _)| *priority).collect();
        all.extend(self.awake.values().map(|instance| instance.priority));
        all.sort_unstable_by_key(|priority| std::cmp::Reverse(*priority));
        all.dedup();
        all
    }

    /// In no order.
    pub fn all(&self) -> impl Iterator<Item = (InstanceId, &Instance)> {
        self.awake.iter().chain(&self.asleep).map(|(id, instance)| (*id, instance))
    }

    pub fn awake_runs(&mut self) -> impl Iterator<Item = &mut Run> {
        self.awake.values_mut().flat_map(|instance| &mut instance.runs)
    }

    pub fn steps_since_rest(&self) -> u64 {
        clock::step_covering(self.now).saturating_sub(clock::step_covering(self.simulated))
    }

    /// Ends a simulation, and puts the idle to sleep.
    pub fn rest(&mut self) {
        self.simulated = self.now;
        for (id, instance) in self.awake.extract_if(.., |_, instance| instance.is_idle()) {
            *self.sleeping_priorities.entry(instance.priority).or_default() += 1;
            self.asleep.insert(id, instance);
        }
    }

    pub fn note_changed_effects(&mut self) {
        self.appearances = None;
    }

    /// Those of every emitter, and the instances that may have particles to draw.
    pub fn drawn(&mut self) -> (&[Arc<CompiledLook>], impl Iterator<Item = &Instance>) {
        let appearances = self.appearances.get_or_insert_with(|| {
            let runs = self.awake.values().chain(self.asleep.values()).flat_map(|it| &it.runs);
            let mut all: Vec<_> = runs.map(|run| &run.emitter.appearance).collect();
            all.sort_unstable_by_key(|it| Arc::as_ptr(it));
            all.dedup_by_key(|it| Arc::as_ptr(it));
            all.into_iter().cloned().collect()
        });
        (appearances, self.awake.values())
    }
}
