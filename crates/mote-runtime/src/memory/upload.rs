//! Writes to buffers in the order of an encoder's commands, so that several steps can share a submission.

use bytemuck::Pod;
use wgpu::{BufferUsages, util::StagingBelt};

use crate::wiring;

const CHUNK_BYTES: u64 = 128 << 10;
/// The belt keeps its chunks for good, so a larger write gets a buffer of its own.
const LARGEST_IN_BELT: u64 = 4 << 20;
/// Holds one of any record, as a binding must.
const LEAST_BYTES: u64 = 256;

pub(crate) struct Uploader {
    pub device: wgpu::Device,
    belt: StagingBelt,
}

impl Uploader {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), belt: StagingBelt::new(device.clone(), CHUNK_BYTES) }
    }

    pub fn write(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        offset: u64,
        bytes: &[u8],
    ) {
        let Some(size) = wgpu::BufferSize::new(bytes.len() as u64) else { return };
        if size.get() <= LARGEST_IN_BELT {
            // The belt's own write panics on a lost device.
            let room = self.belt.allocate(size, wgpu::BufferSize::MIN);
            encoder.copy_buffer_to_buffer(room.buffer(), room.offset(), target, offset, size.get());
            if let Ok(mut mapped) = room.get_mapped_range_mut() {
                mapped.copy_from_slice(bytes);
            }
        } else {
            let staging =
                wiring::filled_buffer(&self.device, "large upload", bytes, BufferUsages::COPY_SRC);
            encoder.copy_buffer_to_buffer(&staging, 0, target, offset, size.get());
        }
    }

    /// Must follow the last write before `encoder` is finished.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.belt.finish_and_recall_on_submit(encoder);
    }
}

/// A buffer that changes size with its contents.
#[derive(Debug)]
pub(crate) struct Table {
    label: &'static str,
    pub buffer: wgpu::Buffer,
}

impl Table {
    pub fn new(device: &wgpu::Device, label: &'static str, usage: BufferUsages) -> Self {
        let usage = usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Self { label, buffer: wiring::buffer(device, label, LEAST_BYTES, usage) }
    }

    /// The largest storage binding that `device` allows.
    pub fn most_bytes(device: &wgpu::Device) -> u64 {
        let limits = device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !1023
    }

    /// Swaps in a zeroed buffer, and gives the old one.
    pub fn renew(&mut self, device: &wgpu::Device, bytes: u64) -> wgpu::Buffer {
        let new = wiring::buffer(device, self.label, bytes.max(LEAST_BYTES), self.buffer.usage());
        std::mem::replace(&mut self.buffer, new)
    }

    /// Makes room for `bytes`. If that takes a new buffer, it is zeroed.
    pub fn fit(&mut self, device: &wgpu::Device, bytes: u64) {
        let size = self.buffer.size();
        if size < bytes || size > bytes * 8 + (1 << 20) {
            self.renew(
                device,
                (bytes + bytes / 4).next_multiple_of(256).min(Self::most_bytes(device)),
            );
        }
    }

    /// Grows to at least `bytes`, and keeps its contents.
    pub fn grow(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, bytes: u64) {
        if self.buffer.size() < bytes {
            let old = self.renew(device, bytes);
            encoder.copy_buffer_to_buffer(&old, 0, &self.buffer, 0, old.size());
        }
    }

    /// Replaces its contents.
    pub fn fill<T: Pod>(
        &mut self,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
        records: &[T],
    ) {
        self.fit(&uploader.device, size_of_val(records) as u64);
        uploader.write(encoder, &self.buffer, 0, bytemuck::cast_slice(records));
    }
}
