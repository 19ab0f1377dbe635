//! Buffers that grow, and uploads in the order of an encoder's commands, so that several steps can share a submission.

use wgpu::{BufferUsages, util::StagingBelt};

use crate::gpu_util;

const CHUNK_BYTES: u64 = 128 << 10;
/// The belt keeps its chunks for good, so a larger write gets a buffer of its own.
const LARGEST_IN_BELT: u64 = 4 << 20;
/// Holds one of any record, as a binding must.
const MIN_BYTES: u64 = 1024;

/// The largest storage binding that `device` allows.
pub(crate) fn max_binding_bytes(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !1023
}

#[derive(Debug)]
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
            let staging = gpu_util::filled_buffer(
                &self.device,
                "large upload",
                bytes,
                BufferUsages::COPY_SRC,
            );
            encoder.copy_buffer_to_buffer(&staging, 0, target, offset, size.get());
        }
    }

    /// Writes `parts` one after another, from the start of `target`. It is for data that is sent in every
    /// frame, and so goes through the belt whatever its size.
    pub fn write_parts(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        parts: &[&[u8]],
    ) {
        let bytes = parts.iter().map(|part| part.len() as u64).sum::<u64>();
        // With sizes rounded up, the belt can use a large chunk again though the data has grown.
        let Some(size) = wgpu::BufferSize::new(bytes.next_power_of_two()).filter(|_| bytes > 0)
        else {
            return;
        };
        let room = self.belt.allocate(size, wgpu::BufferSize::MIN);
        encoder.copy_buffer_to_buffer(room.buffer(), room.offset(), target, 0, bytes);
        if let Ok(mut mapped) = room.get_mapped_range_mut() {
            let mut start = 0;
            for part in parts {
                mapped.slice(start..start + part.len()).copy_from_slice(part);
                start += part.len();
            }
        }
    }

    /// Must follow the last write before `encoder` is finished.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.belt.finish_and_recall_on_submit(encoder);
    }
}

/// A buffer that changes size with its contents.
#[derive(Debug)]
pub(crate) struct GrowableBuffer {
    label: &'static str,
    pub buffer: wgpu::Buffer,
}

impl GrowableBuffer {
    pub fn new(device: &wgpu::Device, label: &'static str, usage: BufferUsages) -> Self {
        let usage = usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Self { label, buffer: gpu_util::buffer(device, label, MIN_BYTES, usage) }
    }

    /// Swaps in a zeroed buffer, and gives the old one.
    pub fn replace(&mut self, device: &wgpu::Device, bytes: u64) -> wgpu::Buffer {
        let new = gpu_util::buffer(device, self.label, bytes.max(MIN_BYTES), self.buffer.usage());
        std::mem::replace(&mut self.buffer, new)
    }

    /// Makes room for `bytes`. If that takes a new buffer, it is zeroed.
    pub fn fit(&mut self, device: &wgpu::Device, bytes: u64) {
        let size = self.buffer.size();
        if size < bytes || size > bytes * 8 + (1 << 20) {
            self.replace(
                device,
                (bytes + bytes / 4).next_multiple_of(256).min(max_binding_bytes(device)),
            );
        }
    }

    /// Grows to at least `bytes`, and keeps its contents.
    pub fn grow(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, bytes: u64) {
        if self.buffer.size() < bytes {
            let old = self.replace(device, bytes);
            encoder.copy_buffer_to_buffer(&old, 0, &self.buffer, 0, old.size());
        }
    }
}
