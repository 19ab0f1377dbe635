//! One playing copy of an effect.

mod actors;
mod changes;
mod fluids;
mod step;
mod timeline;
mod triggers;

use std::sync::Arc;

pub use actors::PoseError;
pub(super) use changes::{ChangeContext, EmitterTable};
use mote_effect::{ParameterNumbers, Thinning};
pub(super) use step::StepResources;

use super::{
    actors::InstanceActors,
    density::DensityHistory,
    emitter::{EmitterState, EmitterStats},
    fluid::FluidSimulator,
    full_kernel::FullKernelSimulator,
    kernel_texture::KernelTexture,
    motion::{Motion, Path},
    pooled::PooledSimulator,
    simulator::Simulator,
};
use crate::{
    clock::{self, STEP, Ticks},
    compile::{CompiledEffect, FiredTrigger, LoadedEffect, Program, parameter_bit},
    resources::Image,
    transform::Transform,
};

/// One emitter of one instance.
#[derive(Clone, Debug)]
pub(super) struct EmitterInstance {
    pub state: EmitterState,
    simulator: AnySimulator,
}

/// `PooledSimulator` is stored inline, not boxed, since a step goes through tens of thousands of them.
#[derive(Clone, Debug)]
enum AnySimulator {
    Pooled(PooledSimulator),
    FullKernel(Box<FullKernelSimulator>),
}

impl EmitterInstance {
    fn new(state: EmitterState) -> Self {
        let simulator = match &state.compiled.program {
            Program::Pooled(_) => AnySimulator::Pooled(PooledSimulator::default()),
            Program::FullKernel(program) => {
                AnySimulator::FullKernel(Box::new(FullKernelSimulator::new(program)))
            }
        };
        Self { state, simulator }
    }

    pub fn simulator(&self) -> &dyn Simulator {
        match &self.simulator {
            AnySimulator::Pooled(pooled) => pooled,
            AnySimulator::FullKernel(full) => &**full,
        }
    }

    #[inline]
    pub fn parts(&mut self) -> (&mut dyn Simulator, &mut EmitterState) {
        match &mut self.simulator {
            AnySimulator::Pooled(pooled) => (pooled, &mut self.state),
            AnySimulator::FullKernel(full) => (&mut **full, &mut self.state),
        }
    }
}

/// What becomes of an instance's particles when it is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// They live out their lives, and still have their children. Those that are held `until_stopped` are let go.
    Drain,
    /// They vanish.
    Clear,
}

/// One playing copy of an effect. Changes to it show after the next [`Engine::simulate`](crate::Engine::simulate).
#[derive(Debug)]
pub struct Instance {
    /// The effect that its emitters belong to. `None` until the first simulation.
    pub(super) effect: Option<Arc<CompiledEffect>>,
    /// A new or edited effect, which the next simulation matches the emitters to.
    incoming: Option<Arc<CompiledEffect>>,
    pub(super) emitters: Vec<EmitterInstance>,
    pub(super) fluids: Vec<FluidSimulator>,
    parameters: Vec<ParameterNumbers>,
    /// A bit mask of the parameters whose values have not yet reached the emitters.
    changed_parameters: u64,
    /// `Stop::Clear` was asked for, so the next simulation drops every particle.
    clears: bool,
    /// Whether its row of the instance table holds its seed and, twice, its last transform.
    pub(super) row_is_still: bool,
    /// Whether any emitter took part in its last step.
    was_listed: bool,
    /// A readback has found pages whose particles are all dead, which the next step frees.
    pub(super) has_dead_pages: bool,
    visible: bool,
    seed: u32,
    /// `seed`, mixed with the effect's.
    mixed_seed: u32,
    pub(super) priority: i32,
    /// The effect's clock, which starts at `prewarm`.
    time: Ticks,
    prewarm: Ticks,
    /// The engine's clock, and its time when this instance begins.
    engine_time: Ticks,
    origin: Ticks,
    next_step: u64,
    /// The first step in which it no longer emits.
    stop_step: u64,
    requested_density: f32,
    density: DensityHistory,
    thinning: Thinning,
    pub(super) motion: Motion,
    /// `None` for an effect with no actors.
    pub(super) actors: Option<Box<InstanceActors>>,
    triggers: Vec<FiredTrigger>,
    hidden_emitters: Vec<usize>,
    /// Its keyframes and its scene's triggers, if it has any.
    playing: Option<Box<timeline::Playing>>,
}

