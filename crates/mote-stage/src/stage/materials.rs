//! Uploads the materials of one mesh, with their textures and mipmaps.

use std::{borrow::Cow, collections::HashMap, ops::Range};

use glam::{Vec3, Vec4};
use mote_runtime::{
    authoring::{Channels, Image, ModelPart, SurfaceMaterial},
    gpu_util::{self, BindingKind, Raster},
};
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use super::{COMMON, shader};
use crate::Gpu;

/// The formats of a material's four textures, and the texels that stand in for missing ones.
const SLOTS: [(TextureFormat, [u8; 4]); 4] = [
    (TextureFormat::Rgba8UnormSrgb, [255; 4]),
    (TextureFormat::Rgba8UnormSrgb, [255; 4]),
    (TextureFormat::Rgba8Unorm, [255; 4]),
    (TextureFormat::Rgba8Unorm, [128, 128, 255, 255]),
];

/// The `KIND_` constants of `solid.wgsl`.
#[derive(Clone, Copy)]
enum Kind {
    Ground,
    VertexColors,
    Lit,
    Unlit,
}

/// `SurfaceMaterial` in `solid.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct MaterialUniforms {
    base_color: Vec4,
    emissive: Vec3,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    kind: u32,
}

#[derive(Clone, Debug)]
pub(super) struct GpuMaterial {
    pub group: wgpu::BindGroup,
    /// Whether it needs the shader variant that samples textures and cuts out.
    pub is_textured: bool,
    pub cuts_out: bool,
}

/// Shares what is uploaded among the materials that it is given. They are told apart by address, and outlive it.
pub(super) struct MaterialUploader<'a> {
    gpu: &'a Gpu,
    layout: &'a wgpu::BindGroupLayout,
    has_vertex_colors: bool,
    materials: HashMap<Option<*const SurfaceMaterial>, GpuMaterial>,
    textures: HashMap<(Option<*const Image>, usize), TextureView>,
    samplers: HashMap<([wgpu::AddressMode; 2], wgpu::FilterMode), wgpu::Sampler>,
    halving: HashMap<TextureFormat, wgpu::RenderPipeline>,
}

impl<'a> MaterialUploader<'a> {
    pub fn new(gpu: &'a Gpu, layout: &'a wgpu::BindGroupLayout, has_vertex_colors: bool) -> Self {
        let (materials, textures, samplers, halving) = Default::default();
        Self { gpu, layout, has_vertex_colors, materials, textures, samplers, halving }
    }

    /// Each part's range of a mesh's `index_count` indices, with its material. A mesh with no parts is one plain part.
    pub fn parts(
        &mut self,
        parts: &[ModelPart],
        index_count: u32,
    ) -> Vec<(Range<u32>, GpuMaterial)> {
        if parts.is_empty() {
            return vec![(0..index_count, self.get(None))];
        }
        let indices = |part: &ModelPart| part.triangles.start * 3..part.triangles.end * 3;
        parts.iter().map(|part| (indices(part), self.get(part.material.as_deref()))).collect()
    }

    fn get(&mut self, material: Option<&SurfaceMaterial>) -> GpuMaterial {
        let key = material.map(std::ptr::from_ref);
        if !self.materials.contains_key(&key) {
            let uploaded = self.upload(material);
            self.materials.insert(key, uploaded);
        }
        self.materials[&key].clone()
    }

