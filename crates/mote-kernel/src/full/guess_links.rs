//! Guesses the lists of edges and triangles with which a host program joined particles into cloth.

use mote_effect::{FullKernel, Input, Start, Threads};
use naga::ScalarKind;

use super::{
    Full, Sheet, aliases::Aliases, buffers::BufferMember, data_flow::has_member,
    guess_threads::side, roles::has_velocity,
};
use crate::names::has_word;

/// The side of a sheet whose rest lengths are in a list, in metres.
const SHEET_SIDE: f64 = 2.0;
/// The length of each link of such a chain.
const CHAIN_LINK: f64 = 0.05;
/// In N/m. It holds points of 1 kg together, and is stable at the substeps that springs get.
const SPRING_CONSTANT: f64 = 5000.0;
/// Words for the strain at which a spring gives way, and a value that none reaches.
const BREAKING: &str = "break breaking tear fracture yield max";
const NEVER: f64 = 1e6;

impl Full {
    /// The integers of a buffer that only the host can have filled, and that are particles' slots. The buffer
    /// must have an element for each thread, or be visited in a loop.
    fn slot_members(&self, index: usize, settings: &FullKernel) -> Vec<&BufferMember> {
        let buffer = &self.buffers[index];
        let particles = Aliases::particles(settings);
        let indices = || self.step_flows(settings).flat_map(|flow| &flow.indices);
        let is_slot = |member: &&BufferMember| {
            let name = buffer.source_name(member);
            member.lanes.scalar != ScalarKind::Float
                && indices().any(|it| {
                    self.is_laid_out_like(&it.buffer, &particles) && has_member(&it.terms, name)
                })
        };
        let is_list = !buffer.has_counter
            && !buffer.is_texture()
            && self.is_from_host(index, settings)
            && indices().any(|it| {
                it.buffer == buffer.name && it.sources.iter().all(|it| it.member().is_none())
            });
        buffer.members.iter().filter(|_| is_list).filter(is_slot).collect()
    }

    /// Whether a buffer has the particles, or a copy of them such as their predicted positions.
    fn is_laid_out_like(&self, name: &str, particles: &Aliases) -> bool {
        let Some(index) = self.buffer_named(name) else { return false };
        let mut own = self.buffers.iter().filter(|it| particles.has(&it.name));
        particles.has(name)
            || (self.is_written(index) && own.any(|it| it.has_same_layout(&self.buffers[index])))
    }

    /// How many slots each element of a buffer has: 2 in an edge, and 3 in a triangle.
    fn corners(&self, index: usize, settings: &FullKernel) -> usize {
        self.slot_members(index, settings).iter().map(|it| it.lanes.width).sum()
    }

    pub(super) fn edge_list(&self, settings: &FullKernel) -> Option<usize> {
        (0..self.buffers.len()).find(|&index| {
            self.corners(index, settings) == 2
                && self.buffers[index].members.iter().any(is_rest_length)
        })
    }

    /// A square sheet or a chain, for a kernel with a list of springs.
    pub(super) fn as_linked_sheet(&self, settings: &FullKernel) -> Option<Start> {
        let list = &self.buffers[self.edge_list(settings)?].name;
        let mut indices = self.step_flows(settings).flat_map(|flow| &flow.indices);
        // A particle that takes the whole correction of each of its edges at once is stable with only two.
        if !has_velocity(settings) && !indices.any(|it| it.buffer == *list && it.is_own()) {
            return Some(Start::Sheet { width: settings.capacity, spacing: CHAIN_LINK });
        }
        let width = side(settings.capacity + 1, 2).saturating_sub(1).max(2);
        // It is rounded to a tenth of a millimetre, to be saved as a short number.
        let spacing = (SHEET_SIDE / f64::from(width) * 1e4).round().max(1.0) / 1e4;
        Some(Start::Sheet { width, spacing })
    }

