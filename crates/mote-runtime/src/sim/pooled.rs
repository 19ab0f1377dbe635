//! The usual simulator: particles live in the pool, and `update_particles` steps them there.
//!
//! The CPU learns of deaths and of children some frames late. It keeps an upper bound on the ids in
//! use, takes pages for that bound before each step, and tightens it when a readback comes.

use std::ops::Range;

use super::{
    emitter::EmitterState,
    plan::BirthBounds,
    pool::{Demand, PageAllocator},
    simulator::{Activity, EmitterReadback, Population, Simulator, StepContext},
};
use crate::{
    clock::STEPS_PER_SECOND,
    compile::Program,
    records::{EMITTER_HOLDING, PAGE_SLOTS},
};

#[derive(Clone, Debug, Default)]
pub(super) struct PooledSimulator {
    /// An upper bound on the number of particles born so far.
    max_spawned: u64,
    /// The bounds on births, summed over all steps.
    bounds: BirthBounds,
    /// The same sum over the steps that have been read back.
    known_bounds: BirthBounds,
    /// The ids in the pages that the last readback found dead.
    dead_ids: Vec<Range<u64>>,
    /// It takes the next step even with nothing to do, for the sake of the readback.
    needs_readback: bool,
}

impl PooledSimulator {
    fn max_alive(&self, emitter: &EmitterState) -> u64 {
        u64::from(emitter.counts.alive) + self.max_spawned.saturating_sub(emitter.counts.spawned)
    }

    /// Adds a request for each parent event, and the most children that they can give to `bounds`.
    fn expect_children(
        emitter: &EmitterState,
        step: &mut StepContext<'_>,
        bounds: &mut BirthBounds,
    ) {
        for event in &emitter.compiled.parent_events {
            let parent = step.parents[event.parent];
            let amount = emitter.emission.sources[event.entry].amount;
            let children = event.max_children(parent.population.max_alive, amount);
            let is_once = event.at_death && !parent.population.reuses_slots;
            let bound = if is_once { &mut bounds.once } else { &mut bounds.repeating };
            *bound = (*bound + children).min(u32::MAX.into());
            if let Some(listed) = parent.listed.filter(|_| children > 0) {
                step.plan.add_parent_event(emitter.compiled.generation, event.row, listed);
            }
        }
    }

    /// Takes pages for a step that gives at most `step` births.
    fn reserve(&mut self, emitter: &mut EmitterState, pool: &mut PageAllocator, step: BirthBounds) {
        self.bounds.repeating += step.repeating;
        self.bounds.once += step.once;
        let (max, spawned) =
            (self.max_spawned + step.repeating + step.once, emitter.counts.spawned);
        if emitter.compiled.parent_events.is_empty() {
            pool.extend(&mut emitter.pages, max, Demand::Certain);
        } else {
            let unread = self.bounds.repeating - self.known_bounds.repeating;
            let wanted = max.min(spawned + unread + step.once);
            pool.extend(&mut emitter.pages, wanted, Demand::Possible { spent: spawned });
        }
        self.max_spawned = max.min(emitter.pages.id_limit());
        pool.release_from(&mut emitter.pages, self.max_spawned);
    }
}

