//! Guesses what a host program put in the buffers that all particles share: settings, fields, meshes and lists.

use mote_effect::Start;

use super::StartGuesser;
use super::values::{by_name, field_by_name, is_table_of_weights, setting_by_name, table_by_name};
use crate::full::{aliases::Aliases, buffers::BufferMember, roles::Role};
use crate::names::has_word;

impl StartGuesser<'_> {
    /// For a member of a buffer that the particles share: their settings, or a vector field.
    pub(super) fn shared_value(&self, index: usize, member: &BufferMember) -> Option<Start> {
        let (full, buffer) = (self.full, &self.full.buffers[index]);
        let name = &full.name_in(self.main, index, member);
        let own = if member.path.is_empty() { &buffer.name } else { &member.path };
        let position = Aliases::position(self.settings);
        let mut indices = self.flows.iter().flat_map(|(flow, _)| &flow.indices);
        let is_field = !full.is_written(index)
            && indices.any(|it| it.buffer == buffer.name && position.are_in(&it.sources));
        if let Some(value) = field_by_name(own, member).filter(|_| is_field && self.is_host) {
            return Some(value);
        }
        if let Some(value) = self.mesh_value(index, member) {
            return Some(value);
        }
        // How each kind of particle draws or repels each other kind.
        if self.is_host && !full.is_written(index) && is_table_of_weights(own, member) {
            return Some(Start::Range { min: -1.0, max: 1.0 });
        }
        let by_name = match buffer.holds_structs() {
            // In a buffer that no pass writes, what is assigned is a particle's member of the same name.
            _ if full.is_written(index)
                && self.is_assigned(name)
                && (buffer.holds_structs() || buffer.holds_integers()) =>
            {
                return None;
            }
            true => full
                .particle_count(own, self.main, self.settings)
                .or_else(|| setting_by_name(own, member, &self.flows)),
            false if self.is_host && !self.is_set(name, true) && !buffer.holds_integers() => {
                by_name(own, member, &self.place)
            }
            false => table_by_name(own, member).filter(|_| full.is_from_host(index, self.settings)),
        };
        by_name.or_else(|| self.constant_by_use(buffer.source_name(member), member))
    }

    /// For a mesh or a cloud of points that particles are born on or drawn to. The emitter's shape stands in for it.
    pub(super) fn mesh_value(&self, index: usize, member: &BufferMember) -> Option<Start> {
        let (full, buffer) = (self.full, &self.full.buffers[index]);
        let name = buffer.source_name(member);
        // A loop visits attractors or colliders, of which there are few.
        let is_picked = self.flows.iter().flat_map(|it| &it.0.indices).any(|it| {
            it.buffer == buffer.name
                && it.sources.iter().any(|it| it.varies() && it.uniform().is_none())
        });
        let moves = Aliases::motion(self.settings).iter().any(|motion| {
            let mut sources = self.flows.iter().flat_map(|(flow, _)| motion.assignments(flow));
            motion.has(name) || sources.any(|it| self.aliases(name).are_in(it))
        });
        let is_mesh = has_word(&buffer.name, "vertex vertices verts mesh triangle triangles")
            || (moves && has_word(&buffer.name, "point points target targets positions"));
        (is_picked && is_mesh && Role::Place.accepts(member)).then_some(())?;
        full.is_from_host(index, self.settings).then_some(())?;
        match name {
            _ if has_word(name, "normal normals") => Some(Start::Heading),
            _ if has_word(
                name,
                "uv uvs color colors colour tangent tangents velocity velocities",
            ) =>
            {
                None
            }
            _ => Some(Start::Scattered),
        }
    }

    /// For a list of the edges or the triangles of cloth.
    pub(super) fn link_value(&self, index: usize, member: &BufferMember) -> Option<Start> {
        let is_cloth = self.is_host && matches!(self.place, Start::Sheet { .. });
        is_cloth.then(|| self.full.link_start(index, member, self.settings))?
    }

    /// For a list of slots or its length, which a pass of another file would have kept.
    pub(super) fn list_value(&self, index: usize, member: &BufferMember) -> Option<Start> {
        let (full, buffer) = (self.full, &self.full.buffers[index]);
        // A list that a pass only shuffles must start with each slot once.
        let is_only_shuffled = buffer.holds_indices()
            && !buffer.has_counter
            && full.is_written(index)
            && self.flows.iter().all(|(flow, _)| !self.aliases(&buffer.name).are_set(flow));
        if full.slot_member(index) == Some(member)
            && (is_only_shuffled || full.is_filled_elsewhere(index))
        {
            return Some(Start::Index);
        }
        let is_setting = full.is_from_host(index, self.settings);
        let is_count = (self.is_host || is_setting) && full.bounds_threads(buffer, member);
        (is_count && !full.is_parallel(index, self.settings) && index != self.main)
            .then_some(Start::Capacity)
    }
}
