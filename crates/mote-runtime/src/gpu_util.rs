//! Short forms of wgpu's descriptors, for bindings numbered from 0 in order.

use std::{
    pin::pin,
    task::{Context, Poll, Waker},
};

/// The texts of WGSL files under `shaders/`.
macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../shaders/", $name, ".wgsl"))),*]
    };
}
pub(crate) use files;

/// What one binding holds.
#[derive(Debug, Clone, Copy)]
pub enum BindingKind {
    /// A uniform buffer.
    Uniform,
    /// A uniform buffer with a dynamic offset.
    DynamicUniform,
    /// A read-only storage buffer.
    Read,
    /// A writable storage buffer.
    Write,
    /// A filterable 2D texture.
    Texture,
    /// A filterable 3D texture.
    Volume,
    /// A filterable array of 2D textures.
    TextureArray,
    /// A 2D texture that is only loaded from, such as a depth buffer.
    Texels,
    /// A multisampled depth buffer.
    DepthSamples,
    /// A 2D texture of unsigned integers.
    Integers,
    /// A filtering sampler.
    Sampler,
    /// A 2D texture that a shader only stores to.
    Written(wgpu::TextureFormat),
    /// A 3D texture that a shader only stores to.
    WrittenVolume(wgpu::TextureFormat),
    /// An array of 2D textures that a shader only stores to.
    WrittenArray(wgpu::TextureFormat),
    /// An array of 2D textures of unsigned integers.
    IntegerArray,
}

impl BindingKind {
    fn binding_type(self) -> wgpu::BindingType {
        let buffer = |ty| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: matches!(self, Self::DynamicUniform),
            min_binding_size: None,
        };
        let texture = |filterable, view_dimension| wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension,
            multisampled: false,
        };
        let integers = |view_dimension| wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension,
            multisampled: false,
        };
        let written = |format, view_dimension| wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format,
            view_dimension,
        };
        match self {
            Self::Uniform | Self::DynamicUniform => buffer(wgpu::BufferBindingType::Uniform),
            Self::Read => buffer(wgpu::BufferBindingType::Storage { read_only: true }),
            Self::Write => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
            Self::Texture => texture(true, wgpu::TextureViewDimension::D2),
            Self::Volume => texture(true, wgpu::TextureViewDimension::D3),
            Self::TextureArray => texture(true, wgpu::TextureViewDimension::D2Array),
            Self::Texels => texture(false, wgpu::TextureViewDimension::D2),
            Self::DepthSamples => wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Depth,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: true,
            },
            Self::Integers => integers(wgpu::TextureViewDimension::D2),
            Self::IntegerArray => integers(wgpu::TextureViewDimension::D2Array),
            Self::Written(format) => written(format, wgpu::TextureViewDimension::D2),
            Self::WrittenVolume(format) => written(format, wgpu::TextureViewDimension::D3),
            Self::WrittenArray(format) => written(format, wgpu::TextureViewDimension::D2Array),
            Self::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        }
    }
}

/// A layout of `slots`, all seen by the same stages.
pub fn layout(
    device: &wgpu::Device,
    label: &str,
    visibility: wgpu::ShaderStages,
    slots: &[BindingKind],
) -> wgpu::BindGroupLayout {
    let entry = |(slot, binding): (&BindingKind, u32)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty: slot.binding_type(),
        count: None,
    };
    let entries: Vec<_> = slots.iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &entries,
    })
}

/// A bind group of `resources`.
pub fn group<'a>(
    device: &wgpu::Device,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = resources.into_iter().zip(0..).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some(label),
        layout,
        entries: &entries,
    })
}

/// A zeroed buffer.
pub fn buffer(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A buffer of `contents`, whose length is a multiple of 4. Unlike wgpu's own helper, it does not panic on a lost device.
pub fn filled_buffer(
    device: &wgpu::Device,
    label: &str,
    contents: &[u8],
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    let size = contents.len() as u64;
    let descriptor =
        wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: true };
    let buffer = device.create_buffer(&descriptor);
    if let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
        mapped.copy_from_slice(contents);
    }
    buffer.unmap();
    buffer
}

/// A 2D texture of one level.
pub fn texture(
    device: &wgpu::Device,
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    });
    texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() })
}

/// An array of 2D textures of one level. It can be sampled, besides its `usage`.
pub fn texture_array(
    device: &wgpu::Device,
    label: &str,
    [width, height]: [u32; 2],
    layers: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

/// A 3D texture that can be stored to, sampled and copied.
pub fn volume(
    device: &wgpu::Device,
    label: &str,
    [width, height, depth]: [u32; 3],
    format: wgpu::TextureFormat,
    mip_level_count: u32,
) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usages;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: depth },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D3,
        format,
        usage: Usages::STORAGE_BINDING
            | Usages::TEXTURE_BINDING
            | Usages::COPY_SRC
            | Usages::COPY_DST,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

/// Writes whole, tightly packed rows of a colour texture.
pub fn write_rows(queue: &wgpu::Queue, texture: &wgpu::Texture, first_row: u32, bytes: &[u8]) {
    let row_bytes = texture.width() * texture.format().block_copy_size(None).unwrap_or(1);
    queue.write_texture(
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: first_row, z: 0 },
            ..texture.as_image_copy()
        },
        bytes,
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() },
        wgpu::Extent3d { height: (bytes.len() / row_bytes as usize) as u32, ..texture.size() },
    );
}

/// A sampler that blends between texels and between levels, and clamps at the edges.
pub fn smooth_sampler(device: &wgpu::Device, label: &str) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some(label),
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

