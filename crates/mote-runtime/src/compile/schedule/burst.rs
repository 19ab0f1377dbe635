//! The times and sizes of a burst's waves.

use std::ops::Range;

use super::requests::Thinner;
use crate::clock::Ticks;

/// More waves than this in one request are spread evenly, as a stream.
const MAX_SEPARATE_WAVES: u128 = 16;

#[derive(Debug)]
pub(super) struct Burst {
    pub waves: u128,
    pub period: u128,
    /// Over all cycles, within the emitter's duration.
    pub all_waves: u128,
}

impl Burst {
    /// How many waves fire earlier than `time` after the start.
    pub fn waves_before(&self, time: Ticks) -> u128 {
        match (time, self.period) {
            (0, _) => 0,
            (_, 0) => self.all_waves,
            _ => (u128::from(time) * self.waves).div_ceil(self.period).min(self.all_waves),
        }
    }

    /// The births of the waves within `span`, for a step that ends at `now`. Both count from the start.
    pub fn births(
        &self,
        count: f64,
        span: Range<Ticks>,
        now: Ticks,
        thinner: &mut Thinner<'_, '_>,
    ) {
        let (first, end) = (self.waves_before(span.start), self.waves_before(span.end));
        let count = u128::from(count as u32);
        let before = |wave: u128| {
            wave / self.waves * count + (wave % self.waves * count).div_ceil(self.waves)
        };
        let between = |first, end| u64::try_from(before(end) - before(first)).unwrap_or(u64::MAX);
        let age = |wave: u128| (u128::from(now) - wave * self.period / self.waves) as f64;
        if end - first > MAX_SEPARATE_WAVES {
            let count = between(first, end);
            thinner.add(count, age(first), (age(first) - age(end - 1)) / count.max(1) as f64, None);
        } else {
            (first..end)
                .for_each(|wave| thinner.add(between(wave, wave + 1), age(wave), 0.0, None));
        }
    }
}