impl Instance {
    pub(super) fn new(effect: &LoadedEffect, transform: Transform, seed: u32, now: Ticks) -> Self {
        let mut instance = Self {
            effect: None,
            incoming: Some(effect.compiled.clone()),
            emitters: Vec::new(),
            fluids: Vec::new(),
            parameters: effect.parameters.to_vec(),
            changed_parameters: 0,
            clears: false,
            row_is_still: false,
            was_listed: false,
            has_dead_pages: false,
            visible: true,
            seed,
            mixed_seed: 0,
            priority: 0,
            time: effect.compiled.prewarm,
            prewarm: effect.compiled.prewarm,
            engine_time: now,
            origin: now,
            next_step: 0,
            stop_step: u64::MAX,
            requested_density: 1.0,
            density: DensityHistory::default(),
            thinning: effect.thinning.clone(),
            motion: Motion::new(transform),
            actors: None,
            triggers: Vec::new(),
            hidden_emitters: Vec::new(),
            playing: None,
        };
        instance.set_timeline(effect.timeline.as_ref());
        instance
    }

    /// Moves it. Births are spread along the way from its last place. A transform that is not finite is ignored.
    /// It takes the place of any keyframes that its scene moves it by.
    pub fn set_transform(&mut self, transform: Transform) {
        self.motion.move_to(transform);
    }

    /// Moves it with no births along the way, and no velocity to inherit.
    pub fn teleport(&mut self, transform: Transform) {
        self.motion.teleport(transform);
        self.actors.iter_mut().for_each(|actors| actors.teleport());
    }

    /// Ends its emission for good. Triggers that were fired before still burst, unless it is cleared.
    pub fn stop(&mut self, how: Stop) {
        self.stop_step = self.stop_step.min(clock::step_covering(self.time) + 1);
        if how == Stop::Clear {
            (self.stop_step, self.clears) = (0, true);
            self.triggers.clear();
        }
    }

    /// Decides its random choices. Without it, each instance gets the number of those spawned before it.
    pub fn set_seed(&mut self, seed: u32) {
        (self.seed, self.row_is_still) = (seed, false);
    }

