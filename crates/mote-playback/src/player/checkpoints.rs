//! Earlier states of the simulation, evenly spread over the time that has been played.

use std::{collections::BTreeMap, ops::RangeInclusive};

const FIRST_SPACING: u64 = 30;
const MAX_CHECKPOINTS: usize = 256;
/// The budget grows, within its range, until it holds this many of the largest state.
const WANTED_CHECKPOINTS: u64 = 16;

pub(super) struct Checkpoints<T> {
    /// In bytes.
    budget_range: RangeInclusive<u64>,
    largest_bytes: u64,
    /// In steps. It doubles whenever the budget is spent.
    spacing: u64,
    /// Each with its size in bytes.
    by_step: BTreeMap<u64, (T, u64)>,
}

impl<T> Checkpoints<T> {
    pub fn new(budget_range: RangeInclusive<u64>) -> Self {
        Self { budget_range, largest_bytes: 0, spacing: FIRST_SPACING, by_step: BTreeMap::new() }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.budget_range.clone());
    }

    pub fn bytes(&self) -> u64 {
        self.by_step.values().map(|(_, bytes)| bytes).sum()
    }

    fn budget_bytes(&self) -> u64 {
        let wanted = self.largest_bytes.saturating_mul(WANTED_CHECKPOINTS);
        wanted.max(*self.budget_range.start()).min(*self.budget_range.end())
    }

    /// The latest one from which at least a step leads to `step`, so that fresh figures are reported.
    pub fn before(&self, step: u64) -> Option<(u64, &T)> {
        self.by_step.range(..step).next_back().map(|(step, (state, _))| (*step, state))
    }

    fn is_covered(&self, step: u64) -> bool {
        let stretch = step / self.spacing * self.spacing;
        self.by_step.range(stretch..stretch + self.spacing).next().is_some()
    }

    /// Keeps the state of `step`, if no other is near. `copy` gives `None` if the GPU has no memory for it.
    pub fn offer(
        &mut self,
        step: u64,
        size: impl FnOnce() -> u64,
        copy: impl FnOnce() -> Option<T>,
    ) {
        if *self.budget_range.end() == 0 || self.is_covered(step) {
            return;
        }
        let bytes = size();
        if bytes > self.budget_range.end() / 2 {
            return;
        }
        self.largest_bytes = self.largest_bytes.max(bytes);
        self.thin_out(bytes);
        if self.is_covered(step) || self.bytes() + bytes > self.budget_bytes() {
            return;
        }
        if let Some(state) = copy() {
            self.by_step.insert(step, (state, bytes));
        } else {
            // Half is given back, since the simulation and the viewport need memory too.
            let most = self.bytes() / 2;
            self.budget_range = most.min(*self.budget_range.start())..=most;
            self.thin_out(0);
        }
    }

    /// Drops every other checkpoint until there is room for one more of `bytes`, or only one is left.
    fn thin_out(&mut self, bytes: u64) {
        while self.by_step.len() > 1
            && (self.bytes() + bytes > self.budget_bytes() || self.by_step.len() >= MAX_CHECKPOINTS)
        {
            self.spacing *= 2;
            let mut last = None;
            self.by_step
                .retain(|step, _| last.replace(step / self.spacing) != Some(step / self.spacing));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Player, *};

    /// The gas and the velocity of a 256³ fluid.
    const LARGE_GRID: u64 = 16 * 258 * 258 * 258;

    /// Plays 10 s on a GPU with `free` bytes, and counts the copies that it refuses.
    fn played(bytes: u64, free: u64) -> (Checkpoints<()>, u32) {
        let (mut checkpoints, mut refusals) = (Checkpoints::new(Player::CHECKPOINT_BYTES), 0);
        for step in 1..=600 {
            let fits = checkpoints.bytes() + bytes <= free;
            let copy = || {
                refusals += u32::from(!fits);
                fits.then_some(())
            };
            checkpoints.offer(step, || bytes, copy);
            assert!(checkpoints.bytes() <= *Player::CHECKPOINT_BYTES.end());
        }
        (checkpoints, refusals)
    }

    fn longest_replay(checkpoints: &Checkpoints<()>) -> u64 {
        let replay = |step| step - checkpoints.before(step).map_or(0, |(start, ())| start);
        (1..=600).map(replay).max().unwrap()
    }

    #[test]
    fn the_editors_budget_grows_for_a_large_grid_and_for_nothing_smaller() {
        assert_eq!(longest_replay(&played(LARGE_GRID, u64::MAX).0), 60);
        let (small, _) = played(30 << 20, u64::MAX);
        assert!(small.bytes() <= *Player::CHECKPOINT_BYTES.start());
        assert_eq!(longest_replay(&small), 60);
        assert_eq!(played(8 * LARGE_GRID, u64::MAX).0.bytes(), 0);
    }

    #[test]
    fn a_gpu_that_runs_out_of_memory_gets_half_back_and_is_not_asked_again() {
        let (checkpoints, refusals) = played(LARGE_GRID, 8 * LARGE_GRID);
        assert_eq!(refusals, 1);
        assert!((2 * LARGE_GRID..=4 * LARGE_GRID).contains(&checkpoints.bytes()));
        assert_eq!(played(LARGE_GRID, 0).1, 1);
    }
}
