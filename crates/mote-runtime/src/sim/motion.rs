//! Where an instance is at any time, from the transforms that its host gave it frame by frame.

use std::{collections::VecDeque, fmt, sync::Arc};

use crate::{
    clock::{self, STEP, Ticks},
    compile::KeyedMotion,
    transform::Transform,
};

/// A transform for each time in seconds since an instance was spawned.
pub type Path = Arc<dyn Fn(f64) -> Transform + Send + Sync>;

#[derive(Clone)]
pub(super) struct Motion {
    /// The transform that the host gave last.
    latest: Transform,
    /// Timed keyframes to interpolate between. Empty while the instance stands still, as most always do.
    keys: VecDeque<(Ticks, Transform)>,
    /// The last transform that was recorded, with its time.
    recorded: Option<(Ticks, Transform)>,
    /// Whether it has ever been seen to stand still.
    has_been_still: bool,
    /// Replaces the keys, with the instance's time at which it starts.
    path: Option<(Path, Ticks)>,
    /// Replaces the host's transform until the host gives one, with the instance's time at which it starts.
    keyed: Option<(Arc<KeyedMotion>, Ticks)>,
    /// The transform whose space the keyframes are in.
    keyed_parent: Transform,
    /// Where the last step ended.
    reached: Option<Transform>,
    /// How often it has teleported. It wraps.
    pub teleports: u16,
}

impl Motion {
    pub fn new(transform: Transform) -> Self {
        let latest = transform.usable().unwrap_or_default();
        Self {
            latest,
            keys: VecDeque::new(),
            recorded: None,
            has_been_still: false,
            path: None,
            keyed: None,
            keyed_parent: Transform::IDENTITY,
            reached: None,
            teleports: 0,
        }
    }

    pub fn move_to(&mut self, transform: Transform) {
        if let Some(transform) = transform.usable() {
            (self.latest, self.keyed) = (transform, None);
        }
    }

    /// Has keyframes move it, from the instance's time `start`. Without any, it stays where the last step left it.
    pub fn follow_keyframes(&mut self, keyed: Option<Arc<KeyedMotion>>, start: Ticks) {
        if self.keyed.is_some() {
            self.latest = self.reached.filter(|_| self.path.is_none()).unwrap_or(self.latest);
        }
        self.keyed = keyed.map(|keyed| (keyed, start));
    }

    /// Carries the keyed motion along with `parent`.
    pub fn set_keyed_parent(&mut self, parent: Transform, teleports: bool) {
        self.keyed_parent = parent;
        if teleports {
            (self.reached, self.teleports) = (None, self.teleports.wrapping_add(1));
        }
    }

    pub fn is_keyed(&self) -> bool {
        self.keyed.is_some()
    }

    pub fn teleport(&mut self, transform: Transform) {
        let (path, teleports) = (self.path.take(), self.teleports.wrapping_add(1));
        *self = Self { path, teleports, ..Self::new(transform.usable().unwrap_or(self.latest)) };
    }

    pub fn follow(&mut self, path: Option<Path>, start: Ticks) {
        (self.path, self.reached) = (path.map(|path| (path, start)), None);
    }

    /// Notes that the latest transform is that of `time`.
    pub fn record(&mut self, time: Ticks) {
        if self.keyed.is_some() {
            return;
        }
        let before = self.recorded.replace((time, self.latest));
        if self.keys.is_empty() {
            let Some((then, transform)) = before else { return };
            if transform == self.latest {
                self.has_been_still |= then < time;
                return;
            }
            self.keys.extend(
                then.checked_sub(1)
                    .filter(|_| self.has_been_still)
                    .map(|earlier| (earlier, transform)),
            );
            self.keys.push_back((then, transform));
        }
        while self.keys.back().is_some_and(|(at, _)| *at >= time) {
            self.keys.pop_back();
        }
        self.keys.push_back((time, self.latest));
    }

