//! The camera and the depth buffer that full kernels read.
//!
//! They come from a render of the scenery alone, and not from the last image. So they are there
//! before the first step, and a replay from one camera gives the same particles whatever has been drawn.

use mote_runtime::{
    Engine,
    authoring::{Bundle, EngineExt},
};
use mote_stage::{Camera, Frame, Gpu, Scenery, Stage, StageSettings};

/// The longer side of the render, which is that of the depth texture that kernels get.
const SIDE: f32 = 1024.0;

pub(super) struct KernelView {
    camera: Camera,
    aspect: f32,
    /// `None` while no kernel reads the camera.
    stage: Option<(Stage, Frame)>,
    /// Whether the engine has this camera and scenery.
    is_pinned: bool,
}

impl KernelView {
    pub fn new() -> Self {
        Self { camera: Camera::default(), aspect: 16.0 / 9.0, stage: None, is_pinned: false }
    }

    pub fn set_bundle(&mut self, gpu: &Gpu, bundle: &Bundle) {
        if !bundle.reads_camera() {
            self.stage = None;
            return;
        }
        let create = || (Stage::new(gpu), Frame::new(gpu, [1; 2]));
        self.stage.get_or_insert_with(create).0.set_scenery(gpu, &Scenery::new(bundle));
        self.is_pinned = false;
    }

    /// Returns whether some kernel will see a change.
    pub fn set_camera(&mut self, camera: Camera, aspect: f32) -> bool {
        let differs = (camera, aspect) != (self.camera, self.aspect);
        (self.camera, self.aspect) = (camera, aspect);
        self.is_pinned &= !differs;
        differs && self.stage.is_some()
    }

    /// Hands the view to the engine, if that lacks it.
    pub fn pin(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, engine: &mut Engine) {
        let Some((stage, frame)) = self.stage.as_mut().filter(|_| !self.is_pinned) else { return };
        let sides = [self.aspect.min(1.0), self.aspect.recip().min(1.0)];
        frame.resize(gpu, sides.map(|share| (share * SIDE).round() as u32));
        let settings = StageSettings { level: true, ..StageSettings::raw() };
        let mut view = stage.begin(gpu, encoder, frame, &self.camera, &settings);
        view.projection = self.camera.projection(self.aspect);
        engine.pin_kernel_view(encoder, &view);
        self.is_pinned = true;
    }
}
