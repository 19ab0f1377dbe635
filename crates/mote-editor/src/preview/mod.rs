use crate::session::Session;
use mote_stage::{Frame, Gpu, Stage};
pub struct Preview {
    gpu: Gpu,
    stage: Stage,
    frame: Frame,
    id: egui::TextureId,
}
impl Preview {
    pub fn new(gpu: &Gpu, renderer: &mut egui_wgpu::Renderer, session: &mut Session) -> Self {
        let frame = Frame::new(gpu, [1, 1]);
        let id = renderer.register_native_texture(
            &gpu.device,
            frame.output(),
            wgpu::FilterMode::Nearest,
        );
        session.view.picture = Some(id);
        Self { gpu: gpu.clone(), stage: Stage::new(gpu), frame, id }
    }
    pub fn update(
        &mut self,
        _: &egui::Context,
        renderer: &mut egui_wgpu::Renderer,
        session: &mut Session,
    ) {
        let Some(pixels) = session.view.pixels else { return };
        if self.frame.resize(&self.gpu, pixels) {
            renderer.update_egui_texture_from_wgpu_texture(
                &self.gpu.device,
                self.frame.output(),
                wgpu::FilterMode::Nearest,
                self.id,
            );
        }
        let mut e = self.gpu.device.create_command_encoder(&Default::default());
        let s = session.preferences.stage.settings();
        self.stage.set_level(&self.gpu, &session.loaded.level);
        self.stage.begin(&self.gpu, &mut e, &self.frame, &session.view.camera, &s);
        self.stage.finish(&mut e, &self.frame, &s);
        self.gpu.queue.submit([e.finish()]);
    }
}
