//! Guesses the buffers that a host program zeroed in each step.

use mote_effect::{FullKernel, Threads, When};

use super::{
    Full, aliases::Aliases, buffers::BufferDeclaration, data_flow::without_component,
    guess_threads::number_in, tracer::Source,
};
use crate::names::has_word;
use crate::uniforms::UniformLayout;

impl Full {
    pub(super) fn guess_cleared(
        &self,
        settings: &FullKernel,
        uniforms: &UniformLayout,
    ) -> Vec<String> {
        let is_host = !self.starts_itself(settings, uniforms);
        self.buffer_names(|it| {
            (is_host && self.sums_forces(it, settings))
                || self.counts_one_step(it, settings, uniforms)
                || self.is_freed_again(it, settings)
        })
    }

    /// Whether it is a dead list to which a pass adds every dead slot in each step, and not only those that have just died.
    fn is_freed_again(&self, buffer: &BufferDeclaration, settings: &FullKernel) -> bool {
        let mut steps = self
            .passes(settings)
            .filter(|(pass, _)| pass.when == When::EachStep && pass.threads == Threads::Capacity);
        // With a flag of the dead, a zeroed particle is a living one.
        settings.particles.dead.as_deref().is_none_or(str::is_empty)
            && settings.dead_list.iter().flatten().any(|name| *name == buffer.name)
            && steps.any(|(_, entry)| entry.flow.stored_by_dead.contains(&buffer.name))
    }

    /// Whether it holds forces that no pass ever sets back.
    fn sums_forces(&self, buffer: &BufferDeclaration, settings: &FullKernel) -> bool {
        let [member] = &*buffer.members else { return false };
        let (flows, sum) =
            (self.flows(settings), Aliases::new(Some(buffer.source_name(member)), settings));
        let mut stores = flows.iter().flat_map(|(flow, _)| sum.stores(flow)).peekable();
        has_word(&buffer.name, "force forces acceleration accelerations accel")
            && stores.peek().is_some()
            && stores.all(|it| it.is_sum)
    }

    /// Whether it holds counters that only rise, and that hand out places in something that each step fills anew:
    /// a cell of a grid, the back buffer of a pair, or a budget of births.
    fn counts_one_step(
        &self,
        buffer: &BufferDeclaration,
        settings: &FullKernel,
        uniforms: &UniformLayout,
    ) -> bool {
        let flows = self.flows(settings);
        let names: Vec<&str> = buffer.members.iter().map(|it| buffer.source_name(it)).collect();
        let steps = || self.step_flows(settings);
        let only_rises = flows
            .iter()
            .flat_map(|it| &it.0.assignments)
            .filter(|it| names.contains(&without_component(&it.member)))
            .all(|it| it.is_increment);
        let is_place = |it: &Source| matches!(it, Source::Atomic(name) if names.contains(&&**name));
        let is_count = |it: &Source| it.member().is_some_and(|name| names.contains(&name));
        // The head of a ring buffer, and the count of an array that only grows, carry over.
        let places =
            || steps().flat_map(|flow| &flow.indices).filter(|it| it.sources.iter().any(is_place));
        let fills_back_buffer = places()
            .any(|index| settings.ping_pong.iter().flatten().any(|it| it.write == index.buffer));
        let is_ring = steps().any(|flow| flow.operands.wrapped.iter().any(is_place));
        let grows = places().any(|it| settings.particles.buffer.as_ref() == Some(&it.buffer));
        let carries_over = ((is_ring || grows) && !fills_back_buffer)
            || steps().any(|flow| flow.operands.thread_bounds.iter().any(is_count));
        let position = Aliases::position(settings);
        // A serial number, a total with a limit and a map of visits are meant to add up from step to step.
        let is_by_position = steps()
            .flat_map(|flow| &flow.indices)
            .any(|it| it.buffer == buffer.name && position.are_in(&it.sources));
        let counts_cells = is_by_position
            && steps()
                .flat_map(|flow| &flow.member_bounds)
                .any(|it| names.contains(&without_component(&it.0)));
        let is_budget = steps().flat_map(|flow| &flow.bounds).any(|(bound, other)| {
            other.iter().any(is_place) && number_in(bound, settings, uniforms) == Some(0.0)
        });
        let is_used = counts_cells || is_budget || places().next().is_some();
        let is_written = self.buffer_named(&buffer.name).is_some_and(|it| self.is_written(it));
        is_written
            && buffer.holds_integers()
            && !buffer.has_counter
            && only_rises
            && is_used
            && !carries_over
    }
}
