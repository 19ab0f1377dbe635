//! An actor's pose at any time, from those that a game gave it frame by frame.

use std::collections::VecDeque;

use crate::{clock::Ticks, resources::rig::ActorPose};

#[derive(Clone, Debug)]
pub(super) struct HostPose {
    /// The pose that the game gave last.
    pub latest: ActorPose,
    keys: VecDeque<(Ticks, ActorPose)>,
    /// The last step that was taken, and the pose that it ended in.
    pub reached: Option<(u64, ActorPose)>,
}

impl HostPose {
    pub fn new(latest: ActorPose) -> Self {
        Self { latest, keys: VecDeque::new(), reached: None }
    }

    /// The next pose follows with no motion between.
    pub fn forget_motion(&mut self) {
        (self.keys, self.reached) = Default::default();
    }

    /// Notes that the latest pose is that of `time`. Nothing will ask for a time before `oldest`.
    pub fn record(&mut self, time: Ticks, oldest: Ticks) {
        while self.keys.back().is_some_and(|(at, _)| *at >= time) {
            self.keys.pop_back();
        }
        self.keys.push_back((time, self.latest.clone()));
        while self.keys.len() > 3 && self.keys[1].0 <= oldest {
            self.keys.pop_front();
        }
    }

    /// A step ends up to a step later than the last key, so the motion is carried on that far. It goes
    /// no faster than in the frame before, so that a single jump does not overshoot.
    pub fn at(&self, time: Ticks) -> ActorPose {
        let passed = self.keys.partition_point(|(at, _)| *at < time);
        let next = passed.min(self.keys.len().saturating_sub(1));
        if next == 0 {
            return self.keys.front().map_or(&self.latest, |(_, pose)| pose).clone();
        }
        let speed = |index: usize| {
            let ((start, from), (end, to)) = (&self.keys[index - 1], &self.keys[index]);
            f64::from(from.difference(to)) / (end - start) as f64
        };
        let ((start, from), (end, to)) = (&self.keys[next - 1], &self.keys[next]);
        let mut fraction = (time - start) as f64 / (end - start) as f64;
        if fraction > 1.0 && next > 1 {
            fraction = 1.0 + (fraction - 1.0) * (speed(next - 1) / speed(next)).min(1.0);
        }
        from.toward(to, fraction as f32)
    }
}
