//! Counts and times the births that need no parent.

use mote_effect::{Curve, Emission, Emitter, limits};

use crate::{
    Transform,
    clock::{self, STEP, STEPS_PER_SECOND, TICKS_PER_SECOND, Ticks},
    records::Births,
};

/// Rates are whole billionths of a birth a second, so a birth is this much rate times ticks.
const ONE_BIRTH: u128 = 1_000_000_000 * TICKS_PER_SECOND as u128;
/// Keeps a step's births within 31 bits.
const HIGHEST_RATE: f64 = 1e11;
/// More waves than this in one step are spread evenly, as a stream.
const MOST_WAVES_APART: u128 = 16;

#[derive(Debug)]
enum Source {
    Stream { rate: f64, over_time: Curve, period: Ticks },
    Distance { spacing: f64 },
    Burst(Burst),
    Trigger { name: String, count: u32 },
}

#[derive(Debug)]
struct Burst {
    count: u128,
    waves: u128,
    period: u128,
    /// Over all cycles, within the emitter's duration.
    all_waves: u128,
}

/// When one emitter asks for births.
#[derive(Debug)]
pub(crate) struct Schedule {
    start: Ticks,
    end: Ticks,
    /// After this time it asks for none.
    last: Ticks,
    sources: Vec<Source>,
    /// Where the emitter stands in its effect.
    place: Transform,
}

/// The part of a birth that each source has gathered. It outlasts edits, so a changing rate is integrated.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    phases: Vec<u128>,
    thinned: f64,
}

/// A trigger that has been fired, and waits for its step.
#[derive(Clone, Debug)]
pub(crate) struct Fired {
    pub name: String,
    pub time: Ticks,
    pub step: u64,
    /// Where the instance stood.
    pub place: Transform,
}

/// What one step brings.
pub(crate) struct Moment<'a> {
    pub step: u64,
    /// How far the emitter moves in it, in the effect's own metres.
    pub travelled: f64,
    pub triggers: &'a [Fired],
    /// The instance has stopped, and only the triggers that were fired before still count.
    pub stopped: bool,
    /// The share of the births that are kept.
    pub density: f64,
}

impl Schedule {
    pub fn new(emitter: &Emitter) -> Self {
        let start = clock::ticks(emitter.start);
        let length = emitter.duration.map(clock::ticks);
        let source = |emission: &Emission| match emission {
            Emission::Continuous { rate, over_time, period } => {
                let period = clock::ticks(period.or(emitter.duration).unwrap_or(1.0)).max(1);
                Some(Source::Stream { rate: *rate, over_time: over_time.clone(), period })
            }
            Emission::Distance { spacing } => Some(Source::Distance { spacing: *spacing }),
            Emission::OnTrigger { name, count } => {
                Some(Source::Trigger { name: name.clone(), count: *count })
            }
            Emission::Burst { count, waves, period, repeat } => {
                let shortest = repeat.cycles().map_or(limits::SHORTEST_PERIOD, |_| 0.0);
                let period = clock::ticks(emitter.burst_period(*period).max(shortest)).into();
                let waves = u128::from(*waves).max(1);
                let all_waves =
                    repeat.cycles().map_or(u128::MAX, |cycles| waves * u128::from(cycles));
                let mut burst = Burst { count: (*count).into(), waves, period, all_waves };
                // A wave at the very end belongs to a cycle that has not begun, unless it is the first.
                burst.all_waves =
                    length.map_or(all_waves, |length| burst.waves_before(length.max(1)));
                Some(Source::Burst(burst))
            }
            Emission::OnDeath { .. } | Emission::OnHit { .. } | Emission::AlongPath { .. } => None,
        };
        Self {
            start,
            end: length.map_or(Ticks::MAX, |length| start.saturating_add(length)),
            last: emitter.last_birth_time().map_or(Ticks::MAX, clock::ticks),
            place: Transform::from_document(emitter.position, emitter.rotation, 1.0),
            sources: emitter.emission.iter().filter_map(source).collect(),
        }
    }

