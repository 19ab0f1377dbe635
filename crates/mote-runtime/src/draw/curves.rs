//! The texture of sampled curves and gradients.

use std::{
    hash::{Hash, Hasher},
    ops::Range,
};

use mote_effect::{Curve, Gradient};
use wgpu::{TextureFormat, TextureUsages};

use super::{
    interner::Interner,
    records::{CURVE_POINTS, DATA_TEXTURE_WIDTH, FLAT_CURVE},
};
use crate::gpu_util;

const WIDTH: usize = DATA_TEXTURE_WIDTH as usize;

/// What is sampled into the texture. Equal sources share their texels.
#[derive(Debug, Clone)]
pub enum CurveSource {
    Curve(Curve),
    /// The area under a curve, from 0.
    Integral(Curve),
    Gradient(Gradient),
}

impl CurveSource {
    /// Its contents as bits, which unlike floats can be hashed and always equal themselves.
    fn words(&self) -> impl Iterator<Item = u64> {
        let (kind, curve, gradient) = match self {
            Self::Curve(curve) => (0, Some(curve), None),
            Self::Integral(curve) => (1, Some(curve), None),
            Self::Gradient(gradient) => (2, None, Some(gradient)),
        };
        let curve = curve.into_iter().flat_map(|curve| {
            let keys = curve.keys.iter().flat_map(|key| {
                let [slope_in, slope_out] = key.slopes.unwrap_or([f64::NAN; 2]);
                [key.at, key.value, slope_in, slope_out]
            });
            keys.chain([curve.scale, f64::from(curve.blend.clone() as u8)])
        });
        let gradient = gradient.into_iter().flat_map(|Gradient { colors, alphas }| {
            let stops = colors.as_flattened().iter().chain(alphas.as_flattened());
            stops.copied().chain([colors.len() as f64])
        });
        curve.chain(gradient).map(f64::to_bits).chain([kind])
    }

    fn sample_into(&self, texels: &mut [[f32; 4]]) {
        let (step, mut area) = (1.0 / f64::from(CURVE_POINTS - 1), 0.0);
        for (texel, point) in texels.iter_mut().zip(0..) {
            let at = f64::from(point) * step;
            let values = match self {
                Self::Curve(curve) => [curve.sample(at); 4],
                Self::Gradient(gradient) => gradient.sample(at),
                Self::Integral(curve) => {
                    let before = area;
                    area += curve.sample(at + step / 2.0) * step;
                    [before; 4]
                }
            };
            *texel = values.map(|value| value as f32);
        }
    }
}

impl PartialEq for CurveSource {
    fn eq(&self, other: &Self) -> bool {
        self.words().eq(other.words())
    }
}

impl Eq for CurveSource {}

impl Hash for CurveSource {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words().for_each(|word| state.write_u64(word));
    }
}

#[derive(Debug)]
pub struct CurveTexture {
    pub view: wgpu::TextureView,
    sources: Interner<CurveSource>,
    /// A copy of the rows in use.
    texels: Vec<[f32; 4]>,
    dirty_rows: Option<Range<usize>>,
    max_rows: usize,
}

impl CurveTexture {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            view: create_texture(device, 1),
            sources: Interner::default(),
            texels: Vec::new(),
            dirty_rows: None,
            max_rows: device.limits().max_texture_dimension_2d as usize,
        }
    }

    /// Adds a reference to a curve, and returns its first texel. `None` if the texture is full.
    pub fn acquire(&mut self, source: &CurveSource) -> Option<u32> {
        let (index, is_new) = self.sources.acquire(source);
        let first = FLAT_CURVE + 1 + index * CURVE_POINTS;
        if is_new {
            let texels = first as usize..(first + CURVE_POINTS) as usize;
            let rows = texels.start / WIDTH..texels.end.div_ceil(WIDTH);
            if rows.end > self.max_rows {
                self.sources.release(index);
                return None;
            }
            self.texels.resize(self.texels.len().max(rows.end * WIDTH), [0.0; 4]);
            source.sample_into(&mut self.texels[texels]);
            let dirty = self.dirty_rows.get_or_insert(rows.clone());
            *dirty = dirty.start.min(rows.start)..dirty.end.max(rows.end);
        }
        Some(first)
    }

    /// Takes what [`CurveTexture::acquire`] returned.
    pub fn release(&mut self, first: u32) {
        self.sources.release((first - FLAT_CURVE - 1) / CURVE_POINTS);
    }

    /// Records the upload of new curves. Going through the encoder keeps an earlier draw of the same
    /// submission from seeing texels that have been reused since.
    pub fn upload(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        let Some(mut rows) = self.dirty_rows.take() else { return };
        let used_rows = self.texels.len() / WIDTH;
        if used_rows > self.view.texture().height() as usize {
            self.view = create_texture(device, used_rows.next_power_of_two().min(self.max_rows));
            rows = 0..used_rows;
        }
        let bytes = bytemuck::cast_slice(&self.texels[rows.start * WIDTH..rows.end * WIDTH]);
        gpu_util::copy_rows(device, encoder, self.view.texture(), rows, bytes);
    }
}

fn create_texture(device: &wgpu::Device, rows: usize) -> wgpu::TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let size = [DATA_TEXTURE_WIDTH, rows as u32];
    gpu_util::texture(device, "curves", size, TextureFormat::Rgba32Float, usage)
}
