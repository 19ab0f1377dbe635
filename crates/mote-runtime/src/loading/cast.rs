//! A scene's instances, each with the effect that its overrides make.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use mote_effect::{Instance, Thinning};

use super::{Haste, LoadError, LoadedEffect, Loader, colliders::Level};
use crate::{
    Transform,
    clock::STEPS_PER_SECOND,
    resources::{Bundle, Prepared},
};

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
        self.cast(bundle, haste, |instance, prepared| {
            self.load(&prepared.driven(&instance.overrides), &prepared.resources, haste)
        })
    }

    /// `load` is asked for each distinct pair of a file and its overrides.
    pub(crate) fn cast(
        &self,
        bundle: &Bundle,
        haste: Haste,
        load: impl Fn(&Instance, &Prepared) -> Result<LoadedEffect, LoadError>,
    ) -> Result<Cast, LoadError> {
        let (mut loaded, mut members) = (HashMap::new(), Vec::new());
        for (index, instance, prepared) in bundle.playing() {
            // Floats cannot be hashed, but their exact text can.
            let effect = match loaded.entry((&instance.effect, format!("{:?}", instance.overrides)))
            {
                Entry::Occupied(known) => LoadedEffect::clone(known.get()),
                Entry::Vacant(room) => room.insert(load(instance, prepared)?).clone(),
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
                thinning: bundle.thinning_of(prepared).clone(),
            });
        }
        let level = bundle.level.as_ref().map(|model| Level::of(model, haste)).transpose()?;
        Ok(Cast { members, level })
    }
}
