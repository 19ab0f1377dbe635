//! Aims a camera at an effect that has saved none, from samples of its particles.

use glam::Vec3;
use mote_runtime::authoring::{EngineExt, Particle, Snapshot};
use mote_stage::Camera;
use wasm_bindgen::prelude::*;

use crate::engine::Engine;

/// The pages of each emitter that a sample holds, over all instances.
const SAMPLED_PAGES: u32 = 32;
/// The share of an emitter's particles that may be cropped on each side.
const OUTLIER_SHARE: f32 = 0.05;

/// The box around the particles that have been sampled so far.
#[wasm_bindgen]
#[derive(Default)]
pub struct Framing {
    bounds: Option<[Vec3; 2]>,
    pending: Option<Snapshot>,
}

#[wasm_bindgen]
impl Framing {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a copy of some particles. The page maps the buffer, and gives its bytes to [`Self::add_sample`].
    #[wasm_bindgen(unchecked_return_type = "GPUBuffer")]
    pub fn request_sample(&mut self, engine: &mut Engine) -> JsValue {
        let ids: Vec<_> = engine.players.values().flat_map(|it| it.ids()).copied().collect();
        self.include(engine.runtime.actor_bounds());
        let pages = (SAMPLED_PAGES / ids.len().max(1) as u32).max(1);
        let snapshot = engine.submit(|engine, encoder| engine.snapshot(encoder, &ids, pages));
        self.pending.insert(snapshot).staging.as_webgpu().map_or(JsValue::UNDEFINED, JsValue::from)
    }

    pub fn add_sample(&mut self, bytes: &[u8]) {
        let emitters = self.pending.take().into_iter().flat_map(|it| it.particles(bytes)).flatten();
        let boxes = emitters.filter(|it| !it.is_empty()).map(|it| box_without_outliers(&it));
        self.include(boxes);
    }

    /// A position and a target.
    pub fn camera(&self, aspect: f32) -> Vec<f32> {
        let mut camera = Camera::default();
        self.bounds.into_iter().for_each(|[low, high]| camera.frame(low, high, aspect));
        [camera.eye().to_array(), camera.target.to_array()].concat()
    }
}

impl Framing {
    fn include(&mut self, boxes: impl IntoIterator<Item = [Vec3; 2]>) {
        let union = |[low, high]: [Vec3; 2], [min, max]: [Vec3; 2]| [low.min(min), high.max(max)];
        self.bounds = boxes.into_iter().chain(self.bounds).reduce(union);
    }
}

/// A quarter of a sprite's size stands for its reach, since the rim of most is faint.
fn box_without_outliers(particles: &[Particle]) -> [Vec3; 2] {
    let cropped = (particles.len() as f32 * OUTLIER_SHARE) as usize;
    [(-1.0, cropped), (1.0, particles.len() - 1 - cropped)].map(|(side, rank)| {
        Vec3::from_array([0, 1, 2].map(|axis| {
            let edge = |it: &Particle| it.shown_center[axis] + side * it.shown_size / 4.0;
            let mut edges: Vec<_> = particles.iter().map(edge).collect();
            *edges.select_nth_unstable_by(rank, f32::total_cmp).1
        }))
    })
}
