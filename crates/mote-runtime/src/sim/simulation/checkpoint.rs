//! Copies of the whole simulation, for seeking.

use wgpu::BufferUsages;

use super::{Simulation, World};
use crate::{
    gpu::GrowableBuffer,
    gpu_util,
    sim::instance::{EmitterInstance, Instance},
};

/// The whole simulation at one step, kept on the GPU so that a seek need not start from nothing.
#[derive(Debug)]
pub struct Checkpoint {
    world: World,
    pool: wgpu::Buffer,
    counters: wgpu::Buffer,
}

impl World {
    fn duplicate(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Self {
        Self {
            instances: self.instances.duplicate(device, encoder),
            pool: self.pool.clone(),
            emitters: self.emitters.clone(),
            with_dead_pages: self.with_dead_pages.clone(),
            with_actors: self.with_actors.clone(),
            shared: self.shared.clone(),
        }
    }

    fn cpu_bytes(&self) -> u64 {
        let instances = self.instances.entries.len() * size_of::<Instance>();
        (instances + self.emitters.rows.len() * size_of::<EmitterInstance>()) as u64
    }
}

impl Simulation {
    /// Roughly the memory that a checkpoint would take now, on the GPU and the CPU together.
    pub fn checkpoint_bytes(&self) -> u64 {
        let buffers = &self.gpu.buffers;
        buffers.pool.buffer.size()
            + buffers.counters.buffer.size()
            + self.world.simulator_bytes()
            + self.world.sum_of_fluids(|it| it.gpu_bytes()[0])
            + self.world.cpu_bytes()
    }

    pub fn checkpoint(&self, encoder: &mut wgpu::CommandEncoder) -> Checkpoint {
        let world = self.world.duplicate(&self.device, encoder);
        let mut copy = |source: &GrowableBuffer| {
            let usage = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
            let copy = gpu_util::buffer(&self.device, "checkpoint", source.buffer.size(), usage);
            encoder.copy_buffer_to_buffer(&source.buffer, 0, &copy, 0, None);
            copy
        };
        let buffers = &self.gpu.buffers;
        Checkpoint { world, pool: copy(&buffers.pool), counters: copy(&buffers.counters) }
    }

    /// Puts back the instances and particles of one of its own checkpoints.
    pub fn restore(&mut self, encoder: &mut wgpu::CommandEncoder, checkpoint: &Checkpoint) {
        self.gpu.readbacks.discard();
        self.world = checkpoint.world.duplicate(&self.device, encoder);
        self.world.pool.set_budget(self.budget);
        self.world.emitters.rows.mark_all_dirty();
        self.world.instances.table.mark_all_dirty();
        self.listing_is_complete = false;
        let buffers = &mut self.gpu.buffers;
        for (target, copy) in
            [(&mut buffers.pool, &checkpoint.pool), (&mut buffers.counters, &checkpoint.counters)]
        {
            if target.buffer.size() != copy.size() {
                target.replace(&self.device, copy.size());
            }
            encoder.copy_buffer_to_buffer(copy, 0, &target.buffer, 0, None);
        }
    }
}
