//! Plays an effect or a scene, and seeks in it exactly.
//!
//! The GPU's state is a cache of the document and the step. A live edit applies from now on, after
//! which that state is no longer the document's own, and the next seek replays it.

mod async_loader;
mod checkpoints;
mod kernel_view;
mod reading;

use std::{
    ops::RangeInclusive,
    time::{Duration, Instant},
};

use async_loader::AsyncLoader;
use checkpoints::Checkpoints;
use glam::Vec3;
use kernel_view::KernelView;
use mote_runtime::{
    Engine, Instance, LoadError, LoadedScene, TriggerPayload, View,
    authoring::{
        Bundle, Checkpoint, EngineExt, InstanceExt, Path, SceneInstance, ScenePlayer, Timer,
        step_at,
    },
    gpu_util,
};
use mote_stage::{Camera, Gpu, GpuError};

const STEP: f64 = 1.0 / 60.0;
/// A seek waits for a readback this often, so that the pages of the dead come back.
const STEPS_BETWEEN_WAITS: u32 = 8;

/// A trigger that fires at a time, in each replay too.
#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub name: String,
    pub time: f64,
    /// The index in the scene of the one instance that receives it. Without it, all do.
    pub instance: Option<usize>,
    pub payload: TriggerPayload,
}

pub struct Player {
    gpu: Gpu,
    engine: Engine,
    loader: AsyncLoader,
    scene: ScenePlayer,
    /// The time to show, and the time that has been simulated.
    time: f64,
    reached: f64,
    /// Some instance has steps to take before it is at `reached`, as for its prewarm.
    is_behind: bool,
    /// A seek is under way.
    seeking: bool,
    /// The particles are not those that a replay would give.
    diverged: bool,
    must_rewind: bool,
    checkpoints: Checkpoints<(Checkpoint, ScenePlayer)>,
    path: Option<Path>,
    triggers: Vec<Trigger>,
    hidden_emitters: Vec<usize>,
    viewer: Option<Vec3>,
    kernel_view: KernelView,
    whole_steps_timer: Option<Timer>,
    error: Option<LoadError>,
}

impl Player {
    /// A timer's label for all the passes of the simulation together.
    pub const SIMULATE: &str = "simulate";
    /// The memory that the editor gives to checkpoints. Only large states, such as a fine fluid's, take more than the least.
    pub const CHECKPOINT_BYTES: RangeInclusive<u64> = 512 << 20..=3 << 30;

