//! What Mote's own editor and commands need of an engine, beyond what a game does.

use glam::Vec3;

use super::engine::Engine;
use crate::{
    clock,
    compile::EffectCompiler,
    draw::{LightGrid, SampleCounter, View},
    sim::{Checkpoint, Instance, InstanceId, Path, PosedActors, Snapshot},
    sim::{FluidSnapshot, TextureSnapshot},
    timer::Timer,
    trigger::TriggerPayload,
};

/// Seeking, profiling and reading particles back.
pub trait EngineExt {
    fn compiler(&self) -> &EffectCompiler;

    /// The most emitters that this device can hold, in all instances together.
    fn max_emitters(&self) -> usize;

    /// Sets the clock that [`Engine::advance`] moves. Steps that were taken are not undone.
    fn set_time(&mut self, seconds: f64);

    /// Times each pass, which costs a little.
    fn set_timer(&mut self, timer: Option<Timer>);

    /// Counts the samples of each view, which costs a little.
    fn set_sample_counter(&mut self, counter: Option<SampleCounter>);

    /// Like [`Engine::thin_from`]. Without a viewer nothing is thinned. Returns whether any density has changed.
    fn set_viewer(&mut self, eye: Option<Vec3>) -> bool;

    /// Like [`Engine::simulate`], with at most `max_steps` steps. Returns whether some instance is still behind its clock.
    fn simulate_steps(&mut self, encoder: &mut wgpu::CommandEncoder, max_steps: u32) -> bool;

    /// Records the clustering of a view's lights and shadow casters, for the stage. `None` if it has neither.
    fn gather_lights(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View<'_>,
    ) -> Option<LightGrid>;

    /// Records the posing of the visible actors, for the stage. `None` if there are none.
    fn pose_actors(&mut self, encoder: &mut wgpu::CommandEncoder) -> Option<PosedActors>;

    /// A box around each actor that the stage or a look shows.
    fn actor_bounds(&self) -> Vec<[Vec3; 2]>;

    /// The most steps that any instance has yet to take.
    fn steps_behind(&self) -> u64;

    /// How many instances a frame spends time on.
    fn awake_instances(&self) -> usize;

    /// Has full kernels read this view's camera and depth from now on, whatever is drawn.
    fn pin_kernel_view(&mut self, encoder: &mut wgpu::CommandEncoder, view: &View<'_>);

    /// Takes in the counters that the GPU has sent back. Returns whether more are on their way.
    fn apply_readbacks(&mut self) -> bool;

    /// The memory that a checkpoint would take now.
    fn checkpoint_bytes(&self) -> u64;

    fn checkpoint(&self, encoder: &mut wgpu::CommandEncoder) -> Checkpoint;

    /// Puts back the instances and particles of one of this engine's checkpoints, under the ids that they had then.
    fn restore(&mut self, encoder: &mut wgpu::CommandEncoder, checkpoint: &Checkpoint);

    /// Records a copy of each texture that the full kernel of one emitter writes.
    fn snapshot_textures(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        instance: InstanceId,
        emitter: usize,
    ) -> Vec<TextureSnapshot>;

    /// Records a copy of each fluid of an instance.
    fn snapshot_fluids(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        instance: InstanceId,
        with_velocity: bool,
    ) -> Vec<FluidSnapshot>;

    /// Records a copy of the particles of `instances`. Of an emitter with more than `max_pages`, evenly spaced pages are taken.
    fn snapshot(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        instances: &[InstanceId],
        max_pages: u32,
    ) -> Snapshot;
}

impl EngineExt for Engine {
    fn snapshot_textures(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        instance: InstanceId,
        emitter: usize,
    ) -> Vec<TextureSnapshot> {
        let (device, mut all) = (&self.simulation.gpu.uploader.device, Vec::new());
        for (_, texture) in self
            .instance(instance)
            .into_iter()
            .flat_map(Instance::kernel_textures)
            .filter(|it| it.0 == emitter)
        {
            // The two names of a pair are one texture.
            if texture.name == texture.store.name {
                all.push(texture.snapshot(device, encoder));
            }
        }
        all
    }

    fn snapshot_fluids(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        instance: InstanceId,
        with_velocity: bool,
    ) -> Vec<FluidSnapshot> {
        let device = &self.simulation.gpu.uploader.device;
        self.instance(instance)
            .map_or_else(Vec::new, |it| it.snapshot_fluids(device, encoder, with_velocity))
    }

