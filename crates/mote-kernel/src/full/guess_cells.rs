//! Guesses the length of the buffers that are grids of cells, which has nothing to do with the capacity.

use mote_effect::{FullKernel, Pass, Threads};

use super::Full;
use super::aliases::Aliases;
use super::guess_threads::number_in;
use super::tracer::Source;
use crate::uniforms::UniformLayout;

/// The cells of a grid that nothing gives the size of: 64³, or 512².
const USUAL_CELLS: u32 = 1 << 18;
const MAX_CELLS: f64 = (1 << 24) as f64;

impl Full {
    /// A grid is a buffer that is indexed by a position, and that has a pass of its own, such as one that clears it.
    pub(super) fn guess_cell_counts(&self, settings: &mut FullKernel, uniforms: &UniformLayout) {
        let position = Aliases::new(settings.particles.position.as_deref(), settings);
        let particles = Aliases::new(settings.particles.buffer.as_deref(), settings);
        let is_grid = |name: &String| {
            let names = Aliases::new(Some(name), settings);
            let mut indices = self.entries.iter().flat_map(|entry| &entry.flow.indices);
            self.buffer_named(name).is_some_and(|it| self.buffers[it].holds_integers())
                && !particles.has(name)
                && indices.any(|it| names.has(&it.buffer) && position.are_in(&it.sources))
        };
        let grids_of = |pass: &Pass| {
            let flow = &self.entries[self.entry_of(pass, settings)?].flow;
            let own = flow.indices.iter().filter(|it| it.is_own());
            let grids: Vec<String> = own.map(|it| it.buffer.clone()).collect();
            let mut bounds = flow.operands.thread_bounds.iter().filter_map(Source::uniform);
            let cells = match bounds.next() {
                Some(bound) => number_in(bound, settings, uniforms)
                    .filter(|it| (1.0..=MAX_CELLS).contains(it))?
                    as u32,
                None => USUAL_CELLS.max(settings.capacity),
            };
            let cells =
                grids.iter().find_map(|it| settings.lengths.get(it)).map_or(cells, |it| *it);
            let is_over_grids = !grids.is_empty() && grids.iter().all(is_grid);
            (pass.threads == Threads::Capacity && is_over_grids).then_some((grids, cells))
        };
        let found: Vec<_> = settings.passes.iter().map(grids_of).collect();
        for (pass, found) in settings.passes.iter_mut().zip(found) {
            let Some((grids, cells)) = found else { continue };
            pass.threads = Threads::Exactly { count: cells };
            grids.into_iter().for_each(|grid| _ = settings.lengths.entry(grid).or_insert(cells));
        }
    }
}
