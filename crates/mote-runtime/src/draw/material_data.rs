//! The buffer of the rows that material kernels read: uniforms, texture slots and attribute slots.

use std::ops::Range;

use mote_kernel::Row;
use wgpu::BufferUsages;

use super::{
    atlas::Atlas,
    material_kernel::KernelUse,
    records::{AtlasRegion, max_buffer_bytes},
};
use crate::{
    gpu::{RangeAllocator, Uploader},
    gpu_util,
};

const ROW_BYTES: u64 = size_of::<Row>() as u64;

/// One material's part of the buffer.
#[derive(Debug)]
pub struct DataBlock {
    pub rows: Range<u32>,
    /// Each texture's slot in the buffer, its handle in the atlas, and its own size.
    textures: Vec<(usize, u32, [u32; 2])>,
}

#[derive(Debug)]
pub struct MaterialData {
    pub buffer: wgpu::Buffer,
    /// A copy of the buffer.
    rows: Vec<Row>,
    allocator: RangeAllocator,
    dirty: Option<Range<usize>>,
    max_rows: u32,
}

impl MaterialData {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            buffer: create_buffer(device, 1),
            rows: Vec::new(),
            allocator: RangeAllocator::default(),
            dirty: None,
            max_rows: (max_buffer_bytes(device) / ROW_BYTES) as u32,
        }
    }

    /// `None` if the buffer is full.
    pub fn add(&mut self, used: &KernelUse, atlas: &mut Atlas) -> Option<DataBlock> {
        let length = used.rows.len().max(1) as u32;
        let rows = self.allocator.take(length, 1).or_else(|| {
            let capacity = (self.allocator.capacity() + length).next_power_of_two();
            self.allocator.grow_to(capacity.min(self.max_rows));
            self.allocator.take(length, 1)
        })?;
        let first = rows.start as usize;
        self.rows.resize(self.allocator.capacity() as usize, [0; 4]);
        self.rows[first..][..used.rows.len()].copy_from_slice(&used.rows);
        self.mark_dirty(first..rows.end as usize);
        let textures = used.textures.iter();
        let textures = textures.map(|(row, it)| (first + row, atlas.acquire(it), it.image.size()));
        Some(DataBlock { rows, textures: textures.collect() })
    }

    pub fn remove(&mut self, block: DataBlock, atlas: &mut Atlas) {
        block.textures.into_iter().for_each(|(_, handle, _)| atlas.release(handle));
        self.allocator.give_back(block.rows);
    }

    /// Fills a block's texture slots, as `shaders/draw/material_host.wgsl` reads them.
    pub fn locate_textures(&mut self, block: &DataBlock, atlas: &Atlas) {
        for &(row, handle, [width, height]) in &block.textures {
            let mut region = AtlasRegion::default();
            atlas.locate(handle, &mut region);
            let AtlasRegion { origin, cell_size, layer, max_level, .. } = region;
            self.rows[row] = [origin.x, origin.y, cell_size.x, cell_size.y].map(f32::to_bits);
            self.rows[row + 1] = [layer as u32, max_level as u32, width, height];
            self.mark_dirty(row..row + 2);
        }
    }

    /// Rows go through the encoder, so that an earlier draw of the same submission still sees its own.
    pub fn upload(
        &mut self,
        device: &wgpu::Device,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let Some(mut dirty) = self.dirty.take() else { return };
        if self.rows.len() as u64 * ROW_BYTES > self.buffer.size() {
            self.buffer = create_buffer(device, self.rows.len());
            dirty = 0..self.rows.len();
        }
        let offset = dirty.start as u64 * ROW_BYTES;
        uploader.write(encoder, &self.buffer, offset, bytemuck::cast_slice(&self.rows[dirty]));
    }

    fn mark_dirty(&mut self, rows: Range<usize>) {
        let dirty = self.dirty.get_or_insert(rows.clone());
        *dirty = dirty.start.min(rows.start)..dirty.end.max(rows.end);
    }
}

fn create_buffer(device: &wgpu::Device, rows: usize) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
    gpu_util::buffer(device, "material data", rows as u64 * ROW_BYTES, usage)
}
