//! Earlier states of the simulation, evenly spread over the time that has been played.

use std::collections::BTreeMap;

use mote_runtime::{
    Engine,
    authoring::{Checkpoint, EngineExt, ScenePlayer},
};

const FIRST_SPACING: u64 = 30;
const MAX_CHECKPOINTS: usize = 256;

pub(super) struct Checkpoints {
    budget_bytes: u64,
    /// In steps. It doubles whenever the budget is spent.
    spacing: u64,
    by_step: BTreeMap<u64, (Checkpoint, ScenePlayer)>,
}

impl Checkpoints {
    pub fn new(budget_bytes: u64) -> Self {
        Self { budget_bytes, spacing: FIRST_SPACING, by_step: BTreeMap::new() }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.budget_bytes);
    }

    pub fn bytes(&self) -> u64 {
        self.by_step.values().map(|(checkpoint, _)| checkpoint.bytes()).sum()
    }

    /// The latest one from which at least a step leads to `step`, so that fresh figures are reported.
    pub fn before(&self, step: u64) -> Option<(u64, &(Checkpoint, ScenePlayer))> {
        self.by_step.range(..step).next_back().map(|(step, checkpoint)| (*step, checkpoint))
    }

    /// Keeps the engine's state, which is that of `step`, if no other is near.
    pub fn offer(
        &mut self,
        engine: &Engine,
        scene: &ScenePlayer,
        encoder: &mut wgpu::CommandEncoder,
        step: u64,
    ) {
        let stretch = step / self.spacing * self.spacing;
        let is_covered = self.by_step.range(stretch..stretch + self.spacing).next().is_some();
        if self.budget_bytes == 0 || is_covered || engine.checkpoint_bytes() > self.budget_bytes / 2
        {
            return;
        }
        self.by_step.insert(step, (engine.checkpoint(encoder), scene.clone()));
        while self.by_step.len() > 1
            && (self.bytes() > self.budget_bytes || self.by_step.len() > MAX_CHECKPOINTS)
        {
            self.spacing *= 2;
            let mut last = None;
            self.by_step
                .retain(|step, _| last.replace(step / self.spacing) != Some(step / self.spacing));
        }
    }
}