    /// What a member starts with, if its buffer lists a sheet's edges or triangles.
    pub(super) fn link_start(
        &self,
        index: usize,
        member: &BufferMember,
        settings: &FullKernel,
    ) -> Option<Start> {
        let corner = self.slot_members(index, settings).iter().position(|it| *it == member);
        match (self.corners(index, settings), corner.map(|it| it as u32)) {
            (3, Some(corner)) => Some(Start::Triangle { corner }),
            _ if self.edge_list(settings) != Some(index) => None,
            (_, Some(end)) => Some(Start::Edge { end }),
            _ if is_rest_length(member) => Some(Start::EdgeLength),
            _ if member.lanes.scalar != ScalarKind::Float => None,
            _ if has_word(&member.path, BREAKING) => Some(Start::Number { value: NEVER }),
            _ => self
                .is_spring_constant(&member.path, settings)
                .then_some(Start::Number { value: SPRING_CONSTANT }),
        }
    }

    /// Whether a member is the stiffness of a force. That of a correction to the position is at most 1.
    fn is_spring_constant(&self, member: &str, settings: &FullKernel) -> bool {
        let [_, velocity] = Aliases::motion(settings);
        let mut stores = self.step_flows(settings).flat_map(|flow| &flow.assignments);
        has_word(member, "stiffness k ks")
            && stores.any(|it| {
                let is_force = velocity.has(&it.member)
                    || has_word(&it.member, "force forces acceleration accelerations");
                is_force && Aliases::one(member).are_in(&it.sources)
            })
    }

    /// Runs a pass that solves a chain's links twice. Once, it would flip a zigzag, which Verlet integration then amplifies.
    pub(super) fn repeat_chain_solver(&self, settings: &mut FullKernel) {
        let start = settings.start.iter().flat_map(|it| it.values());
        let is_chain = Sheet::among(start, settings.capacity).is_some_and(|it| it.rows == 1);
        let Some(list) = self.edge_list(settings).filter(|_| is_chain && !has_velocity(settings))
        else {
            return;
        };
        let solver = self.passes(settings).position(|(_, entry)| entry.reads(list));
        if let Some(at) = solver {
            settings.passes.insert(at, settings.passes[at].clone());
        }
    }

    /// Whether a buffer starts with a sheet's edges or triangles, and so has their number for its length.
    pub(super) fn lists_links(&self, buffer: &str, settings: &FullKernel) -> bool {
        settings.start.iter().flatten().any(|(name, value)| {
            matches!(value, Start::Edge { .. } | Start::Triangle { .. })
                && name.split('.').next() == Some(buffer)
        })
    }

    /// Gives each uniform that counts such a list its input and, if `guesses_passes`, each pass over it its threads.
    pub(super) fn fit_link_lists(&self, settings: &mut FullKernel, guesses_passes: bool) {
        for list in self.buffer_names(|it| self.lists_links(&it.name, settings)) {
            for at in 0..settings.passes.len() {
                let Some(entry) = self.entry_of(&settings.passes[at], settings) else { continue };
                let flow = &self.entries[entry].flow;
                for index in flow.indices.iter().filter(|it| it.buffer == list) {
                    if guesses_passes && index.is_own() {
                        settings.passes[at].threads = Threads::Elements { of: list.to_owned() };
                    }
                    let bounds = flow.bounds.iter().filter(|(bound, other)| {
                        !other.is_disjoint(&index.sources) && !settings.values.contains_key(bound)
                    });
                    for (bound, _) in bounds {
                        settings
                            .inputs
                            .entry(bound.clone())
                            .or_insert(Input::ElementCount { of: list.to_owned() });
                    }
                }
            }
        }
    }
}

fn is_rest_length(member: &BufferMember) -> bool {
    (member.lanes.scalar, member.lanes.width) == (ScalarKind::Float, 1)
        && has_word(&member.path, "rest length len distance dist")
        && !has_word(&member.path, BREAKING)
}
