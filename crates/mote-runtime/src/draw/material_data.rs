//! The texture of the rows that material kernels read, a texel each: uniforms, texture slots and attribute slots.

use std::ops::Range;

use mote_kernel::Row;
use wgpu::{TextureFormat, TextureUsages};

use super::{
    atlas::Atlas,
    material_kernel::KernelUse,
    records::{AtlasRegion, DATA_TEXTURE_WIDTH},
};
use crate::{gpu::RangeAllocator, gpu_util};

const WIDTH: usize = DATA_TEXTURE_WIDTH as usize;

/// One material's part of the texture.
#[derive(Debug)]
pub struct DataBlock {
    pub rows: Range<u32>,
    /// Each texture's slot, its handle in the atlas, and its own size.
    textures: Vec<(usize, u32, [u32; 2])>,
}

#[derive(Debug)]
pub struct MaterialData {
    pub view: wgpu::TextureView,
    /// A copy of the texture.
    rows: Vec<Row>,
    allocator: RangeAllocator,
    dirty: Option<Range<usize>>,
    max_rows: u32,
}

impl MaterialData {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            view: create_texture(device, 1),
            rows: Vec::new(),
            allocator: RangeAllocator::default(),
            dirty: None,
            max_rows: device.limits().max_texture_dimension_2d * DATA_TEXTURE_WIDTH,
        }
    }

    /// `None` if the texture is full.
    pub fn add(&mut self, used: &KernelUse, atlas: &mut Atlas) -> Option<DataBlock> {
        let length = used.rows.len().max(1) as u32;
        let rows = self.allocator.take(length, 1).or_else(|| {
            let capacity = (self.allocator.capacity() + length).next_power_of_two();
            self.allocator.grow_to(capacity.clamp(DATA_TEXTURE_WIDTH, self.max_rows));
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
    pub fn upload(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        let Some(dirty) = self.dirty.take() else { return };
        let (mut lines, height) =
            (dirty.start / WIDTH..dirty.end.div_ceil(WIDTH), self.rows.len() / WIDTH);
        if height > self.view.texture().height() as usize {
            (self.view, lines) = (create_texture(device, height), 0..height);
        }
        let bytes = bytemuck::cast_slice(&self.rows[lines.start * WIDTH..lines.end * WIDTH]);
        gpu_util::copy_rows(device, encoder, self.view.texture(), lines, bytes);
    }

    fn mark_dirty(&mut self, rows: Range<usize>) {
        let dirty = self.dirty.get_or_insert(rows.clone());
        *dirty = dirty.start.min(rows.start)..dirty.end.max(rows.end);
    }
}

fn create_texture(device: &wgpu::Device, height: usize) -> wgpu::TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let size = [DATA_TEXTURE_WIDTH, height as u32];
    gpu_util::texture(device, "material data", size, TextureFormat::Rgba32Uint, usage)
}