    fn compiler(&self) -> &EffectCompiler {
        &self.compiler
    }

    fn max_emitters(&self) -> usize {
        self.simulation.max_emitters()
    }

    fn set_time(&mut self, seconds: f64) {
        self.simulation.set_time(clock::ticks(seconds));
    }

    fn set_sample_counter(&mut self, counter: Option<SampleCounter>) {
        self.renderer.sample_counter = counter;
    }

    fn set_timer(&mut self, timer: Option<Timer>) {
        self.renderer.timer.clone_from(&timer);
        self.simulation.gpu.timer = timer;
    }

    fn set_viewer(&mut self, eye: Option<Vec3>) -> bool {
        self.simulation.thin_from(eye)
    }

    fn simulate_steps(&mut self, encoder: &mut wgpu::CommandEncoder, max_steps: u32) -> bool {
        self.record_steps(encoder, max_steps, i64::MAX)
    }

    fn gather_lights(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View<'_>,
    ) -> Option<LightGrid> {
        if view.lights.is_empty() && !self.has_light_sources() {
            return None;
        }
        self.with_draw_list(encoder, view, false, |list, encoder, buffers| {
            list.gather_lights(encoder, buffers, false)
        })
    }

    fn pose_actors(&mut self, encoder: &mut wgpu::CommandEncoder) -> Option<PosedActors> {
        self.simulation.pose_stage_actors(encoder)
    }

    fn actor_bounds(&self) -> Vec<[Vec3; 2]> {
        self.simulation.actor_bounds()
    }

    fn steps_behind(&self) -> u64 {
        self.simulation.steps_behind()
    }

    fn awake_instances(&self) -> usize {
        self.simulation.awake_instances()
    }

    fn pin_kernel_view(&mut self, encoder: &mut wgpu::CommandEncoder, view: &View<'_>) {
        let gpu = &mut self.simulation.gpu;
        gpu.camera.is_pinned = true;
        gpu.camera.depth(&gpu.uploader.device);
        gpu.show_to_kernels(encoder, view);
    }

    fn apply_readbacks(&mut self) -> bool {
        self.simulation.apply_readbacks()
    }

    fn checkpoint_bytes(&self) -> u64 {
        self.simulation.checkpoint_bytes()
    }

    fn checkpoint(&self, encoder: &mut wgpu::CommandEncoder) -> Checkpoint {
        self.simulation.checkpoint(encoder)
    }

    fn restore(&mut self, encoder: &mut wgpu::CommandEncoder, checkpoint: &Checkpoint) {
        self.simulation.restore(encoder, checkpoint);
    }

    fn snapshot(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        instances: &[InstanceId],
        max_pages: u32,
    ) -> Snapshot {
        self.simulation.snapshot(encoder, instances, max_pages)
    }
}

/// Scripted motion and triggers, which replay exactly, and debugging.
pub trait InstanceExt {
    /// Moves it along `path`, within its own transform, exactly whatever the frame rate.
    fn set_path(&mut self, path: Option<Path>);

    /// Fires a trigger `seconds` after the instance begins.
    fn schedule_trigger(&mut self, name: &str, seconds: f64, payload: TriggerPayload);

    /// The emitters with these indices are simulated but not drawn. The fluids' indices follow the emitters'.
    fn set_hidden_emitters(&mut self, indices: &[usize]);

    /// The lowest and the highest corner of a box around each fluid that runs.
    fn fluid_bounds(&self) -> impl Iterator<Item = [Vec3; 2]>;

    /// What each call of `debug` saw in the last step that was read back, with its emitter's index.
    fn debug_readings(&self) -> impl Iterator<Item = (usize, mote_kernel::DebugReading)>;
}

impl InstanceExt for Instance {
    fn fluid_bounds(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.running_fluid_bounds()
    }

    fn set_path(&mut self, path: Option<Path>) {
        self.follow_path(path);
    }

    fn schedule_trigger(&mut self, name: &str, seconds: f64, payload: TriggerPayload) {
        self.fire_after(name, seconds, payload);
    }

    fn set_hidden_emitters(&mut self, indices: &[usize]) {
        self.hide_emitters(indices);
    }

    fn debug_readings(&self) -> impl Iterator<Item = (usize, mote_kernel::DebugReading)> {
        self.debug_values()
    }
}
