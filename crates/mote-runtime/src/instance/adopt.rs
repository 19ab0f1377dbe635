//! Matches an instance's runs to a new or edited effect.

use std::sync::Arc;

use super::{Instance, Run};
use crate::{
    loading::LoadedEmitter,
    memory::{Heap, HeapFull, Pool, Table, Uploader},
    records::{self, RUN_ADOPTING},
};

/// Hands out the runs' serial numbers and tallies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    next_serial: u64,
    tallies: u32,
    free_tallies: Vec<u32>,
}

impl Roster {
    /// How many tallies the GPU must have room for.
    pub fn tallies(&self) -> u32 {
        self.tallies
    }

    /// The most runs whose records fit in one storage binding.
    pub fn max_runs(device: &wgpu::Device) -> usize {
        Table::most_bytes(device) as usize / size_of::<records::Run>()
    }

    fn runs(&self) -> usize {
        self.tallies as usize - self.free_tallies.len()
    }

    fn enlist(&mut self, emitter: &Arc<LoadedEmitter>) -> Run {
        let tally = self.free_tallies.pop().unwrap_or(self.tallies);
        self.tallies = self.tallies.max(tally + 1);
        self.next_serial += 1;
        Run::new(self.next_serial, tally, emitter.clone())
    }

    pub fn dismiss(&mut self, pool: &mut Pool, mut run: Run) {
        pool.release_all(&mut run.holding, 0);
        self.free_tallies.push(run.tally);
    }
}

/// What an instance needs of the engine to change its effect.
pub(crate) struct Adoption<'a> {
    pub pool: &'a mut Pool,
    pub roster: &'a mut Roster,
    pub heap: &'a mut Heap,
    pub uploader: &'a mut Uploader,
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The rows that runs with new streams will take beyond their old ones. `None` if there are no such runs.
    pub added_rows: Option<u64>,
}

impl Instance {
    pub(crate) fn has_changed(&self) -> bool {
        self.incoming.is_some() || self.clears
    }

    /// If the device has no room for the new effect, the old one plays on.
    pub(crate) fn adopt(&mut self, engine: &mut Adoption<'_>) -> Result<(), HeapFull> {
        let effect = self.incoming.take().unwrap_or_else(|| self.effect.clone());
        let most_runs = Roster::max_runs(&engine.uploader.device);
        if engine.roster.runs() - self.runs.len() + effect.emitters.len() > most_runs {
            return Err(HeapFull);
        }
        let mut place = |blob| engine.heap.place(engine.uploader, engine.encoder, blob);
        let mut places = Vec::new();
        for emitter in &effect.emitters {
            let links = emitter.links.iter().map(|link| place(&link.settings));
            places.push((links.collect::<Result<Vec<_>, _>>()?, place(&emitter.settings)?));
        }

        let mut old: Vec<_> = self.runs.drain(..).map(Some).collect();
        let mut kept: Vec<Option<Run>> = vec![None; effect.emitters.len()];
        // A renamed emitter is known by its seed.
        type Same = fn(&LoadedEmitter, &LoadedEmitter) -> bool;
        let tests: [Same; 2] = [|a, b| a.name == b.name, |a, b| a.seed == b.seed];
        for same in tests.into_iter().filter(|_| !self.clears) {
            for (index, emitter) in effect.emitters.iter().enumerate() {
                // An emitter is most often where it was.
                let mut candidates =
                    (index.min(old.len())..old.len()).chain(0..index.min(old.len()));
                if kept[index].is_none() {
                    kept[index] =
                        candidates.find_map(|at| old[at].take_if(|it| same(&it.emitter, emitter)));
                }
            }
        }
        old.into_iter().flatten().for_each(|run| engine.roster.dismiss(engine.pool, run));

        for ((emitter, kept), (links, settings)) in effect.emitters.iter().zip(kept).zip(places) {
            let run = kept.and_then(|run| engine.carry_over(run, emitter));
            let mut run = run.unwrap_or_else(|| engine.roster.enlist(emitter));
            (run.emitter, run.links, run.settings) = (emitter.clone(), links, settings);
            self.runs.push(run);
        }
        (self.effect, self.clears) = (effect, false);
        Ok(())
    }
}

impl Adoption<'_> {
    /// `None` if the run's particles cannot live on under `emitter`.
    fn carry_over(&mut self, mut run: Run, emitter: &LoadedEmitter) -> Option<Run> {
        let added = emitter.streams.count.saturating_sub(run.holding.streams());
        let added_rows =
            self.added_rows.unwrap_or(0) + u64::from(added) * u64::from(run.holding.pages());
        let continues = match (&emitter.full, &run.emitter.full) {
            (Some(new), Some(old)) => new.continues(old),
            (new, old) => new.is_none() && old.is_none(),
        };
        if run.emitter.local != emitter.local || !continues || !self.pool.could_hold(added_rows) {
            self.roster.dismiss(self.pool, run);
            return None;
        }
        if run.emitter.streams != emitter.streams {
            (run.needs_new_streams, self.added_rows) = (true, Some(added_rows));
            run.flags |= RUN_ADOPTING;
        }
        Some(run)
    }
}
