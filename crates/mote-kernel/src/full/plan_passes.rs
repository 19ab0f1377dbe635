//! Resolves a full kernel's passes: their threads, their bindings, and what is cleared or swapped around them.

use std::collections::BTreeSet;

use mote_effect::{Fault, FieldPath, Pass, Threads, When};

use super::plan::{Extent, List, PassBinding, PlannedPass, Planner, field, grid_size, unknown};
use super::{Count, EntryPoint};

impl Planner<'_> {
    pub(super) fn passes(&mut self) -> Result<Vec<PlannedPass>, Fault> {
        let mut cleared = Vec::new();
        let planned = self
            .settings
            .passes
            .iter()
            .enumerate()
            .map(|(index, pass)| self.pass(pass, &field("passes").then(index), &mut cleared));
        let mut passes: Vec<PlannedPass> = planned.collect::<Result<_, _>>()?;
        // A ping-pong list is cleared only when its back buffer is about to be written.
        for pass in &mut passes {
            pass.clears.retain(|bound| bound.is_spare || !self.stores[bound.store].is_doubled);
        }
        passes.sort_by_key(|pass| !pass.at_reset);
        Ok(passes)
    }

    fn only_displays(&self, entry: &EntryPoint) -> bool {
        let buffers = 0..self.full.buffers.len();
        let is_read = |store| {
            let mut names = buffers.clone().filter(|&it| self.store_of[it] == store);
            names.any(|name| self.full.passes(self.settings).any(|(_, it)| it.reads(name)))
        };
        let mut written = entry.uses.iter().filter(|it| it.is_written);
        written.clone().next().is_some()
            && written.all(|it| {
                self.full.buffers[it.buffer].is_texture() && !is_read(self.store_of[it.buffer])
            })
    }

    /// `cleared` holds the lists that an earlier pass of the step adds to.
    fn pass(
        &mut self,
        pass: &Pass,
        place: &FieldPath,
        cleared: &mut Vec<usize>,
    ) -> Result<PlannedPass, Fault> {
        let entries = &self.full.entries;
        let index = self.full.entry_of(pass, self.settings);
        let index = index.ok_or_else(|| {
            unknown(
                place.then("entry"),
                "entry point",
                &pass.entry,
                &self.full.entry_names(pass, self.settings),
            )
        })?;
        let (entry, at_reset) = (&entries[index], pass.when == When::AtReset);
        let extent = match pass.threads {
            Threads::Capacity => Extent::Threads(self.settings.capacity),
            Threads::Exactly { count } => Extent::Threads(count),
            Threads::SpawnCount => Extent::Counted(Count::Spawn),
            Threads::Counter { ref of } => {
                Extent::Counted(Count::Counter(self.list(of, place.then("threads"))?))
            }
            Threads::Grid { width, height } => {
                Extent::Grid(grid_size(self.settings.capacity, width, height))
            }
            Threads::Texels { ref of } => Extent::Grid(self.size_of(of, place.then("threads"))?),
            Threads::Elements { ref of } => Extent::Threads(
                self.stores[self.store_of[self.buffer(of, place.then("threads"))?]].length,
            ),
            Threads::Groups { x, y, z } => Extent::Groups([x, y, z]),
        };
        let groups = extent.groups(entry.group_size).into_iter().flatten();
        if groups.chain([entry.group_threads()]).map(f64::from).product::<f64>() > 1e9 {
            return Err(Fault::new(
                place.then("threads"),
                "a pass may run at most a billion threads",
            ));
        }
        // A spawn pass writes only some slots, so it cannot make a whole new state.
        let is_whole = extent != Extent::Counted(Count::Spawn);
        let swapped = self
            .pairs
            .iter()
            .filter(|pair| is_whole && pair.iter().all(|&buffer| entry.touches(buffer)));
        let spares: Vec<usize> = swapped.map(|&[_, write]| write).collect();
        let swaps: BTreeSet<usize> = spares.iter().map(|&buffer| self.store_of[buffer]).collect();
        let swaps = Vec::from_iter(swaps);
        swaps.iter().for_each(|&store| self.stores[store].is_doubled = true);
        let copied = self.settings.ping_pong.iter().flatten().zip(&self.pairs);
        let copied = copied.filter(|(pair, [_, write])| pair.copy_first && spares.contains(write));
        let copies = copied.map(|(_, &[_, write])| self.store_of[write]).collect();
        let (mut bindings, mut clears) = (Vec::new(), Vec::new());
        for own in &entry.uses {
            let (store, is_spare) = (self.store_of[own.buffer], spares.contains(&own.buffer));
            let bound = PassBinding { store, is_counter: own.is_counter, is_spare };
            bindings.push(bound);
            match &mut self.stores[store].list {
                _ if !(own.is_counter && own.is_written && entry.writes(own.buffer)) => {}
                List::Dead { is_rebuilt: true, .. } if !(at_reset || cleared.contains(&store)) => {
                    cleared.push(store);
                    clears.push(bound);
                }
                List::Dead { starts_full, .. } => *starts_full &= !at_reset,
                List::Alive if is_spare || !(at_reset || cleared.contains(&store)) => {
                    cleared.push(store);
                    clears.push(bound);
                }
                _ => {}
            }
        }
        let (sorts, constants) = (self.sorts_after(pass, place)?, Vec::new());
        let written =
            entry.uses.iter().filter(|it| it.is_written).map(|it| self.store_of[it.buffer]);
        let clamps = written
            .filter_map(|store| self.clamped.iter().find(|it| it.0 == store).copied())
            .collect();
        let only_displays = self.only_displays(entry);
        Ok(PlannedPass {
            entry: index,
            at_reset,
            only_displays,
            extent,
            bindings,
            clears,
            swaps,
            copies,
            clamps,
            constants,
            sorts,
        })
    }
}
