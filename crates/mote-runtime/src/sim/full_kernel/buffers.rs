//! The memory that one instance of a full kernel owns.

use mote_kernel::{DEBUG_WORDS, MAX_DEBUG_SITES, full::ExecutionPlan};
use wgpu::BufferUsages;

use crate::gpu_util;

// Words of the state buffer. Their twins are in shaders/full/state.wgsl.
pub(super) const GRANTED: usize = 0;
pub(super) const REFUSED: usize = 1;
pub(super) const SEEN_BORN: usize = 2;
pub(super) const NON_FINITE: usize = 3;
pub(super) const ALIVE: usize = 4;
pub(super) const SPAWN_COUNT: u32 = 5;
pub(super) const GRANTED_BEFORE: u32 = 6;
pub(super) const SLOTS_IN_USE: u32 = 7;
pub(super) const CLOSED: u32 = 8;

/// The words at the start of the state buffer that are read back.
pub(super) const TOTALS: usize = ALIVE + 1;

/// No device asks for a larger alignment of bindings.
pub(super) const ALIGNED_WORDS: usize = 64;
const FIRST_COUNTER: usize =
    ALIGNED_WORDS + (MAX_DEBUG_SITES * DEBUG_WORDS).next_multiple_of(ALIGNED_WORDS);

#[derive(Clone, Debug)]
pub(super) struct KernelBuffers {
    /// Mote's own words, the debug words, and a counter for each side of each store.
    pub state: wgpu::Buffer,
    /// Each store's one or two sides.
    sides: Vec<Vec<wgpu::Buffer>>,
}

/// Which side of each store holds the latest state.
pub(super) type Sides = Vec<bool>;

impl KernelBuffers {
    pub const DEBUG_OFFSET: u64 = ALIGNED_WORDS as u64 * 4;

    pub(super) fn new(device: &wgpu::Device, plan: &ExecutionPlan) -> Self {
        let sides = plan.stores.iter().map(|store| {
            let side = || zeroed(device, &store.name, store.bytes);
            std::iter::repeat_with(side).take(1 + usize::from(store.is_doubled)).collect()
        });
        let state_bytes = u64::from(counter_word(plan.stores.len(), false)) * 4;
        Self { state: zeroed(device, "full kernel counters", state_bytes), sides: sides.collect() }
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
        Self { sides, state: copy(&self.state) }
    }
}

/// Where the state buffer has the counter of one side of a store.
pub(super) fn counter_word(store: usize, side: bool) -> u32 {
    (FIRST_COUNTER + (2 * store + usize::from(side)) * ALIGNED_WORDS) as u32
}

fn zeroed(device: &wgpu::Device, label: &str, bytes: u64) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    gpu_util::buffer(device, label, bytes, usage)
}
