//! The texture of sampled curves and meshes' vertices.

use std::sync::Arc;

use wgpu::TextureUsages;

use super::records::TABLE_WIDTH;
use crate::{resources::Model, wiring};

const WIDTH: usize = TABLE_WIDTH as usize;

/// A list of `vec4`s that only grows, so that what an earlier draw reads never changes under it.
#[derive(Debug)]
pub struct Table {
    pub view: wgpu::TextureView,
    entries: Vec<[f32; 4]>,
    uploaded: usize,
    models: Vec<(Arc<Model>, u32)>,
}

impl Table {
    pub fn new(device: &wgpu::Device) -> Self {
        // Place 0 stands for the flat curve.
        Self { view: texture(device, 1), entries: vec![[1.0; 4]], uploaded: 0, models: Vec::new() }
    }

    fn len(&self) -> usize {
        self.entries.len()
    }

    /// The most entries that the device can hold.
    fn limit(device: &wgpu::Device) -> usize {
        device.limits().max_texture_dimension_2d as usize * WIDTH
    }

    /// Returns the place of the first entry.
    pub fn push(&mut self, entries: impl IntoIterator<Item = [f32; 4]>) -> u32 {
        let place = self.entries.len() as u32;
        self.entries.extend(entries);
        place
    }

    pub fn holds(&self, model: &Arc<Model>) -> bool {
        self.models.iter().any(|(held, _)| Arc::ptr_eq(held, model))
    }

    /// The place of a model's first vertex, or `None` if there is no room for it.
    pub fn place_model(&mut self, device: &wgpu::Device, model: &Arc<Model>) -> Option<u32> {
        if let Some((_, place)) = self.models.iter().find(|(held, _)| Arc::ptr_eq(held, model)) {
            return Some(*place);
        }
        // Half the table is always left for curves.
        (self.len() + model.triangle_count() * 6 <= Self::limit(device) / 2).then(|| {
            let place = self.push(vertices(model).flatten());
            self.models.push((model.clone(), place));
            place
        })
    }

    /// Sends what is new, to a larger texture if need be.
    pub fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) {
        self.entries.truncate(Self::limit(device));
        let rows = self.len().div_ceil(WIDTH) as u32;
        if rows > self.view.texture().height() {
            self.view = texture(
                device,
                rows.next_power_of_two().min(device.limits().max_texture_dimension_2d),
            );
            self.uploaded = 0;
        }
        if self.uploaded < self.len() {
            let first_row = self.uploaded / WIDTH;
            let mut changed = self.entries[first_row * WIDTH..].to_vec();
            changed.resize(changed.len().next_multiple_of(WIDTH), [0.0; 4]);
            wiring::write_rows(
                queue,
                self.view.texture(),
                first_row as u32,
                bytemuck::cast_slice(&changed),
            );
            self.uploaded = self.len();
        }
    }
}

/// Each corner of each triangle, as (position, u) and (normal, v).
pub fn vertices(model: &Model) -> impl Iterator<Item = [[f32; 4]; 2]> {
    model.corners().map(|corner| {
        [corner.position.extend(corner.uv.x).into(), corner.normal.extend(corner.uv.y).into()]
    })
}

fn texture(device: &wgpu::Device, rows: u32) -> wgpu::TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    wiring::texture(
        device,
        "curves and meshes",
        [TABLE_WIDTH, rows],
        wgpu::TextureFormat::Rgba32Float,
        usage,
    )
}
