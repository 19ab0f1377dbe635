//! Turns counts and rates of births into a step's requests.

use std::ops::Range;

use crate::{
    clock::{STEP, TICKS_PER_SECOND, Ticks},
    records::{BirthRequest, ListedTrigger},
};

/// Rates are whole billionths of a birth a second, so a birth is this much rate times ticks.
pub(super) const ONE_BIRTH: u64 = 1_000_000_000 * TICKS_PER_SECOND;
/// Keeps a rate in billionths within 64 bits.
const MAX_RATE: f64 = 1.8e10;

/// Takes the births of one emitter in one step.
pub(crate) struct BirthSink<'a> {
    pub requests: &'a mut Vec<BirthRequest>,
    pub triggers: &'a mut Vec<ListedTrigger>,
    pub total: u64,
    /// Births past what a step can number. No pool could hold them, so they count as dropped.
    pub excess: u64,
}

impl BirthSink<'_> {
    const MAX_TOTAL: u64 = i32::MAX as u64;
}

/// Turns one source's births into requests, keeping a share of them.
pub(super) struct Thinner<'a, 'b> {
    pub sink: &'a mut BirthSink<'b>,
    pub remainder: &'a mut f64,
    pub share: f64,
}

impl Thinner<'_, '_> {
    /// The first birth's age at the end of the step, and the time between two, are in ticks.
    pub fn add(
        &mut self,
        wanted: u64,
        first_age: f64,
        mut spacing: f64,
        trigger: Option<ListedTrigger>,
    ) {
        let mut kept = wanted;
        if self.share < 1.0 {
            *self.remainder += wanted as f64 * self.share;
            kept = *self.remainder as u64;
            *self.remainder -= kept as f64;
            spacing *= wanted as f64 / kept.max(1) as f64;
        }
        let sink = &mut *self.sink;
        let count = kept.min(BirthSink::MAX_TOTAL - sink.total);
        sink.excess += kept - count;
        if count > 0 {
            sink.total += count;
            sink.triggers.extend(trigger);
            sink.requests.push(BirthRequest {
                count: count as u32,
                first_age: (first_age / STEP as f64) as f32,
                age_spacing: (spacing / STEP as f64) as f32,
                trigger: trigger.map_or(0, |_| sink.triggers.len() as u32),
            });
        }
    }

    /// The births of a stream of `rate` a second over `span`, for a step that ends at `now`.
    pub fn add_stream(&mut self, rate: f64, phase: &mut u64, span: Range<Ticks>, now: Ticks) {
        let rate = fixed_rate(rate);
        let to_first = ONE_BIRTH - *phase;
        let gathered = u128::from(*phase) + u128::from(rate) * u128::from(span.end - span.start);
        if gathered < ONE_BIRTH.into() {
            *phase = gathered as u64;
            return;
        }
        let count = match u64::try_from(gathered) {
            Ok(small) => small / ONE_BIRTH,
            Err(_) => (gathered / u128::from(ONE_BIRTH)) as u64,
        };
        *phase = (gathered - u128::from(count) * u128::from(ONE_BIRTH)) as u64;
        let first_age = (now - span.start) as f64 - to_first as f64 / rate as f64;
        self.add(count, first_age, ONE_BIRTH as f64 / rate as f64, None);
    }
}

/// In billionths, rounded up so that a rate such as a third gives its birth at 3 s and not a step later.
pub(super) fn fixed_rate(rate: f64) -> u64 {
    let billionths = rate.min(MAX_RATE) * 1e9 - 1e-3;
    let whole = billionths as u64;
    whole + u64::from((whole as f64) < billionths)
}
