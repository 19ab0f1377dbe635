//! Level of detail: the share of births that a distant instance keeps, and the refill when it comes closer.

use std::ops::Range;

use super::{
    EmissionState, Schedule, Source, SourceState,
    requests::{BirthSink, ONE_BIRTH, Thinner, fixed_rate},
};
use crate::clock::{self, STEP, Ticks};

/// Thinning never takes a source of births below this many living particles.
const FEW_PARTICLES: f64 = 24.0;
/// Births that cannot be refilled later are thinned only if they live no longer than this, in seconds.
const SHORT_LIFE: f64 = 4.0;
/// A refill follows a rate's curve in this many pieces.
const REFILL_PIECES: u64 = 32;

/// Earlier steps whose births were thinned more than the camera's distance now calls for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Refill {
    pub steps: Range<u64>,
    /// The density that they have had, and the one to bring them up to.
    pub densities: [f64; 2],
}

impl Schedule {
    /// The share of a source's births that are kept at an instance's `density`. `amount` is its rate or count.
    pub(super) fn share(
        &self,
        source: &Source,
        amount: f64,
        [lifetime, horizon]: [f64; 2],
        density: f64,
    ) -> f64 {
        if density >= 1.0 || density == 0.0 {
            return density;
        }
        let (alive, can_refill) = match source {
            Source::Stream { .. } => (amount * lifetime, self.takes_ages),
            Source::Burst(burst) => {
                let at_once = lifetime / clock::seconds(burst.period as Ticks).max(1e-9);
                let cycles = (burst.all_waves as f64 / burst.waves as f64).min(at_once).max(1.0);
                (amount * cycles, self.takes_ages)
            }
            Source::Distance => (amount * lifetime, false),
            Source::Trigger { .. } | Source::Parent => (amount, false),
        };
        if !self.thins || (!can_refill && horizon > SHORT_LIFE) {
            return 1.0;
        }
        density.max((FEW_PARTICLES / alive).min(1.0))
    }

    /// Adds, with their true ages, the births that thinning left out and that would still matter `now`.
    #[cold]
    pub(super) fn refill(
        &self,
        state: &mut EmissionState,
        refill: &Refill,
        now: Ticks,
        sink: &mut BirthSink<'_>,
    ) {
        let oldest = now.saturating_sub(self.horizon(state));
        // Step n holds the times after the end of step n - 1, up to and including its own.
        let [first, end] = [refill.steps.start, refill.steps.end]
            .map(|step| (step * STEP + 1).saturating_sub(STEP));
        let lifetimes = [f64::from(state.lifetime), self.horizon_seconds(state)];
        for (source, SourceState { amount, phase, remainder }) in
            self.sources.iter().zip(&mut state.sources)
        {
            let [had, wanted] =
                refill.densities.map(|density| self.share(source, *amount, lifetimes, density));
            let mut thinner = Thinner { sink, remainder, share: wanted - had };
            match source {
                Source::Burst(burst)
                    if now >= self.start && (self.takes_ages || !self.is_endless()) =>
                {
                    let [from, to] =
                        [first.max(oldest), end].map(|time| time.saturating_sub(self.start));
                    burst.births(*amount, from..to.max(from), now - self.start, &mut thinner);
                }
                Source::Stream { over_time, period } if self.takes_ages => {
                    let to = end.saturating_sub(1).min(self.end);
                    let missed = first.saturating_sub(1).max(self.start).min(to);
                    let from = oldest.clamp(missed, to);
                    // A stream that slept has not gathered its births. One that was only thinned has.
                    let mut spare_phase = ONE_BIRTH / 2;
                    let phase = if had == 0.0 { phase } else { &mut spare_phase };
                    let skipped = u128::from(fixed_rate(*amount * over_time.scale))
                        * u128::from(from - missed);
                    *phase = ((u128::from(*phase) + skipped) % u128::from(ONE_BIRTH)) as u64;
                    let pieces = if over_time.is_flat() { 1 } else { REFILL_PIECES };
                    for piece in 0..pieces {
                        let start = from + (to - from) / pieces * piece;
                        let span = start..if piece + 1 == pieces {
                            to
                        } else {
                            start + (to - from) / pieces
                        };
                        if !span.is_empty() {
                            let rate = *amount * self.rate_scale(over_time, *period, &span);
                            thinner.add_stream(rate, phase, span, now);
                        }
                    }
                }
                _ => {}
            }
        }
    }
}
