//! Remembers how far an instance was thinned, so that what it left out is refilled when the camera returns.

use crate::compile::Refill;

/// The density that acts follows the requested one in steps of this size, which bounds the history.
const RESOLUTION: f64 = 1.0 / 64.0;

/// A rise refills every earlier stretch up to the new density. So what is left falls with time, and is a stack.
#[derive(Clone, Debug, Default)]
pub(super) struct DensityHistory {
    /// The first step of each stretch whose density is below 1, with that density. The last is under way.
    stretches: Vec<(u64, f64)>,
}

impl DensityHistory {
    /// The share of the births that is kept now.
    pub fn density(&self) -> f64 {
        self.stretches.last().map_or(1.0, |(_, density)| *density)
    }

    /// For how many steps before `step` the density has been 0.
    pub fn steps_asleep(&self, step: u64) -> u64 {
        let sleep = self.stretches.last().filter(|(_, density)| *density == 0.0);
        sleep.map_or(0, |(first, _)| step - first)
    }

    /// Whether the next step would act on `requested`.
    pub fn would_change(&self, requested: f64) -> bool {
        let current = self.density();
        let is_at_an_end = [current, requested].iter().any(|it| *it == 0.0 || *it == 1.0);
        requested != current && (is_at_an_end || (requested - current).abs() >= RESOLUTION)
    }

    /// Acts on `requested` from `step` on. Gives the refills that this calls for, the oldest first.
    pub fn update(&mut self, step: u64, requested: f64) -> Vec<Refill> {
        let (mut refills, mut end) = (Vec::new(), step);
        if !self.would_change(requested) {
            return refills;
        }
        while let Some((first, had)) = self.stretches.pop_if(|(_, had)| *had < requested) {
            refills.insert(0, Refill { steps: first..end, densities: [had, requested] });
            end = first;
        }
        if requested < self.density() {
            self.stretches.push((end, requested));
        }
        refills
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(5),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn each_step_ends_with_the_highest_density_since(eighths in prop::collection::vec(0..=8u8, 1..40)) {
            let (mut history, mut given) = (DensityHistory::default(), Vec::new());
            let densities: Vec<_> = eighths.into_iter().map(|it| f64::from(it) / 8.0).collect();
            for (step, density) in densities.iter().enumerate() {
                for Refill { steps, densities: [had, wanted] } in history.update(step as u64, *density) {
                    for earlier in steps {
                        prop_assert_eq!(std::mem::replace(&mut given[earlier as usize], wanted), had);
                    }
                }
                given.push(history.density());
            }
            let highest_since = |step: usize| densities[step..].iter().copied().fold(0.0, f64::max);
            prop_assert_eq!(given, (0..densities.len()).map(highest_since).collect::<Vec<_>>());
        }
    }
}
