//! Statistics and debugging data that are read back from the simulation.

use std::collections::VecDeque;

use mote_effect::Diagnostic;
use mote_kernel::DebugReading;

/// How many frames the plots show.
const HISTORY: usize = 240;

#[derive(Default)]
pub struct Stats {
    pub emitters: Vec<EmitterStats>,
    pub pool: PoolStats,
    /// GPU time in milliseconds. Empty unless it is wanted and the adapter can tell.
    pub passes: Vec<(&'static str, f64)>,
    /// The samples covered and shaded in the last frame that was drawn with timing on.
    pub samples: mote_runtime::authoring::SampleCounts,
    pub table: Option<ParticleTable>,
    pub problems: Vec<Diagnostic>,
    /// The frames in which the effect played, oldest first.
    pub history: VecDeque<FrameSample>,
    pub wanted: ReadbackRequest,
    pub traced: Option<TracedParticle>,
}

/// The costly readbacks that visible panels have asked for in this frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ReadbackRequest {
    pub timing: bool,
    pub table: Option<EmitterId>,
}

/// An emitter of one instance. An effect on its own is instance 0.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct EmitterId {
    pub instance: usize,
    pub emitter: usize,
}

#[derive(Clone, Default)]
pub struct EmitterStats {
    /// In a scene, the file of its effect.
    pub effect: Option<String>,
    pub name: String,
    pub alive: u64,
    pub peak: u64,
    pub dropped: u64,
    pub non_finite: u64,
    /// The id of the first non-finite particle, and the step of the effect's clock that removed it.
    pub first_non_finite: Option<(u64, u64)>,
    pub bytes: u64,
    /// An estimate of its part of the simulation's cost, from 0 to 1.
    pub share: f64,
}

#[derive(Clone, Copy, Default)]
pub struct PoolStats {
    pub used_bytes: u64,
    pub allocated_bytes: u64,
    pub budget_bytes: u64,
}

#[derive(Clone, Copy)]
pub struct FrameSample {
    pub alive: f64,
    pub frame_milliseconds: f64,
    pub gpu_milliseconds: f64,
}

/// The particle that the user has gone back to see, a step before it became NaN.
pub struct TracedParticle {
    pub source: EmitterId,
    pub id: u64,
}

/// The living particles of one emitter.
#[derive(Default)]
pub struct ParticleTable {
    /// The textures that the emitter's full kernel writes.
    pub textures: Vec<TexturePreview>,
    pub source: EmitterId,
    /// The emitter's counters, in this instance alone.
    pub emitter: EmitterStats,
    pub debug: Vec<DebugReading>,
    /// Each column's name, and how many numbers it has.
    pub columns: Vec<(String, usize)>,
    pub ids: Vec<u64>,
    /// Row after row.
    pub numbers: Vec<f32>,
}

impl ParticleTable {
    fn width(&self) -> usize {
        self.columns.iter().map(|(_, count)| count).sum()
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.numbers[index * self.width()..][..self.width()]
    }

    pub fn first_non_finite_row(&self) -> Option<usize> {
        Some(self.numbers.iter().position(|number| !number.is_finite())? / self.width())
    }
}

impl Stats {
    pub fn alive(&self) -> u64 {
        self.emitters.iter().map(|emitter| emitter.alive).sum()
    }

    pub fn gpu_milliseconds(&self) -> f64 {
        self.passes.iter().map(|(_, milliseconds)| milliseconds).sum()
    }

    /// The mean of the last few frames, which is steady enough to read.
    pub fn frame_milliseconds(&self) -> Option<f64> {
        let recent = self.history.iter().rev().take(20).map(|sample| sample.frame_milliseconds);
        let count = recent.len();
        (count > 0).then(|| recent.sum::<f64>() / count as f64)
    }

    /// A frame may take no step or several, so each pass is a running mean, which is also steady enough to read.
    pub fn record_passes(&mut self, timings: &[(&'static str, f64)]) {
        const WEIGHT: f64 = 0.15;
        self.passes.iter_mut().for_each(|(_, mean)| *mean *= 1.0 - WEIGHT);
        for &(name, milliseconds) in timings {
            match self.passes.iter_mut().find(|(known, _)| *known == name) {
                Some((_, mean)) => *mean += WEIGHT * milliseconds,
                None => self.passes.push((name, milliseconds)),
            }
        }
        self.passes.retain(|(_, mean)| *mean > 1e-5);
    }

    pub fn sample(&self, frame_milliseconds: f64) -> FrameSample {
        FrameSample {
            alive: self.alive() as f64,
            frame_milliseconds,
            gpu_milliseconds: self.gpu_milliseconds(),
        }
    }

    pub fn record_frame(&mut self, frame_milliseconds: f64) {
        self.history.push_back(self.sample(frame_milliseconds));
        self.history.drain(..self.history.len().saturating_sub(HISTORY));
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TexturePreview {
    pub name: String,
    /// Its size and its range of values.
    pub caption: String,
    pub image: std::sync::Arc<egui::ColorImage>,
}
