//! Reads a finished frame back from the GPU.

use half::slice::HalfFloatSliceExt;
use image::{Rgba32FImage, RgbaImage};
use mote_runtime::gpu_util;
use wgpu::{BufferUsages, TextureUsages};

use super::{Frame, Stage, compose};
use crate::{Gpu, GpuError};

/// A huge frame comes back in bands, each far below any limit on a buffer's size.
const BAND_BYTES: u32 = 64 << 20;

impl Stage {
    /// A finished and submitted frame as the screen shows it, in sRGB.
    pub fn capture(&self, gpu: &Gpu, frame: &Frame) -> Result<RgbaImage, GpuError> {
        let [width, height] = frame.size();
        let mut image = RgbaImage::new(width, height);
        read_rows(gpu, frame.output().texture(), &mut image)?;
        Ok(image)
    }

    /// A finished and submitted frame before tone mapping: linear light, with premultiplied alpha.
    pub fn capture_linear(&self, gpu: &Gpu, frame: &Frame) -> Result<Rgba32FImage, GpuError> {
        read_float(gpu, frame, &self.linear_light)
    }

    /// Like [`Stage::capture_linear`], but tone mapped if the frame's settings say so.
    pub fn capture_tone_mapped(&self, gpu: &Gpu, frame: &Frame) -> Result<Rgba32FImage, GpuError> {
        read_float(gpu, frame, &self.toned_light)
    }
}

fn read_float(
    gpu: &Gpu,
    frame: &Frame,
    pipeline: &wgpu::RenderPipeline,
) -> Result<Rgba32FImage, GpuError> {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let target =
        gpu_util::texture(&gpu.device, "capture", frame.size(), Frame::COLOR_FORMAT, usage);
    let mut encoder = encoder(gpu);
    compose(&mut encoder, pipeline, frame, &target);
    gpu.queue.submit([encoder.finish()]);

    let [width, height] = frame.size();
    let mut image = Rgba32FImage::new(width, height);
    let mut halves = vec![half::f16::ZERO; image.len()];
    read_rows(gpu, target.texture(), bytemuck::cast_slice_mut(&mut halves))?;
    halves.convert_to_f32_slice(&mut image);
    Ok(image)
}

fn encoder(gpu: &Gpu) -> wgpu::CommandEncoder {
    gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("capture") })
}

/// Fills `into` with a texture's rows, without the padding that a copy needs.
fn read_rows(gpu: &Gpu, texture: &wgpu::Texture, into: &mut [u8]) -> Result<(), GpuError> {
    let row_bytes = into.len() / texture.height() as usize;
    let stride = (row_bytes as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let band_rows = BAND_BYTES / stride;
    for (band, index) in into.chunks_mut(band_rows as usize * row_bytes).zip(0..) {
        let height = (band.len() / row_bytes) as u32;
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let staging = gpu_util::buffer(&gpu.device, "capture", (stride * height).into(), usage);
        let origin = wgpu::Origin3d { x: 0, y: index * band_rows, z: 0 };
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = encoder(gpu);
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &staging, layout },
            wgpu::Extent3d { height, ..texture.size() },
        );
        gpu.queue.submit([encoder.finish()]);
        let padded = gpu.read(&staging)?;
        for (row, padded) in band.chunks_mut(row_bytes).zip(padded.chunks(stride as usize)) {
            row.copy_from_slice(&padded[..row_bytes]);
        }
    }
    Ok(())
}