    /// Keeps this share of the births, from 0 to 1. At 0 it sleeps: it drains, and then costs nothing.
    /// Particles that are held `until_stopped` pause, unseen, until it wakes.
    ///
    /// Short of 0, ribbons, emitters of few particles and those that opt out keep all their births. When
    /// the share rises, the particles that were left out and would still be alive appear with their true ages.
    pub fn set_density(&mut self, share: f32) {
        self.requested_density = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) };
    }

    /// When the pool is full, the instances with the highest priority get its room first. The default is 0.
    pub fn set_priority(&mut self, priority: i32) {
        self.priority = priority;
    }

    /// A hidden instance is simulated but not drawn.
    pub fn set_visible(&mut self, visible: bool) {
        self.visible = visible;
    }

    /// Plays on as `effect`, with no restart. An emitter that both have by name keeps its particles.
    pub fn set_effect(&mut self, effect: &LoadedEffect) {
        self.incoming = Some(effect.compiled.clone());
        self.parameters = effect.parameters.to_vec();
        self.thinning = effect.thinning.clone();
        self.set_timeline(effect.timeline.as_ref());
    }

    /// Whether its particles and its gas are gone and it will have no more, so that it can be removed.
    /// An emitter that a parameter has disabled counts as having no more.
    pub fn is_finished(&self) -> bool {
        let is_finished = |emitter: &EmitterInstance| {
            let is_empty =
                emitter.state.pages.pages() == 0 && !emitter.simulator().activity().is_running;
            is_empty && self.has_stopped_emitting(emitter)
        };
        self.incoming.is_none()
            && !self.has_running_fluids()
            && self.emitters.iter().all(is_finished)
            && !self.awaits_timeline()
    }

    /// Each emitter's name and figures, in the order of the file.
    pub fn emitters(&self) -> impl ExactSizeIterator<Item = (&str, EmitterStats)> {
        self.emitters
            .iter()
            .map(|it| (it.state.compiled.name.as_str(), it.state.stats(it.simulator().gpu_bytes())))
    }

    /// The name of each emitter whose full kernel shows nothing or runs wrongly, with the likely cause.
    pub fn blank_emitters(&self) -> impl Iterator<Item = (&str, String)> {
        let all = self.emitters.iter();
        all.filter_map(|it| Some((it.state.compiled.name.as_str(), it.simulator().diagnosis()?)))
    }

    /// The textures that its full kernels write, each with its emitter's index.
    pub(crate) fn kernel_textures(&self) -> impl Iterator<Item = (usize, KernelTexture<'_>)> {
        self.emitters.iter().enumerate().flat_map(|(index, it)| {
            it.simulator().textures().into_iter().map(move |it| (index, it))
        })
    }

    /// The images that stand for those textures in looks, whether or not the kernels run.
    pub(super) fn kernel_images(&self) -> impl Iterator<Item = &Image> {
        let images = self.emitters.iter().flat_map(|it| match &it.state.compiled.program {
            Program::FullKernel(program) => &program.images[..],
            Program::Pooled(_) => &[],
        });
        images.flatten()
    }

    #[inline]
    pub(super) fn has_full_kernels(&self) -> bool {
        self.effect.as_ref().is_some_and(|effect| effect.has_own_buffers)
    }

    /// Where it is drawn.
    pub fn transform(&self) -> Transform {
        self.motion.now(self.time)
    }

    /// Moves it along `path`, within its own transform, exactly whatever the frame rate.
    pub(crate) fn follow_path(&mut self, path: Option<Path>) {
        self.motion.follow(path, self.prewarm);
    }

    /// Has it begin at this time of the engine's clock. Until then it waits, unseen.
    pub(crate) fn set_origin(&mut self, origin: Ticks) {
        self.origin = origin;
        self.follow_clock(self.engine_time);
    }

    /// The emitters with these indices are simulated but not drawn.
    pub(crate) fn hide_emitters(&mut self, indices: &[usize]) {
        indices.clone_into(&mut self.hidden_emitters);
    }

    /// What each call of `debug` saw in the last step that was read back, with its emitter's index.
    pub(crate) fn debug_values(&self) -> impl Iterator<Item = (usize, mote_kernel::DebugReading)> {
        let emitters = self.emitters.iter().enumerate();
        emitters
            .flat_map(|(index, it)| it.state.debug_readings().map(move |reading| (index, reading)))
    }

    /// The effect that it was last given.
    pub(crate) fn newest_effect(&self) -> Option<&Arc<CompiledEffect>> {
        self.incoming.as_ref().or(self.effect.as_ref())
    }

    pub(crate) fn parameters(&self) -> &[ParameterNumbers] {
        &self.parameters
    }

    /// `specialized` is the form of its effect that the value calls for, if that is another.
    pub(crate) fn set_parameter(
        &mut self,
        index: usize,
        value: ParameterNumbers,
        specialized: Option<Arc<CompiledEffect>>,
    ) {
        self.parameters[index] = value;
        self.hold_parameter(index, value);
        self.changed_parameters |= parameter_bit(index);
        if specialized.is_some() {
            self.incoming = specialized;
        }
    }

    /// The density that a camera at `eye` calls for, if it is not the one that it has.
    pub(super) fn density_from(&self, eye: Option<glam::Vec3>) -> Option<f32> {
        Some(self.density_at(eye, self.transform()))
            .filter(|share| *share != self.requested_density)
    }

    fn density_at(&self, eye: Option<glam::Vec3>, transform: Transform) -> f32 {
        let distance = eye.map(|eye| eye.distance(transform.translation) / transform.scale);
        distance.map_or(1.0, |distance| self.thinning.share(distance.into()) as f32)
    }

    fn emits_in(&self, step: u64) -> bool {
        step < self.stop_step || !self.triggers.is_empty()
    }

    /// Whether an emitter will make no more particles of its own.
    fn has_stopped_emitting(&self, emitter: &EmitterInstance) -> bool {
        let (state, step) = (&emitter.state, self.next_step);
        let schedule = &state.compiled.schedule;
        let may_start =
            emitter.simulator().activity().starts_by_itself && !schedule.has_closed(step);
        let may_refill =
            self.density.density() == 0.0 && !schedule.has_died_out(&state.emission, step);
        !(self.emits_in(step) && state.is_enabled())
            || (schedule.is_over(step) && !may_start && !may_refill)
    }

    /// Whether its steps would do nothing until the host calls on it.
    pub(super) fn is_idle(&self) -> bool {
        let is_idle = |emitter: &EmitterInstance| {
            let (schedule, activity) =
                (&emitter.state.compiled.schedule, emitter.simulator().activity());
            let waits_for_the_host = match self.density.density() == 0.0 {
                true => schedule.is_endless() || schedule.holds_without_end(),
                false => {
                    schedule.is_endless() && schedule.needs_the_host() && !activity.starts_by_itself
                }
            };
            (emitter.state.pages.pages() == 0 || emitter.state.is_paused)
                && !activity.awaits_readback
                && !activity.is_running
                && (waits_for_the_host || self.has_stopped_emitting(emitter))
        };
        !self.was_listed
            && !self.has_running_fluids()
            && self.emitters.iter().all(is_idle)
            && self.triggers.is_empty()
            && !self.awaits_timeline()
            && self.motion.is_still()
            && !self.stays_awake()
            && !self.density.would_change(self.requested_density.into())
            && self.next_step > clock::step_covering(self.time)
    }

    /// Whether it is worth asking if it [is idle](Self::is_idle).
    pub(super) fn may_be_idle(&self) -> bool {
        !self.was_listed
    }

    /// Two instances must never hold the same pages, so only a checkpoint may copy one.
    pub(super) fn duplicate(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Self {
        let mut emitters = self.emitters.clone();
        emitters.iter_mut().for_each(|emitter| emitter.parts().0.detach(device, encoder));
        let mut fluids = self.fluids.clone();
        fluids.iter_mut().for_each(|fluid| fluid.detach(device, encoder));
        let has_own_blocks = emitters.iter().any(|emitter| emitter.state.block.is_some());
        Self {
            effect: self.effect.clone(),
            incoming: self.incoming.clone(),
            emitters,
            fluids,
            parameters: self.parameters.clone(),
            // The copy shares its parameter blocks, which may hold other values by the time it plays.
            changed_parameters: if has_own_blocks { u64::MAX } else { self.changed_parameters },
            density: self.density.clone(),
            thinning: self.thinning.clone(),
            motion: self.motion.clone(),
            actors: self.actors.clone(),
            triggers: self.triggers.clone(),
            hidden_emitters: self.hidden_emitters.clone(),
            playing: self.playing.clone(),
            ..*self
        }
    }

    #[inline]
    pub(super) fn follow_clock(&mut self, engine_time: Ticks) {
        self.engine_time = engine_time;
        self.time = self.prewarm + engine_time.saturating_sub(self.origin);
    }

    /// Passes over the steps that it slept through.
    pub(super) fn skip_to(&mut self, engine_time: Ticks) {
        self.follow_clock(engine_time);
        self.next_step = self.next_step.max(clock::step_covering(self.time) + 1);
        self.record_transform();
    }

    /// Notes that its transform is that of its present time.
    #[inline]
    pub(super) fn record_transform(&mut self) {
        self.motion.record(self.time);
        self.actors.iter_mut().for_each(|actors| actors.record(self.time, self.next_step));
    }

    /// The steps that it must take to reach an engine time.
    #[inline]
    pub(super) fn steps_behind(&self, engine_time: Ticks) -> u64 {
        let Some(elapsed) = engine_time.checked_sub(self.origin) else { return 0 };
        (clock::step_covering(self.prewarm + elapsed) + 1).saturating_sub(self.next_step)
    }

    pub(super) fn last_step(&self) -> Option<u64> {
        self.next_step.checked_sub(1)
    }

    /// How far before the end of its last step its clock stands, in steps. `None` while it is hidden or prewarming.
    #[inline]
    pub(super) fn look_back(&self) -> Option<f32> {
        let end = self.last_step()? * STEP;
        let is_shown = self.visible && self.engine_time >= self.origin && end >= self.prewarm;
        is_shown.then(|| clock::in_steps(end.saturating_sub(self.time)).min(1.0) as f32)
    }

    /// Where it was one step before the time drawn.
    pub(super) fn previous_transform(&self) -> Transform {
        self.motion.step_before(self.time)
    }

    /// The emitters that have something to draw.
    #[inline]
    pub(super) fn shown_emitters(&self) -> impl Iterator<Item = &EmitterInstance> {
        let emitters = self
            .emitters
            .iter()
            .enumerate()
            .filter(|(_, it)| it.state.pages.pages() > 0 && !it.state.is_paused);
        emitters.filter(|(index, _)| !self.hidden_emitters.contains(index)).map(|(_, it)| it)
    }
}
