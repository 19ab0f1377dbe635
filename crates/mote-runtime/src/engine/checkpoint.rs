//! The whole simulation at one step, kept on the GPU so that a seek need not start from nothing.

use wgpu::BufferUsages;

use super::{Engine, World};
use crate::{InstanceId, memory::Table, wiring};

#[derive(Debug)]
pub struct Checkpoint {
    world: World,
    pool: wgpu::Buffer,
    tallies: wgpu::Buffer,
}

impl Checkpoint {
    /// Roughly its memory, on the GPU and the CPU together.
    pub fn bytes(&self) -> u64 {
        self.pool.size() + self.tallies.size() * 32 + self.world.full_kernel_bytes()
    }
}

impl World {
    pub(super) fn full_kernel_bytes(&self) -> u64 {
        self.instances
            .awake
            .values()
            .flat_map(|instance| &instance.runs)
            .map(|run| run.full.bytes())
            .sum()
    }

    /// A clone whose full kernels have buffers of their own.
    fn copied(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Self {
        let mut copy = self.clone();
        copy.instances.awake_runs().for_each(|run| run.full.detach(device, encoder));
        copy
    }
}

impl Engine {
    /// The GPU memory that a checkpoint would take now.
    #[doc(hidden)]
    pub fn checkpoint_bytes(&self) -> u64 {
        self.stepper.state.pool.buffer.size() + self.world.full_kernel_bytes()
    }

    #[doc(hidden)]
    pub fn checkpoint(&self, encoder: &mut wgpu::CommandEncoder) -> Checkpoint {
        let world = self.world.copied(&self.device, encoder);
        let mut copy = |table: &Table| {
            let usage = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
            let copy = wiring::buffer(&self.device, "checkpoint", table.buffer.size(), usage);
            encoder.copy_buffer_to_buffer(&table.buffer, 0, &copy, 0, None);
            copy
        };
        let state = &self.stepper.state;
        Checkpoint { world, pool: copy(&state.pool), tallies: copy(&state.tallies) }
    }

    /// Puts back the instances and particles of a checkpoint of this engine, and gives the
    /// instances in the order in which they were spawned.
    #[doc(hidden)]
    pub fn restore(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        checkpoint: &Checkpoint,
    ) -> Vec<InstanceId> {
        self.stepper.reports.forget();
        self.world = checkpoint.world.copied(&self.device, encoder);
        self.world.pool.set_budget(self.budget);
        for run in self.world.instances.awake_runs() {
            run.needs_report = run.awaits_report();
        }
        let state = &mut self.stepper.state;
        for (table, copy) in
            [(&mut state.pool, &checkpoint.pool), (&mut state.tallies, &checkpoint.tallies)]
        {
            if table.buffer.size() != copy.size() {
                table.renew(&self.device, copy.size());
            }
            encoder.copy_buffer_to_buffer(copy, 0, &table.buffer, 0, None);
        }
        let mut ids: Vec<_> = self.world.instances.all().map(|(id, _)| id).collect();
        ids.sort_unstable();
        ids
    }
}
