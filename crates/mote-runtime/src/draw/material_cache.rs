//! Keeps compiled looks on the GPU for as long as something else holds them.
//!
//! Each material has a row in one buffer, and references to the curves, textures and mesh that it
//! shares with others. The rows of a dropped look are reused.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, Weak, atomic::Ordering::Relaxed},
};

use smallvec::{SmallVec, smallvec};
use wgpu::BufferUsages;

use super::{
    atlas::Atlas,
    curves::CurveTexture,
    material::{CompiledLook, CompiledMaterial, Field},
    material_data::{DataBlock, MaterialData},
    meshes::MeshStore,
    pipelines::PipelineCache,
    records::{AtlasRegion, MATERIAL_BITS, Material, max_buffer_bytes},
    shortage::DrawShortage,
};
use crate::{gpu::Uploader, gpu_util};

const ROW_BYTES: u64 = size_of::<Material>() as u64;
/// While no look is added, dropped ones are looked for once in this many draws.
const SWEEP_INTERVAL: u64 = 64;

/// A look that is on the GPU.
#[derive(Debug)]
pub struct CachedLook {
    /// It also keeps another look from getting this one's address.
    look: Weak<CompiledLook>,
    /// Those of its materials that there was room for, and then that of its source.
    pub rows: SmallVec<[Option<u32>; 3]>,
    /// The last draw that asked for it.
    last_draw: u64,
}

/// The shared resources that a row refers to.
#[derive(Debug, Default)]
struct References {
    curves: Vec<u32>,
    textures: Vec<(Field<AtlasRegion>, u32)>,
    mesh: Option<u32>,
    data: Option<DataBlock>,
}

#[derive(Debug)]
pub struct MaterialCache {
    pub buffer: wgpu::Buffer,
    pub curves: CurveTexture,
    pub meshes: MeshStore,
    pub atlas: Atlas,
    pub data: MaterialData,
    looks: Vec<CachedLook>,
    /// The index in `looks` of each look's address, for when its own hint is wrong.
    indices: HashMap<usize, u32>,
    /// A copy of the buffer.
    rows: Vec<Material>,
    references: Vec<References>,
    free_rows: Vec<u32>,
    new_rows: Vec<u32>,
    max_rows: usize,
    draw: u64,
    /// Whether a look has been left without a row since the last upload.
    is_full: bool,
}

