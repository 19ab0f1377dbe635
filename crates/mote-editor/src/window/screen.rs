//! Everything of the window's that lives on the GPU. After a lost device, all of it is made again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use mote_stage::{Gpu, GpuError};
use wgpu::CurrentSurfaceTexture as Current;
use winit::window::Window;

use crate::Error;
use crate::preview::Preview;
use crate::session::Session;

pub struct Screen {
    preview: Preview,
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    gpu: Gpu,
    window: Arc<Window>,
}

impl Screen {
    pub fn open(
        window: &Arc<Window>,
        adapter: Option<&str>,
        session: &mut Session,
    ) -> Result<Self, Error> {
        let instance = Gpu::create_instance();
        let surface = instance.create_surface(window.clone())?;
        let gpu = Gpu::for_surface(instance, &surface, adapter)?;
        let unusable = || GpuError::CannotPresent { adapters: vec![gpu.name()] };
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unusable)?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format =
            egui_wgpu::preferred_framebuffer_format(&formats).map_err(|_| unusable())?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        // The stage dithers its own picture.
        let options = RendererOptions { dithering: false, ..RendererOptions::default() };
        let mut renderer = Renderer::new(&gpu.device, config.format, options);
        let preview = Preview::new(&gpu, &mut renderer, session);
        Ok(Self {
            preview,
            renderer,
            surface,
            config,
            configured: false,
            gpu,
            window: window.clone(),
        })
    }

    pub fn max_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    /// egui sends each glyph once, so a new device has to be given all that the old one had.
    pub fn restore_fonts(&mut self, ctx: &egui::Context) {
        let atlas = egui::epaint::ImageDelta::full(
            ctx.fonts(|fonts| fonts.image()),
            egui::TextureOptions::LINEAR,
        );
        self.renderer.update_texture(
            &self.gpu.device,
            &self.gpu.queue,
            egui::TextureId::default(),
            &atlas,
        );
    }

    pub fn destroy_device(&self) { self.gpu.device.destroy(); }

/// Lets go of a lost device, which wgpu may not survive waiting for.
    pub fn abandon(self) {
        if catch_unwind(AssertUnwindSafe(|| drop(self))).is_err() {
            tracing::warn!("the lost device could not be closed");
        }
    }

    /// Fails, with the cause, if the device is lost.
    pub fn draw(
        &mut self,
        ctx: &egui::Context,
        mut output: egui::FullOutput,
        session: &mut Session,
        visible: bool,
    ) -> Result<(), String> {
        // wgpu and egui's renderer both panic when a device goes in the middle of a call.
        let drawn = catch_unwind(AssertUnwindSafe(|| {
            for (id, deltas) in &output.textures_delta.set {
                for delta in deltas {
                    self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, *id, delta);
                }
            }
            if visible {
                self.preview.update(ctx, &mut self.renderer, session);
                self.present(ctx, std::mem::take(&mut output.shapes), output.pixels_per_point)?;
            }
            output.textures_delta.free.iter().for_each(|id| self.renderer.free_texture(id));
            self.gpu.poll();
            Ok(())
        }));
        output.textures_delta.clear();
        self.gpu
            .lost()
            .map_or_else(|| drawn.unwrap_or_else(|_| Err("drawing failed".to_owned())), Err)
    }

    fn present(
        &mut self,
        ctx: &egui::Context,
        shapes: Vec<egui::epaint::ClippedShape>,
        pixels_per_point: f32,
    ) -> Result<(), String> {
        let size_in_pixels =
            <[u32; 2]>::from(self.window.inner_size()).map(|side| side.clamp(1, self.max_side()));
        let Gpu { device, queue, .. } = &self.gpu;
        if !self.configured || size_in_pixels != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size_in_pixels;
            self.surface.configure(device, &self.config);
        }
        let current = self.surface.get_current_texture();
        self.configured =
            matches!(current, Current::Success(_) | Current::Timeout | Current::Occluded);
        let frame = match current {
            Current::Success(frame) | Current::Suboptimal(frame) => frame,
            Current::Lost => return Err("the window's surface was lost".to_owned()),
            _ => {
                ctx.request_repaint_after(std::time::Duration::from_millis(50));
                return Ok(());
            }
        };
        let (jobs, screen) = (
            ctx.tessellate(shapes, pixels_per_point),
            ScreenDescriptor { size_in_pixels, pixels_per_point },
        );
        let mut encoder = device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("interface") });
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, &jobs, &screen);
        let view = frame.texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some("window"),
            ..Default::default()
        });
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
            store: wgpu::StoreOp::Store,
        };
        let target = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let pass = wgpu::RenderPassDescriptor {
            label: Some("interface"),
            color_attachments: &[Some(target)],
            ..Default::default()
        };
        self.renderer.render(
            &mut encoder.begin_render_pass(&pass).forget_lifetime(),
            &jobs,
            &screen,
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        queue.present(frame);
        Ok(())
    }
}
