//! Render targets and buffers whose size follows a view's.

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::{
    layouts::*,
    records::{FIRST_TILE_FLAG, SPLAT_TILE_SIDE, TILE_FLAG_STRIDE, TILE_PIXELS},
};
use crate::gpu_util;

/// Memory that no draw has needed for this many draws is freed.
pub const IDLE_DRAWS: u32 = 240;

/// Resizing a window passes through many sizes, each used once.
const MAX_CACHED_SIZES: usize = 3;

/// Keeps a resource for each size and format of texture that was lately drawn into.
#[derive(Debug)]
pub struct TargetCache<T>(Vec<CacheEntry<T>>);

#[derive(Debug)]
struct CacheEntry<T> {
    key: (wgpu::Extent3d, TextureFormat),
    idle_draws: u32,
    resource: T,
}

impl<T> Default for TargetCache<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> TargetCache<T> {
    /// Returns the resource for `texture` if it is `wanted`. Call it in every draw, so that idle ones are freed.
    pub fn get(
        &mut self,
        texture: &wgpu::Texture,
        wanted: bool,
        create: impl FnOnce([u32; 2]) -> T,
    ) -> Option<&T> {
        self.0.retain_mut(|entry| {
            entry.idle_draws += 1;
            entry.idle_draws < IDLE_DRAWS
        });
        wanted.then(|| {
            let key = (texture.size(), texture.format());
            let resource = match self.0.iter().position(|entry| entry.key == key) {
                Some(index) => self.0.remove(index).resource,
                None => create([texture.width(), texture.height()]),
            };
            self.0.insert(0, CacheEntry { key, idle_draws: 0, resource });
            self.0.truncate(MAX_CACHED_SIZES);
            &self.0[0].resource
        })
    }
}

/// Where displacements are summed, and a copy of the image that they displace.
#[derive(Debug)]
pub struct DistortionTargets {
    pub displacements: wgpu::TextureView,
    pub color_copy: wgpu::TextureView,
}

impl DistortionTargets {
    pub fn new(device: &wgpu::Device, size: [u32; 2], format: TextureFormat) -> Self {
        Self {
            displacements: render_target(device, "displacements", size, DISPLACEMENT_FORMAT),
            color_copy: render_target(device, "undistorted colour", size, format),
        }
    }
}

/// Single-sample copies of a multisampled view's targets.
#[derive(Debug)]
pub struct ResolvedTargets {
    pub color: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    /// The host's colour before the particles, in the host's format.
    pub background: wgpu::TextureView,
}

impl ResolvedTargets {
    pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
    pub const DEPTH_USAGE: TextureUsages =
        TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::TEXTURE_BINDING);
    pub const COLOR_USAGE: TextureUsages =
        Self::DEPTH_USAGE.union(TextureUsages::STORAGE_BINDING).union(TextureUsages::COPY_SRC);

    pub fn new(device: &wgpu::Device, size: [u32; 2], format: TextureFormat) -> Self {
        let texture = |label, format, usage| gpu_util::texture(device, label, size, format, usage);
        Self {
            color: texture("resolved colour", STORED_FORMAT, Self::COLOR_USAGE),
            depth: texture("resolved depth", Self::DEPTH_FORMAT, Self::DEPTH_USAGE),
            background: render_target(device, "resolved background", size, format),
        }
    }
}

/// Where tiles are blended. Between render queues, no tile is marked as drawn.
#[derive(Debug)]
pub struct TileTargets {
    /// What `shaders/tiles/layers.wgsl` describes.
    pub state: wgpu::Buffer,
    pub blended: wgpu::TextureView,
    pub size: [u32; 2],
}

impl TileTargets {
    pub fn new(device: &wgpu::Device, size: [u32; 2], has_planes: bool) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let bytes = Self::state_bytes(size, has_planes);
        let state = gpu_util::buffer(device, "tile state", bytes, usage);
        Self { state, blended: stored_texture(device, "blended tiles", size), size }
    }

    pub fn state_bytes(size: [u32; 2], has_planes: bool) -> u64 {
        let entries = if has_planes { 1 + 2 * TILE_PIXELS * TILE_PIXELS } else { 1 };
        area(size.map(|side| side.div_ceil(TILE_PIXELS))) * u64::from(entries) * 16
    }

    /// Marks every tile as not drawn.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.state, 0, Some(Self::state_bytes(self.size, false)));
    }
}

/// A texture that one compute shader writes and another reads.
pub fn stored_texture(device: &wgpu::Device, label: &str, size: [u32; 2]) -> wgpu::TextureView {
    let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
    gpu_util::texture(device, label, size, STORED_FORMAT, usage)
}

/// What `shaders/draw/splat_buffer.wgsl` describes. Between draws its sums are all zero.
#[derive(Debug)]
pub struct SplatTargets {
    pub buffer: wgpu::Buffer,
    pub group: wgpu::BindGroup,
    /// The colour target's touched tiles, while the splats are added to them.
    pub color_copy: wgpu::TextureView,
    pub size: [u32; 2],
}

impl SplatTargets {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, size: [u32; 2]) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let buffer = gpu_util::buffer(device, "splats", Self::buffer_bytes(size), usage);
        let wide = layouts
            .wide_atomics
            .then(|| gpu_util::buffer(device, "64-bit splat sums", area(size) * 8, usage));
        let buffers = std::iter::once(&buffer).chain(&wide).map(wgpu::Buffer::as_entire_binding);
        Self {
            group: gpu_util::group(device, "splats", &layouts.splat_buffer, buffers),
            color_copy: stored_texture(device, "colour under splats", size),
            buffer,
            size,
        }
    }

    pub fn tile_counts(size: [u32; 2]) -> [u32; 2] {
        size.map(|side| side.div_ceil(SPLAT_TILE_SIDE))
    }

    pub fn header_bytes(size: [u32; 2]) -> u64 {
        let flags = area(Self::tile_counts(size)) * u64::from(TILE_FLAG_STRIDE);
        (u64::from(FIRST_TILE_FLAG) + flags) * 4
    }

    pub fn buffer_bytes(size: [u32; 2]) -> u64 {
        Self::header_bytes(size) + area(size) * 12
    }
}

fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

/// A texture that can be drawn or copied into, and then sampled.
pub fn render_target(
    device: &wgpu::Device,
    label: &str,
    size: [u32; 2],
    format: TextureFormat,
) -> wgpu::TextureView {
    let usage =
        TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    gpu_util::texture(device, label, size, format, usage)
}

/// Records a copy of one whole texture into another of its size and format.
pub fn copy_texture(encoder: &mut wgpu::CommandEncoder, from: &wgpu::Texture, to: &wgpu::Texture) {
    encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
}
