//! Guesses the length of the buffers that the passes index beyond the capacity.

use mote_effect::FullKernel;
use naga::ScalarKind;

use super::{
    Full,
    aliases::Aliases,
    buffers::BufferMember,
    data_flow::Index,
    guess_cells::USUAL_CELLS,
    guess_threads::number_in,
    tracer::{Source, Sources, is_own_index},
};
use crate::uniforms::UniformLayout;

/// The most that a guess spends on a table whose number of rows is unknown.
const MAX_TABLE_BYTES: f64 = (32 << 20) as f64;
/// The most that it spends on a run of elements for each particle. Every GPU can bind as much.
const MAX_BYTES: f64 = (120 << 20) as f64;

impl Full {
    /// Room for a run of elements for each particle, as in `id * 8 + i`, or for each cell, as in `cell * 32 + i`.
    pub(super) fn guess_lengths(&self, settings: &mut FullKernel, uniforms: &UniformLayout) {
        let (flows, capacity) = (self.flows(settings), f64::from(settings.capacity));
        let position = Aliases::position(settings);
        // A particle may keep the number of its cell.
        let main =
            self.main_buffer(settings).map(|it| &self.buffers[it].members[..]).unwrap_or_default();
        let is_cell = |member: &&BufferMember| {
            let mut stores = flows.iter().flat_map(|(flow, _)| flow.assignments_to(&member.path));
            member.lanes.scalar != ScalarKind::Float
                && stores.any(|it| position.are_in(&it.sources))
        };
        let cell_members: Vec<_> =
            main.iter().filter(is_cell).map(|it| Aliases::one(&it.path)).collect();
        let is_of_position = |sources: &Sources| {
            position.are_in(sources) || cell_members.iter().any(|it| it.are_in(sources))
        };
        let cells = f64::from(settings.lengths.values().copied().max().unwrap_or(USUAL_CELLS));
        let mut found = Vec::new();
        for (at, buffer) in self.buffers.iter().enumerate() {
            let names = Aliases::new(Some(&buffer.name), settings);
            let mut sorts = settings.passes.iter().flat_map(|pass| &pass.sorts);
            let is_settled = settings.lengths.keys().any(|it| names.has(it))
                || flows.iter().flat_map(|it| &it.0.measured).any(|it| names.has(it))
                || sorts.any(|it| names.has(&it.starts));
            if is_settled
                || self.lists_links(&buffer.name, settings)
                || buffer.is_texture()
                || buffer.has_counter
                || self.holds_particles(at, settings)
            {
                continue;
            }
            let stride = f64::from(buffer.stride.max(1));
            let needed = |index: &Index| {
                let is_in_rows = index.sources.iter().any(|it| matches!(it, Source::Thread(1 | 2)));
                let scales = |wanted: &dyn Fn(&Sources) -> bool| {
                    let scales = index.scales.iter().filter(|it| wanted(&it.1));
                    let values =
                        scales.map(|it| it.0.evaluate(&|name| number_in(name, settings, uniforms)));
                    let mut values: Vec<f64> = values.map(Option::unwrap_or_default).collect();
                    values.sort_by(f64::total_cmp);
                    values.dedup();
                    values
                };
                let for_cells = match *scales(&is_of_position) {
                    [lowest, ..] if lowest <= 0.0 => 0.0,
                    // The last side of a grid is taken to be at most twice the one before.
                    [.., row, slice] => slice * 2.0 * slice / row,
                    [scale] => cells * scale,
                    [] => 0.0,
                };
                let for_particles = scales(&|it| {
                    is_own_index(it) && it.contains(&Source::Thread(0)) && !is_in_rows
                })
                .pop()
                .unwrap_or(0.0)
                    * capacity;
                for_cells.min(MAX_TABLE_BYTES / stride).max(for_particles)
            };
            let indices =
                flows.iter().flat_map(|it| &it.0.indices).filter(|it| names.has(&it.buffer));
            let length = indices.map(needed).fold(0.0, f64::max).min(MAX_BYTES / stride);
            found.extend((length > capacity).then(|| (buffer.name.clone(), length as u32)));
        }
        settings.lengths.extend(found);
    }
}
