//! What one render queue draws in one view, and where that goes in the work buffer.
//!
//! `shaders/draw/work_buffer.wgsl` explains drawables, items and clusters.

use std::ops::Range;

use super::{
    material::CompiledMaterial, material_pipelines::KernelSet, queue_needs::QueueNeeds, records::*,
    tile_buffers::FIRST_ENTRY_BYTE, variants::QueueVariant,
};

/// Quads are built and drawn a batch at a time, which bounds their memory.
const USUAL_BATCH: u32 = 1 << 21;
/// Tiles store the corners of strips and meshes, which makes each quad four times as large.
const TILE_BATCH_WITH_CORNERS: u32 = 1 << 18;
pub const MAX_TILE_BATCH: u32 = MAX_QUAD_GROUPS * THREADS;
/// Even an empty batch takes time, so batches grow where there would be more than this many.
const FEW_BATCHES: u32 = 4;
/// A sort key has room for this many bits of layer before depth loses any precision.
const MIN_LAYER_BITS: u32 = 4;
/// The most items of a queue. More would take so long that a driver might reset the GPU.
const MAX_ITEMS: u32 = 1 << 28;

/// The most that a device's buffers hold. Together these fit in one work buffer.
#[derive(Debug, Clone, Copy)]
pub struct ChunkLimits {
    pub items: u32,
    pub batch_size: u32,
    pub bin_entries: u32,
    ribbon_entries: u32,
}

impl ChunkLimits {
    pub fn new(device: &wgpu::Device) -> Self {
        let bytes = max_buffer_bytes(device);
        // With its extras, a batch takes at most 21/32 of the work buffer. One row of workgroups builds it.
        let batch_size = (bytes / 128).min(u64::from(u16::MAX) * u64::from(THREADS)) as u32;
        Self {
            items: (bytes / crate::sort::PAIR_BYTES).min(MAX_ITEMS.into()) as u32,
            batch_size: batch_size / QUADS_PER_INSTANCE * QUADS_PER_INSTANCE,
            bin_entries: ((bytes - FIRST_ENTRY_BYTE) / WORK_ENTRY_BYTES) as u32,
            ribbon_entries: (bytes / 4 / WORK_ENTRY_BYTES) as u32,
        }
    }
}

/// Drawables that are culled and sorted together. A queue has more than one only if it outgrows the
/// device's largest buffer.
#[derive(Debug, Clone, Default)]
pub struct Chunk {
    pub drawables: Range<usize>,
    pub clusters: u32,
    pub ribbon_entries: u32,
}

/// It keeps its storage from one draw to the next.
#[derive(Debug, Default)]
pub struct QueueList {
    pub needs: QueueNeeds,
    pub kernels: KernelSet,
    /// As `load_drawable` in `shaders/draw/particle.wgsl` reads them.
    pub drawables: Vec<[u32; 4]>,
    pub chunks: Vec<Chunk>,
    /// The features of the materials that have particles, and whether any of those can be splatted.
    pub drawn_features: u32,
    pub has_splats: bool,
    /// Whether some items were left out.
    pub overflows: bool,
    clusters: u32,
    /// One bit for each layer in use, from the lowest.
    layers: [u128; 2],
}

impl QueueList {
    pub fn clear(&mut self) {
        let Self { mut drawables, mut chunks, .. } = std::mem::take(self);
        drawables.clear();
        chunks.clear();
        (self.drawables, self.chunks) = (drawables, chunks);
    }

    /// Has the queue's shaders and sort keys allow for a material.
    pub fn declare(&mut self, material: &CompiledMaterial) {
        self.needs.add(&material.record);
        if let Some(used) = &material.kernel {
            self.kernels.entry(material.record.kernel).or_insert_with(|| used.kernel.clone());
        }
        let layer = layer_index(material);
        self.layers[layer as usize / 128] |= 1 << (layer % 128);
    }

