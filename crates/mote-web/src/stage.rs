//! What `<mote-player>` draws: the editor's stage, with its backdrop, level, bloom and tone mapping.

use glam::Vec3;
use mote_runtime::authoring::EngineExt;
use mote_stage::{Camera, Frame, Scenery, StageSettings};
use wasm_bindgen::prelude::*;

use crate::{device::PageTexture, effect::Effect, engine::Engine};

#[wasm_bindgen]
pub struct Stage {
    stage: mote_stage::Stage,
    frame: Frame,
    settings: StageSettings,
}

#[wasm_bindgen]
impl Stage {
    #[wasm_bindgen(constructor)]
    pub fn new(engine: &Engine) -> Self {
        let (stage, frame) = (mote_stage::Stage::new(&engine.gpu), Frame::new(&engine.gpu, [1; 2]));
        Self { stage, frame, settings: StageSettings::default() }
    }

    /// Takes the stage's settings and scenery from a pack.
    pub fn set_effect(&mut self, engine: &Engine, effect: &Effect) {
        let bundle = effect.pack.bundle();
        self.settings = StageSettings::of(bundle.stage());
        self.stage.set_scenery(&engine.gpu, &Scenery::new(bundle));
    }

    /// `canvas` is `rgba8unorm` and allows `COPY_DST`. `camera` is a position and a target.
    pub fn render(
        &mut self,
        engine: &mut Engine,
        canvas: PageTexture,
        camera: &[f32],
        is_raw: bool,
    ) -> Result<(), JsError> {
        let (gpu, Self { stage, frame, settings }) = (&engine.gpu.clone(), self);
        let canvas = canvas.wrap(&gpu.device)?;
        let settings = &if is_raw { StageSettings::raw() } else { *settings };
        let camera = &Camera::looking_at(Vec3::from_slice(camera), Vec3::from_slice(&camera[3..]));
        frame.resize(gpu, [canvas.width(), canvas.height()]);
        engine.submit(|engine, encoder| {
            stage.set_actors(gpu, engine.pose_actors(encoder));
            let view = stage.begin_lit(gpu, encoder, frame, camera, settings, |encoder, view| {
                engine.gather_lights(encoder, view)
            });
            engine.draw(encoder, &view);
            stage.finish(encoder, frame, settings);
            let output = frame.output().texture();
            encoder.copy_texture_to_texture(
                output.as_image_copy(),
                canvas.as_image_copy(),
                output.size(),
            );
        });
        Ok(())
    }
}