/// What `build` makes, or why the driver refused it. It never waits: native backends answer at once,
/// and a browser's later answer is left to the host's own error scope.
pub fn checked<T>(device: &wgpu::Device, build: impl FnOnce() -> T) -> Result<T, String> {
    if cfg!(target_arch = "wasm32") {
        return Ok(build());
    }
    let scopes = [
        wgpu::ErrorFilter::Validation,
        wgpu::ErrorFilter::Internal,
        wgpu::ErrorFilter::OutOfMemory,
    ]
    .map(|filter| device.push_error_scope(filter));
    let built = build();
    let mut context = Context::from_waker(Waker::noop());
    let errors =
        scopes.into_iter().rev().filter_map(|scope| match pin!(scope.pop()).poll(&mut context) {
            Poll::Ready(error) => error,
            Poll::Pending => None,
        });
    errors.last().map_or(Ok(built), |error| Err(error.to_string()))
}

/// Records the upload of whole rows of a texture. A row's bytes must be a multiple of 256.
pub fn copy_rows(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
    rows: std::ops::Range<usize>,
    bytes: &[u8],
) {
    let buffer = &filled_buffer(device, "texture rows", bytes, wgpu::BufferUsages::COPY_SRC);
    let bytes_per_row = Some((bytes.len() / rows.len()) as u32);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    let origin = wgpu::Origin3d { x: 0, y: rows.start as u32, z: 0 };
    encoder.copy_buffer_to_texture(
        wgpu::TexelCopyBufferInfo { buffer, layout },
        wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
        wgpu::Extent3d { height: rows.len() as u32, ..texture.size() },
    );
}

/// One module of several WGSL files.
pub fn module(device: &wgpu::Device, label: &str, files: &[&str]) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(files.join("\n").into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

/// A pipeline layout of `groups`.
pub fn pipeline_layout(
    device: &wgpu::Device,
    label: &str,
    groups: &[&wgpu::BindGroupLayout],
) -> wgpu::PipelineLayout {
    let groups: Vec<_> = groups.iter().copied().map(Some).collect();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some(label),
        bind_group_layouts: &groups,
        immediate_size: 0,
    })
}

/// A compute pipeline whose shader sets its own workgroup memory before reading it.
pub fn compute(
    device: &wgpu::Device,
    label: &str,
    module: &wgpu::ShaderModule,
    entry: &str,
    groups: &[&wgpu::BindGroupLayout],
    constants: &[(&str, f64)],
) -> wgpu::ComputePipeline {
    let label = format!("{label} {entry}");
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(&label),
        layout: Some(&pipeline_layout(device, &label, groups)),
        module,
        entry_point: Some(entry),
        compilation_options: wgpu::PipelineCompilationOptions {
            constants,
            zero_initialize_workgroup_memory: false,
        },
        cache: None,
    })
}

/// A pipeline that draws two-sided triangles into one colour target, with no vertex buffers.
pub struct Raster<'a> {
    /// The pipeline's label.
    pub label: &'a str,
    /// Holds both entry points.
    pub module: &'a wgpu::ShaderModule,
    /// The vertex and the fragment entry point.
    pub entries: [&'a str; 2],
    /// The bind groups' layouts.
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    /// Values for the module's overrides.
    pub constants: &'a [(&'a str, f64)],
    /// The colour target's format.
    pub format: wgpu::TextureFormat,
    /// How to blend; `None` replaces.
    pub blend: Option<wgpu::BlendState>,
    /// The depth test, if there is a depth buffer.
    pub depth: Option<wgpu::DepthStencilState>,
}

impl Raster<'_> {
    /// Builds the pipeline.
    pub fn build(self, device: &wgpu::Device) -> wgpu::RenderPipeline {
        self.build_with(device, wgpu::ColorWrites::ALL, 1)
    }

    /// Builds a pipeline that writes only some channels, or that draws into multisampled targets.
    pub fn build_with(
        self,
        device: &wgpu::Device,
        write_mask: wgpu::ColorWrites,
        samples: u32,
    ) -> wgpu::RenderPipeline {
        let options =
            wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&pipeline_layout(device, self.label, self.groups)),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.entries[0]),
                compilation_options: options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: self.module,
                entry_point: Some(self.entries[1]),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.format,
                    blend: self.blend,
                    write_mask,
                })],
            }),
            primitive: Default::default(),
            depth_stencil: self.depth,
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A depth test with no stencil or bias.
pub fn depth_test(
    format: wgpu::TextureFormat,
    compare: wgpu::CompareFunction,
    write: bool,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// Begins a compute pass.
pub fn compute_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
        label: Some(label),
        timestamp_writes: None,
    })
}

/// Begins a pass on one colour target, and perhaps a depth buffer, which `None` operations leave read-only.
pub fn render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    (view, load): (&wgpu::TextureView, wgpu::LoadOp<wgpu::Color>),
    depth: Option<(&wgpu::TextureView, Option<wgpu::LoadOp<f32>>)>,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store },
        })],
        depth_stencil_attachment: depth.map(|(view, load)| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: load.map(|load| wgpu::Operations { load, store }),
                stencil_ops: None,
            }
        }),
        ..Default::default()
    })
}

/// Ends a pass with one triangle, for a pipeline whose vertex shader covers the target with it.
pub fn cover(
    mut pass: wgpu::RenderPass<'_>,
    pipeline: &wgpu::RenderPipeline,
    groups: &[&wgpu::BindGroup],
) {
    pass.set_pipeline(pipeline);
    for (group, index) in groups.iter().zip(0..) {
        pass.set_bind_group(index, *group, &[]);
    }
    pass.draw(0..3, 0..1);
}