    /// Adds the first `slots` of an emitter, drawn with the declared material in `row` of the material buffer.
    pub fn push(
        &mut self,
        (material, row): (&CompiledMaterial, u32),
        emitter: u32,
        slots: u32,
        limits: &ChunkLimits,
    ) {
        let record = &material.record;
        let items = u64::from(slots) * u64::from(record.quads_per_particle);
        let wanted = items.div_ceil(CLUSTER_ITEMS.into());
        let clusters = wanted.min((MAX_ITEMS / CLUSTER_ITEMS - self.clusters).into()) as u32;
        let is_ribbon = record.form == FORM_RIBBON;
        // A header, and two entries for each point.
        let ribbon_entries = if is_ribbon { 1 + 2 * clusters * CLUSTER_ITEMS } else { 0 };
        let is_cut = u64::from(clusters) < wanted;
        self.overflows |= is_cut || ribbon_entries > limits.ribbon_entries;
        if is_ribbon && (is_cut || ribbon_entries > limits.ribbon_entries) {
            return;
        }
        self.clusters += clusters;
        self.drawn_features |= record.features;
        self.has_splats |= record.options & OPTION_SPLAT != 0;

        let (max_clusters, mut added) = (limits.items / CLUSTER_ITEMS, 0);
        while added < clusters {
            // A ribbon is never split.
            let least = if is_ribbon { clusters } else { 1 };
            let has_room = |chunk: &Chunk| {
                chunk.clusters + least <= max_clusters
                    && chunk.ribbon_entries + ribbon_entries <= limits.ribbon_entries
            };
            let end = self.drawables.len();
            let chunk = match self.chunks.last_mut() {
                Some(chunk) if has_room(chunk) => chunk,
                _ => self.chunks.push_mut(Chunk { drawables: end..end, ..Chunk::default() }),
            };
            let offset = match record.order {
                _ if is_ribbon => chunk.ribbon_entries,
                ORDER_OLDEST_IN_FRONT => clusters - added,
                _ => added,
            };
            let material_and_layer = row | layer_index(material) << MATERIAL_BITS;
            self.drawables.push([chunk.clusters, material_and_layer, emitter, offset]);
            let count = (clusters - added).min(max_clusters - chunk.clusters);
            chunk.drawables.end += 1;
            chunk.clusters += count;
            chunk.ribbon_entries += ribbon_entries;
            added += count;
        }
    }

    /// Replaces each drawable's layer by its rank among those in use, which needs fewer bits of a sort key.
    pub fn rank_layers(&mut self) {
        let [low, high] = self.layers;
        for [_, material_and_layer, ..] in &mut self.drawables {
            let layer = *material_and_layer >> MATERIAL_BITS;
            let below = (1u128 << (layer % 128)) - 1;
            let rank = match layer < 128 {
                true => (low & below).count_ones(),
                false => low.count_ones() + (high & below).count_ones(),
            };
            *material_and_layer -= (layer - rank) << MATERIAL_BITS;
        }
    }

    /// The bits at the top of a sort key that hold the layer.
    pub fn layer_bits(&self) -> u32 {
        let layers = self.layers[0].count_ones() + self.layers[1].count_ones();
        layers.next_power_of_two().ilog2().max(MIN_LAYER_BITS)
    }
}

fn layer_index(material: &CompiledMaterial) -> u32 {
    material.layer.abs_diff(i8::MIN).into()
}

/// A chunk's sizes, and its offsets in the work buffer.
#[derive(Debug, Clone, Copy)]
pub struct ChunkLayout {
    pub items: u32,
    pub blocks: u32,
    pub batch_size: u32,
    pub first_ribbon_entry: u32,
    pub first_batch_item: u32,
    pub first_extra: u32,
    pub work_entries: u32,
    /// What a batch takes of the binning buffer, or 0 if it is rasterised.
    pub bin_entries: u32,
}

impl ChunkLayout {
    pub fn new(chunk: &Chunk, variant: &QueueVariant, limits: &ChunkLimits) -> Self {
        let (items, blocks) = (chunk.clusters * CLUSTER_ITEMS, chunk.clusters.div_ceil(THREADS));
        let extras_per_quad = variant.extras_per_quad;
        // Where tiles' batches divide affects their rounding, so it must not depend on how many slots are empty.
        let (batch_size, bin_entries_per_quad) = match variant.tiles {
            Some(tiles) if tiles.has_corners => {
                let fitting = limits.bin_entries / (1 + CORNER_ENTRIES) / THREADS * THREADS;
                (TILE_BATCH_WITH_CORNERS.min(fitting), 1 + CORNER_ENTRIES)
            }
            Some(_) => (MAX_TILE_BATCH, 1),
            None => (items.div_ceil(FEW_BATCHES).next_multiple_of(USUAL_BATCH), 0),
        };
        // The limit allows for the extras of strips and of motion, but not for a material's as well.
        let allowed = STRIP_EXTRAS + MOTION_EXTRAS;
        let max_instances =
            limits.batch_size / QUADS_PER_INSTANCE * allowed / extras_per_quad.max(allowed);
        let batch_size = batch_size
            .min(max_instances * QUADS_PER_INSTANCE)
            .min(items.next_multiple_of(QUADS_PER_INSTANCE));
        let first_ribbon_entry = 1 + chunk.drawables.len() as u32 + chunk.clusters + blocks;
        let first_batch_item = first_ribbon_entry + chunk.ribbon_entries;
        let first_extra = first_batch_item + batch_size / 4;
        let work_entries = first_extra + batch_size * extras_per_quad;
        Self {
            items,
            blocks,
            batch_size,
            first_ribbon_entry,
            first_batch_item,
            first_extra,
            work_entries,
            bin_entries: batch_size * bin_entries_per_quad,
        }
    }

    pub fn batches(&self) -> u32 {
        self.items.div_ceil(self.batch_size)
    }

    /// The workgroups that build a batch's quads.
    pub fn batch_groups(&self, batch: u32) -> u32 {
        (self.items - batch * self.batch_size).min(self.batch_size).div_ceil(THREADS)
    }
}
