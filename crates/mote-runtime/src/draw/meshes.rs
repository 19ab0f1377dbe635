//! The texture that holds the vertices of mesh particles.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use glam::{Vec2, Vec3, Vec3Swizzles};
use half::f16;
use wgpu::{TextureFormat, TextureUsages};

use super::{interner::Interner, records::DATA_TEXTURE_WIDTH};
use crate::{gpu_util, resources::Model};

/// A vertex takes two texels.
const VERTICES_PER_ROW: u32 = DATA_TEXTURE_WIDTH / 2;

/// A model, compared by its address.
#[derive(Debug, Clone)]
struct ModelKey(Arc<Model>);

impl ModelKey {
    fn rows(&self) -> u32 {
        (self.0.triangle_count() as u32 * 3).div_ceil(VERTICES_PER_ROW)
    }
}

impl PartialEq for ModelKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for ModelKey {}

impl Hash for ModelKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// A model on the GPU. The default has no triangles, and draws nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct StoredMesh {
    pub first_vertex: u32,
    pub triangles: u32,
    /// Of its bounding sphere about the origin.
    pub radius: f32,
}

/// New models are appended, and compacting makes a new texture. So no texel that an earlier draw of
/// the same submission reads is ever overwritten.
#[derive(Debug)]
pub struct MeshStore {
    pub view: wgpu::TextureView,
    models: Interner<ModelKey>,
    /// By handle. `None` until it is uploaded.
    meshes: Vec<Option<StoredMesh>>,
    used_rows: u32,
    changed: bool,
}

impl MeshStore {
    pub fn new(device: &wgpu::Device) -> Self {
        let (view, models) = (create_texture(device, 1), Interner::default());
        Self { view, models, meshes: Vec::new(), used_rows: 0, changed: false }
    }

    /// Adds a reference to a model, and returns its handle.
    pub fn acquire(&mut self, model: &Arc<Model>) -> u32 {
        let (handle, is_new) = self.models.acquire(&ModelKey(model.clone()));
        self.meshes.resize(self.models.index_limit(), None);
        self.changed |= is_new;
        handle
    }

    pub fn release(&mut self, handle: u32) {
        if self.models.release(handle) {
            (self.meshes[handle as usize], self.changed) = (None, true);
        }
    }

    /// Valid after [`MeshStore::upload`].
    pub fn get(&self, handle: u32) -> StoredMesh {
        self.meshes[handle as usize].unwrap_or_default()
    }

    /// Whether some model did not fit.
    pub fn is_overfull(&self) -> bool {
        self.meshes.iter().flatten().any(|mesh| mesh.triangles == 0)
    }

    /// Uploads new models and gives back the memory of released ones. Returns whether meshes moved.
    pub fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> bool {
        if !std::mem::take(&mut self.changed) {
            return false;
        }
        let mut models: Vec<_> = self.models.iter().collect();
        // Where not all fit, as many as possible do.
        models.sort_by_key(|(_, model)| model.rows());
        let rows = |only_new: bool| -> u32 {
            let counted = models.iter().filter(|(at, _)| !only_new || self.meshes[*at].is_none());
            counted.map(|(_, model)| model.rows()).sum()
        };
        let (needed, height) = (rows(false), self.view.texture().height());
        let compacts =
            self.used_rows + rows(true) > height || needed < height / 4 || self.is_overfull();
        if compacts {
            let height = (needed + needed / 2).clamp(1, device.limits().max_texture_dimension_2d);
            (self.view, self.used_rows) = (create_texture(device, height), 0);
            self.meshes.fill(None);
        }
        for (handle, model) in models {
            if self.meshes[handle].is_none() {
                let fits = self.used_rows + model.rows() <= self.view.texture().height();
                let mesh = fits.then(|| write_model(queue, &self.view, self.used_rows, model));
                self.meshes[handle] = Some(mesh.unwrap_or_default());
                self.used_rows += if fits { model.rows() } else { 0 };
            }
        }
        compacts
    }
}

/// Writes each corner of each triangle, as `mesh_vertex_texel` in `shaders/draw/records.wgsl` describes.
fn write_model(
    queue: &wgpu::Queue,
    view: &wgpu::TextureView,
    first_row: u32,
    model: &ModelKey,
) -> StoredMesh {
    let mut vertices = vec![[0u32; 8]; (model.rows() * VERTICES_PER_ROW) as usize];
    let mut radius = 0f32;
    for (packed, vertex) in vertices.iter_mut().zip(model.0.triangle_vertices()) {
        let [x, y, z] = vertex.position.to_array().map(f32::to_bits);
        let [u, v] = vertex.uv.to_array().map(f32::to_bits);
        let color = vertex.color.to_array().map(|it| f16::from_f32(it.clamp(0.0, 65504.0)));
        let [red_green, blue_alpha]: [u32; 2] = bytemuck::cast(color);
        *packed = [x, y, z, pack_octahedral(vertex.normal), u, v, red_green, blue_alpha];
        radius = radius.max(vertex.position.length());
    }
    gpu_util::write_rows(queue, view.texture(), first_row, bytemuck::cast_slice(&vertices));
    let triangles = model.0.triangle_count() as u32;
    StoredMesh { first_vertex: first_row * VERTICES_PER_ROW, triangles, radius }
}

/// A unit vector as two 16-bit signed fractions.
fn pack_octahedral(normal: Vec3) -> u32 {
    let upper = normal.xy() / normal.abs().element_sum();
    let folded = (Vec2::ONE - Vec2::new(upper.y, upper.x).abs()) * upper.signum();
    let stored = if normal.z < 0.0 { folded } else { upper };
    bytemuck::cast(stored.to_array().map(|it| (it * f32::from(i16::MAX)).round() as i16))
}

fn create_texture(device: &wgpu::Device, rows: u32) -> wgpu::TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let size = [DATA_TEXTURE_WIDTH, rows];
    gpu_util::texture(device, "mesh vertices", size, TextureFormat::Rgba32Uint, usage)
}
