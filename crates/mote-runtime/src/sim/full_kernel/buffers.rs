//! The memory that one instance of a full kernel owns.

use wgpu::BufferUsages;

use crate::{
    compile::{ALIGNED_WORDS, FullProgram, counter_word},
    gpu_util,
};

// Words of the state buffer. Their twins are in shaders/full/state.wgsl.
pub(super) const GRANTED: usize = 0;
pub(super) const REFUSED: usize = 1;
pub(super) const SEEN_BORN: usize = 2;
pub(super) const NON_FINITE: usize = 3;
pub(super) const ALIVE: usize = 4;
pub(super) const HITS: usize = 5;
pub(super) const SEEN: usize = 6;
pub(super) const SPAWN_COUNT: u32 = 7;
pub(super) const GRANTED_BEFORE: u32 = 8;
pub(super) const SLOTS_IN_USE: u32 = 9;
pub(super) const CLOSED: u32 = 10;
pub(super) const WANTED: u32 = 11;

/// The words at the start of the state buffer that are read back.
pub(super) const TOTALS: usize = SEEN + 1;

#[derive(Clone, Debug)]
pub(super) struct KernelBuffers {
    /// Mote's own words, the debug words, a counter for each side of each store, and any steps of birth.
    pub state: wgpu::Buffer,
    /// What is uploaded for a step.
    pub script: wgpu::Buffer,
    /// Each store's one or two sides.
    sides: Vec<Vec<wgpu::Buffer>>,
}

/// Which side of each store holds the latest state.
pub(super) type Sides = Vec<bool>;

impl KernelBuffers {
    pub const DEBUG_OFFSET: u64 = ALIGNED_WORDS as u64 * 4;

    pub(super) fn new(device: &wgpu::Device, program: &FullProgram) -> Self {
        let plan = &program.plan;
        let sides = plan.stores.iter().map(|store| {
            let side = || zeroed(device, &store.name, if store.is_depth { 4 } else { store.bytes });
            std::iter::repeat_with(side).take(1 + usize::from(store.is_doubled)).collect()
        });
        let state_bytes = u64::from(
            counter_word(plan.stores.len(), false)
                + if program.records_births { plan.capacity } else { 0 },
        ) * 4;
        Self {
            state: zeroed(device, "full kernel counters", state_bytes),
            script: script_buffer(device, 4),
            sides: sides.collect(),
        }
    }

    pub fn fit_script(&mut self, device: &wgpu::Device, bytes: u64) {
        if self.script.size() < bytes {
            self.script = script_buffer(device, bytes.next_power_of_two());
        }
    }

    pub fn side(&self, store: usize, side: bool) -> &wgpu::Buffer {
        &self.sides[store][usize::from(side)]
    }

    pub fn bytes(&self) -> u64 {
        self.sides.iter().flatten().chain([&self.state]).map(wgpu::Buffer::size).sum()
    }

    /// New buffers with the same contents.
    pub(super) fn copied(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Self {
        let mut copy = |buffer: &wgpu::Buffer| {
            let copy = zeroed(device, "full kernel buffer", buffer.size());
            encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
            copy
        };
        let sides = self.sides.iter().map(|sides| sides.iter().map(&mut copy).collect()).collect();
        Self { sides, state: copy(&self.state), script: script_buffer(device, 4) }
    }
}

fn script_buffer(device: &wgpu::Device, bytes: u64) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_DST;
    gpu_util::buffer(device, "full kernel script", bytes, usage)
}

fn zeroed(device: &wgpu::Device, label: &str, bytes: u64) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    gpu_util::buffer(device, label, bytes, usage)
}
