//! Draws the whole interface, viewport and all, into any texture.

use std::panic::{AssertUnwindSafe, catch_unwind};

use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use mote_stage::Gpu;

use crate::playback::STEP;
use crate::preview::Preview;
use crate::session::Session;

pub struct EditorRenderer {
    pub preview: Preview,
    egui_renderer: Renderer,
    gpu: Gpu,
    /// The playhead's time when the preview caught up with the kernels on trial.
    trial_start: Option<f64>,
}

impl EditorRenderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, session: &mut Session) -> Self {
        // The stage dithers its own image.
        let options = RendererOptions { dithering: false, ..RendererOptions::default() };
        let mut renderer = Renderer::new(&gpu.device, format, options);
        let preview = Preview::new(gpu, &mut renderer, session);
        Self { preview, egui_renderer: renderer, gpu: gpu.clone(), trial_start: None }
    }

    /// egui sends each glyph once, so a new device has to be given all that the old one had.
    pub fn restore_fonts(&mut self, ctx: &egui::Context) {
        let atlas = egui::epaint::ImageDelta::full(
            ctx.fonts(|fonts| fonts.image()),
            egui::TextureOptions::LINEAR,
        );
        self.egui_renderer.update_texture(
            &self.gpu.device,
            &self.gpu.queue,
            egui::TextureId::default(),
            &atlas,
        );
    }

    /// Runs `draw` between the frame's texture uploads and frees. Every frame has to come through
    /// here, even one that is not painted. Fails, with the cause, if the device is lost.
    pub fn frame(
        &mut self,
        output: &mut egui::FullOutput,
        draw: impl FnOnce(&mut Self, &mut egui::FullOutput) -> Result<(), String>,
    ) -> Result<(), String> {
        // wgpu and egui's renderer both panic when a device goes in the middle of a call.
        let drawn = catch_unwind(AssertUnwindSafe(|| {
            for (id, deltas) in &output.textures_delta.set {
                for delta in deltas {
                    self.egui_renderer.update_texture(
                        &self.gpu.device,
                        &self.gpu.queue,
                        *id,
                        delta,
                    );
                }
            }
            draw(self, output)?;
            output.textures_delta.free.iter().for_each(|id| self.egui_renderer.free_texture(id));
            self.gpu.poll();
            Ok(())
        }));
        output.textures_delta.clear();
        let drawn = drawn.unwrap_or_else(|_| Err("drawing failed".to_owned()));
        self.gpu.lost().map_or(drawn, Err)
    }

    /// Fails, with the cause, if the device is lost.
    pub fn simulate(&mut self, ctx: &egui::Context, session: &mut Session) -> Result<(), String> {
        self.preview.update(ctx, &mut self.egui_renderer, session)?;
        self.judge_trial(ctx, session);
        Ok(())
    }

    /// Passes the kernel trial when the GPU finishes the work so far, if that has a step with the new kernels.
    fn judge_trial(&mut self, ctx: &egui::Context, session: &Session) {
        let Some(trial) = session.kernel_trial.clone().filter(|_| self.preview.is_current()) else {
            self.trial_start = None;
            return;
        };
        let time = session.tab.playback.time();
        let played = (time - *self.trial_start.get_or_insert(time)).abs();
        if played >= STEP || !session.tab.playback.playing {
            self.gpu.queue.on_submitted_work_done(move || trial.pass());
        }
        // The callback runs only when a frame polls the device.
        ctx.request_repaint();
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
        let uploads =
            self.egui_renderer.update_buffers(device, queue, &mut encoder, &jobs, &screen);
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
        self.egui_renderer.render(
            &mut encoder.begin_render_pass(&pass).forget_lifetime(),
            &jobs,
            &screen,
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}
