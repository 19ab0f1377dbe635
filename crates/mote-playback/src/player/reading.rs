//! Reads particles back. All of this waits for the GPU.

use glam::Vec3;
use mote_runtime::authoring::{EngineExt, FluidCells, InstanceExt, Particle, TextureSnapshot};
use mote_stage::GpuError;

use super::Player;

/// The pages of each emitter that a guess at the bounds looks at, over all instances.
const PAGES_FOR_BOUNDS: u32 = 1024;

impl Player {
    /// For each of [`Player::instances`] and each of its emitters, the living in the order of their ids.
    pub fn particles(&self) -> Result<Vec<Vec<Vec<Particle>>>, GpuError> {
        self.sample_particles(u32::MAX)
    }

    /// Like [`Player::particles`], from at most `max_pages` evenly spaced pages of 64 for each emitter.
    pub fn sample_particles(&self, max_pages: u32) -> Result<Vec<Vec<Vec<Particle>>>, GpuError> {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("read particles") };
        let mut encoder = self.gpu.device.create_command_encoder(&descriptor);
        let snapshot = self.engine.snapshot(&mut encoder, self.scene.ids(), max_pages);
        self.gpu.queue.submit([encoder.finish()]);
        Ok(snapshot.particles(&self.gpu.read(&snapshot.staging)?))
    }

    /// Each texture that an emitter's full kernel writes, with its bytes. `instance` counts the playing ones.
    pub fn kernel_textures(
        &self,
        instance: usize,
        emitter: usize,
    ) -> Result<Vec<(TextureSnapshot, Vec<u8>)>, GpuError> {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("read kernel textures") };
        let mut encoder = self.gpu.device.create_command_encoder(&descriptor);
        let id = self.scene.ids().get(instance);
        let all = id.map(|id| self.engine.snapshot_textures(&mut encoder, *id, emitter));
        self.gpu.queue.submit([encoder.finish()]);
        all.into_iter()
            .flatten()
            .map(|it| self.gpu.read(&it.staging).map(|bytes| (it, bytes)))
            .collect()
    }

    /// The fluids of each of [`Player::instances`].
    pub fn fluids(&self, with_velocity: bool) -> Result<Vec<Vec<FluidCells>>, GpuError> {
        let read = |id: &mote_runtime::InstanceId| {
            let descriptor = wgpu::CommandEncoderDescriptor { label: Some("read fluids") };
            let mut encoder = self.gpu.device.create_command_encoder(&descriptor);
            let snapshots = self.engine.snapshot_fluids(&mut encoder, *id, with_velocity);
            if !snapshots.is_empty() {
                self.gpu.queue.submit([encoder.finish()]);
            }
            snapshots.into_iter().map(|it| it.read(|buffer| self.gpu.read(buffer))).collect()
        };
        self.scene.ids().iter().map(read).collect()
    }

    /// The lowest and highest corner of a box around the living particles, with their sizes, the actors and
    /// the running fluids. `None` with none of those.
    pub fn bounds(&self) -> Result<Option<[Vec3; 2]>, GpuError> {
        let max_pages = (PAGES_FOR_BOUNDS / self.scene.ids().len().max(1) as u32).max(2);
        let all = self.scene.placed().iter().zip(self.sample_particles(max_pages)?);
        let boxes = all.flat_map(|(placed, emitters)| {
            emitters.into_iter().flatten().map(|particle| {
                let reach = particle.shown_size * placed.transform.scale / 2.0;
                [particle.shown_center - reach, particle.shown_center + reach]
            })
        });
        let fluids = self.instances().flat_map(|(_, instance)| instance.fluid_bounds());
        Ok(boxes.chain(fluids).chain(self.engine.actor_bounds()).reduce(
            |[low, high], [other_low, other_high]| [low.min(other_low), high.max(other_high)],
        ))
    }
}
