//! Draws the whole interface, viewport and all, into any texture.

use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use mote_stage::Gpu;

use crate::preview::Preview;
use crate::session::Session;

pub struct Canvas {
    pub preview: Preview,
    renderer: Renderer,
    gpu: Gpu,
}

impl Canvas {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, session: &mut Session) -> Self {
        // The stage dithers its own picture.
        let options = RendererOptions { dithering: false, ..RendererOptions::default() };
        let mut renderer = Renderer::new(&gpu.device, format, options);
        Self { preview: Preview::new(gpu, &mut renderer, session), renderer, gpu: gpu.clone() }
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

    /// Has to see every frame's changes, even those of a frame that is not painted.
    pub fn update_textures(&mut self, changes: &egui::TexturesDelta) {
        for (id, deltas) in &changes.set {
            for delta in deltas {
                self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, *id, delta);
            }
        }
    }

    pub fn free_textures(&mut self, changes: &egui::TexturesDelta) {
        changes.free.iter().for_each(|id| self.renderer.free_texture(id));
    }

    /// Fails, with the cause, if the device is lost.
    pub fn simulate(&mut self, ctx: &egui::Context, session: &mut Session) -> Result<(), String> {
        self.preview.update(ctx, &mut self.renderer, session)
    }

    pub fn paint(
        &mut self,
        ctx: &egui::Context,
        output: &mut egui::FullOutput,
        texture: &wgpu::Texture,
    ) {
        let (Gpu { device, queue, .. }, pixels_per_point) = (&self.gpu, output.pixels_per_point);
        let jobs = ctx.tessellate(std::mem::take(&mut output.shapes), pixels_per_point);
        let screen = ScreenDescriptor {
            size_in_pixels: [texture.width(), texture.height()],
            pixels_per_point,
        };
        let label = Some("interface");
        let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, &jobs, &screen);
        let view =
            texture.create_view(&wgpu::TextureViewDescriptor { label, ..Default::default() });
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
            label,
            color_attachments: &[Some(target)],
            ..Default::default()
        };
        self.renderer.render(
            &mut encoder.begin_render_pass(&pass).forget_lifetime(),
            &jobs,
            &screen,
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}
