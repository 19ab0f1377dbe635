//! Keyframed animations, sampled as glTF 2.0 specifies.

use glam::{Vec3, Vec4};

use super::pose::{ActorPose, unit_rotation};

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub channels: Vec<Channel>,
}

/// The keys of one property.
#[derive(Clone, Debug)]
pub struct Channel {
    pub target: ChannelTarget,
    pub interpolation: Interpolation,
    /// In seconds, never falling.
    pub times: Vec<f32>,
    /// Each key's numbers. A cubic key has its incoming tangent, its value and its outgoing tangent.
    pub values: Vec<f32>,
}

/// Packs store these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ChannelTarget {
    Translation(u32),
    Rotation(u32),
    Scale(u32),
    /// Consecutive morph targets.
    Weights {
        first: u32,
        count: u32,
    },
}

/// Packs store these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

impl Clip {
    pub(super) fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|it| it.times.last().copied()).fold(0.0, f32::max)
    }

    /// Sets what it animates, and leaves the rest of `pose` alone.
    pub(super) fn apply(&self, seconds: f32, pose: &mut ActorPose) {
        self.channels.iter().for_each(|channel| channel.apply(seconds, pose));
    }
}

/// Where a time falls among a channel's keys.
#[derive(Clone, Copy)]
struct Between {
    keys: [usize; 2],
    fraction: f32,
    seconds: f32,
}

impl Channel {
    /// The numbers in one value.
    pub fn width(&self) -> usize {
        match self.target {
            ChannelTarget::Translation(_) | ChannelTarget::Scale(_) => 3,
            ChannelTarget::Rotation(_) => 4,
            ChannelTarget::Weights { count, .. } => count as usize,
        }
    }

    /// How many `values` its `times` call for.
    pub fn expected_values(&self) -> usize {
        let per_key = if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        self.times.len() * self.width() * per_key
    }

    fn apply(&self, seconds: f32, pose: &mut ActorPose) {
        let at = self.locate(seconds);
        let vector = || Vec3::from([0, 1, 2].map(|lane| self.number(at, lane)));
        let quaternion = |at| unit_rotation(Vec4::from([0, 1, 2, 3].map(|it| self.number(at, it))));
        match self.target {
            ChannelTarget::Translation(node) => pose.nodes[node as usize].translation = vector(),
            ChannelTarget::Scale(node) => pose.nodes[node as usize].scale = vector(),
            ChannelTarget::Rotation(node) if self.interpolation == Interpolation::Linear => {
                let [from, to] =
                    at.keys.map(|key| quaternion(Between { keys: [key; 2], fraction: 0.0, ..at }));
                pose.nodes[node as usize].rotation = from.slerp(to, at.fraction);
            }
            ChannelTarget::Rotation(node) => pose.nodes[node as usize].rotation = quaternion(at),
            ChannelTarget::Weights { first, count } => {
                let weights = pose.weights[first as usize..][..count as usize].iter_mut();
                weights.enumerate().for_each(|(lane, weight)| *weight = self.number(at, lane));
            }
        }
    }

    /// Before the first key and after the last, that key holds.
    fn locate(&self, seconds: f32) -> Between {
        let passed = self.times.partition_point(|time| *time <= seconds);
        let keys = [passed.saturating_sub(1), passed.min(self.times.len() - 1)];
        let [start, end] = keys.map(|key| self.times[key]);
        let fraction = if end > start { (seconds - start) / (end - start) } else { 0.0 };
        Between { keys, fraction, seconds: end - start }
    }

    fn number(
        &self,
        Between { keys: [from, to], fraction: t, seconds }: Between,
        lane: usize,
    ) -> f32 {
        let stored = |element: usize| self.values[element * self.width() + lane];
        match self.interpolation {
            Interpolation::Step => stored(from),
            Interpolation::Linear => stored(from) + (stored(to) - stored(from)) * t,
            Interpolation::CubicSpline => {
                let (start, end) = (stored(3 * from + 1), stored(3 * to + 1));
                let (leaving, arriving) = (stored(3 * from + 2), stored(3 * to));
                let bend = (leaving * (1.0 - t) - arriving * t) * (seconds * t * (1.0 - t));
                start + (end - start) * (t * t * (3.0 - 2.0 * t)) + bend
            }
        }
    }
}
