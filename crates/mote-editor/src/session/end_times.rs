//! When the document, and each of its instances, has played out.

use std::collections::BTreeMap;
use std::sync::Arc;

use mote_effect::{Content, Effect, Instance, Overrides, Scene};

use crate::files::loader::Loaded;

/// A cache: parameters may drive any of the times, and applying them is too costly for every frame.
#[derive(Default)]
pub struct EndTimes {
    /// `None` for what plays without end.
    pub document: Option<f64>,
    pub instances: Vec<Option<f64>>,
    /// Each emitter's last birth, as its track shows it: with no parameter applied.
    pub last_births: Vec<f64>,
    /// The scene that `durations` belongs to.
    scene: Arc<Scene>,
    /// Each instance's duration, and the loaded effect that it was computed from.
    durations: Vec<Option<(Arc<Effect>, Option<f64>)>>,
}

impl EndTimes {
    pub fn update(&mut self, content: &Content, loaded: &Loaded) {
        match content {
            Content::Effect(effect) => {
                let last_births = effect.last_birth_times().unwrap_or_default();
                let document = effect.animated_end_time(&Overrides::new(), &Default::default());
                *self = Self { document, last_births, ..Self::default() };
            }
            Content::Scene(scene) => self.update_scene(scene, loaded),
        }
    }

    /// An instance whose effect, tweaks and overrides are unchanged keeps its duration.
    fn update_scene(&mut self, scene: &Arc<Scene>, loaded: &Loaded) {
        let mut without_overrides = BTreeMap::new();
        let removed = self.scene.instances.len().saturating_sub(scene.instances.len());
        let durations = scene.instances.iter().enumerate().map(|(index, instance)| {
            let effect = loaded.effect(&instance.effect)?;
            let cached = [index, index + removed].into_iter().find_map(|old| {
                let (source, duration) = self.durations.get(old)?.as_ref()?;
                let Instance { overrides, tweaks, keyframes, .. } = &self.scene.instances[old];
                let is_alike = *overrides == instance.overrides
                    && *tweaks == instance.tweaks
                    && *keyframes == instance.keyframes;
                (Arc::ptr_eq(source, effect) && is_alike).then_some(*duration)
            });
            let compute = || {
                effect
                    .tweaked(&instance.tweaks, &())
                    .animated_end_time(&instance.overrides, &instance.keyframes)
            };
            let is_plain = instance.overrides.is_empty()
                && instance.tweaks.is_empty()
                && instance.keyframes.is_empty();
            let duration = cached.unwrap_or_else(|| match is_plain {
                true => *without_overrides.entry(&*instance.effect).or_insert_with(compute),
                false => compute(),
            });
            Some((effect.clone(), duration))
        });
        let durations: Vec<_> = durations.collect();
        let ends = scene.instances.iter().zip(&durations);
        let instances: Vec<_> =
            ends.map(|(instance, cached)| Some(instance.start + cached.as_ref()?.1?)).collect();
        let mut enabled = instances.iter().zip(&scene.instances).filter(|(_, it)| it.enabled);
        let latest = enabled.try_fold(0.0, |latest: f64, (end, _)| Some(latest.max((*end)?)));
        let document = latest.filter(|end| *end > 0.0);
        *self =
            Self { document, instances, last_births: Vec::new(), scene: scene.clone(), durations };
    }
}
