//! Counts and times the births that need no parent.

mod burst;
mod requests;
#[cfg(test)]
mod tests;
mod thinning;

use std::ops::Range;

use mote_effect::{Curve, Emission, Emitter, Form, limits};
use smallvec::SmallVec;

use self::{burst::Burst, requests::Thinner};
pub(crate) use self::{requests::BirthSink, thinning::Refill};
use crate::{
    clock::{self, STEP, STEPS_PER_SECOND, Ticks},
    records::{BirthRequest, ListedTrigger},
    transform::Transform,
    trigger::TriggerPayload,
};

/// Putting a ribbon's births in time order takes a request for each, so it stops at this many in a step.
const MAX_ORDERED_BIRTHS: u64 = 4096;

/// One for each entry of an emitter's emission.
#[derive(Debug)]
enum Source {
    Stream {
        over_time: Curve,
        period: Ticks,
    },
    Distance,
    Burst(Burst),
    Trigger {
        name: String,
        /// Whether it takes the position, the normal and the colour.
        takes: [bool; 3],
    },
    /// The GPU counts these births.
    Parent,
}

/// The times of one emitter's births. All of its instances share it.
#[derive(Debug)]
pub(crate) struct Schedule {
    start: Ticks,
    end: Ticks,
    /// The time of the last birth, or `Ticks::MAX` if there is no last.
    last: Ticks,
    sources: Vec<Source>,
    /// The emitter's position in its effect, for the distance that it travels.
    position: glam::Vec3,
    thins: bool,
    /// A ribbon joins its particles in the order of their ids.
    is_ribbon: bool,
    /// Whether a particle can be born with an age above 0. A full kernel's cannot.
    takes_ages: bool,
    /// The most that holding can add to a particle's life, in seconds.
    longest_hold: f64,
    has_own_births: bool,
    /// For the parameters that it was compiled with.
    initial: EmissionState,
}

/// An instance's side of an emitter's schedule: what parameters drive, and what carries from step to step.
#[derive(Clone, Debug, Default)]
pub(crate) struct EmissionState {
    pub sources: SmallVec<[SourceState; 1]>,
    /// The longest lifetime of a particle, in seconds.
    pub lifetime: f32,
    /// How long a particle's descendants can outlive it, in seconds.
    pub descendant_lifetime: f32,
    pub enabled: bool,
    /// Where the emitter stands in its effect at the start and the end of the step, if that is driven.
    pub positions: Option<Box<[glam::Vec3; 2]>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SourceState {
    /// The source's rate, count or spacing.
    pub amount: f64,
    /// The accumulated fraction of a birth, in units of [`requests::ONE_BIRTH`]. It outlasts edits, so a changing rate is integrated.
    phase: u64,
    /// The fraction of a birth that thinning has left over.
    remainder: f64,
}

/// A trigger that has been fired, and waits for its step.
#[derive(Clone, Debug)]
pub(crate) struct FiredTrigger {
    pub name: String,
    pub time: Ticks,
    pub step: u64,
    /// Where the instance stood.
    pub transform: Transform,
    pub payload: TriggerPayload,
}

impl FiredTrigger {
    /// Whether it has a position. Its instance's distance from the camera then says nothing of it, so it is never thinned.
    pub fn is_placed(&self) -> bool {
        self.payload.position.is_some()
    }
}

/// What an instance brings to one step.
pub(crate) struct StepInput<'a> {
    pub step: u64,
    /// The instance's, at the start and the end of the step.
    pub transforms: [Transform; 2],
    pub triggers: &'a [FiredTrigger],
    /// The instance has stopped, and only the triggers that were fired before still count.
    pub stopped: bool,
    /// The share of the births that are kept.
    pub density: f64,
    pub refills: &'a [Refill],
}

