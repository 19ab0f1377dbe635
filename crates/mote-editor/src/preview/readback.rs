//! Reads the simulation's statistics and warnings into the session. Costly readbacks run only on request.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mote_effect::Diagnostic;
use mote_kernel::Kernel;
use mote_playback::Player;
use mote_runtime::Instance;
use mote_runtime::authoring::{
    EffectBundle, InstanceExt, Particle, SampleCounter, SceneInstance, Timer,
};
use mote_stage::{Gpu, GpuError};

use crate::paths::stem_of;
use crate::session::Session;
use crate::stats::{EmitterStats, ParticleTable, PoolStats};
use crate::widgets::grouped;

/// The table lists at most this many pages of 64, spread evenly over the emitter's.
const TABLE_PAGES: u32 = 2048;
const LEAST_TABLE_PAGES: u32 = 4;
/// A table that changed in every frame could not be read, and each reading waits for the GPU.
const TABLE_PERIOD: Duration = Duration::from_millis(250);
/// Counters arrive some frames late, so this many more frames are drawn after a step.
const LATENCY_FRAMES: u32 = 4;
const MAX_ERRORS: usize = 8;

pub struct Readback {
    gpu: Gpu,
    timer: Option<Timer>,
    timing: bool,
    samples: SampleCounter,
    table_read: Instant,
    table_outdated: bool,
    frames_pending: u32,
    /// GPU errors since the last edit.
    errors: Vec<String>,
}

impl Readback {
    pub fn new(gpu: &Gpu) -> Self {
        let timer = Timer::new(&gpu.device, &gpu.queue);
        Self {
            gpu: gpu.clone(),
            timer,
            timing: false,
            samples: SampleCounter::default(),
            table_read: Instant::now(),
            table_outdated: true,
            frames_pending: 0,
            errors: Vec::new(),
        }
    }

    pub fn timer(&self) -> Option<&Timer> {
        self.timer.as_ref().filter(|_| self.timing)
    }

    pub fn is_pending(&self) -> bool {
        self.frames_pending > 0
    }

    pub fn report_error(&mut self, error: String) {
        if self.errors.len() < MAX_ERRORS && !self.errors.contains(&error) {
            self.errors.push(error);
            self.frames_pending = LATENCY_FRAMES;
        }
    }

    pub fn clear_errors(&mut self) {
        self.errors.clear();
    }

    /// Returns whether timing has just been switched, so that even a paused frame is to be drawn again.
    pub fn prepare(&mut self, player: &mut Player, session: &mut Session) -> bool {
        let switched = self.timing != session.tab.stats.wanted.timing;
        if switched {
            self.timing ^= true;
            player.set_timer(self.timer().cloned());
            player.set_sample_counter(self.timing.then(|| self.samples.clone()));
            self.frames_pending = LATENCY_FRAMES;
            session.tab.stats.passes.clear();
        }
        switched
    }

