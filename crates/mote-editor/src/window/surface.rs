//! The window's swapchain and renderer. After a lost device, both are created again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use mote_stage::{Gpu, GpuError};
use wgpu::CurrentSurfaceTexture as Current;
use winit::window::Window;

use crate::error::Error;
use crate::renderer::EditorRenderer;
use crate::session::Session;

pub struct WindowSurface {
    pub renderer: EditorRenderer,
    swapchain: Swapchain,
}

struct Swapchain {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    gpu: Gpu,
    window: Arc<Window>,
}

impl WindowSurface {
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
        let renderer = EditorRenderer::new(&gpu, config.format, session);
        let swapchain =
            Swapchain { surface, config, configured: false, gpu, window: window.clone() };
        Ok(Self { renderer, swapchain })
    }

    pub fn max_side(&self) -> u32 {
        self.swapchain.max_side()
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
        let Self { renderer, swapchain } = self;
        renderer.frame(&mut output, |renderer, output| {
            if visible {
                renderer.simulate(ctx, session)?;
                swapchain.present(ctx, renderer, output)?;
            }
            Ok(())
        })
    }
}

impl Swapchain {
    fn max_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    fn present(
        &mut self,
        ctx: &egui::Context,
        renderer: &mut EditorRenderer,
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
        renderer.paint(ctx, output, &frame.texture);
        self.window.pre_present_notify();
        queue.present(frame);
        Ok(())
    }
}