impl Schedule {
    pub fn new(emitter: &Emitter) -> Self {
        let start = clock::ticks(emitter.start);
        let length = emitter.duration.map(clock::ticks);
        let source = |emission: &Emission| match emission {
            Emission::Continuous { rate, over_time, period } => {
                let period = clock::ticks(period.or(emitter.duration).unwrap_or(1.0)).max(1);
                (Source::Stream { over_time: over_time.clone(), period }, *rate)
            }
            Emission::Distance { spacing } => (Source::Distance, *spacing),
            Emission::OnTrigger { name, count, take_position, take_normal, take_color } => {
                let takes = [*take_position, *take_normal, *take_color];
                (Source::Trigger { name: name.clone(), takes }, f64::from(*count))
            }
            Emission::Burst { count, waves, period, repeat } => {
                let shortest = repeat.cycles().map_or(limits::SHORTEST_PERIOD, |_| 0.0);
                let period = clock::ticks(emitter.burst_period(*period).max(shortest)).into();
                let waves = u128::from(*waves).max(1);
                let all_waves =
                    repeat.cycles().map_or(u128::MAX, |cycles| waves * u128::from(cycles));
                let mut burst = Burst { waves, period, all_waves };
                // A wave at the very end belongs to a cycle that has not begun, unless it is the first.
                burst.all_waves =
                    length.map_or(all_waves, |length| burst.waves_before(length.max(1)));
                (Source::Burst(burst), f64::from(*count))
            }
            Emission::OnDeath { count, .. } | Emission::OnHit { count, .. } => {
                (Source::Parent, f64::from(*count))
            }
            Emission::AlongPath { rate, .. } => (Source::Parent, *rate),
        };
        let (sources, amounts): (Vec<_>, Vec<_>) = emitter.emission.iter().map(source).unzip();
        let is_ribbon = matches!(emitter.look.form, Form::Ribbon { .. });
        Self {
            start,
            end: length.map_or(Ticks::MAX, |length| start.saturating_add(length)),
            last: emitter.last_birth_time().map_or(Ticks::MAX, clock::ticks),
            position: glam::DVec3::from(emitter.position).as_vec3(),
            thins: emitter.thin && !is_ribbon,
            is_ribbon,
            takes_ages: emitter.full_kernel.is_none(),
            longest_hold: emitter.longest_hold(),
            has_own_births: sources.iter().any(|source| !matches!(source, Source::Parent)),
            sources,
            initial: EmissionState {
                sources: amounts
                    .into_iter()
                    .map(|amount| SourceState { amount, ..Default::default() })
                    .collect(),
                lifetime: emitter.lifetime.max as f32,
                descendant_lifetime: 0.0,
                enabled: emitter.enabled,
                positions: None,
            },
        }
    }

    /// Gives `state` this schedule's amounts, and keeps the births that it has gathered.
    pub fn reset_amounts(&self, state: &mut EmissionState) {
        state.sources.resize(self.sources.len(), SourceState::default());
        for (source, initial) in state.sources.iter_mut().zip(&self.initial.sources) {
            source.amount = initial.amount;
        }
        (state.lifetime, state.enabled) = (self.initial.lifetime, self.initial.enabled);
        (state.descendant_lifetime, state.positions) = (0.0, None);
    }

    /// Whether any of `step` lies within the emitter's start and duration.
    pub fn is_open(&self, step: u64) -> bool {
        step * STEP >= self.start && !self.has_closed(step)
    }

    /// Whether its duration has run out before `step`.
    pub fn has_closed(&self, step: u64) -> bool {
        step.saturating_sub(1) * STEP > self.end
    }

    /// Whether its duration lasts to the end of `step`.
    pub fn lasts_through(&self, step: u64) -> bool {
        step * STEP <= self.end
    }

    pub fn is_endless(&self) -> bool {
        self.last == Ticks::MAX
    }

    /// Whether its particles are held until the host stops it.
    pub fn holds_without_end(&self) -> bool {
        self.longest_hold == f64::INFINITY
    }

    /// Whether it asks for births only when it is moved or triggered.
    pub fn needs_the_host(&self) -> bool {
        self.sources.iter().all(|it| !matches!(it, Source::Stream { .. } | Source::Burst(_)))
    }

    /// Whether it asks for nothing from `step` on.
    pub fn is_over(&self, step: u64) -> bool {
        !self.has_own_births || step.saturating_sub(3) * STEP > self.last
    }

