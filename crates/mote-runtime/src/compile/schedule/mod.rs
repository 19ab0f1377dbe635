//! Counts and times the births that need no parent, and thins them out.

#[cfg(test)]
mod tests;

use std::ops::Range;

use mote_effect::{Curve, Emission, Emitter, Form, limits};
use smallvec::SmallVec;

use crate::{
    clock::{self, STEP, STEPS_PER_SECOND, TICKS_PER_SECOND, Ticks},
    records::{BirthRequest, ListedTrigger},
    transform::Transform,
    trigger::TriggerPayload,
};

/// Rates are whole billionths of a birth a second, so a birth is this much rate times ticks.
const ONE_BIRTH: u64 = 1_000_000_000 * TICKS_PER_SECOND;
/// Keeps a rate in billionths within 64 bits.
const MAX_RATE: f64 = 1.8e10;
/// More waves than this in one request are spread evenly, as a stream.
const MAX_SEPARATE_WAVES: u128 = 16;
/// Thinning never takes a source of births below this many living particles.
const FEW_PARTICLES: f64 = 24.0;
/// Births that cannot be refilled later are thinned only if they live no longer than this, in seconds.
const SHORT_LIFE: f64 = 4.0;
/// A refill follows a rate's curve in this many pieces.
const REFILL_PIECES: u64 = 32;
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

#[derive(Debug)]
struct Burst {
    waves: u128,
    period: u128,
    /// Over all cycles, within the emitter's duration.
    all_waves: u128,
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
    /// The accumulated fraction of a birth, in units of [`ONE_BIRTH`]. It outlasts edits, so a changing rate is integrated.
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

/// Earlier steps whose births were thinned more than the camera's distance now calls for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Refill {
    pub steps: Range<u64>,
    /// The density that they have had, and the one to bring them up to.
    pub densities: [f64; 2],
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
struct Thinner<'a, 'b> {
    sink: &'a mut BirthSink<'b>,
    remainder: &'a mut f64,
    share: f64,
}

impl Thinner<'_, '_> {
    /// The first birth's age at the end of the step, and the time between two, are in ticks.
    fn add(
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
    fn add_stream(&mut self, rate: f64, phase: &mut u64, span: Range<Ticks>, now: Ticks) {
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
fn fixed_rate(rate: f64) -> u64 {
    let billionths = rate.min(MAX_RATE) * 1e9 - 1e-3;
    let whole = billionths as u64;
    whole + u64::from((whole as f64) < billionths)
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

    /// The share of a source's births that are kept at an instance's `density`. `amount` is its rate or count.
    fn share(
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
    fn refill(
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

impl Burst {
    /// How many waves fire earlier than `time` after the start.
    fn waves_before(&self, time: Ticks) -> u128 {
        match (time, self.period) {
            (0, _) => 0,
            (_, 0) => self.all_waves,
            _ => (u128::from(time) * self.waves).div_ceil(self.period).min(self.all_waves),
        }
    }

    /// The births of the waves within `span`, for a step that ends at `now`. Both count from the start.
    fn births(&self, count: f64, span: Range<Ticks>, now: Ticks, thinner: &mut Thinner<'_, '_>) {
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
