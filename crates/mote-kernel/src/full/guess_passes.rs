//! Guesses when each entry point runs, and over what.

use mote_effect::{FullKernel, Pass, Threads, When};

use super::aliases::Aliases;
use super::data_flow::{DataFlow, without_component};
use super::roles::POSITION;
use super::tracer::Source;
use super::{EntryPoint, Full};
use crate::names::has_word;
use crate::uniforms::UniformLayout;

const UPDATE: &str = "update simulate simulation sim move integrate step advance";
const SPAWN: &str = "emit emitter spawn birth insert add";
const RESET: &str = "init initial initialize initialise initalize setup reset start seed create";
/// What a pass that is named like a reset prepares anew in each step.
const PER_STEP: &str =
    "counter counters count args arguments grid frame force forces cell cells hash offset offsets";

impl Full {
    /// The settings must have their lists, pairs and particles.
    pub(super) fn guess_passes(
        &self,
        settings: &FullKernel,
        uniforms: &UniformLayout,
    ) -> Vec<Pass> {
        let entries = self.entries.iter().filter(|entry| !self.is_unknown_sort(entry));
        let pass = |entry: &EntryPoint| {
            let (threads, when) = self.guess_schedule(entry, settings, uniforms);
            Pass { entry: entry.name.clone(), threads, when, ..Pass::default() }
        };
        entries.map(pass).collect()
    }

    fn guess_schedule(
        &self,
        entry: &EntryPoint,
        settings: &FullKernel,
        uniforms: &UniformLayout,
    ) -> (Threads, When) {
        let [dead, alive] = [&settings.dead_list, &settings.alive_lists]
            .map(|it| it.as_deref().unwrap_or_default());
        let (name, flow) = (entry.name.as_str(), &entry.flow);
        let only_read = || {
            (0..self.buffers.len()).filter(|&index| entry.touches(index) && !entry.writes(index))
        };
        let takes_slots = only_read()
            .any(|index| entry.counts(index) && dead.contains(&self.buffers[index].name));
        let walked = only_read().map(|index| &self.buffers[index].name).find(|&list| {
            let mut pairs = settings.ping_pong.iter().flatten();
            alive.contains(list) || pairs.any(|it| it.read == *list && alive.contains(&it.write))
        });
        let (updates, is_alone) = (has_word(name, UPDATE), self.entries.len() == 1);
        // `InsertIntoGrid` and `AddForces` make no particle.
        let makes_particles = ((0..self.buffers.len()).any(|it| entry.counts(it))
            || self.writes_particles(entry, settings))
            && !has_word(name, "force forces gravity trail trails grid");
        // Whatever its name, a pass that appends particles which it has made from nothing gives birth.
        let appends = self.particle_buffers(settings).any(|it| entry.counts(it))
            && only_places(flow)
            && !self.particle_buffers(settings).any(|it| entry.reads(it))
            && !has_word(name, RESET);
        let emits = !updates
            && (takes_slots
                || (!is_alone && makes_particles && (appends || has_word(name, SPAWN))));
        // Over the spawn count, such a pass would start the same few slots again in each step.
        let fills_own_slot = emits && self.fills_own_slot(entry);
        let spawns = emits && !fills_own_slot;
        let position = Aliases::position(settings);
        let starts_all = fills_own_slot
            && position.are_set(flow)
            && position.stores(flow).all(|it| !it.conditions.test_members);
        // A pass that places every particle from nothing would undo, in each step, what another one does.
        let only_starts = !spawns
            && only_places(flow)
            && !flow.read.iter().any(|it| matches!(it, Source::Member(_)))
            && self
                .entries
                .iter()
                .any(|other| placed(&other.flow).any(|it| it.are_advanced(&other.flow)));
        // `CreateCellList` reads the positions, and so is out of date after a step.
        let only_indexes = has_word(name, "create")
            && position.are_in(&flow.read)
            && position.stores(flow).next().is_none();
        let is_named_reset =
            has_word(name, RESET) && !only_indexes && flow.operands.run_keys.is_empty();
        let resets = !(is_alone || updates || takes_slots)
            && (only_starts || starts_all || is_named_reset || self.clears_trail(entry, settings))
            && !has_word(name, PER_STEP);
        // An id that is declared and never used leaves every thread the same work, unless a counter shares it out.
        let shares_work = entry.uses.iter().any(|it| it.is_counter)
            && (entry.takes_ids || !(flow.has_loop || resets));
        let uses_ids = shares_work || flow.read.iter().any(Source::is_id);
        let threads = match walked {
            _ if spawns && !resets => Threads::SpawnCount,
            _ if !uses_ids && entry.group_threads() == 1 => Threads::Exactly { count: 1 },
            Some(list) => Threads::Counter { of: list.clone() },
            None => self.guess_extent(entry, settings, uniforms),
        };
        (threads, if resets { When::AtReset } else { When::EachStep })
    }