    pub fn take(
        &mut self,
        player: &mut Player,
        simulated: bool,
        session: &mut Session,
    ) -> Result<(), GpuError> {
        self.frames_pending =
            if simulated { LATENCY_FRAMES } else { self.frames_pending.saturating_sub(1) };
        if let Some(timer) = self.timer() {
            let mut encoder = self
                .gpu
                .device
                .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("timings") });
            timer.finish_frame(&mut encoder);
            self.gpu.queue.submit([encoder.finish()]);
            timer.take().into_iter().for_each(|timings| session.tab.stats.record_passes(&timings));
        }
        session.tab.stats.samples = self.samples.take().unwrap_or(session.tab.stats.samples);
        if player.is_busy() && !session.tab.playback.playing {
            return Ok(());
        }
        if !session.tab.playback.playing && self.is_pending() {
            player.settle()?;
        }
        player
            .take_shortage()
            .into_iter()
            .for_each(|shortage| self.report_error(shortage.to_string()));
        let pool = player.engine().stats();
        session.tab.stats.pool = PoolStats {
            used_bytes: pool.bytes,
            allocated_bytes: pool.allocated_bytes,
            budget_bytes: pool.budget_bytes,
        };
        session.tab.stats.emitters = emitter_stats(player.instances());
        session.tab.stats.problems = self.problems(player, session);
        self.table_outdated |= simulated;
        self.read_table(player, session)
    }

    fn problems(&self, player: &Player, session: &Session) -> Vec<Diagnostic> {
        let file = session
            .tab
            .document
            .path()
            .map_or_else(|| session.tab.document.name().into(), PathBuf::from);
        let errors =
            player.error().map(ToString::to_string).into_iter().chain(self.errors.iter().cloned());
        let mut problems: Vec<_> = errors.map(|error| Diagnostic::error(&file, error)).collect();
        for EmitterStats { name, dropped, non_finite, .. } in &session.tab.stats.emitters {
            for (count, what) in [
                (
                    dropped,
                    "births were dropped because the pool was full, so a seek may not repeat exactly",
                ),
                (
                    non_finite,
                    "particles were removed because a number of theirs became NaN or infinite",
                ),
            ] {
                problems.extend((*count > 0).then(|| {
                    Diagnostic::warning(&file, format!("{name}: {} {what}", grouped(*count)))
                }));
            }
        }
        let blank = player.instances().flat_map(|(_, instance)| instance.blank_emitters());
        for (name, cause) in blank.collect::<std::collections::BTreeSet<_>>() {
            problems.push(Diagnostic::warning(&file, format!("{name}: {cause}")));
        }
        problems
    }

    fn read_table(&mut self, player: &Player, session: &mut Session) -> Result<(), GpuError> {
        let Some(source) = session.tab.stats.wanted.table else {
            session.tab.stats.table = None;
            return Ok(());
        };
        let playing =
            player.instances().enumerate().find(|(_, (it, _))| it.index == source.instance);
        let Some((place, (placed, instance))) = playing else {
            session.tab.stats.table = Some(ParticleTable { source, ..ParticleTable::default() });
            return Ok(());
        };
        let is_due = self.table_outdated
            && (!session.tab.playback.playing || self.table_read.elapsed() >= TABLE_PERIOD);
        if is_due || session.tab.stats.table.as_ref().is_none_or(|table| table.source != source) {
            // Every instance is read, so they share the pages.
            let pages = (TABLE_PAGES / player.instances().count() as u32).max(LEAST_TABLE_PAGES);
            let mut emitters =
                player.sample_particles(pages)?.into_iter().nth(place).into_iter().flatten();
            let particles = emitters.nth(source.emitter).unwrap_or_default();
            let bundle = session.playable();
            let stack = bundle.effects.get(&*placed.file).into_iter().flat_map(
                |EffectBundle { effect, resources }| {
                    let used =
                        effect.emitters.get(source.emitter).into_iter().flat_map(|it| &it.kernels);
                    used.filter_map(|it| resources.kernels.get(&*it.file))
                },
            );
            let own = instance.debug_readings().filter(|(emitter, _)| *emitter == source.emitter);
            let debug = own.map(|(_, reading)| reading.clone()).collect();
            let textures = player.kernel_textures(place, source.emitter)?;
            let textures = textures
                .iter()
                .map(|(it, bytes)| super::texture_preview::preview_of(it, bytes))
                .collect();
            session.tab.stats.table = Some(ParticleTable {
                source,
                debug,
                textures,
                ..table(&particles, &stack.collect::<Vec<_>>())
            });
            (self.table_read, self.table_outdated, self.frames_pending) =
                (Instant::now(), false, self.frames_pending.max(1));
        }
        // Counts come late, and cost nothing to read again.
        if let Some(table) = &mut session.tab.stats.table {
            table.emitter = emitter_stats([(placed, instance)])
                .into_iter()
                .nth(source.emitter)
                .unwrap_or_default();
        }
        Ok(())
    }
}

/// In a scene, the instances of one effect add up.
fn emitter_stats<'a>(
    instances: impl IntoIterator<Item = (&'a SceneInstance, &'a Instance)>,
) -> Vec<EmitterStats> {
    let mut by_effect = BTreeMap::<&str, Vec<EmitterStats>>::new();
    for (placed, instance) in instances {
        let sums = by_effect.entry(&placed.file).or_insert_with(|| {
            let effect = Some(&*placed.file).filter(|file| !file.is_empty());
            let named = |name: &str| EmitterStats {
                name: effect
                    .map_or_else(|| name.to_owned(), |it| format!("{} / {name}", stem_of(it))),
                effect: effect.map(str::to_owned),
                ..Default::default()
            };
            instance.emitters().map(|(name, _)| named(name)).collect()
        });
        for (sum, (_, stats)) in sums.iter_mut().zip(instance.emitters()) {
            sum.alive += stats.alive;
            sum.peak += stats.peak;
            sum.dropped += stats.dropped;
            sum.non_finite += stats.non_finite;
            sum.first_non_finite = sum.first_non_finite.or(stats.first_non_finite);
            sum.bytes += stats.bytes;
        }
    }
    let mut all: Vec<_> = by_effect.into_values().flatten().collect();
    // Emitters share their dispatches, so none can be timed alone. A step's time is roughly proportional to the memory that it reads.
    let total = all.iter().map(|it| it.bytes).sum::<u64>().max(1);
    all.iter_mut().for_each(|it| it.share = it.bytes as f64 / total as f64);
    all
}

fn table(particles: &[Particle], kernels: &[&Arc<Kernel>]) -> ParticleTable {
    let mut table = ParticleTable::default();
    for particle in particles {
        let is_first = table.ids.is_empty();
        table.ids.push(particle.id);
        let mut cell = |name: &str, numbers: &[f32]| {
            table.numbers.extend(numbers);
            if is_first && !numbers.is_empty() {
                table.columns.push((name.to_owned(), numbers.len()));
            }
        };
        cell("position", &particle.position.to_array());
        cell("velocity", &particle.velocity.to_array());
        cell("age", &[particle.age]);
        cell("lifetime", &[particle.lifetime]);
        cell("size", particle.size.as_slice());
        cell("color", particle.color.as_slice().as_flattened());
        cell("scale", particle.scale.map(|it| it.to_array()).as_slice().as_flattened());
        cell("rotation", particle.rotation.map(|it| it.to_array()).as_slice().as_flattened());
        let mut rows = &particle.attributes[..];
        for kernel in kernels {
            let Some(own) = rows.split_off(..kernel.attribute_rows()) else { break };
            for (name, numbers) in kernel.attributes(own) {
                cell(name, &numbers.into_iter().map(|number| number as f32).collect::<Vec<_>>());
            }
        }
    }
    table
}
