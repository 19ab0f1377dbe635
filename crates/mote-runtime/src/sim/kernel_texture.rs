//! A texture that a running full kernel writes, for looks and for the editor's viewer.

use mote_kernel::full::Store;

use crate::{compile::SharedPipelines, gpu_util, resources::Image};

pub(crate) struct KernelTexture<'a> {
    pub name: &'a str,
    pub store: &'a Store,
    /// The side of the store that has the latest state.
    pub buffer: &'a wgpu::Buffer,
    /// What stands for it in looks.
    pub image: Option<&'a Image>,
}

/// A copy of a kernel's texture on its way to the CPU.
#[derive(Debug)]
pub struct TextureSnapshot {
    pub name: String,
    pub size: [u32; 3],
    /// The floats in each texel, or 0 if it holds integers.
    pub channels: usize,
    /// The words from one texel to the next.
    pub stride: usize,
    pub staging: wgpu::Buffer,
}

/// A zeroed texture whose texels are the bits of four floats.
pub(super) fn blank_texture(device: &wgpu::Device, size: [u32; 2]) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING;
    gpu_util::texture(device, "kernel texture", size, wgpu::TextureFormat::Rgba32Uint, usage)
}

impl KernelTexture<'_> {
    /// Copies it to a texture of `size` whose texels are the bits of four floats.
    pub fn to_texture(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &SharedPipelines,
        size: [u32; 2],
    ) -> wgpu::TextureView {
        let stage = &pipelines.script().show_texture;
        let view = blank_texture(device, size);
        let format = [self.store.channels, self.store.stride / 4, 0, 0];
        let format = gpu_util::filled_buffer(
            device,
            stage.label,
            bytemuck::bytes_of(&format),
            wgpu::BufferUsages::UNIFORM,
        );
        let resources = [
            self.buffer.as_entire_binding(),
            format.as_entire_binding(),
            wgpu::BindingResource::TextureView(&view),
        ];
        let mut pass = gpu_util::compute_pass(encoder, stage.label);
        pass.set_pipeline(&stage.pipeline);
        pass.set_bind_group(
            0,
            &gpu_util::group(device, stage.label, &stage.layout, resources),
            &[],
        );
        pass.dispatch_workgroups(size[0].div_ceil(8), size[1].div_ceil(8), 1);
        view
    }

    pub fn snapshot(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
    ) -> TextureSnapshot {
        let Store { size, channels, stride, length, .. } = *self.store;
        let bytes = u64::from(length) * u64::from(stride);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let staging = gpu_util::buffer(device, "kernel texture", bytes, usage);
        encoder.copy_buffer_to_buffer(self.buffer, 0, &staging, 0, bytes);
        let (name, size) = (self.name.to_owned(), size.unwrap_or([length, 1, 1]));
        TextureSnapshot {
            name,
            size,
            channels: channels as usize,
            stride: stride as usize / 4,
            staging,
        }
    }
}
