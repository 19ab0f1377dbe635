//! A value that changes with time, through keyframes.

use std::collections::BTreeMap;

use crate::{Fault, FieldPath, Value, choice, limits, record};

/// Tracks, by the path of the field that each animates.
pub type Keyframes = BTreeMap<String, Track>;

record! {
    /// The keyframes of one value.
    pub struct Track {
        /// At least one, in the order of their times. Before the first, its value holds.
        keys: Vec<Keyframe> = Vec::new() => max_length(limits::KEYFRAMES),
        /// What follows the last key.
        after: Extrapolation = Extrapolation::Hold,
    }
}

record! {
    /// A value at a time.
    pub struct Keyframe {
        /// On the effect's clock, or in a scene from the instance's start.
        time: f64 = 0.0 => unit("s"),
        /// A number, tuple or flag, as the animated field holds.
        value: Value = Value::Number(0.0),
        /// How the value goes on to the next key. A flag always steps.
        interpolation: Interpolation = Interpolation::Smooth,
    }
}

choice! {
    /// How a value goes from one keyframe to the next.
    pub enum Interpolation {
        /// On a curve that flows through the keys and never overshoots one. It eases out of the first and into the last.
        Smooth,
        /// At a steady speed.
        Linear,
        /// From rest, speeding up.
        EaseIn,
        /// Slowing down to rest.
        EaseOut,
        /// Holding still, then jumping at the next key.
        Step,
    }
}

choice! {
    /// What a track does after its last keyframe.
    pub enum Extrapolation {
        /// The last value stays.
        Hold,
        /// It plays again from the first key.
        Loop,
        /// It plays backward, then forward, and so on.
        PingPong,
    }
}

impl Keyframe {
    /// Times this close count as one, so that a key which a file gives to four decimals falls on its step.
    pub const SAME_TIME: f64 = 1e-4;

    /// One number fills all four, and a colour's missing alpha is 1.
    fn numbers(&self) -> [f64; 4] {
        match &self.value {
            Value::Flag(flag) => [f64::from(*flag); 4],
            Value::Number(number) => [*number; 4],
            Value::Numbers(all) => std::array::from_fn(|at| all.get(at).copied().unwrap_or(1.0)),
            _ => [0.0; 4],
        }
    }

    fn steps(&self) -> bool {
        self.interpolation == Interpolation::Step || matches!(self.value, Value::Flag(_))
    }
}

impl Track {
    /// The numbers of its value at `time`. Those past the value's own have no meaning.
    pub fn sample(&self, time: f64) -> [f64; 4] {
        let (time, _) = self.wrapped(time);
        let index = self.key_before(time);
        let Some(from) = self.keys.get(index) else { return [0.0; 4] };
        let is_past = time > from.time + Keyframe::SAME_TIME / 2.0;
        let Some(to) = self.keys.get(index + 1).filter(|_| is_past && !from.steps()) else {
            return from.numbers();
        };
        let (start, end, width) = (from.numbers(), to.numbers(), to.time - from.time);
        let t = (time - from.time) / width;
        std::array::from_fn(|lane| {
            let rise = end[lane] - start[lane];
            start[lane]
                + match from.interpolation {
                    Interpolation::Linear | Interpolation::Step => rise * t,
                    Interpolation::EaseIn => rise * t * t,
                    Interpolation::EaseOut => rise * t * (2.0 - t),
                    // A cubic Hermite segment.
                    Interpolation::Smooth => {
                        let [out, into] = [index, index + 1].map(|it| self.slope(it, lane) * width);
                        rise * t * t * (3.0 - 2.0 * t)
                            + t * (1.0 - t) * (out * (1.0 - t) - into * t)
                    }
                }
        })
    }

    /// Its value at `time`, in the form that its keys are written in.
    pub fn value_at(&self, time: f64) -> Value {
        let numbers = self.sample(time);
        let width =
            |key: &Keyframe| if let Value::Numbers(all) = &key.value { all.len() } else { 0 };
        match self.keys.iter().map(width).max() {
            Some(width @ 1..) => Value::Numbers(numbers[..width.min(4)].to_vec()),
            _ if self.keys.iter().any(|key| matches!(key.value, Value::Flag(_))) => {
                Value::Flag(numbers[0] >= 0.5)
            }
            _ => Value::Number(numbers[0]),
        }
    }

