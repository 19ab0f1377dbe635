//! One mipmapped texture array that holds every material's textures, so that one draw can use them all.

use std::hash::{Hash, Hasher};

use glam::{UVec2, Vec2};
use wgpu::{BindingResource, LoadOp, TextureUsages};

use super::{
    atlas_layout::{AtlasLayout, Placement, TextureShape},
    interner::Interner,
    layouts::ATLAS_FORMAT,
    pipelines::PipelineCache,
    records::{AtlasCopy, AtlasRegion},
    texture_source::{Encoding, TextureSource},
    variants::RenderKey,
};
use crate::{
    gpu_util,
    resources::{Channels, Image},
};

/// Unused textures stay until they take this many texels, and more than those in use.
const MAX_IDLE_TEXELS: u64 = 1 << 22;

/// A texture, compared by its pixels' address, which unlike comparing the pixels is quick.
#[derive(Debug, Clone)]
struct TextureKey(TextureSource);

impl TextureKey {
    fn identity(&self) -> (*const Channels, [u32; 2], Encoding) {
        (self.0.image.channels(), self.0.grid, self.0.encoding)
    }
}

impl PartialEq for TextureKey {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for TextureKey {}

impl Hash for TextureKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// A new texture makes a new GPU texture, so only [`Atlas::overwrite`] changes what an earlier draw reads.
#[derive(Debug)]
pub struct Atlas {
    pub view: wgpu::TextureView,
    pub loses_detail: bool,
    keys: Interner<TextureKey>,
    /// For each handle, its index in `contents`. Textures with equal pixels share one.
    indices: Vec<Option<usize>>,
    contents: Vec<(TextureSource, Placement)>,
    changed: bool,
}

impl Atlas {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            view: create_texture(device, &AtlasLayout::new(&[], &device.limits())),
            loses_detail: false,
            keys: Interner::default(),
            indices: Vec::new(),
            contents: Vec::new(),
            changed: false,
        }
    }

    /// Adds a reference to a texture, and returns its handle.
    pub fn acquire(&mut self, source: &TextureSource) -> u32 {
        let (handle, is_new) = self.keys.acquire(&TextureKey(source.clone()));
        if is_new {
            self.indices.resize(self.keys.index_limit(), None);
            self.indices[handle as usize] = self.contents.iter().position(|(it, _)| it == source);
            self.changed = true;
        }
        handle
    }

    pub fn release(&mut self, handle: u32) {
        self.changed |= self.keys.release(handle);
    }

    /// Fills in where a texture is. Valid after [`Atlas::upload`].
    pub fn locate(&self, handle: u32, region: &mut AtlasRegion) {
        let Some(index) = self.indices[handle as usize] else { return };
        let Placement { origin, cell_size, layer } = self.contents[index].1;
        (region.origin, region.cell_size) = (origin.as_vec2(), cell_size.as_vec2());
        (region.layer, region.max_level) = (layer as f32, cell_size.min_element().ilog2() as f32);
    }

    pub fn texel_size(&self) -> Vec2 {
        UVec2::new(self.view.texture().width(), self.view.texture().height()).as_vec2().recip()
    }

    /// Rebuilds the atlas if it lacks a texture or holds much that is unused, and returns whether it did.
    pub fn upload(&mut self, queue: &wgpu::Queue, pipelines: &PipelineCache) -> bool {
        if !(std::mem::take(&mut self.changed) && self.needs_rebuild()) {
            return false;
        }
        let mut sources: Vec<&TextureSource> = Vec::new();
        for (handle, TextureKey(source)) in self.keys.iter() {
            self.indices[handle] = sources.iter().position(|it| *it == source).or_else(|| {
                sources.push(source);
                Some(sources.len() - 1)
            });
        }
        let shape = |it: &&TextureSource| TextureShape {
            size: it.image.size().into(),
            grid: it.grid.into(),
        };
        let shapes: Vec<_> = sources.iter().map(shape).collect();
        let layout = AtlasLayout::new(&shapes, &pipelines.device.limits());
        self.view = create_texture(&pipelines.device, &layout);
        self.loses_detail = layout.loses_detail;
        self.contents = sources.into_iter().cloned().zip(layout.placements).collect();
        if !self.contents.is_empty() {
            self.fill(queue, pipelines);
        }
        true
    }

    /// Fills the places of `image`, with their mip levels, from a texture that holds the bits of floats.
    pub fn overwrite(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &PipelineCache,
        image: &Image,
        texture: &wgpu::TextureView,
    ) {
        let is_it = |it: &&(TextureSource, _)| it.0.image == *image;
        for (source, placement) in self.contents.iter().filter(is_it) {
            let (origin, size) = (placement.origin, placement.cell_size * UVec2::from(source.grid));
            let mut group = bind_source(pipelines, source, placement, texture, 0.0);
            let mut key = RenderKey::AtlasCopy;
            for level in 0..=placement.cell_size.min_element().ilog2() {
                let target = mip_view(self.view.texture(), placement.layer, level);
                let mut pass =
                    gpu_util::render_pass(encoder, "kernel texture", (&target, LoadOp::Load), None);
                pass.set_scissor_rect(
                    origin.x >> level,
                    origin.y >> level,
                    size.x >> level,
                    size.y >> level,
                );
                gpu_util::cover(pass, &pipelines.render(key), &[&group]);
                let finer = [BindingResource::TextureView(&target)];
                group = gpu_util::group(
                    &pipelines.device,
                    "kernel texture",
                    &pipelines.layouts.one_texture,
                    finer,
                );
                key = RenderKey::AtlasDownsample;
            }
        }
    }

    fn needs_rebuild(&self) -> bool {
        let mut is_used = vec![false; self.contents.len()];
        for (handle, _) in self.keys.iter() {
            let Some(index) = self.indices[handle] else { return true };
            is_used[index] = true;
        }
        let mut texels = [0; 2];
        for ((source, placement), is_used) in self.contents.iter().zip(is_used) {
            let size = placement.cell_size * UVec2::from(source.grid);
            texels[usize::from(is_used)] += u64::from(size.element_product());
        }
        let [idle, used] = texels;
        idle > used.max(MAX_IDLE_TEXELS) || (idle > 0 && self.loses_detail)
    }

    /// Submits each layer by itself, so that only one layer's source textures are on the GPU at a time.
    fn fill(&self, queue: &wgpu::Queue, pipelines: &PipelineCache) {
        let (device, texture) = (&pipelines.device, self.view.texture());
        let downsample = pipelines.render(RenderKey::AtlasDownsample);
        let clear = LoadOp::Clear(wgpu::Color::TRANSPARENT);
        for layer in 0..texture.depth_or_array_layers() {
            let descriptor = wgpu::CommandEncoderDescriptor { label: Some("atlas") };
            let mut encoder = device.create_command_encoder(&descriptor);
            let mut finer = mip_view(texture, layer, 0);
            let mut pass = gpu_util::render_pass(&mut encoder, "atlas copy", (&finer, clear), None);
            pass.set_pipeline(&pipelines.render(RenderKey::AtlasCopy));
            for (source, placement) in self.contents.iter().filter(|(_, it)| it.layer == layer) {
                let (origin, size) =
                    (placement.origin, placement.cell_size * UVec2::from(source.grid));
                pass.set_bind_group(0, &upload_source(queue, pipelines, source, placement), &[]);
                pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
                pass.draw(0..3, 0..1);
            }
            drop(pass);
            for level in 1..texture.mip_level_count() {
                let (label, coarser) = ("atlas mip level", mip_view(texture, layer, level));
                let source = [BindingResource::TextureView(&finer)];
                let group = gpu_util::group(device, label, &pipelines.layouts.one_texture, source);
                let pass = gpu_util::render_pass(&mut encoder, label, (&coarser, clear), None);
                gpu_util::cover(pass, &downsample, &[&group]);
                finer = coarser;
            }
            queue.submit([encoder.finish()]);
        }
    }
}

