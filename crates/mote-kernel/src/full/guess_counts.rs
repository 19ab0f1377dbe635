//! Guesses the counts that a host program copied into a buffer in each step.

use std::collections::BTreeMap;

use mote_effect::{FullKernel, Input, Threads};

use super::aliases::Aliases;
use super::buffers::{BufferDeclaration, BufferKind, joined};
use super::tracer::Source;
use super::{EntryPoint, Full};
use crate::names::{has_word, names_one_buffer, words};

impl Full {
    pub(super) fn guess_counts(&self, settings: &FullKernel) -> BTreeMap<String, Input> {
        let mut counts = BTreeMap::new();
        let tables =
            self.buffers.iter().enumerate().filter(|(_, it)| !it.has_counter && !it.is_texture());
        for (index, buffer) in tables.filter(|(index, _)| !self.is_parallel(*index, settings)) {
            for member in buffer.members.iter().filter(|it| it.lanes.width == 1) {
                let input = match self.is_written(index) {
                    _ if let Some(list) = self.list_counted_by(buffer) => {
                        Some(Input::Counter { of: list.name.clone() })
                    }
                    true => self
                        .is_birth_budget(buffer.source_name(member), settings)
                        .then_some(Input::SpawnCount),
                    false => self.copied_counter(index, buffer),
                };
                counts.extend(input.map(|input| (joined(&buffer.name, &member.path), input)));
            }
        }
        counts
    }

    /// Whether threads of dead particles count a member down to claim a birth, while no pass counts it up.
    fn is_birth_budget(&self, member: &str, settings: &FullKernel) -> bool {
        let (flows, budget) = (self.flows(settings), Aliases::one(member));
        let position = Aliases::position(settings);
        let mut stores = flows.iter().flat_map(|(flow, _)| budget.stores(flow));
        let claims = flows.iter().any(|(flow, _)| {
            // A counter whose result is an index is that of a list.
            let is_of_list = flow.indices.iter().any(|it| it.sources.contains(&Source::Helper));
            budget.stores(flow).next().is_some() && position.are_set(flow) && !is_of_list
        });
        claims
            && stores.all(|it| it.is_decrement)
            && settings.passes.iter().all(|pass| pass.threads != Threads::SpawnCount)
    }

    /// The list whose hidden counter a buffer is another view of, as `freeCount` is beside `freeIndices`.
    pub(super) fn list_counted_by(&self, buffer: &BufferDeclaration) -> Option<&BufferDeclaration> {
        let subject = |it: &BufferDeclaration| {
            let mut all = words(&it.name);
            all.retain(|word| !has_word(word, "count counter index indices list buffer"));
            all
        };
        // One that the passes count up or down is a counter of the kernel's own.
        let mut stores = self.all_flows().flat_map(|flow| flow.assignments_to(&buffer.name));
        let is_count = buffer.holds_indices()
            && !buffer.has_counter
            && has_word(&buffer.name, "count counter");
        (is_count && !self.walks_every_slot() && stores.all(|it| it.constant == Some(0.0)))
            .then_some(())?;
        // Of a pair of lists, only the one that is added to needs a counter.
        let has_counter = |list: &BufferDeclaration| {
            self.buffers.iter().any(|it| it.has_counter && names_one_buffer(&it.name, &list.name))
        };
        let mut lists =
            self.buffers.iter().filter(|it| it.holds_indices() && it.name != buffer.name);
        lists.find(|it| subject(it) == subject(buffer) && has_counter(it))
    }

    /// The counter of the list that a pass takes from, for a buffer of counts that the same pass reads.
    fn copied_counter(&self, index: usize, buffer: &BufferDeclaration) -> Option<Input> {
        let is_count = buffer.holds_indices() && has_word(&buffer.name, "count counter args");
        let consumed = |entry: &EntryPoint| {
            let mut lists = self.buffers.iter().enumerate().filter(|(at, _)| entry.counts(*at));
            lists.find(|(_, list)| list.purpose == BufferKind::Consume).map(|it| it.1.name.clone())
        };
        let mut readers = self.entries.iter().filter(|entry| entry.touches(index));
        let of = readers.find_map(consumed).filter(|_| is_count && !self.walks_every_slot())?;
        Some(Input::Counter { of })
    }
}
