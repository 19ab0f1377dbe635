//! Plays an effect or a scene, and seeks in it exactly.
//!
//! The GPU's state is a cache of the document and the step. A live edit applies from now on, after
//! which that state is no longer the document's own, and the next seek replays it.

mod casting;
mod checkpoints;
mod reading;

use std::time::{Duration, Instant};

use casting::Casting;
use checkpoints::Checkpoints;
use glam::Vec3;
use mote_runtime::{
    Engine, Instance, InstanceId, LoadError, View,
    authoring::{Bundle, Cast, Member, Path, Timer, step_at},
};
use mote_stage::{Gpu, GpuError};

const STEP: f64 = 1.0 / 60.0;
/// A seek hears from the GPU this often, so that the pages of the dead come back.
const STEPS_BETWEEN_WAITS: u32 = 8;

/// A trigger that fires at a time, in each replay too.
#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub name: String,
    pub time: f64,
    /// The index in the scene of the one instance that hears it. Without it, all do.
    pub instance: Option<usize>,
}

pub struct Player {
    gpu: Gpu,
    engine: Engine,
    casting: Casting,
    cast: Cast,
    /// One for each member of the cast.
    instances: Vec<InstanceId>,
    /// The time to show, and the time that has been simulated.
    time: f64,
    reached: f64,
    /// A seek is under way.
    seeking: bool,
    /// The particles are not those that a replay would give.
    diverged: bool,
    must_rewind: bool,
    checkpoints: Checkpoints,
    path: Option<Path>,
    triggers: Vec<Trigger>,
    hidden_emitters: Vec<usize>,
    viewer: Option<Vec3>,
    /// The share of each member's births that the viewer's distance leaves.
    densities: Vec<f32>,
    whole_steps_timer: Option<Timer>,
    error: Option<LoadError>,
}

impl Player {
    /// A timer's label for all the passes of the simulation together.
    pub const SIMULATE: &str = "simulate";
    /// The memory that the editor gives to checkpoints.
    pub const CHECKPOINT_BYTES: u64 = 512 << 20;

