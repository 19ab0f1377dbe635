//! Fills in what an effect leaves out of a [`FullKernel`], from the kernel's names and usage.

use std::sync::PoisonError;

use mote_effect::{FullKernel, MovedBy, Particles};

use super::Full;
use super::aliases::Aliases;
use super::buffers::{BufferMember, joined, matrix_of};
use super::roles::Role;
use crate::uniforms::UniformLayout;

/// The inspector asks in each frame, both for an emitter's settings and for the result.
const KEPT_GUESSES: usize = 4;

impl Full {
    pub(crate) fn guess(&self, given: &FullKernel, uniforms: &UniformLayout) -> FullKernel {
        let last = || self.last_guesses.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, whole)) = last().iter().find(|(known, _)| known == given) {
            return whole.clone();
        }
        let whole = self.guess_anew(given, uniforms);
        let mut last = last();
        last.truncate(KEPT_GUESSES - 1);
        last.push_front((given.clone(), whole.clone()));
        whole
    }

    fn guess_anew(&self, given: &FullKernel, uniforms: &UniformLayout) -> FullKernel {
        let mut whole = given.clone();
        let dead = whole.dead_list.get_or_insert_with(|| self.guess_dead_list()).clone();
        let pairs = whole.ping_pong.get_or_insert_with(|| self.guess_pairs(&dead)).clone();
        whole.alive_lists.get_or_insert_with(|| self.guess_alive_lists(&dead, &pairs));
        self.guess_particles(&mut whole.particles, &pairs);
        self.guess_sizes(&mut whole, uniforms);
        if whole.passes.is_empty() {
            whole.passes = self.guess_passes(&whole, uniforms);
            self.leave_out_alternatives(&mut whole);
            self.guess_sorts(&mut whole);
            self.clear_before_filling(&mut whole);
            self.guess_cell_counts(&mut whole, uniforms);
        }
        if whole.moved_by.is_none() {
            let by_velocity = self.only_accelerates(&whole);
            whole.moved_by = Some(if by_velocity { MovedBy::Velocity } else { MovedBy::Passes });
        }
        if whole.start.is_none() {
            whole.start = Some(self.guess_start(&whole, uniforms));
        }
        if whole.counts.is_none() {
            whole.counts = Some(self.guess_counts(&whole));
        }
        if whole.cleared.is_none() {
            whole.cleared = Some(self.guess_cleared(&whole, uniforms));
        }
        if given.passes.is_empty() {
            self.repeat_chain_solver(&mut whole);
        }
        self.fit_link_lists(&mut whole, given.passes.is_empty());
        self.guess_lengths(&mut whole, uniforms);
        self.guess_inputs(&mut whole, uniforms);
        if whole.substeps.is_none() {
            // Whoever lists the passes has tuned them to whole steps.
            whole.substeps = Some(if given.passes.is_empty() {
                self.guess_substeps(&whole, uniforms)
            } else {
                1
            });
        }
        self.guess_camera(&mut whole, uniforms);
        if whole.clamped.is_none() {
            whole.clamped = self.guess_clamped(&whole);
        }
        self.guess_scales(&mut whole);
        whole
    }

    /// Whether the passes of a step change the velocity and leave the position to the host program.
    fn only_accelerates(&self, settings: &FullKernel) -> bool {
        let Particles { buffer, position, velocity, .. } = &settings.particles;
        let main = buffer.as_deref().and_then(|name| self.buffer_named(name));
        let owner = main.zip(velocity.as_deref()).and_then(|(main, name)| self.member(main, name));
        // The data flow does not tell this velocity from one of the same name in a buffer of results.
        let is_updated = owner.is_some_and(|(owner, _)| {
            let mut pairs = settings.ping_pong.iter().flatten();
            self.is_written(owner) || pairs.any(|pair| pair.read == self.buffers[owner].name)
        });
        let flows = self.flows(settings);
        let [moves, accelerates] = [position, velocity].map(|name| {
            let member = Aliases::new(name.as_deref(), settings);
            flows.iter().any(|(flow, is_birth)| !is_birth && member.stores(flow).next().is_some())
        });
        is_updated && accelerates && !moves
    }

    /// Each member that can be drawn, as an effect names it when its particles are in `main`.
    pub(super) fn drawable(&self, main: usize) -> Vec<(String, BufferMember)> {
        let others = (0..self.buffers.len()).filter(|&index| index != main);
        let mut found = Vec::new();
        for index in [main].into_iter().chain(others) {
            let buffer = &self.buffers[index];
            for member in &buffer.members {
                let owner =
                    if index == main && !member.path.is_empty() { "" } else { &buffer.name };
                let components = &["x", "y", "z", "w"][..member.lanes.width];
                let parts = components
                    .iter()
                    .filter(|_| components.len() > 1)
                    .map(|part| joined(&member.path, part));
                for part in [member.path.clone()].into_iter().chain(parts) {
                    found.extend(buffer.member(&part).map(|member| (joined(owner, &part), member)));
                }
            }
            let parts = buffer.matrix_parts.iter().cloned().chain(buffer.split_vectors());
            found.extend(parts.map(|part| (self.name_in(main, index, &part), part)));
        }
        found
    }

    /// A member of the buffer `index`, as an effect names it when its particles are in `main`.
    pub(super) fn name_in(&self, main: usize, index: usize, member: &BufferMember) -> String {
        let is_own = member.spans_buffers()
            || (index == main && !matrix_of(&member.path).unwrap_or(&member.path).is_empty());
        joined(if is_own { "" } else { &self.buffers[index].name }, &member.path)
    }

    pub(super) fn member_names(&self, main: usize, role: Role) -> Vec<String> {
        self.drawable(main)
            .into_iter()
            .filter(|(_, member)| role.accepts(member))
            .map(|(name, _)| name)
            .collect()
    }
}