    /// The transform to draw at `time`, which is the instance's own.
    pub fn now(&self, time: Ticks) -> Transform {
        if self.path.is_some() || self.keyed.is_some() { self.at(time) } else { self.latest }
    }

    /// The transform one step before `time`, from which motion vectors are taken.
    pub fn step_before(&self, time: Ticks) -> Transform {
        self.at(time.saturating_sub(STEP))
    }

    /// The transforms at the start and end of `step`.
    pub fn take_step(&mut self, step: u64) -> [Transform; 2] {
        if self.is_still() {
            return [self.latest; 2];
        }
        let time = step * STEP;
        let mut start = self.reached.unwrap_or_else(|| self.at(time.saturating_sub(STEP)));
        let end = self.at(time);
        if let Some((keyed, origin)) = &self.keyed {
            let [from, to] = [time.saturating_sub(STEP), time].map(|it| since(*origin, it));
            if keyed.jumps_between(from, to) {
                (start, self.teleports) = (end, self.teleports.wrapping_add(1));
            }
            if from > keyed.end_time {
                (self.latest, self.keyed, self.recorded) =
                    (self.keyed_parent.around(&keyed.at(to)), None, None);
                self.keys.clear();
            }
        }
        // The shader blends the two quaternions, which must take the short way.
        if start.rotation.dot(end.rotation) < 0.0 {
            start.rotation = -start.rotation;
        }
        self.reached = Some(end);
        while self.keys.len() > 3 && self.keys[1].0 <= time {
            self.keys.pop_front();
        }
        if end == self.latest && self.keys.iter().all(|(_, transform)| *transform == end) {
            self.keys.clear();
            self.has_been_still = true;
        }
        [start, end]
    }

    pub fn is_still(&self) -> bool {
        self.keys.is_empty()
            && self.path.is_none()
            && self.keyed.is_none()
            && self.reached == Some(self.latest)
    }

    /// Where the last step left it.
    pub fn stepped(&self) -> Transform {
        self.reached.unwrap_or(self.latest)
    }

    /// A step ends up to a step later than the last key, so the motion is carried on that far. It goes
    /// no faster than in the frame before, so that a single move does not overshoot.
    fn at(&self, time: Ticks) -> Transform {
        let keyed = self.keyed.as_ref().map(|(keyed, start)| keyed.at(since(*start, time)));
        let keyed = keyed.map(|it| self.keyed_parent.around(&it));
        if let Some((path, start)) = &self.path {
            let on_path = path(since(*start, time)).usable().unwrap_or_default();
            return keyed.unwrap_or(self.latest).around(&on_path);
        }
        if let Some(keyed) = keyed {
            return keyed;
        }
        let passed = self.keys.partition_point(|(at, _)| *at < time);
        match passed.min(self.keys.len().saturating_sub(1)) {
            0 => self.keys.front().map_or(self.latest, |(_, transform)| *transform),
            next => {
                let ((from_time, from), (to_time, to)) = (self.keys[next - 1], self.keys[next]);
                let fraction = (time - from_time) as f64 / (to_time - from_time) as f64;
                let earlier =
                    next.checked_sub(2).map(|at| self.keys[at]).filter(|_| fraction > 1.0);
                let fraction = earlier.map_or(fraction, |(earlier_time, earlier)| {
                    let speed = |a: Transform, b: Transform, ticks| {
                        f64::from(a.translation.distance(b.translation)) / ticks as f64
                    };
                    let share = speed(earlier, from, from_time - earlier_time)
                        / speed(from, to, to_time - from_time);
                    1.0 + (fraction - 1.0) * share.min(1.0)
                });
                if from == to { to } else { from.toward(&to, fraction as f32) }
            }
        }
    }
}

/// The seconds from `start` to `time`, which may be earlier.
fn since(start: Ticks, time: Ticks) -> f64 {
    clock::seconds(time) - clock::seconds(start)
}

impl fmt::Debug for Motion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.latest.fmt(f)
    }
}