impl MaterialCache {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            buffer: create_buffer(device, 64),
            curves: CurveTexture::new(device),
            meshes: MeshStore::new(device),
            atlas: Atlas::new(device),
            data: MaterialData::new(device),
            looks: Vec::new(),
            indices: HashMap::new(),
            rows: Vec::new(),
            references: Vec::new(),
            free_rows: Vec::new(),
            new_rows: Vec::new(),
            max_rows: (max_buffer_bytes(device) / ROW_BYTES).min(1 << MATERIAL_BITS) as usize,
            draw: 0,
            is_full: false,
        }
    }

    pub fn begin_draw(&mut self) {
        self.draw += 1;
    }

    /// Finds or adds a look, and says whether this is the first time in this draw.
    pub fn get(&mut self, look: &Arc<CompiledLook>) -> (&CachedLook, bool) {
        let mut index = look.cache_index.load(Relaxed) as usize;
        if self.looks.get(index).is_none_or(|it| it.look.as_ptr() != Arc::as_ptr(look)) {
            let next = self.looks.len() as u32;
            index = *self.indices.entry(Arc::as_ptr(look).addr()).or_insert(next) as usize;
            if index == self.looks.len() {
                self.looks.push(CachedLook {
                    look: Arc::downgrade(look),
                    rows: smallvec![None; look.materials.len() + 1],
                    last_draw: 0,
                });
            }
            look.cache_index.store(index as u32, Relaxed);
        }
        let is_first = std::mem::replace(&mut self.looks[index].last_draw, self.draw) != self.draw;
        for (nth, material) in
            look.materials.iter().chain(&look.source).enumerate().filter(|_| is_first)
        {
            if self.looks[index].rows[nth].is_none() {
                self.looks[index].rows[nth] = self.add_row(material);
                self.is_full |= self.looks[index].rows[nth].is_none();
            }
        }
        (&self.looks[index], is_first)
    }

    fn add_row(&mut self, material: &CompiledMaterial) -> Option<u32> {
        if self.free_rows.is_empty() && self.rows.len() < self.max_rows {
            self.free_rows.push(self.rows.len() as u32);
            self.rows.push(Material::default());
            self.references.push(References::default());
        }
        let row = self.free_rows.pop()?;
        let (record, references) =
            (&mut self.rows[row as usize], &mut self.references[row as usize]);
        *record = material.record;
        for (field, source) in &material.curves {
            let Some(first) = self.curves.acquire(source) else {
                self.free_row(row);
                return None;
            };
            field(record).first = first;
            references.curves.push(first);
        }
        if let Some(used) = &material.kernel {
            let Some(block) = self.data.add(used, &mut self.atlas) else {
                self.free_row(row);
                return None;
            };
            record.first_data_row = block.rows.start;
            references.data = Some(block);
        }
        let textures = material.textures.iter();
        references.textures.extend(textures.map(|(field, it)| (*field, self.atlas.acquire(it))));
        references.mesh = material.model.as_ref().map(|model| self.meshes.acquire(model));
        self.new_rows.push(row);
        Some(row)
    }

    fn free_row(&mut self, row: u32) {
        let References { curves, textures, mesh, data } = &mut self.references[row as usize];
        data.take().into_iter().for_each(|block| self.data.remove(block, &mut self.atlas));
        curves.drain(..).for_each(|first| self.curves.release(first));
        textures.drain(..).for_each(|(_, handle)| self.atlas.release(handle));
        mesh.take().into_iter().for_each(|handle| self.meshes.release(handle));
        self.free_rows.push(row);
    }

    /// Frees the rows of dropped looks. It runs after a draw's new looks have taken their references,
    /// so that what they share with the looks they replace stays where it is.
    fn sweep(&mut self) {
        for index in (0..self.looks.len()).rev() {
            // A look of this draw keeps its rows, even if it has been dropped meanwhile.
            let cached = &self.looks[index];
            if cached.last_draw == self.draw || cached.look.strong_count() > 0 {
                continue;
            }
            let CachedLook { look, rows, .. } = self.looks.swap_remove(index);
            self.indices.remove(&look.as_ptr().addr());
            if let Some(moved) = self.looks.get(index) {
                self.indices.insert(moved.look.as_ptr().addr(), index as u32);
            }
            rows.into_iter().flatten().for_each(|row| self.free_row(row));
        }
    }

    /// Records the upload of all that is new, and adds to `shortages` what did not fit.
    ///
    /// Rows go through the encoder, so that an earlier draw of the same submission still sees its own.
    pub fn upload(
        &mut self,
        pipelines: &PipelineCache,
        queue: &wgpu::Queue,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
        shortages: &mut Vec<DrawShortage>,
    ) {
        let is_short = self.shortages().next().is_some();
        if is_short || !self.new_rows.is_empty() || self.draw.is_multiple_of(SWEEP_INTERVAL) {
            self.sweep();
        }
        let device = &pipelines.device;
        self.curves.upload(device, encoder);
        let moved = self.atlas.upload(queue, pipelines) | self.meshes.upload(device, queue);
        let grows = self.rows.len() as u64 * ROW_BYTES > self.buffer.size();
        if grows {
            self.buffer = create_buffer(device, (self.rows.len() * 2).min(self.max_rows));
        }
        let new_rows = self.new_rows.drain(..).map(|row| row as usize..row as usize + 1);
        let span = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        let dirty = new_rows.reduce(span).unwrap_or_default();
        let dirty = if moved || grows { 0..self.rows.len() } else { dirty };
        for (record, references) in
            self.rows[dirty.clone()].iter_mut().zip(&self.references[dirty.clone()])
        {
            for (field, handle) in &references.textures {
                self.atlas.locate(*handle, field(record));
            }
            references.data.iter().for_each(|it| self.data.locate_textures(it, &self.atlas));
            if let Some(mesh) = references.mesh.map(|handle| self.meshes.get(handle)) {
                (record.first_vertex, record.triangles) = (mesh.first_vertex, mesh.triangles);
                record.mesh_radius = mesh.radius;
            }
        }
        let offset = dirty.start as u64 * ROW_BYTES;
        uploader.write(encoder, &self.buffer, offset, bytemuck::cast_slice(&self.rows[dirty]));
        self.data.upload(device, encoder);
        shortages.extend(self.shortages());
        self.is_full = false;
    }

    fn shortages(&self) -> impl Iterator<Item = DrawShortage> + use<> {
        let all = [
            (self.is_full, DrawShortage::Looks),
            (self.meshes.is_overfull(), DrawShortage::Meshes),
            (self.atlas.loses_detail, DrawShortage::Atlas),
        ];
        all.into_iter().filter_map(|(is_short, shortage)| is_short.then_some(shortage))
    }
}

fn create_buffer(device: &wgpu::Device, rows: usize) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
    gpu_util::buffer(device, "materials", rows as u64 * ROW_BYTES, usage)
}
