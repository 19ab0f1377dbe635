//! The buffers in which particles are culled, sorted and built into quads. All views and queues share them.

use wgpu::BufferUsages;

use super::{
    queue_list::{ChunkLayout, ChunkLimits, MAX_TILE_BATCH},
    records::{DRAW_WORDS, QUAD_BYTES, QUADS_PER_INSTANCE, WORK_ENTRY_BYTES, max_buffer_bytes},
    targets::IDLE_DRAWS,
    tile_buffers::BinBuffers,
};
use crate::{
    gpu_util,
    sort::{SortBuffers, Sorter},
};

/// The most batches in a chunk: the most items of a queue, over the batch of tiles with corners.
const MAX_BATCHES: u64 = 1024;
/// The spacing of `DrawParams` in their buffer: a multiple of every device's offset alignment.
pub const PARAMS_STRIDE: u64 = 512;

/// The element counts of the buffers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ScratchSize {
    items: u32,
    work_entries: u32,
    pub quads: u32,
    /// The quads that are binned at once, and their entries in the binning buffer.
    binned_quads: u32,
    bin_entries: u32,
}

impl ScratchSize {
    /// The counts of samples are in the binning buffer, so they need one even with no tiles.
    pub fn of(layout: ChunkLayout, counts_samples: bool) -> Self {
        Self {
            items: layout.items,
            work_entries: layout.work_entries,
            quads: layout.batch_size,
            binned_quads: layout.bin_entries.min(layout.batch_size).max(counts_samples.into()),
            bin_entries: layout.bin_entries.max(counts_samples.into()),
        }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            items: self.items.max(other.items),
            work_entries: self.work_entries.max(other.work_entries),
            quads: self.quads.max(other.quads),
            binned_quads: self.binned_quads.max(other.binned_quads),
            bin_entries: self.bin_entries.max(other.bin_entries),
        }
    }

    /// With headroom, so that a growing effect seldom needs new buffers.
    fn with_headroom(self, device: &wgpu::Device) -> Self {
        let limits = ChunkLimits::new(device);
        let grown =
            |count: u32| (count + (count / 4).max(1 << 14)).next_multiple_of(QUADS_PER_INSTANCE);
        let grown_if_used = |count| if count == 0 { 0 } else { grown(count) };
        let max_entries = (max_buffer_bytes(device) / WORK_ENTRY_BYTES) as u32;
        Self {
            items: grown(self.items).min(limits.items),
            work_entries: grown(self.work_entries).min(max_entries),
            quads: grown(self.quads)
                .min(self.quads.next_power_of_two().max(1 << 14))
                .min(limits.batch_size),
            binned_quads: grown_if_used(self.binned_quads).min(MAX_TILE_BATCH),
            bin_entries: grown_if_used(self.bin_entries).min(limits.bin_entries),
        }
    }
}

#[derive(Debug)]
pub struct Scratch {
    /// One `DrawParams` for each batch.
    pub params: wgpu::Buffer,
    pub work: wgpu::Buffer,
    /// The count of visible items, then each batch's indirect draw.
    pub draws: wgpu::Buffer,
    pub pairs: SortBuffers,
    pub quads: wgpu::Buffer,
    /// Here only once a draw has needed them.
    pub bins: Option<BinBuffers>,
    size: ScratchSize,
    recent_peak: ScratchSize,
    draws_since_peak_reset: u32,
}

impl Scratch {
    pub fn new(device: &wgpu::Device, sorter: &Sorter, needed: ScratchSize) -> Self {
        let size = needed.with_headroom(device);
        let buffer = |label, bytes, usage| gpu_util::buffer(device, label, bytes, usage);
        let (storage, copied) = (BufferUsages::STORAGE, BufferUsages::COPY_DST);
        let draw_bytes = (1 + MAX_BATCHES * u64::from(DRAW_WORDS)) * 4;
        let draws = buffer("indirect draws", draw_bytes, storage | BufferUsages::INDIRECT);
        let params_bytes = MAX_BATCHES * PARAMS_STRIDE;
        Self {
            params: buffer("draw params", params_bytes, BufferUsages::UNIFORM | copied),
            work: buffer(
                "draw work",
                u64::from(size.work_entries) * WORK_ENTRY_BYTES,
                storage | copied,
            ),
            pairs: sorter.buffers(device, size.items, &draws),
            quads: buffer("quads", u64::from(size.quads) * QUAD_BYTES, storage),
            bins: (size.bin_entries > 0)
                .then(|| BinBuffers::new(device, sorter, size.binned_quads, size.bin_entries)),
            draws,
            size,
            recent_peak: needed,
            draws_since_peak_reset: 0,
        }
    }

    /// Grows at once, and shrinks to the recent peak now and then.
    pub fn fit(&mut self, device: &wgpu::Device, sorter: &Sorter, needed: ScratchSize) {
        self.recent_peak = self.recent_peak.max(needed);
        self.draws_since_peak_reset += 1;
        let is_due = self.draws_since_peak_reset >= IDLE_DRAWS;
        let shrinks = is_due && self.recent_peak.with_headroom(device).items < self.size.items / 2;
        if shrinks || self.size.max(needed) != self.size {
            *self = Self::new(device, sorter, self.recent_peak);
        } else if is_due {
            (self.recent_peak, self.draws_since_peak_reset) = (needed, 0);
        }
    }
}
