//! The buffers and textures that a view is worked out in. Views and queues take turns with them.

use wgpu::BufferUsages;

use super::{
    plan::{LEAST_BATCH, Plan},
    records::{DRAW_WORDS, QUAD_BYTES, QUADS_PER_INSTANCE, THREADS},
};
use crate::{
    sort::{PAIR_BYTES, SortBuffers, Sorter},
    wiring,
};

/// Room that no draw has needed for this many draws is given back.
pub const PATIENCE: u32 = 240;
pub const WORK_ENTRY_BYTES: u64 = 16;

/// How much room a view needs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Room {
    items: u32,
    work: u32,
    quads: u32,
}

impl Room {
    pub fn of(plan: &Plan) -> Self {
        Self { items: plan.items(), work: plan.work_len(), quads: plan.batch_quads(0) }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            items: self.items.max(other.items),
            work: self.work.max(other.work),
            quads: self.quads.max(other.quads),
        }
    }

    /// The most items that one queue can have on a device.
    pub fn max_items(device: &wgpu::Device) -> u32 {
        (largest_buffer(device) / PAIR_BYTES).min(1 << 28) as u32
    }

    /// The most quads that one buffer holds and one row of workgroups builds.
    pub fn max_batch(device: &wgpu::Device) -> u32 {
        let most = (largest_buffer(device) / QUAD_BYTES) as u32;
        most.min(u32::from(u16::MAX) * THREADS) / LEAST_BATCH * LEAST_BATCH
    }

    /// With some to spare, so that an effect that is building up seldom needs new buffers.
    fn generous(self, device: &wgpu::Device) -> Self {
        let spare =
            |count: u32| (count + (count / 4).max(1 << 14)).next_multiple_of(QUADS_PER_INSTANCE);
        let max_work = (largest_buffer(device) / WORK_ENTRY_BYTES) as u32;
        Self {
            items: spare(self.items).min(Self::max_items(device)),
            work: spare(self.work).min(max_work),
            quads: spare(self.quads).min(self.quads.max(1).next_multiple_of(LEAST_BATCH)),
        }
    }
}

pub fn largest_buffer(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31) & !0xffff
}

#[derive(Debug)]
pub struct Scratch {
    pub work: wgpu::Buffer,
    pub draws: wgpu::Buffer,
    pub pairs: SortBuffers,
    pub quads: wgpu::Buffer,
    room: Room,
    recent_peak: Room,
    draws_since_review: u32,
}

impl Scratch {
    pub fn new(device: &wgpu::Device, sorter: &Sorter, needed: Room) -> Self {
        let room = needed.generous(device);
        let draw_words = 1 + room.items.div_ceil(LEAST_BATCH) * DRAW_WORDS;
        let draws = wiring::buffer(
            device,
            "draws",
            u64::from(draw_words) * 4,
            BufferUsages::STORAGE | BufferUsages::INDIRECT,
        );
        let work_bytes = u64::from(room.work) * WORK_ENTRY_BYTES;
        Self {
            work: wiring::buffer(
                device,
                "draw work",
                work_bytes,
                BufferUsages::STORAGE | BufferUsages::COPY_DST,
            ),
            pairs: sorter.buffers(device, room.items, &draws),
            quads: wiring::buffer(
                device,
                "quads",
                u64::from(room.quads) * QUAD_BYTES,
                BufferUsages::STORAGE,
            ),
            draws,
            room,
            recent_peak: needed,
            draws_since_review: 0,
        }
    }

    /// Grows at once, and shrinks at leisure.
    pub fn fit(&mut self, device: &wgpu::Device, sorter: &Sorter, needed: Room) {
        self.recent_peak = self.recent_peak.max(needed);
        self.draws_since_review += 1;
        let review = self.draws_since_review >= PATIENCE;
        let wasteful = review && self.recent_peak.generous(device).items < self.room.items / 2;
        if wasteful || self.room.max(needed) != self.room {
            *self = Self::new(device, sorter, self.recent_peak);
        } else if review {
            (self.recent_peak, self.draws_since_review) = (needed, 0);
        }
    }
}
