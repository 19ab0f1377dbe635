//! Textures whose size follows a view's, kept while views of that size are being drawn.

use wgpu::{TextureFormat, TextureUsages};

use super::scratch::PATIENCE;
use crate::wiring;

pub const PUSHES_FORMAT: TextureFormat = TextureFormat::Rg16Float;

/// Things made for colour targets, the most recently used first.
#[derive(Debug)]
pub struct Shelf<T>(Vec<Kept<T>>);

#[derive(Debug)]
struct Kept<T> {
    target: (wgpu::Extent3d, TextureFormat),
    idle_draws: u32,
    thing: T,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Shelf<T> {
    /// Gives the thing for `color` if it is `wanted`. Call it for each draw, so that idle ones are dropped.
    pub fn get(
        &mut self,
        color: &wgpu::Texture,
        wanted: bool,
        make: impl FnOnce([u32; 2]) -> T,
    ) -> Option<&T> {
        // Resizing a window passes through many sizes, each used once.
        const MOST_SIZES: usize = 3;
        self.0.retain_mut(|kept| {
            kept.idle_draws += 1;
            kept.idle_draws < PATIENCE
        });
        wanted.then(|| {
            let target = (color.size(), color.format());
            let thing = match self.0.iter().position(|kept| kept.target == target) {
                Some(index) => self.0.remove(index).thing,
                None => make([color.width(), color.height()]),
            };
            self.0.insert(0, Kept { target, idle_draws: 0, thing });
            self.0.truncate(MOST_SIZES);
            &self.0[0].thing
        })
    }
}

/// Where distortion is summed, and a copy of the picture that it bends.
#[derive(Debug)]
pub struct DistortionTargets {
    pub pushes: wgpu::TextureView,
    pub picture: wgpu::TextureView,
}

impl DistortionTargets {
    pub fn new(device: &wgpu::Device, size: [u32; 2], format: TextureFormat) -> Self {
        let copied = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        Self {
            pushes: drawn(device, "distortion", size, PUSHES_FORMAT),
            picture: wiring::texture(device, "undistorted picture", size, format, copied),
        }
    }
}

/// Where blended particles are drawn at half resolution.
#[derive(Debug)]
pub struct HalfTargets {
    pub color: wgpu::TextureView,
    pub depth: wgpu::TextureView,
}

impl HalfTargets {
    pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
    pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

    pub fn new(device: &wgpu::Device, full_size: [u32; 2]) -> Self {
        let size = full_size.map(|side| side.div_ceil(2));
        Self {
            color: drawn(device, "half-resolution particles", size, Self::COLOR_FORMAT),
            depth: drawn(device, "half-resolution depth", size, Self::DEPTH_FORMAT),
        }
    }
}

fn drawn(
    device: &wgpu::Device,
    label: &str,
    size: [u32; 2],
    format: TextureFormat,
) -> wgpu::TextureView {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    wiring::texture(device, label, size, format, usage)
}