impl Simulator for PooledSimulator {
    fn plan_step(&mut self, emitter: &mut EmitterState, step: &mut StepContext<'_>) -> bool {
        let first_birth = step.plan.births.len();
        let mut bounds = BirthBounds { repeating: step.schedule_births(emitter), once: 0 };
        let own_births = step.plan.births.len();
        if !emitter.compiled.parent_events.is_empty()
            && emitter.is_enabled()
            && (emitter.compiled.schedule.is_open(step.input.step)
                || !step.input.refills.is_empty())
        {
            Self::expect_children(emitter, step, &mut bounds);
        }
        self.reserve(emitter, step.pool, bounds);
        let has_work = std::mem::take(&mut self.needs_readback) || bounds != BirthBounds::default();
        let holds = emitter.compiled.hold_at.is_some()
            && !step.input.stopped
            && emitter.is_enabled()
            && emitter.compiled.schedule.lasts_through(step.input.step);
        // Held particles never drain, so they pause once any others would have died.
        emitter.is_paused = holds
            && !has_work
            && emitter.compiled.schedule.holds_without_end()
            && step.steps_asleep as f32 > emitter.emission.lifetime * STEPS_PER_SECOND as f32;
        if emitter.is_paused || (!has_work && emitter.pages.pages() == 0) {
            return false;
        }
        let has_parents = step.plan.births.len() > own_births;
        if holds {
            emitter.flags |= EMITTER_HOLDING;
        }
        step.plan.join_batch(emitter);
        step.plan.add_emitter(emitter, step.owner, step.input.step, first_birth, self.bounds);
        if has_parents {
            step.plan.admit_after_parents(emitter);
        }
        if emitter.compiled.has_neighbors {
            step.plan.add_grid(emitter);
        }
        if !emitter.compiled.debug_sites().is_empty() {
            step.plan.add_debug_words(emitter);
        }
        true
    }

    fn apply_readback(
        &mut self,
        emitter: &mut EmitterState,
        readback: &EmitterReadback<'_>,
    ) -> bool {
        let (counters, counts) = (readback.counters, &mut emitter.counts);
        let catch_up =
            |count: &mut u64, low: u32| *count += u64::from(low.wrapping_sub(*count as u32));
        catch_up(&mut counts.spawned, counters.spawned);
        catch_up(&mut counts.non_finite, counters.non_finite);
        catch_up(&mut counts.hits, counters.hits);
        counts.dropped = u64::from(counters.dropped[0]) | u64::from(counters.dropped[1]) << 32;
        let spawned = counts.spawned;
        emitter.set_alive(counters.spawned.wrapping_sub(counters.died));
        if counters.lowest_non_finite != 0 {
            let id = (!counters.lowest_non_finite).into();
            emitter.diagnostics().first_non_finite.get_or_insert((id, readback.step));
        }
        if !readback.words.is_empty() {
            readback.words.clone_into(&mut emitter.diagnostics().debug_words);
        }

        self.known_bounds = readback.bounds;
        let unread = self.bounds.repeating - readback.bounds.repeating + self.bounds.once
            - readback.bounds.once;
        self.max_spawned = self.max_spawned.min(spawned + unread);

        self.dead_ids.clear();
        for first_id in readback.dead_pages {
            let first_id = spawned.saturating_sub(counters.spawned.wrapping_sub(*first_id).into());
            let end = first_id + u64::from(PAGE_SLOTS);
            match self.dead_ids.last_mut() {
                Some(last) if last.end == first_id => last.end = end,
                _ => self.dead_ids.push(first_id..end),
            }
        }
        !self.dead_ids.is_empty() || (self.max_alive(emitter) == 0 && emitter.pages.pages() > 0)
    }

    fn free_dead_pages(&mut self, emitter: &mut EmitterState, pool: &mut PageAllocator) {
        if self.max_alive(emitter) == 0 {
            pool.release_all(&mut emitter.pages, self.max_spawned);
        } else {
            pool.release(&mut emitter.pages, &self.dead_ids);
        }
        self.dead_ids.clear();
    }

    fn population(&self, emitter: &EmitterState) -> Population {
        Population { max_alive: self.max_alive(emitter), reuses_slots: false }
    }

    fn used_slots(&self, emitter: &EmitterState) -> u32 {
        emitter
            .pages
            .slots()
            .saturating_sub(emitter.pages.id_limit().saturating_sub(self.max_spawned) as u32)
    }

    fn activity(&self) -> Activity {
        Activity { awaits_readback: self.bounds != self.known_bounds, ..Activity::default() }
    }

    fn set_program(&mut self, program: &Program) -> bool {
        matches!(program, Program::Pooled(_))
    }

    fn detach(&mut self, _: &wgpu::Device, _: &mut wgpu::CommandEncoder) {
        self.needs_readback = self.activity().awaits_readback;
    }
}