    /// Whether any of `step` lies within the emitter's start and duration.
    pub fn is_open(&self, step: u64) -> bool {
        step * STEP >= self.start && !self.has_closed(step)
    }

    /// Whether its duration has run out before `step`.
    pub fn has_closed(&self, step: u64) -> bool {
        step.saturating_sub(1) * STEP > self.end
    }

    pub fn is_endless(&self) -> bool {
        self.last == Ticks::MAX
    }

    /// Whether it asks for births only when it is moved or triggered.
    pub fn needs_the_host(&self) -> bool {
        self.sources.iter().all(|it| matches!(it, Source::Distance { .. } | Source::Trigger { .. }))
    }

    /// Whether it asks for nothing from `step` on.
    pub fn is_over(&self, step: u64) -> bool {
        self.sources.is_empty() || step.saturating_sub(3) * STEP > self.last
    }

    /// Adds the births of one step to `births`, and gives their number.
    pub fn births(
        &self,
        progress: &mut Progress,
        moment: &Moment<'_>,
        births: &mut Vec<Births>,
    ) -> u64 {
        let now = moment.step * STEP;
        let (from, to) = (now.saturating_sub(STEP).max(self.start), now.min(self.end));
        let Progress { phases, thinned } = progress;
        phases.resize(self.sources.len(), 0);
        let mut total = 0;
        // Ages are in ticks, at the end of the step.
        let mut add = |count: u128, first_age: f64, spacing: f64, pose: Option<Transform>| {
            let wanted = count.min(i32::MAX as u128) as f64;
            *thinned += wanted * moment.density;
            let count = *thinned as u32;
            *thinned -= f64::from(count);
            if count > 0 {
                total += u64::from(count);
                births.push(Births {
                    count,
                    first_age: (first_age / STEP as f64) as f32,
                    age_spacing: (spacing * wanted / f64::from(count) / STEP as f64) as f32,
                    pose: pose.unwrap_or_default().into(),
                    has_pose: pose.is_some().into(),
                    ..Births::default()
                });
            }
        };
        for (source, phase) in self.sources.iter().zip(phases) {
            let rate = match source {
                Source::Trigger { name, count } => {
                    let fired = moment.triggers.iter().filter(|it| it.step == moment.step);
                    let within = fired.filter(|it| (self.start..=self.end).contains(&it.time));
                    for fired in within.filter(|it| it.name == *name) {
                        let pose = fired.place.around(&self.place);
                        add(
                            (*count).into(),
                            now.saturating_sub(fired.time) as f64,
                            0.0,
                            Some(pose),
                        );
                    }
                    continue;
                }
                _ if moment.stopped => continue,
                Source::Burst(burst) if now >= self.start => {
                    burst.births(now - self.start, moment.step == 0, &mut |count, age, spacing| {
                        add(count, age, spacing, None)
                    });
                    continue;
                }
                Source::Stream { rate, over_time, period } if from < to => {
                    let middle = (from.midpoint(to) - self.start) % period;
                    rate * over_time.sample(middle as f64 / *period as f64)
                }
                Source::Distance { spacing } if from < to => {
                    moment.travelled / spacing * STEPS_PER_SECOND as f64
                }
                _ => continue,
            };
            // Rounding up makes a rate such as a third give its birth at 3 s, not a step later.
            let rate = (rate.min(HIGHEST_RATE) * 1e9 - 1e-3).ceil() as u128;
            let to_first = ONE_BIRTH - *phase;
            *phase += rate * u128::from(to - from);
            if *phase >= ONE_BIRTH {
                let first_age = (now - from) as f64 - to_first as f64 / rate as f64;
                add(*phase / ONE_BIRTH, first_age, ONE_BIRTH as f64 / rate as f64, None);
                *phase %= ONE_BIRTH;
            }
        }
        total
    }
}