    fn upload(&mut self, material: Option<&SurfaceMaterial>) -> GpuMaterial {
        let device = &self.gpu.device;
        let plain = if self.has_vertex_colors { Kind::VertexColors } else { Kind::Ground };
        let plain =
            MaterialUniforms { base_color: Vec4::ONE, kind: plain as u32, ..Default::default() };
        let uniforms = material.map_or(plain, |it| MaterialUniforms {
            base_color: it.base_color,
            emissive: it.emissive,
            alpha_cutoff: it.alpha_cutoff,
            metallic: it.metallic,
            roughness: it.roughness,
            normal_scale: it.normal_scale,
            kind: if it.unlit { Kind::Unlit } else { Kind::Lit } as u32,
        });
        let images = [0, 1, 2, 3].map(|slot| material?.textures[slot].as_ref()?.get());
        let views = [0, 1, 2, 3].map(|slot| self.texture(images[slot], slot));
        let sampling @ (wrap, magnify) =
            material.map_or_else(Default::default, |it| (it.wrap, it.magnify));
        let sampler = self.samplers.entry(sampling).or_insert_with(|| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("scenery"),
                address_mode_u: wrap[0],
                address_mode_v: wrap[1],
                mag_filter: magnify,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp: if magnify == wgpu::FilterMode::Linear && !self.gpu.is_software()
                {
                    8
                } else {
                    1
                },
                ..Default::default()
            })
        });
        let (bytes, usage) = (bytemuck::bytes_of(&uniforms), wgpu::BufferUsages::UNIFORM);
        let buffer = gpu_util::filled_buffer(device, "scenery material", bytes, usage);
        let resources = [buffer.as_entire_binding(), BindingResource::Sampler(sampler)];
        let resources = resources.into_iter().chain(views.iter().map(BindingResource::TextureView));
        let cuts_out = uniforms.alpha_cutoff > 0.0;
        GpuMaterial {
            group: gpu_util::group(device, "scenery material", self.layout, resources),
            is_textured: cuts_out || images.iter().any(Option::is_some),
            cuts_out,
        }
    }

    fn texture(&mut self, image: Option<&Image>, slot: usize) -> TextureView {
        let key = (image.map(std::ptr::from_ref), slot);
        if let Some(view) = self.textures.get(&key) {
            return view.clone();
        }
        let (format, blank) = &SLOTS[slot];
        let ([width, height], bytes) =
            image.map_or(([1, 1], Cow::from(&blank[..])), |it| (it.size(), bytes_of(it)));
        let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("scenery texture"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: width.max(height).ilog2() + 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: *format,
            usage: TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_DST
                | TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        gpu_util::write_rows(&self.gpu.queue, &texture, 0, &bytes);
        if texture.mip_level_count() > 1 {
            self.draw_mipmaps(&texture);
        }
        self.textures.entry(key).or_insert(texture.create_view(&Default::default())).clone()
    }

    fn draw_mipmaps(&mut self, texture: &wgpu::Texture) {
        let (device, format, label) = (&self.gpu.device, texture.format(), "mipmap");
        let slots = [BindingKind::Texture, BindingKind::Sampler];
        let layout = &gpu_util::layout(device, label, wgpu::ShaderStages::FRAGMENT, &slots);
        let pipeline = self.halving.entry(format).or_insert_with(|| {
            let module = &gpu_util::module(device, label, &[COMMON, shader!("stage/mipmap")]);
            let (entries, groups) = (["fullscreen", "halve"], &[layout]);
            Raster {
                label,
                module,
                entries,
                groups,
                constants: &[],
                format,
                blend: None,
                depth: None,
            }
            .build(device)
        });
        let level = |base_mip_level| {
            let descriptor = wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            };
            texture.create_view(&descriptor)
        };
        let sampler = gpu_util::smooth_sampler(device, label);
        let mut encoder = device.create_command_encoder(&Default::default());
        for index in 1..texture.mip_level_count() {
            let (larger, smaller) = (level(index - 1), level(index));
            let resources =
                [BindingResource::TextureView(&larger), BindingResource::Sampler(&sampler)];
            let group = gpu_util::group(device, label, layout, resources);
            let target = (&smaller, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
            gpu_util::cover(
                gpu_util::render_pass(&mut encoder, label, target, None),
                pipeline,
                &[&group],
            );
        }
        self.gpu.queue.submit([encoder.finish()]);
    }
}

/// glTF's image formats have no floats, so an image of them is shown white.
fn bytes_of(image: &Image) -> Cow<'_, [u8]> {
    match image.channels() {
        Channels::Bytes(bytes) => bytes.into(),
        Channels::Words(words) => words.iter().map(|word| (word >> 8) as u8).collect(),
        _ => vec![255; (image.size()[0] * image.size()[1] * 4) as usize].into(),
    }
}