    /// Plays nothing until it is given a bundle, and keeps no checkpoints until it is given memory for them.
    pub fn new(gpu: &Gpu) -> Self {
        let engine = Engine::new(&gpu.device, &gpu.queue);
        Self {
            gpu: gpu.clone(),
            loader: AsyncLoader::new(engine.compiler().clone()),
            engine,
            scene: ScenePlayer::default(),
            time: 0.0,
            reached: 0.0,
            is_behind: false,
            seeking: true,
            diverged: false,
            must_rewind: true,
            checkpoints: Checkpoints::new(0..=0),
            path: None,
            triggers: Vec::new(),
            hidden_emitters: Vec::new(),
            viewer: None,
            kernel_view: KernelView::new(),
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
        self.keep_checkpoints_within(bytes..=bytes);
    }

    /// The same with a budget that grows, within a range, when the checkpoints are large.
    pub fn keep_checkpoints_within(&mut self, bytes: RangeInclusive<u64>) {
        self.checkpoints = Checkpoints::new(bytes);
    }

    pub fn checkpoint_bytes(&self) -> u64 {
        self.checkpoints.bytes()
    }

    /// Times each pass of the simulation and of the drawing. The caller finishes the timer's frames.
    pub fn set_timer(&mut self, timer: Option<Timer>) {
        self.engine.set_timer(timer);
    }

    /// Counts the samples of each drawing.
    pub fn set_sample_counter(&mut self, counter: Option<mote_runtime::authoring::SampleCounter>) {
        self.engine.set_sample_counter(counter);
    }

    /// Times the simulation as one stretch, [`Player::SIMULATE`], which does not slow it.
    pub fn time_whole_steps(&mut self, timer: Option<Timer>) {
        self.whole_steps_timer = timer;
    }

    /// Plays `bundle` from now on, and waits for whatever must be built.
    pub fn load(&mut self, bundle: &Bundle) -> Result<(), LoadError> {
        self.kernel_view.set_bundle(&self.gpu, bundle);
        self.loader.load_now(bundle, self.scene.scene()).map(|scene| self.set_scene(&scene))
    }

    /// Like [`Player::load`], but never waits: until a new kernel or model is built, the old bundle plays on.
    pub fn edit(&mut self, bundle: Bundle) {
        self.kernel_view.set_bundle(&self.gpu, &bundle);
        let outcome = self.loader.request(bundle, self.scene.scene());
        self.take_outcome(outcome);
    }

    /// Why the last [`Player::edit`] could not be played.
    pub fn error(&self) -> Option<&LoadError> {
        self.error.as_ref()
    }

    /// Whether an edit still waits for something to be built.
    pub fn is_loading(&self) -> bool {
        self.loader.is_busy()
    }

    /// Moves every instance along `path`, whose time is the instance's own.
    pub fn set_path(&mut self, path: Option<Path>) {
        self.path = path;
        for id in self.scene.ids() {
            self.engine.instance_mut(*id).into_iter().for_each(|it| it.set_path(self.path.clone()));
        }
        self.diverge();
    }

    /// Adds a trigger, which should not lie in the past unless a seek follows.
    pub fn add_trigger(&mut self, trigger: Trigger) {
        for (placed, id) in self.scene.placed().iter().zip(self.scene.ids()) {
            self.engine.instance_mut(*id).into_iter().for_each(|it| trigger.give_to(placed, it));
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
            self.apply_hidden_emitters();
        }
    }

    /// Thins instances out by their distance from `eye`. Without it, none is thinned.
    pub fn set_viewer(&mut self, eye: Option<Vec3>) {
        self.viewer = eye;
        if self.engine.set_viewer(eye) {
            self.diverge();
        }
    }

    /// Sets the camera that full kernels read, for an image of `size`. Like an edit, it applies from now
    /// on, and the next seek replays with it. Returns whether any kernel will see a change.
    pub fn set_camera(&mut self, camera: Camera, size: [u32; 2]) -> bool {
        let [width, height] = size.map(|side| side.max(1) as f32);
        let matters = self.kernel_view.set_camera(camera, width / height);
        if matters {
            self.diverge();
        }
        matters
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
        self.seeking || self.reached != self.time || self.is_behind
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
        let outcome = self.loader.poll(self.scene.scene());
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

    /// Simulates up to the time to show, with a readback after each step. Even a full pool then
    /// gives the same particles each time, and the figures are those of the last step.
    pub fn settle(&mut self) -> Result<(), GpuError> {
        loop {
            self.submit_steps(1);
            self.gpu.wait()?;
            // Another thread that polls the device may still be handing a readback over.
            while self.engine.apply_readbacks() {
                self.gpu.wait()?;
            }
            if self.has_arrived() {
                return Ok(());
            }
        }
    }

    /// Records the clustering of the particles' lights and shadows, for the stage.
    pub fn gather_lights(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View<'_>,
    ) -> Option<mote_runtime::authoring::LightGrid> {
        self.engine.gather_lights(encoder, view)
    }

    /// Records the posing of the visible actors, and hands them to `stage`.
    pub fn show_actors(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        stage: &mut mote_stage::Stage,
    ) {
        stage.set_actors(&self.gpu, self.engine.pose_actors(encoder));
    }

    /// Records the particles' drawing.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, view: &View<'_>) {
        self.engine.draw(encoder, view);
    }

    /// The instances that play, in the scene's order.
    pub fn instances(&self) -> impl Iterator<Item = (&SceneInstance, &Instance)> {
        let placed = self.scene.placed().iter().zip(self.scene.ids());
        placed.filter_map(|(placed, id)| Some((placed, self.engine.instance(*id)?)))
    }

    /// What the GPU last had no room for, other than particles.
    pub fn take_shortage(&mut self) -> Option<mote_runtime::Shortage> {
        self.engine.take_shortage()
    }

    fn has_arrived(&mut self) -> bool {
        let arrived = self.reached == self.time && !self.is_behind;
        self.seeking &= !arrived;
        arrived
    }

    fn take_outcome(&mut self, outcome: Option<Result<LoadedScene, LoadError>>) {
        if let Some(outcome) = outcome {
            self.error = outcome.map(|scene| self.set_scene(&scene)).err();
        }
    }

    fn diverge(&mut self) {
        self.diverged = true;
        self.must_rewind |= self.seeking;
        self.checkpoints.clear();
    }

    fn set_scene(&mut self, scene: &LoadedScene) {
        let spawned = self.scene.set_scene(&mut self.engine, scene);
        self.set_up(spawned);
        self.diverge();
    }

    /// Gives newly spawned instances, by their positions in the scene, what the player decides for them.
    fn set_up(&mut self, spawned: impl IntoIterator<Item = usize>) {
        for position in spawned {
            let Some(instance) = self.engine.instance_mut(self.scene.ids()[position]) else {
                continue;
            };
            instance.set_path(self.path.clone());
            instance.set_hidden_emitters(&self.hidden_emitters);
            self.triggers
                .iter()
                .for_each(|trigger| trigger.give_to(&self.scene.placed()[position], instance));
        }
        self.engine.set_viewer(self.viewer);
        self.is_behind = self.engine.steps_behind() > 0;
    }

    fn apply_hidden_emitters(&mut self) {
        // The indices are those of a lone effect, which may stand among a scene's others.
        let placed = self.scene.placed().iter().zip(self.scene.ids());
        let has_lone = placed.clone().any(|(it, _)| *it.file == *Bundle::LONE);
        for (_, id) in placed.filter(|(it, _)| !has_lone || *it.file == *Bundle::LONE) {
            self.engine
                .instance_mut(*id)
                .into_iter()
                .for_each(|it| it.set_hidden_emitters(&self.hidden_emitters));
        }
    }

    fn rewind_or_skip(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let must_rewind = std::mem::take(&mut self.must_rewind);
        match self.checkpoints.before(step_at(self.time)) {
            Some((step, (checkpoint, scene))) if must_rewind || step > step_at(self.reached) => {
                self.engine.restore(encoder, checkpoint);
                (self.scene, self.reached, self.is_behind) =
                    (scene.clone(), step as f64 * STEP, false);
                self.engine.set_time(self.reached);
                self.apply_hidden_emitters();
            }
            _ if must_rewind => {
                let scene = self.scene.scene().clone();
                std::mem::take(&mut self.scene).stop(&mut self.engine);
                (self.reached, self.diverged) = (0.0, false);
                self.engine.set_time(0.0);
                self.scene = ScenePlayer::start(&mut self.engine, &scene);
                self.set_up(0..self.scene.ids().len());
            }
            _ => {}
        }
    }

    fn submit_steps(&mut self, max_steps: u32) -> wgpu::SubmissionIndex {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("simulate") };
        let mut encoder = self.gpu.device.create_command_encoder(&descriptor);
        self.kernel_view.pin(&self.gpu, &mut encoder, &mut self.engine);
        if self.seeking {
            self.rewind_or_skip(&mut encoder);
        }
        // A prewarm, or an instance that joined late, catches up before the clock goes on.
        if !self.is_behind {
            self.reached =
                self.time.min((step_at(self.reached) + u64::from(max_steps)) as f64 * STEP);
            self.engine.set_time(self.reached);
        }
        Timer::measure(self.whole_steps_timer.as_ref(), &mut encoder, Self::SIMULATE, |encoder| {
            self.is_behind = self.engine.simulate_steps(encoder, max_steps);
        });
        let submission = self.gpu.queue.submit([encoder.finish()]);
        if !self.diverged && !self.is_behind {
            self.offer_checkpoint();
        }
        submission
    }

    /// The copies have an encoder of their own, so that a want of memory does not take the steps with it.
    fn offer_checkpoint(&mut self) {
        let Self { gpu, engine, scene, checkpoints, reached, .. } = self;
        let copy = || {
            let descriptor = wgpu::CommandEncoderDescriptor { label: Some("checkpoint") };
            let mut encoder = gpu.device.create_command_encoder(&descriptor);
            let recorded = gpu_util::checked(&gpu.device, || {
                (engine.checkpoint(&mut encoder), encoder.finish())
            });
            let (checkpoint, copies) = recorded.ok()?;
            gpu.queue.submit([copies]);
            Some((checkpoint, scene.clone()))
        };
        checkpoints.offer(step_at(*reached), || engine.checkpoint_bytes(), copy);
    }
}

impl Trigger {
    /// A trigger for every instance, with no payload.
    pub fn new(name: &str, time: f64) -> Self {
        Self { name: name.to_owned(), time, instance: None, payload: TriggerPayload::default() }
    }

    fn give_to(&self, placed: &SceneInstance, instance: &mut Instance) {
        if self.instance.is_none_or(|index| index == placed.index) && self.time >= placed.start {
            instance.schedule_trigger(&self.name, self.time - placed.start, self.payload);
        }
    }
}
