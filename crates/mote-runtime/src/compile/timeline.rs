//! What an instance does by itself as time passes: its keyframes, and its scene's triggers.

use std::sync::Arc;

use glam::{DVec3, DVec4};
use mote_effect::{Effect, Instance, ParameterTrack};

use crate::{
    clock::{self, Ticks},
    transform::Transform,
    trigger::TriggerPayload,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timeline {
    pub tracks: Vec<ParameterTrack>,
    pub motion: Option<Arc<KeyedMotion>>,
    /// In the order of their times.
    pub triggers: Vec<TimedTrigger>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimedTrigger {
    pub name: String,
    /// From the instance's start.
    pub time: Ticks,
    /// In the instance's space.
    pub payload: TriggerPayload,
}

/// The transform of an instance that its keyframes move. Times are seconds from its start.
#[derive(Debug, PartialEq)]
pub(crate) struct KeyedMotion {
    placed: Instance,
    /// It stands still from this time on.
    pub end_time: f64,
}

impl Timeline {
    /// That of a copy of `effect` that is placed as `instance`. `None` if nothing changes with time.
    pub(super) fn new(effect: &Effect, instance: &Instance) -> Option<Arc<Self>> {
        let vector = |numbers: [f64; 3]| DVec3::from(numbers).as_vec3();
        let triggers = instance.triggers.iter().map(|trigger| TimedTrigger {
            name: trigger.name.clone(),
            time: clock::ticks(trigger.time),
            payload: TriggerPayload {
                position: trigger.position.map(vector),
                normal: trigger.normal.map(vector),
                color: trigger.color.map(|color| DVec4::from(color.0).as_vec4()),
            },
        });
        let mut timeline = Self {
            tracks: effect.parameter_tracks(&instance.overrides, &instance.keyframes),
            motion: instance.moves().then(|| Arc::new(KeyedMotion::new(instance))),
            triggers: triggers.collect(),
        };
        timeline.triggers.sort_by_key(|trigger| trigger.time);
        (timeline != Self::default()).then(|| Arc::new(timeline))
    }
}

impl KeyedMotion {
    fn new(instance: &Instance) -> Self {
        let Instance { position, rotation, scale, .. } = *instance;
        let mut keyframes = instance.keyframes.clone();
        keyframes.retain(|name, _| ["position", "rotation", "scale"].contains(&name.as_str()));
        Self {
            end_time: keyframes.values().map(|track| track.end_time()).fold(0.0, f64::max),
            placed: Instance { position, rotation, scale, keyframes, ..Instance::default() },
        }
    }

    pub fn at(&self, seconds: f64) -> Transform {
        let (position, rotation, scale) = self.placed.placement_at(seconds);
        Transform::from_document(position, rotation, scale).usable().unwrap_or_default()
    }

    /// Whether its position jumps, which is a teleport.
    pub fn jumps_between(&self, from: f64, to: f64) -> bool {
        self.placed.keyframes.get("position").is_some_and(|track| track.jumps_between(from, to))
    }
}
