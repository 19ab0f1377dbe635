//! Corrects a starting state with which the passes would do nothing, move all particles as one, or leave their plane.

use std::collections::BTreeMap;

use mote_effect::Start;

use super::{ONE, StartGuesser};
use crate::full::{
    buffers::{BufferMember, DIAGONALS, joined, last_name, matrix_of},
    data_flow::without_component,
    roles::roles,
    tracer::Source,
};

impl StartGuesser<'_> {
    /// Scatters particles that would all take one path, since the members that move them start alike.
    /// Those that die are left to stream from the emitter.
    pub(super) fn set_apart(&self, start: &mut BTreeMap<String, Start>) {
        use Start::*;
        let particles = &self.settings.particles;
        let is_mortal =
            [&particles.life, &particles.dead].into_iter().flatten().any(|it| !it.is_empty());
        let sources = self.full.sources_of_position(self.settings);
        let movers = start
            .iter()
            .filter(|(name, value)| **value != Position && self.aliases(name).are_in(&sources));
        let movers: Vec<&Start> = movers.map(|(_, value)| value).collect();
        let start_alike = !movers.is_empty()
            && movers
                .iter()
                .all(|it| matches!(it, Speed | Lifetime | Size | Number { .. } | Vector { .. }))
            && !sources.iter().any(|it| it.is_id() || *it == Source::Helper);
        if self.is_host && self.settings.capacity > 1 && start_alike && !is_mortal {
            start.values_mut().filter(|it| **it == Position).for_each(|it| *it = Scattered);
        }
    }

    /// Starts a kernel that takes X and Y apart but never Z, and so works in two dimensions, at a Z of 0.
    pub(super) fn flatten(&self, start: &mut BTreeMap<String, Start>) {
        let is_taken = |name: &str, axis: &str| {
            let source = Source::Member(joined(last_name(name), axis));
            self.flows.iter().any(|(flow, _)| flow.read.contains(&source))
        };
        let position = self.settings.particles.position.as_deref().unwrap_or_default();
        if !(self.is_host && is_taken(position, "x") && is_taken(position, "y"))
            || is_taken(position, "z")
        {
            return;
        }
        let spatial = start.iter().filter(|(name, value)| {
            matches!(value, Start::Scattered | Start::Previous | Start::Velocity | Start::Heading)
                && !is_taken(name, "z")
        });
        let depths = spatial
            .map(|(name, _)| joined(name, "z"))
            .filter(|it| self.full.member(self.main, it).is_some());
        let zeros: Vec<_> = depths.map(|name| (name, Start::Number { value: 0.0 })).collect();
        start.extend(zeros);
    }

    /// A matrix that no pass sets would otherwise take every point to the origin.
    pub(super) fn add_identities(&self, start: &mut BTreeMap<String, Start>) {
        for (index, buffer) in self.full.buffers.iter().enumerate() {
            let diagonals = buffer
                .matrix_parts
                .iter()
                .filter(|it| DIAGONALS.iter().any(|name| it.path.ends_with(name)));
            for diagonal in diagonals {
                let matrix = buffer.source_name(diagonal);
                let is_at_birth = self.is_host && index == self.main;
                let position = self.settings.particles.position.as_deref().and_then(matrix_of);
                let holds_position = self.is_host
                    && position.is_some_and(|it| {
                        Some(it) == matrix_of(&self.full.name_in(self.main, index, diagonal))
                    });
                let is_unset =
                    !self.is_set(matrix, is_at_birth) && (is_at_birth || !self.is_assigned(matrix));
                if holds_position || (self.is_read(matrix) && is_unset) {
                    start.insert(self.full.name_in(self.main, index, diagonal), ONE);
                }
            }
        }
    }

    /// Adds a value that passes for each member that would keep the particles from moving.
    pub(super) fn add_guarded_members(&self, start: &mut BTreeMap<String, Start>) {
        let (full, main) = (self.full, self.main);
        let others = (0..full.buffers.len()).filter(|&index| index != main);
        let mut buffers: Vec<usize> = [main].into_iter().chain(others).collect();
        buffers.sort_by_key(|&index| !self.is_initial_data(index));
        let guards = full.guards_against_moving(self.settings).into_iter();
        for guard in guards.chain(full.guards_against_birth(self.settings)) {
            let vector = without_component(&guard.member);
            let is_it = |index: usize, it: &BufferMember| {
                full.buffers[index].source_name(it) == vector
                    && guard.element.is_none_or(|at| {
                        it.path.ends_with(&format!("[{at}]")) || !it.path.ends_with(']')
                    })
            };
            let has_it =
                |&&index: &&usize| full.buffers[index].members.iter().any(|it| is_it(index, it));
            let Some(&index) = buffers.iter().find(has_it) else { continue };
            // An index that is not constant may be that of any element.
            for member in full.buffers[index].members.iter().filter(|it| is_it(index, it)) {
                let whole = full.name_in(main, index, member);
                let name = whole.clone() + &guard.member[vector.len()..];
                let is_drawn = roles(&self.settings.particles).iter().any(|it| it.2 == Some(&name));
                let is_filled =
                    start.contains_key(&name) && (is_drawn || self.is_initial_data(index));
                if !is_filled && start.get(&whole) != Some(&Start::Color) {
                    start.insert(name, Start::Number { value: guard.passing });
                }
            }
        }
    }
}
