//! Guesses the sort that a host program ran between the passes of a neighbour search.

use mote_effect::{FullKernel, Sort, When};
use naga::ScalarKind;

use super::aliases::Aliases;
use super::buffers::joined;
use super::data_flow::without_component;
use super::roles::Role;
use super::tracer::Source;
use super::{EntryPoint, Full};
use crate::names::has_word;

impl EntryPoint {
    /// The uniforms for the stride and the size, if it is one stage of a bitonic sort.
    pub(super) fn sort_uniforms(&self) -> Option<[&str; 2]> {
        let operands = &self.flow.operands;
        let stride = operands.flips_id.iter().find_map(Source::uniform)?;
        let size = operands.masks_id.iter().filter_map(Source::uniform).find(|it| *it != stride)?;
        Some([stride, size])
    }
}

impl Full {
    /// Whether it is a stage of a sort that its host ran many times, with uniforms that Mote cannot tell.
    pub(super) fn is_unknown_sort(&self, entry: &EntryPoint) -> bool {
        let mut uniforms = entry.flow.uniforms().into_iter();
        self.entries.len() > 1
            && has_word(&entry.name, "sort bitonic")
            && entry.sort_uniforms().is_none()
            && uniforms.any(|name| has_word(name, "level stage step stepno phase block"))
    }

    /// Adds the sort that the passes count on, if any, and puts those that use its result after it.
    pub(super) fn guess_sorts(&self, settings: &mut FullKernel) {
        if self.entries.iter().all(|entry| entry.sort_uniforms().is_none()) {
            let Some((pass, sort)) = self.guess_sort(settings) else { return };
            settings.passes[pass].sorts.push(sort);
        }
        self.sort_after_keys(settings);
        self.order_by_dependency(settings);
    }

    /// Moves a kernel's own sort up to the pass that works out its keys, ahead of those that look them up.
    fn sort_after_keys(&self, settings: &mut FullKernel) {
        let entries: Vec<&EntryPoint> = self.passes(settings).map(|it| it.1).collect();
        let Some(sort) = entries.iter().position(|it| it.sort_uniforms().is_some()) else { return };
        let fills_keys = |entry: &&EntryPoint| {
            (0..self.buffers.len()).any(|it| entry.writes(it) && entries[sort].writes(it))
        };
        if let Some(keys) = entries[..sort].iter().rposition(fills_keys) {
            settings.passes[keys + 1..=sort].rotate_right(1);
        }
    }

    /// The sort, and the index of the pass that works out its keys.
    fn guess_sort(&self, settings: &FullKernel) -> Option<(usize, Sort)> {
        let looked_up = self.entries.iter().find_map(|entry| self.lookup_by_start(entry));
        let in_runs = || {
            let writes_table = |entry: &&EntryPoint| {
                let mut tables = self.buffers.iter().enumerate().filter(|it| it.1.holds_integers());
                tables.any(|(index, _)| entry.writes(index))
            };
            let entries = self.entries.iter().filter(writes_table);
            entries.flat_map(|it| &it.flow.operands.run_keys).find_map(|key| self.key_named(key))
        };
        let (buffer, key) = looked_up.clone().map(|it| it.0).or_else(in_runs)?;
        let names = Aliases::new(Some(&self.buffers[buffer].name), settings);
        let pass = settings.passes.iter().rposition(|pass| {
            let Some(entry) = self.entry_of(pass, settings).map(|it| &self.entries[it]) else {
                return false;
            };
            let mut own =
                entry.flow.indices.iter().filter(|it| names.has(&it.buffer) && it.is_own());
            pass.when == When::EachStep
                && own.any(|it| self.buffer_named(&it.buffer).is_some_and(|it| entry.writes(it)))
        })?;
        let is_unfilled = |table: &String| {
            let table = Aliases::new(Some(table), settings);
            self.entries.iter().all(|it| !table.assignments(&it.flow).flatten().any(Source::is_id))
        };
        let order = (0..self.buffers.len())
            .filter(|&it| it != buffer && self.buffers[it].holds_indices())
            .find(|&it| self.is_filled_elsewhere(it) || self.is_only_numbered(it));
        let sort = Sort {
            key,
            order: order.map(|it| self.buffers[it].name.clone()).unwrap_or_default(),
            starts: looked_up.map(|it| it.1).filter(is_unfilled).unwrap_or_default(),
        };
        Some((pass, sort))
    }

    /// Whether the passes take slots from a list in which they only ever put each element's own number.
    fn is_only_numbered(&self, list: usize) -> bool {
        let mut stores =
            self.all_flows().flat_map(|it| it.assignments_to(&self.buffers[list].name)).peekable();
        self.slot_member(list).is_some()
            && stores.peek().is_some()
            && stores.all(|it| it.copied.iter().eq([&Source::Thread(0)]))
    }

    /// The keys and the table of `for (i = table[key]; keys[i] == key; i++)`.
    fn lookup_by_start(&self, entry: &EntryPoint) -> Option<((usize, String), String)> {
        let indices = &entry.flow.indices;
        entry.flow.operands.matched.iter().find_map(|(member, wanted)| {
            let key = self.key_named(member)?;
            let mut tables = indices.iter().filter(|index| {
                index.originals.iter().any(|it| wanted.contains(it))
                    && self
                        .buffer_named(&index.buffer)
                        .is_some_and(|it| self.buffers[it].holds_indices())
            });
            let table = tables.find(|table| {
                let start = Source::Member(table.buffer.clone());
                let keys = &self.buffers[key.0].name;
                indices.iter().any(|it| it.buffer == *keys && it.terms.contains(&start))
            })?;
            Some((key, table.buffer.clone()))
        })
    }

    /// The buffer that has an integer under this name of the data flow, and what an effect calls that integer.
    fn key_named(&self, source: &str) -> Option<(usize, String)> {
        let vector = without_component(source);
        self.buffers.iter().enumerate().find_map(|(index, buffer)| {
            let member = buffer.members.iter().find(|it| buffer.source_name(it) == vector)?;
            let name = joined(&buffer.name, &member.path) + &source[vector.len()..];
            let is_key = member.lanes.scalar != ScalarKind::Float
                && (member.lanes.width == 1 || vector != source)
                && !buffer.is_texture()
                && !buffer.members.iter().any(|it| Role::Place.accepts(it));
            is_key.then_some((index, name))
        })
    }
}
