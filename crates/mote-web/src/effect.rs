//! A loaded pack, and what a page can ask about it.

use std::collections::HashSet;

use mote_effect::{Parameter, ParameterNumbers, ParameterValue};
use mote_runtime::{LoadedScene, Pack};
use mote_stage::Camera;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Effect {
    pub(crate) pack: Pack,
    pub(crate) scene: LoadedScene,
}

#[wasm_bindgen]
impl Effect {
    /// The package's `Description`, as JSON.
    pub fn describe(&self) -> String {
        let (bundle, mut seen, mut parameters) = (self.pack.bundle(), HashSet::new(), Vec::new());
        let mut settled = 0.0_f64;
        for (_, instance, prepared) in bundle.playing() {
            let values = prepared.effect.parameter_numbers(&instance.overrides);
            let all = prepared.effect.parameters.iter().zip(values);
            parameters.extend(all.filter(|(it, _)| seen.insert(&it.name)).map(parameter));
            for emitter in &prepared.effect.emitters {
                settled = settled.max(instance.start + emitter.start + emitter.lifetime.max);
            }
        }
        let camera = Camera::saved_in(bundle.stage())
            .map(|it| json!({"position": it.eye().to_array(), "target": it.target.to_array()}));
        let mut seen = HashSet::new();
        let actors =
            self.scene.actors().filter(|(name, _)| seen.insert(*name)).map(|(name, rig)| {
                let (nodes, targets) =
                    (Vec::from_iter(rig.node_names()), Vec::from_iter(rig.morph_target_names()));
                json!({"name": name, "nodes": nodes, "morphTargets": targets})
            });
        let actors = Vec::from_iter(actors);
        let description = json!({
            "actors": actors,
            "parameters": parameters,
            "triggers": self.pack.triggers(),
            "duration": bundle.end_time(),
            "settlingTime": settled,
            "camera": camera,
        });
        description.to_string()
    }
}

fn parameter((parameter, numbers): (&Parameter, ParameterNumbers)) -> Value {
    let mut described = match parameter.value {
        ParameterValue::Number { min, max, .. } => {
            json!({"type": "number", "value": numbers[0], "min": min, "max": max})
        }
        ParameterValue::Vector { min, max, .. } => {
            json!({"type": "vector", "value": numbers[..3], "min": min, "max": max})
        }
        ParameterValue::Color { .. } => json!({"type": "color", "value": numbers}),
        ParameterValue::Toggle { .. } => json!({"type": "toggle", "value": numbers[0] != 0.0}),
    };
    described["name"] = json!(parameter.name);
    described["description"] = json!(parameter.description);
    described
}
