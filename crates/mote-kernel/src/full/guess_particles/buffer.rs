//! Guesses which buffer holds the particles.

use mote_effect::{FullKernel, PingPong};

use super::vector_name;
use crate::full::{
    Full,
    aliases::Aliases,
    buffers::BufferMember,
    roles::{COLOR, POSITION, Role, VELOCITY},
};
use crate::names::has_word;

/// Words for a buffer that is made from the particles, or for a population that they give birth to.
const SECONDARY: &str = "white foam spray bubble bubbles debug mesh sorted sort";

impl Full {
    pub(super) fn guess_buffer(&self, position: Option<&str>, pairs: &[PingPong]) -> Option<usize> {
        if let Some(first) = position.and_then(|it| self.buffer_named(it.split_once(',')?.0)) {
            return Some(first);
        }
        let has_translation = |index: usize| {
            self.buffers[index].matrix_parts.iter().any(|part| self.is_translation(index, part))
        };
        // With no telling name, a vector that is added to in each step is a position.
        let is_moved = |index: usize| {
            let buffer = &self.buffers[index];
            let places = buffer.members.iter().chain(&buffer.spanning_vector);
            let places = places.filter(|it| Role::Place.accepts(it) && !buffer.is_texture());
            let mut names =
                places.map(|it| Aliases::new(Some(buffer.source_name(it)), &FullKernel::default()));
            names.any(|name| self.all_flows().any(|flow| name.are_advanced(flow)))
        };
        let score = |&index: &usize| {
            let buffer = &self.buffers[index];
            let is_position = |member: &BufferMember| {
                let name = if member.path.is_empty() { &buffer.name } else { &member.path };
                match position {
                    Some(given) => buffer.member(given).is_some(),
                    None => {
                        let is_fixed = has_word(name, "spawn start initial original rest target");
                        Role::Place.accepts(member)
                            && has_word(vector_name(name), POSITION)
                            && !is_fixed
                    }
                }
            };
            let is_filled =
                self.is_written(index) || pairs.iter().any(|pair| pair.read == buffer.name);
            let is_named = has_word(&buffer.name, "particle particles");
            let has_position =
                buffer.members.iter().chain(&buffer.split_vectors()).any(is_position);
            let in_matrix = has_translation(index) && !has_position;
            let is_plain = !buffer.holds_structs()
                && !has_word(&buffer.name, VELOCITY)
                && !has_word(&buffer.name, COLOR)
                && !has_word(
                    &buffer.name,
                    "force forces acceleration accelerations direction directions",
                );
            // A buffer that no pass changes, such as one of attractors, comes after one that moves.
            let is_simulated = is_filled
                && (has_position || in_matrix || ((is_named || is_plain) && is_moved(index)));
            let is_fixed_position = has_word(&buffer.name, POSITION)
                || buffer.members.iter().any(|it| has_word(&it.path, POSITION));
            let is_only_result = (0..self.buffers.len())
                .all(|it| it == index || !self.is_written(it))
                && is_filled
                && !buffer.holds_structs()
                && !buffer.is_texture()
                && !(has_word(&buffer.name, COLOR) || has_word(&buffer.name, VELOCITY));
            let is_likely = has_position
                || in_matrix
                || is_named
                || is_fixed_position
                || is_moved(index)
                || is_only_result;
            let is_primary = !has_word(&buffer.name, SECONDARY)
                && buffer
                    .spanning_vector
                    .iter()
                    .all(|it| !has_word(vector_name(&it.path), VELOCITY));
            let order = (buffer.members.len(), usize::MAX - index);
            (
                is_likely,
                is_simulated,
                is_primary,
                has_position,
                in_matrix,
                is_filled,
                is_named,
                order,
            )
        };
        let has_place = |&index: &usize| {
            self.buffers[index].members.iter().any(|member| Role::Place.accepts(member))
                || has_translation(index)
                || !self.buffers[index].split_vectors().is_empty()
        };
        (0..self.buffers.len()).filter(has_place).max_by_key(score).filter(|best| score(best).0)
    }
}