    /// Plays nothing until it is given a bundle, and keeps no checkpoints until it is given memory for them.
    pub fn new(gpu: &Gpu) -> Self {
        let engine = Engine::new(&gpu.device, &gpu.queue);
        Self {
            gpu: gpu.clone(),
            casting: Casting::new(engine.loader().clone()),
            engine,
            cast: Cast::default(),
            instances: Vec::new(),
            time: 0.0,
            reached: 0.0,
            seeking: true,
            diverged: false,
            must_rewind: true,
            checkpoints: Checkpoints::new(0),
            path: None,
            triggers: Vec::new(),
            hidden_emitters: Vec::new(),
            viewer: None,
            densities: Vec::new(),
            whole_steps_timer: None,
            error: None,
        }
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    pub fn set_budget(&mut self, budget: mote_runtime::Budget) {
        self.engine.set_budget(budget);
        self.diverge();
    }

    /// Lets seeks start from checkpoints, which take up to `bytes` together.
    pub fn keep_checkpoints(&mut self, bytes: u64) {
        self.checkpoints = Checkpoints::new(bytes);
    }

    pub fn checkpoint_bytes(&self) -> u64 {
        self.checkpoints.bytes()
    }

    /// Times each pass of the simulation and of the drawing. The caller finishes the timer's frames.
    pub fn set_timer(&mut self, timer: Option<Timer>) {
        self.engine.set_timer(timer);
    }

    /// Times the simulation as one stretch, [`Player::SIMULATE`], which does not slow it.
    pub fn time_whole_steps(&mut self, timer: Option<Timer>) {
        self.whole_steps_timer = timer;
    }

    /// Plays `bundle` from now on, and waits for whatever must be built.
    pub fn load(&mut self, bundle: &Bundle) -> Result<(), LoadError> {
        self.casting.load_now(bundle).map(|cast| self.recast(cast))
    }

    /// Like [`Player::load`], but never waits: until a new kernel or model is built, the old bundle plays on.
    pub fn edit(&mut self, bundle: Bundle) {
        let outcome = self.casting.request(bundle);
        self.take_outcome(outcome);
    }

    /// Why the last [`Player::edit`] could not be played.
    pub fn error(&self) -> Option<&LoadError> {
        self.error.as_ref()
    }

    /// Whether an edit still waits for something to be built.
    pub fn is_loading(&self) -> bool {
        self.casting.is_busy()
    }

    /// Moves every instance along `path`, whose time is the instance's own.
    pub fn set_path(&mut self, path: Option<Path>) {
        self.path = path;
        for id in &self.instances {
            self.engine.instance_mut(*id).into_iter().for_each(|it| it.follow(self.path.clone()));
        }
        self.diverge();
    }

    /// Adds a trigger, which should not lie in the past unless a seek follows.
    pub fn add_trigger(&mut self, trigger: Trigger) {
        for (member, id) in self.cast.members.iter().zip(&self.instances) {
            self.engine.instance_mut(*id).into_iter().for_each(|it| trigger.give_to(member, it));
        }
        self.triggers.push(trigger);
        self.diverge();
    }

    pub fn triggers(&self) -> &[Trigger] {
        &self.triggers
    }

    /// Takes effect at the next seek.
    pub fn clear_triggers(&mut self) {
        self.triggers.clear();
        self.diverge();
    }

    /// The emitters with these indices are simulated but not drawn.
    pub fn hide_emitters(&mut self, indices: Vec<usize>) {
        if self.hidden_emitters != indices {
            self.hidden_emitters = indices;
            self.brief_instances();
        }
    }

    /// Thins instances out by their distance from `eye`. Without it, none is thinned.
    pub fn set_viewer(&mut self, eye: Option<Vec3>) {
        self.viewer = eye;
        let density = |member: &Member| {
            let distance = |eye: Vec3| eye.distance(member.place.translation) / member.place.scale;
            eye.map_or(1.0, |eye| member.thinning.share(distance(eye).into()) as f32)
        };
        let densities: Vec<_> = self.cast.members.iter().map(density).collect();
        if densities != self.densities {
            self.densities = densities;
            self.brief_instances();
            self.diverge();
        }
    }

    /// The time that is shown once the player is not [busy](Player::is_busy).
    pub fn time(&self) -> f64 {
        self.time
    }

    /// How far the simulation has come.
    pub fn reached(&self) -> f64 {
        self.reached
    }

    /// Whether the simulation has yet to arrive at the time to show.
    pub fn is_busy(&self) -> bool {
        self.seeking || self.reached != self.time || self.engine.is_behind()
    }

    /// Plays on, with any live edits.
    pub fn advance(&mut self, seconds: f64) {
        self.time += seconds;
    }

    /// Goes to the state that the document, as it now stands, has at `time`. It replaces a seek under way.
    pub fn seek(&mut self, time: f64) {
        self.time = time.max(0.0);
        self.seeking = true;
        self.must_rewind |= self.diverged || step_at(self.time) < step_at(self.reached);
    }

    /// Submits the simulation's work. Playing never waits for the GPU. A seek does, and gives up for
    /// now once `patience` has run out.
    pub fn work(&mut self, patience: Duration) -> Result<(), GpuError> {
        self.gpu.poll();
        let outcome = self.casting.poll();
        self.take_outcome(outcome);
        let started = Instant::now();
        let mut under_way = None;
        loop {
            let submission = self.submit_steps(STEPS_BETWEEN_WAITS);
            if self.has_arrived() {
                return Ok(());
            }
            // The GPU takes these steps while the next are recorded.
            if let Some(before) = under_way.replace(submission) {
                self.gpu.wait_for(before)?;
            }
            if started.elapsed() >= patience {
                return self.gpu.wait();
            }
        }
    }

    /// Simulates up to the time to show, hearing from the GPU after each step. Even a full pool then
    /// gives the same particles each time, and the figures are those of the last step.
    pub fn settle(&mut self) -> Result<(), GpuError> {
        loop {
            self.submit_steps(1);
            self.gpu.wait()?;
            // Another thread that polls the device may still be handing a report over.
            while self.engine.hear_reports() {
                self.gpu.wait()?;
            }
            if self.has_arrived() {
                return Ok(());
            }
        }
    }

    /// Records the particles' drawing.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, view: &View<'_>) {
        self.engine.draw(encoder, view);
    }

    /// The instances that play, in the scene's order.
    pub fn instances(&self) -> impl Iterator<Item = (&Member, &Instance)> {
        let members = self.cast.members.iter().zip(&self.instances);
        members.filter_map(|(member, id)| Some((member, self.engine.instance(*id)?)))
    }

    /// What the GPU last had no room for, other than particles.
    pub fn take_shortage(&mut self) -> Option<mote_runtime::Shortage> {
        self.engine.take_shortage()
    }

    fn has_arrived(&mut self) -> bool {
        let arrived = self.reached == self.time && !self.engine.is_behind();
        self.seeking &= !arrived;
        arrived
    }