    /// Whether each thread writes the slot with its own id, and nothing tells it of this step's births.
    /// A kernel that calls Mote's helpers was written for a spawn count.
    fn fills_own_slot(&self, entry: &EntryPoint) -> bool {
        let flow = &entry.flow;
        let mut written = flow.indices.iter().filter(|index| {
            self.buffer_named(&index.buffer).is_some_and(|buffer| entry.writes(buffer))
        });
        let is_offset = |source: &Source| matches!(source, Source::Uniform(_));
        let counts_births = flow.uniforms().into_iter().any(|name| {
            has_word(name, "emit spawn emission birth new") && has_word(name, "count num amount")
        });
        written.clone().next().is_some()
            && written.all(|index| index.is_own() && !index.terms.iter().any(is_offset))
            && entry.uses.iter().all(|it| !it.is_counter)
            && !flow.read.contains(&Source::Helper)
            && !counts_births
    }

    /// Whether it only clears a texture that agents sense and that another pass lets fade, which clearing would defeat.
    fn clears_trail(&self, entry: &EntryPoint, settings: &FullKernel) -> bool {
        let Some(texture) = self.walked_texture(entry) else { return false };
        let trail = Aliases::new(Some(&self.buffers[texture].name), settings);
        let readers = || self.entries.iter().filter(|it| trail.are_in(&it.flow.read));
        let is_uniform = |it: &Source| !it.varies() || it.uniform().is_some();
        trail.are_set(&entry.flow)
            && entry.flow.assignments.iter().all(|it| it.sources.iter().all(is_uniform))
            && readers().any(|it| self.walked_texture(it).is_none())
            && readers().any(|it| self.walked_texture(it).is_some() && trail.are_advanced(&it.flow))
    }
}

/// The members that an entry point assigns to and that are named like positions.
fn placed(flow: &DataFlow) -> impl Iterator<Item = Aliases> {
    let members = flow.assignments.iter().map(|it| without_component(&it.member));
    members.filter(|name| has_word(name, POSITION)).map(Aliases::one)
}

/// Whether an entry point adds a multiple of another member, such as a velocity, to a position.
pub(super) fn moves(flow: &DataFlow) -> bool {
    let mut by_member =
        flow.increments.iter().filter(|it| it.others.iter().any(|it| it.member().is_some()));
    by_member.any(|it| placed(flow).any(|name| name.are_in(&it.target)))
}

/// Whether an entry point gives particles a position that owes nothing to their last.
pub(super) fn only_places(flow: &DataFlow) -> bool {
    !moves(flow) && placed(flow).any(|name| name.are_set(flow))
}

pub(super) fn is_named_for_birth(entry: &str) -> bool {
    (has_word(entry, "emit spawn birth") || has_word(entry, RESET))
        && !has_word(entry, UPDATE)
        && !has_word(entry, PER_STEP)
}
