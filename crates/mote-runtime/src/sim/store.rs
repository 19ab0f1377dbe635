//! All of an engine's instances, on one clock. Those with nothing to do sleep, and cost a frame nothing.

use std::{collections::BTreeMap, sync::Arc};

use super::instance::Instance;
use crate::{
    clock::Ticks,
    compile::{CompiledEffect, LoadedEffect},
    gpu::DirtyTable,
    records::InstanceRow,
    transform::Transform,
};

/// Names an instance of an [`Engine`](crate::Engine). It is never used for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId {
    /// The number of instances spawned before this one, which tells apart the holders of one index.
    serial: u64,
    index: u32,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub instance: Instance,
    serial: u64,
    is_awake: bool,
    /// The key of `InstanceStore::priorities` under which the instance is counted.
    counted_priority: i32,
}

/// An instance's index here is also its row of the instance table.
#[derive(Debug, Default)]
pub(super) struct InstanceStore {
    pub entries: Vec<Option<Entry>>,
    pub table: DirtyTable<InstanceRow>,
    /// The instances that are not asleep. [`Self::tidy`] puts them in the order of spawning, and drops removed ones.
    pub awake: Vec<InstanceId>,
    is_tidy: bool,
    /// How many instances have each priority, sleeping ones included.
    priorities: BTreeMap<i32, usize>,
    /// By their addresses, the effects that play, with how many instances each has.
    effects: BTreeMap<usize, (Arc<CompiledEffect>, usize)>,
    pub now: Ticks,
    /// The time that the last simulation was asked to reach.
    pub simulated: Ticks,
}

impl InstanceId {
    pub(super) fn index(self) -> u32 {
        self.index
    }
}

impl InstanceStore {
    pub fn spawn(
        &mut self,
        effect: &LoadedEffect,
        transform: Transform,
        serial: u64,
    ) -> InstanceId {
        let id = InstanceId { serial, index: self.table.allocate() };
        self.entries.resize_with(self.table.extent(), || None);
        let instance = Instance::new(effect, transform, serial as u32, self.now);
        self.entries[id.index as usize] =
            Some(Entry { instance, serial, is_awake: true, counted_priority: 0 });
        *self.priorities.entry(0).or_default() += 1;
        self.awake.push(id);
        id
    }

    pub fn get(&self, id: InstanceId) -> Option<&Instance> {
        let entry = self.entries.get(id.index as usize)?.as_ref()?;
        (entry.serial == id.serial).then_some(&entry.instance)
    }

    /// Wakes the instance, since the host may be about to give it work.
    #[inline]
    pub fn get_mut(&mut self, id: InstanceId) -> Option<&mut Instance> {
        let entry = self
            .entries
            .get_mut(id.index as usize)?
            .as_mut()
            .filter(|it| it.serial == id.serial)?;
        if !entry.is_awake {
            (entry.is_awake, self.is_tidy) = (true, false);
            entry.instance.skip_to(self.simulated);
            self.awake.push(id);
        }
        entry.instance.follow_clock(self.now);
        Some(&mut entry.instance)
    }

    /// The instance at `index`, whatever its serial. Unlike [`Self::get_mut`], this does not wake it.
    #[inline]
    pub fn at(&mut self, index: u32) -> Option<&mut Instance> {
        Some(&mut self.entries.get_mut(index as usize)?.as_mut()?.instance)
    }

    pub fn remove(&mut self, id: InstanceId) -> Option<Instance> {
        let entry =
            self.entries.get_mut(id.index as usize)?.take_if(|it| it.serial == id.serial)?;
        self.table.free(id.index);
        self.is_tidy = false;
        self.uncount_priority(entry.counted_priority);
        self.count_effects(entry.instance.effect.as_ref(), None);
        Some(entry.instance)
    }

    /// Every instance, sleeping ones included, in no particular order.
    pub fn all(&self) -> impl Iterator<Item = (InstanceId, &Instance)> {
        let entries = self
            .entries
            .iter()
            .zip(0..)
            .filter_map(|(entry, index)| Some((entry.as_ref()?, index)));
        entries.map(|(entry, index)| (InstanceId { serial: entry.serial, index }, &entry.instance))
    }

    /// Sorts `awake`, and drops from it those that have been removed.
    pub fn tidy(&mut self) {
        if !std::mem::replace(&mut self.is_tidy, true) {
            let mut awake = std::mem::take(&mut self.awake);
            awake.retain(|id| self.get(*id).is_some());
            awake.sort();
            self.awake = awake;
        }
    }

    /// Puts to sleep those of `candidates` that are idle.
    pub fn put_to_sleep(&mut self, candidates: &[u32]) {
        let mut any = false;
        for index in candidates {
            if let Some(entry) =
                self.entries[*index as usize].as_mut().filter(|it| it.instance.is_idle())
            {
                (entry.is_awake, any) = (false, true);
            }
        }
        if any {
            self.awake.retain(|id| {
                self.entries[id.index as usize].as_ref().is_some_and(|it| it.is_awake)
            });
        }
    }

    /// Takes note of a priority that the host may have changed.
    #[inline]
    pub fn recount_priority(&mut self, index: u32) {
        let Some(entry) = &mut self.entries[index as usize] else { return };
        let priority = entry.instance.priority;
        if entry.counted_priority != priority {
            let old = std::mem::replace(&mut entry.counted_priority, priority);
            self.uncount_priority(old);
            *self.priorities.entry(priority).or_default() += 1;
        }
    }

    fn uncount_priority(&mut self, priority: i32) {
        self.priorities.entry(priority).and_modify(|count| *count -= 1);
        self.priorities.retain(|_, count| *count > 0);
    }

    /// The distinct priorities of all instances, sleeping ones included, in descending order.
    pub fn priorities(&self) -> Vec<i32> {
        self.priorities.keys().rev().copied().collect()
    }

    /// Takes note that an instance has gone from one effect to another.
    pub fn count_effects(
        &mut self,
        old: Option<&Arc<CompiledEffect>>,
        new: Option<&Arc<CompiledEffect>>,
    ) {
        if let Some(new) = new {
            self.effects.entry(Arc::as_ptr(new).addr()).or_insert_with(|| (new.clone(), 0)).1 += 1;
        }
        if let Some(address) = old.map(|old| Arc::as_ptr(old).addr())
            && self.effects.get_mut(&address).is_some_and(|(_, count)| {
                *count -= 1;
                *count == 0
            })
        {
            self.effects.remove(&address);
        }
    }

    /// Each effect that any instance plays, once.
    pub fn effects(&self) -> impl Iterator<Item = &CompiledEffect> {
        self.effects.values().map(|(effect, _)| &**effect)
    }

    /// A copy that shares no buffer of a simulator's with this one.
    pub fn duplicate(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Self {
        let mut duplicate =
            |entry: &Entry| Entry { instance: entry.instance.duplicate(device, encoder), ..*entry };
        Self {
            entries: self.entries.iter().map(|entry| entry.as_ref().map(&mut duplicate)).collect(),
            table: self.table.clone(),
            awake: self.awake.clone(),
            priorities: self.priorities.clone(),
            effects: self.effects.clone(),
            ..*self
        }
    }
}