    fn take_outcome(&mut self, outcome: Option<Result<Cast, LoadError>>) {
        if let Some(outcome) = outcome {
            self.error = outcome.map(|cast| self.recast(cast)).err();
        }
    }

    fn diverge(&mut self) {
        self.diverged = true;
        self.must_rewind |= self.seeking;
        self.checkpoints.clear();
    }

    /// An instance plays on if the new cast has a member with its seed and file, or else in its place.
    fn recast(&mut self, cast: Cast) {
        self.engine.set_level(cast.level.clone());
        let old = std::mem::replace(&mut self.cast, cast).members;
        let mut old: Vec<_> =
            old.into_iter().zip(std::mem::take(&mut self.instances)).map(Some).collect();
        for (at, member) in self.cast.members.iter().enumerate() {
            let mut candidates = (at.min(old.len())..old.len()).chain(0..at.min(old.len()));
            let same = |(was, _): &mut (Member, _)| {
                (was.seed, &was.file, was.start) == (member.seed, &member.file, member.start)
            };
            let kept = candidates.find_map(|at| old[at].take_if(same));
            let id = match kept.and_then(|(was, id)| Some((was, id, self.engine.instance_mut(id)?)))
            {
                Some((was, id, instance)) => {
                    instance.set_effect(&member.effect);
                    instance.set_priority(member.priority);
                    if was.place != member.place {
                        instance.teleport(member.place);
                    }
                    id
                }
                None => spawn(&mut self.engine, member, &self.path, &self.triggers),
            };
            self.instances.push(id);
        }
        old.into_iter().flatten().for_each(|(_, id)| self.engine.remove(id));
        self.set_viewer(self.viewer);
        self.brief_instances();
        self.diverge();
    }

    fn rewind_or_skip(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let must_rewind = std::mem::take(&mut self.must_rewind);
        match self.checkpoints.before(step_at(self.time)) {
            Some((step, checkpoint)) if must_rewind || step > step_at(self.reached) => {
                self.instances = self.engine.restore(encoder, checkpoint);
                self.reached = step as f64 * STEP;
            }
            _ if must_rewind => {
                self.instances.drain(..).for_each(|id| self.engine.remove(id));
                self.engine.set_time(0.0);
                let spawn = |member| spawn(&mut self.engine, member, &self.path, &self.triggers);
                self.instances = self.cast.members.iter().map(spawn).collect();
                (self.reached, self.diverged) = (0.0, false);
            }
            _ => return,
        }
        self.engine.set_time(self.reached);
        self.brief_instances();
    }

    /// Gives each instance what the player decides for it, which a new or restored one lacks.
    fn brief_instances(&mut self) {
        for (id, density) in self.instances.iter().zip(&self.densities) {
            let Some(instance) = self.engine.instance_mut(*id) else { continue };
            instance.set_density(*density);
            instance.hide_emitters(&self.hidden_emitters);
        }
    }

    fn submit_steps(&mut self, most: u32) -> wgpu::SubmissionIndex {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("simulate") };
        let mut encoder = self.gpu.device.create_command_encoder(&descriptor);
        if self.seeking {
            self.rewind_or_skip(&mut encoder);
        }
        // A prewarm, or an instance that joined late, catches up before the clock goes on.
        if !self.engine.is_behind() {
            self.reached = self.time.min((step_at(self.reached) + u64::from(most)) as f64 * STEP);
            self.engine.set_time(self.reached);
        }
        Timer::measure(self.whole_steps_timer.as_ref(), &mut encoder, Self::SIMULATE, |encoder| {
            self.engine.simulate_steps(encoder, most);
        });
        if !self.diverged && !self.engine.is_behind() {
            self.checkpoints.offer(&self.engine, &mut encoder, step_at(self.reached));
        }
        self.gpu.queue.submit([encoder.finish()])
    }
}

fn spawn(
    engine: &mut Engine,
    member: &Member,
    path: &Option<Path>,
    triggers: &[Trigger],
) -> InstanceId {
    let id = engine.spawn(&member.effect, member.place);
    if let Some(instance) = engine.instance_mut(id) {
        instance.begin_at(member.start);
        instance.set_seed(member.seed);
        instance.set_priority(member.priority);
        instance.follow(path.clone());
        triggers.iter().for_each(|trigger| trigger.give_to(member, instance));
    }
    id
}

impl Trigger {
    fn give_to(&self, member: &Member, instance: &mut Instance) {
        if self.instance.is_none_or(|index| index == member.index) && self.time >= member.start {
            instance.trigger_at(&self.name, self.time - member.start);
        }
    }
}
