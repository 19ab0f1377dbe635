//! Everything of the window's that lives on the GPU. After a lost device, all of it is made again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use mote_stage::{Gpu, GpuError};
use wgpu::CurrentSurfaceTexture as Current;
use winit::window::Window;

use crate::Error;
use crate::canvas::Canvas;
use crate::session::Session;

pub struct Screen {
    pub canvas: Canvas,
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
        let canvas = Canvas::new(&gpu, config.format, session);
        Ok(Self { canvas, surface, config, configured: false, gpu, window: window.clone() })
    }

    pub fn max_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    pub fn destroy_device(&self) {
        self.gpu.device.destroy();
    }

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
            self.canvas.update_textures(&output.textures_delta);
            if visible {
                self.canvas.simulate(ctx, session)?;
                self.present(ctx, &mut output)?;
            }
            self.canvas.free_textures(&output.textures_delta);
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
        output: &mut egui::FullOutput,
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
        self.canvas.paint(ctx, output, &frame.texture);
        self.window.pre_present_notify();
        queue.present(frame);
        Ok(())
    }
}
