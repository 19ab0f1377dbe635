//! The playhead and the transport's state: playing, speed and looping.

use std::ops::RangeInclusive;

/// One step of the simulation, in seconds.
pub const STEP: f64 = 1.0 / 60.0;
pub const SPEEDS: RangeInclusive<f64> = 1.0 / 64.0..=8.0;
/// The latest time that the playhead can be sent to, in seconds.
pub const MAX_TIME: f64 = 3600.0;

/// A frame that took longer than this slows the effect down, so that catching up cannot make the next one slower still.
const LONGEST_FRAME: f64 = 0.1;

pub struct Playback {
    pub playing: bool,
    pub looping: bool,
    pub speed: f64,
    /// The stretch that loops, where the user has set one.
    pub range: Option<[f64; 2]>,
    /// How far the simulation has come on its way to the playhead, while it is behind.
    pub reached: Option<f64>,
    /// The triggers that the user has fired since the last restart. Each replay fires them again.
    pub triggers: Vec<mote_playback::Trigger>,
    time: f64,
    jumped: bool,
}

/// What the simulation has to do for one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClockUpdate {
    Stay,
    Advance(f64),
    Seek(f64),
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            playing: true,
            looping: true,
            speed: 1.0,
            range: None,
            reached: None,
            triggers: Vec::new(),
            time: 0.0,
            jumped: true,
        }
    }
}

impl Playback {
    /// The playhead's time, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn seek(&mut self, time: f64) {
        (self.time, self.jumped) = (time.clamp(0.0, MAX_TIME), true);
    }

    pub fn restart(&mut self) {
        self.triggers.clear();
        self.seek(self.range.map_or(0.0, |[start, _]| start));
    }

    /// Pauses on the whole step that lies `steps` away.
    pub fn step(&mut self, steps: i32) {
        self.playing = false;
        self.seek(((self.time / STEP).round() + f64::from(steps)) * STEP);
    }

    /// Keeps the range at least a step long, by moving its other end.
    pub fn set_range_end(&mut self, end: usize, time: f64, effect_end: Option<f64>) {
        let mut range = self.range.unwrap_or([0.0, effect_end.unwrap_or(time + 2.0)]);
        range[end] = time;
        self.range = Some(match end {
            0 => [time, range[1].max(time + STEP)],
            _ => [range[0].min(time - STEP).max(0.0), time.max(STEP)],
        });
    }

    /// Moves the playhead on by a frame of `seconds`, for an effect that ends at `effect_end`.
    pub fn tick(&mut self, seconds: f64, effect_end: Option<f64>) -> ClockUpdate {
        if std::mem::take(&mut self.jumped) {
            return ClockUpdate::Seek(self.time);
        }
        if !self.playing || self.reached.is_some() {
            return ClockUpdate::Stay;
        }
        let span = self.range.or(effect_end.map(|end| [0.0, end.max(STEP)]));
        let [start, end] = span.unwrap_or([0.0, f64::INFINITY]);
        if self.time >= end {
            self.time = start;
            return ClockUpdate::Seek(start);
        }
        let passed = (seconds.min(LONGEST_FRAME) * self.speed).min(end - self.time);
        self.time = if passed == end - self.time { end } else { self.time + passed };
        self.playing = self.looping || self.time < end;
        ClockUpdate::Advance(passed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(playback: &mut Playback, frames: usize, end: Option<f64>) -> Vec<ClockUpdate> {
        (0..frames).map(|_| playback.tick(0.0625, end)).collect()
    }

    #[test]
    fn an_effect_that_ends_loops() {
        let (start, frame) = (ClockUpdate::Seek(0.0), ClockUpdate::Advance(0.0625));
        assert_eq!(
            played(&mut Playback::default(), 5, Some(0.125)),
            [start, frame, frame, start, frame]
        );
    }

    #[test]
    fn without_looping_it_stops_at_the_end_and_plays_again_from_the_start() {
        let mut playback = Playback { looping: false, ..Playback::default() };
        assert_eq!(played(&mut playback, 9, Some(0.1)).last(), Some(&ClockUpdate::Stay));
        assert_eq!((playback.time(), playback.playing), (0.1, false));
        playback.playing = true;
        assert_eq!(played(&mut playback, 1, Some(0.1)), [ClockUpdate::Seek(0.0)]);
    }

    #[test]
    fn a_range_loops_an_endless_effect() {
        let mut playback = Playback { range: Some([1.0, 1.0625]), ..Playback::default() };
        playback.restart();
        assert_eq!(
            played(&mut playback, 3, None),
            [ClockUpdate::Seek(1.0), ClockUpdate::Advance(0.0625), ClockUpdate::Seek(1.0)]
        );
    }
}