/// The bind group with which `copy_texture` in `shaders/draw/atlas.wgsl` reads one texture.
fn upload_source(
    queue: &wgpu::Queue,
    pipelines: &PipelineCache,
    source @ TextureSource { image, .. }: &TextureSource,
    placement: &Placement,
) -> wgpu::BindGroup {
    use wgpu::TextureFormat::*;
    let device = &pipelines.device;
    let (format, max_value, bytes): (_, _, &[u8]) = match image.channels() {
        Channels::Bytes(all) => (Rgba8Uint, u8::MAX.into(), all),
        Channels::Words(all) => (Rgba16Uint, u16::MAX.into(), bytemuck::cast_slice(all)),
        Channels::Floats(all) => (Rgba32Uint, 0.0, bytemuck::cast_slice(all)),
    };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let texture = gpu_util::texture(device, "atlas source", image.size(), format, usage);
    gpu_util::write_rows(queue, texture.texture(), 0, bytes);
    bind_source(pipelines, source, placement, &texture, max_value)
}

fn bind_source(
    pipelines: &PipelineCache,
    TextureSource { grid, encoding, .. }: &TextureSource,
    placement: &Placement,
    texture: &wgpu::TextureView,
    max_value: f32,
) -> wgpu::BindGroup {
    let device = &pipelines.device;
    let copy = AtlasCopy {
        origin: placement.origin,
        cell_size: placement.cell_size,
        grid: UVec2::from(*grid),
        max_value,
        decode_srgb: (*encoding != Encoding::Data).into(),
        premultiply: (*encoding == Encoding::Straight).into(),
        padding: 0,
    };
    let (bytes, usage) = (bytemuck::bytes_of(&copy), wgpu::BufferUsages::UNIFORM);
    let copy = gpu_util::filled_buffer(device, "atlas copy", bytes, usage);
    let resources = [copy.as_entire_binding(), BindingResource::TextureView(texture)];
    gpu_util::group(device, "atlas copy", &pipelines.layouts.atlas_copy, resources)
}

fn create_texture(device: &wgpu::Device, layout: &AtlasLayout) -> wgpu::TextureView {
    let max_levels = layout.placements.iter().map(|it| it.cell_size.min_element().ilog2());
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("atlas"),
        size: wgpu::Extent3d {
            width: layout.size.x,
            height: layout.size.y,
            depth_or_array_layers: layout.layers,
        },
        mip_level_count: max_levels.fold(0, u32::max) + 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: ATLAS_FORMAT,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&wgpu::TextureViewDescriptor {
        label: Some("atlas"),
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    })
}

fn mip_view(texture: &wgpu::Texture, layer: u32, level: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        label: Some("atlas mip level"),
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}
