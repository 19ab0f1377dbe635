//! The engine. Each call that records GPU work also submits it.

use std::{collections::HashMap, time::Duration};

use glam::Vec3;
use mote_runtime::{
    Level, Pack,
    authoring::{EngineExt, PackPlayer},
};
use mote_stage::Gpu;
use wasm_bindgen::prelude::*;

use crate::{device::Device, effect::Effect, view::View};

/// As in [`mote_runtime::Engine::simulate`].
const MAX_STEPS_PER_CALL: u32 = 16;

#[wasm_bindgen]
pub struct Engine {
    pub(crate) gpu: Gpu,
    pub(crate) runtime: mote_runtime::Engine,
    /// By the ids that the package gives them.
    pub(crate) players: HashMap<u32, PackPlayer>,
}

impl Engine {
    pub(crate) fn submit<T>(
        &mut self,
        record: impl FnOnce(&mut mote_runtime::Engine, &mut wgpu::CommandEncoder) -> T,
    ) -> T {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("mote") };
        let mut encoder = self.gpu.device.create_command_encoder(&descriptor);
        let result = record(&mut self.runtime, &mut encoder);
        self.gpu.queue.submit([encoder.finish()]);
        result
    }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(Device { gpu }: &Device) -> Self {
        let runtime = mote_runtime::Engine::new(&gpu.device, &gpu.queue);
        Self { gpu: gpu.clone(), runtime, players: HashMap::new() }
    }

    pub fn load(&self, bytes: &[u8]) -> Result<Effect, JsError> {
        mote_effect::refuse_lfs_pointer(bytes)?;
        let pack = Pack::from_bytes(bytes)?;
        Ok(Effect { scene: self.runtime.load_scene(&pack)?, pack })
    }

    /// Nine numbers make a triangle. With none, there is no level.
    pub fn set_level(&mut self, numbers: &[f32]) -> Result<(), JsError> {
        let corners: Vec<_> = numbers.as_chunks().0.iter().copied().map(Vec3::from_array).collect();
        let level = (!corners.is_empty()).then(|| Level::new(corners.as_chunks().0));
        self.runtime.set_level(level.transpose()?);
        Ok(())
    }

    pub fn set_budget(&mut self, bytes: f64) {
        self.runtime.set_budget(mote_runtime::Budget::bytes(bytes as u64));
    }

    pub fn thin_from(&mut self, x: f32, y: f32, z: f32) {
        self.runtime.thin_from(Vec3::new(x, y, z));
    }

    /// A time that is negative or not finite counts as none.
    pub fn advance(&mut self, seconds: f64) {
        self.runtime.advance(Duration::try_from_secs_f64(seconds).unwrap_or_default());
    }

    /// Returns whether every instance has reached its clock.
    pub fn simulate(&mut self) -> bool {
        !self.submit(|engine, encoder| engine.simulate_steps(encoder, MAX_STEPS_PER_CALL))
    }

    pub fn draw(&mut self, view: &View) {
        self.submit(|engine, encoder| engine.draw(encoder, &view.borrowed()));
    }

    /// Eight numbers for each light, as [`View::set_lights`] takes them.
    pub fn read_lights(&mut self, view: &View) -> Vec<f32> {
        self.submit(|engine, encoder| {
            let lights = engine.read_lights(encoder, &view.borrowed()).iter();
            let rows =
                lights.flat_map(|it| [it.position.extend(it.range), it.color.extend(it.radius)]);
            rows.flat_map(|row| row.to_array()).collect()
        })
    }

    pub fn take_shortage(&mut self) -> Option<String> {
        self.runtime.take_shortage().map(|shortage| shortage.to_string())
    }
}