    /// Whether the value jumps after `from` and up to `to`: at the end of a step, or where a loop begins again.
    pub fn jumps_between(&self, from: f64, to: f64) -> bool {
        let [(from, first_lap), (to, last_lap)] = [from, to].map(|time| self.wrapped(time));
        let differ = |a: &Keyframe, b: &Keyframe| a.numbers() != b.numbers();
        let steps_within = |first: usize, last: usize| {
            let passed = self.keys.get(first.min(last)..=first.max(last)).unwrap_or_default();
            passed.windows(2).any(|pair| pair[0].steps() && differ(&pair[0], &pair[1]))
        };
        let (first, last) = (self.key_before(from), self.key_before(to));
        match &self.keys[..] {
            [start, .., end] if self.after == Extrapolation::Loop && first_lap != last_lap => {
                differ(start, end)
                    || steps_within(first, self.keys.len() - 1)
                    || steps_within(0, last)
            }
            _ => steps_within(first, last),
        }
    }

    /// The time from which it never changes again. It is infinite for one that repeats.
    pub fn end_time(&self) -> f64 {
        match &self.keys[..] {
            [_, .., last] if self.after == Extrapolation::Hold => last.time,
            [_, .., _] => f64::INFINITY,
            _ => 0.0,
        }
    }

    /// The index of the key that stands at `time`.
    pub fn key_at(&self, time: f64) -> Option<usize> {
        self.keys.iter().position(|key| (key.time - time).abs() <= Keyframe::SAME_TIME / 2.0)
    }

    /// Adds `key` in its place. It replaces one at the same time.
    pub fn insert(&mut self, key: Keyframe) {
        match self.key_at(key.time) {
            Some(index) => self.keys[index] = key,
            None => self.keys.insert(self.keys.partition_point(|it| it.time < key.time), key),
        }
    }

    /// Gives it `value` at `time`. A new key is interpolated as the one before it is.
    pub fn set(&mut self, time: f64, value: Value) {
        let before = self.keys.get(self.key_before(time));
        let interpolation = before.map_or(Interpolation::Smooth, |it| it.interpolation.clone());
        self.insert(Keyframe { time, value, interpolation });
    }

    /// It has keys, they are in order, and `check_value` accepts each. The fault's path starts inside the track.
    pub(crate) fn check(
        &self,
        check_value: impl Fn(&Value) -> Result<(), String>,
    ) -> Result<(), Fault> {
        let keys = FieldPath::default().then("keys");
        if self.keys.is_empty() {
            return Err(Fault::new(keys, "a track needs at least one keyframe"));
        }
        let mut earlier = f64::NEG_INFINITY;
        for (index, key) in self.keys.iter().enumerate() {
            if key.time <= earlier {
                let problem = format!("must be later than the keyframe before, at {earlier} s");
                return Err(Fault::new(keys.then(index).then("time"), problem));
            }
            earlier = key.time;
            let checked = match &key.value {
                Value::Flag(_) | Value::Number(_) => check_value(&key.value),
                Value::Numbers(all) if all.len() <= 4 => check_value(&key.value),
                _ => Err("must be a flag, a number or up to four numbers in brackets".to_owned()),
            };
            checked.map_err(|problem| Fault::new(keys.then(index).then("value"), problem))?;
        }
        Ok(())
    }

    /// The time among the keys that `time` repeats, and how many times they have been played through by then.
    fn wrapped(&self, time: f64) -> (f64, f64) {
        let [first, .., last] = &self.keys[..] else { return (time, 0.0) };
        if self.after == Extrapolation::Hold {
            return (time, 0.0);
        }
        let length = last.time - first.time;
        let laps = ((time + Keyframe::SAME_TIME / 2.0 - first.time) / length).floor().max(0.0);
        let within = time - first.time - laps * length;
        let is_backward = self.after == Extrapolation::PingPong && laps % 2.0 == 1.0;
        (if is_backward { last.time - within } else { first.time + within }, laps)
    }

    /// The last key at or before `time`, or else the first.
    fn key_before(&self, time: f64) -> usize {
        let passed = self.keys.partition_point(|key| key.time <= time + Keyframe::SAME_TIME / 2.0);
        passed.saturating_sub(1)
    }

    /// The slope of a smooth curve at a key. A loop's ends are one key.
    fn slope(&self, index: usize, lane: usize) -> f64 {
        let spans = self.keys.len() - 1;
        let chord = |span: Option<usize>| match span.and_then(|it| self.keys.get(it..it + 2)) {
            Some([from, to]) if !from.steps() => {
                (to.numbers()[lane] - from.numbers()[lane]) / (to.time - from.time)
            }
            _ => 0.0,
        };
        let (into, out) = match self.after {
            Extrapolation::Loop => {
                (chord(Some((index + spans - 1) % spans)), chord(Some(index % spans)))
            }
            _ => (chord(index.checked_sub(1)), chord(Some(index))),
        };
        // The harmonic mean is under twice the gentler chord, which keeps a segment monotone.
        if into * out > 0.0 { 2.0 * into * out / (into + out) } else { 0.0 }
    }
}