impl Burst {
    /// How many waves fire earlier than `time` after the start.
    fn waves_before(&self, time: Ticks) -> u128 {
        match (time, self.period) {
            (0, _) => 0,
            (_, 0) => self.all_waves,
            _ => (u128::from(time) * self.waves).div_ceil(self.period).min(self.all_waves),
        }
    }

    fn births_before(&self, wave: u128) -> u128 {
        wave / self.waves * self.count + (wave % self.waves * self.count).div_ceil(self.waves)
    }

    /// For the step that ends `now` after the start.
    fn births(&self, now: Ticks, is_first_step: bool, add: &mut impl FnMut(u128, f64, f64)) {
        let before = if is_first_step { 0 } else { (now + 1).saturating_sub(STEP) };
        let (first, end) = (self.waves_before(before), self.waves_before(now + 1));
        let age = |wave: u128| (u128::from(now) - wave * self.period / self.waves) as f64;
        if end - first > MOST_WAVES_APART {
            let count = self.births_before(end) - self.births_before(first);
            add(count, age(first), (age(first) - age(end - 1)) / count.max(1) as f64);
        } else {
            for wave in first..end {
                add(self.births_before(wave + 1) - self.births_before(wave), age(wave), 0.0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use mote_effect::Repeat;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// The time of each birth in the first `steps` steps, in seconds.
    fn birth_times(emitter: &Emitter, steps: u64) -> Vec<f64> {
        let (schedule, mut progress) = (Schedule::new(emitter), Progress::default());
        let mut times = Vec::new();
        for step in 0..=steps {
            let mut births = Vec::new();
            let moment =
                Moment { step, travelled: 0.0, triggers: &[], stopped: false, density: 1.0 };
            let total = schedule.births(&mut progress, &moment, &mut births);
            assert!(total == 0 || !schedule.is_over(step));
            for Births { count, first_age, age_spacing, .. } in births {
                let age = |nth| f64::from(first_age) - f64::from(nth) * f64::from(age_spacing);
                times.extend((0..count).map(|nth| (step as f64 - age(nth)) / 60.0));
            }
        }
        times
    }

    fn assert_close(got: &[f64], wanted: &[f64]) {
        assert_eq!(got.len(), wanted.len());
        assert!(got.iter().zip(wanted).all(|(got, wanted)| (got - wanted).abs() < 1e-6), "{got:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(3),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn birth_k_of_a_stream_is_at_start_plus_k_over_rate(
            tenths in 0..4000u64, start_ms in 0..900u64, duration_ms in 0..2000u64,
        ) {
            let (rate, start) = (tenths as f64 / 10.0, start_ms as f64 / 1e3);
            let emitter = Emitter {
                start,
                duration: Some(duration_ms as f64 / 1e3),
                emission: vec![Emission::continuous(rate)],
                ..Emitter::default()
            };
            let wanted = (1..=tenths * duration_ms / 10_000).map(|k| start + k as f64 / rate);
            assert_close(&birth_times(&emitter, 200), &wanted.collect::<Vec<_>>());
        }

        #[test]
        fn waves_lose_no_remainder_and_fire_on_time(
            count in 0..50u32, waves in 1..9u32, cycles in 0..4u32,
            period_ms in 20..700u32, start_ms in 0..900u32,
        ) {
            let (period, start) = (f64::from(period_ms) / 1e3, f64::from(start_ms) / 1e3);
            let burst = Emission::Burst { count, waves, period: Some(period), repeat: Repeat::Times { cycles } };
            let emitter = Emitter { start, emission: vec![burst], ..Emitter::default() };
            let wave_of = |birth: u32| birth / count * waves + birth % count * waves / count;
            let time = |birth| start + f64::from(wave_of(birth)) * period / f64::from(waves);
            assert_close(&birth_times(&emitter, 200), &(0..count * cycles).map(time).collect::<Vec<_>>());
        }
    }
}