    /// How long after a birth the particle or one of its descendants can be alive, in seconds.
    pub fn horizon_seconds(&self, state: &EmissionState) -> f64 {
        f64::from(state.lifetime) + f64::from(state.descendant_lifetime) + self.longest_hold
    }

    /// [`Self::horizon_seconds`], in ticks.
    pub fn horizon(&self, state: &EmissionState) -> Ticks {
        clock::ticks(self.horizon_seconds(state))
    }

    /// Whether nothing that it has asked for can be alive at `step`.
    pub fn has_died_out(&self, state: &EmissionState, step: u64) -> bool {
        !self.has_own_births || step * STEP > self.last.saturating_add(self.horizon(state))
    }

    /// Adds the births of one step to `sink`.
    pub fn births(
        &self,
        state: &mut EmissionState,
        input: &StepInput<'_>,
        sink: &mut BirthSink<'_>,
    ) {
        let first_request = sink.requests.len();
        for refill in input.refills {
            self.refill(state, refill, input.step * STEP, sink);
        }
        let now = input.step * STEP;
        let span = now.saturating_sub(STEP).max(self.start)..now.min(self.end);
        let lifetimes = [f64::from(state.lifetime), self.horizon_seconds(state)];
        for (source, SourceState { amount, phase, remainder }) in
            self.sources.iter().zip(&mut state.sources)
        {
            let rate = match source {
                Source::Stream { over_time, period } if !span.is_empty() => {
                    *amount * self.rate_scale(over_time, *period, &span)
                }
                Source::Distance if !span.is_empty() => {
                    let [start, end] = input.transforms;
                    let [from, to] =
                        state.positions.as_deref().copied().unwrap_or([self.position; 2]);
                    let moved =
                        end.translation - start.translation + (end.vector(to) - start.vector(from));
                    f64::from(moved.length() / end.scale) / *amount * STEPS_PER_SECOND as f64
                }
                _ => 0.0,
            };
            let thinned_by = if matches!(source, Source::Distance) { rate } else { *amount };
            let share = self.share(source, thinned_by, lifetimes, input.density);
            let mut thinner = Thinner { sink, remainder, share };
            match source {
                Source::Trigger { name, takes } => {
                    let is_due = |it: &&FiredTrigger| {
                        it.step <= input.step
                            && it.name == *name
                            && (self.start..=self.end).contains(&it.time)
                    };
                    for fired in input.triggers.iter().filter(is_due) {
                        let age = now.saturating_sub(fired.time) as f64;
                        let listed = ListedTrigger::new(fired.transform, &fired.payload, *takes);
                        thinner.share = if fired.is_placed() { 1.0 } else { share };
                        thinner.add(*amount as u64, age, 0.0, Some(listed));
                    }
                }
                _ if input.stopped || input.density == 0.0 => {}
                Source::Burst(burst) if now >= self.start => {
                    let since = now - self.start;
                    burst.births(
                        *amount,
                        (since + 1).saturating_sub(STEP)..since + 1,
                        since,
                        &mut thinner,
                    );
                }
                _ if rate > 0.0 => thinner.add_stream(rate, phase, span.clone(), now),
                _ => {}
            }
        }
        if self.is_ribbon
            && sink.requests.len() > first_request + 1
            && sink.total <= MAX_ORDERED_BIRTHS
        {
            order_by_time(sink.requests, first_request);
        }
    }

    fn rate_scale(&self, over_time: &Curve, period: Ticks, span: &Range<Ticks>) -> f64 {
        if over_time.is_flat() {
            return over_time.scale;
        }
        let middle = (span.start.midpoint(span.end) - self.start) % period;
        over_time.sample(middle as f64 / period as f64)
    }
}

/// Splits the requests from `first` on into single births, and sorts those from the oldest.
#[cold]
fn order_by_time(requests: &mut Vec<BirthRequest>, first: usize) {
    let singles = requests.drain(first..).flat_map(|request| {
        (0..request.count).map(move |nth| {
            let first_age = request.first_age - nth as f32 * request.age_spacing;
            BirthRequest { count: 1, first_age, ..request }
        })
    });
    let mut singles: Vec<_> = singles.collect();
    singles.sort_by(|a, b| b.first_age.total_cmp(&a.first_age));
    requests.extend(singles);
}
