//! A scene's instances, each with the effect that its overrides make.

use std::{collections::HashMap, sync::Arc};

use mote_effect::{Overrides, Thinning};

use super::{Haste, LoadError, LoadedEffect, Loader, colliders::Level};
use crate::{Transform, clock::STEPS_PER_SECOND, resources::Bundle};

/// One instance that plays.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its index in the scene.
    pub index: usize,
    /// The name of its effect's file.
    pub file: Arc<str>,
    pub effect: LoadedEffect,
    pub place: Transform,
    pub seed: u32,
    /// On the scene's clock, rounded to a step so that all members step together.
    pub start: f64,
    pub priority: i32,
    pub thinning: Thinning,
}

/// All of a scene, loaded.
#[derive(Clone, Debug, Default)]
pub struct Cast {
    pub members: Vec<Member>,
    pub level: Option<Level>,
}

impl Loader {
    /// Instances with the same file and overrides share one loaded effect.
    pub fn load_cast(&self, bundle: &Bundle, haste: Haste) -> Result<Cast, LoadError> {
        let mut loaded = HashMap::<&str, Vec<(&Overrides, LoadedEffect)>>::new();
        let mut members = Vec::new();
        for (index, instance, prepared) in bundle.playing() {
            let variants = loaded.entry(&instance.effect).or_default();
            let known = variants.iter().find(|(overrides, _)| **overrides == instance.overrides);
            let effect = match known {
                Some((_, effect)) => effect.clone(),
                None => {
                    let driven = prepared.driven(&instance.overrides);
                    let effect = self.load(&driven, &prepared.resources, haste)?;
                    variants.push((&instance.overrides, effect.clone()));
                    effect
                }
            };
            let steps_a_second = STEPS_PER_SECOND as f64;
            members.push(Member {
                index,
                file: instance.effect.0.as_str().into(),
                effect,
                place: Transform::from_document(
                    instance.position,
                    instance.rotation,
                    instance.scale,
                ),
                seed: bundle.scene.seed_of(index),
                start: (instance.start * steps_a_second).round() / steps_a_second,
                priority: instance.priority,
                thinning: prepared
                    .effect
                    .thinning
                    .clone()
                    .unwrap_or_else(|| bundle.scene.thinning.clone()),
            });
        }
        let level = bundle.level.as_ref().map(|model| Level::of(model, haste)).transpose()?;
        Ok(Cast { members, level })
    }
}
