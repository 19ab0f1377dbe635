//! Births from another emitter's particles, as `shaders/simulate/link.wgsl` reads them.

use std::sync::Arc;

use mote_effect::{Effect, Emission, Inherit};

use crate::{clock::STEPS_PER_SECOND, memory::Blob, records::hash};

const ON_DEATH: u32 = 0;
const ON_HIT: u32 = 1;
const ALONG_PATH: u32 = 2;

#[derive(Debug)]
pub(crate) struct Link {
    /// The index of the parent emitter.
    pub parent: usize,
    pub settings: Arc<Blob>,
    /// The most children that one parent particle gives in a step.
    pub most: u64,
    probability: f64,
    /// Whether a parent gives them only as it dies.
    pub at_death: bool,
    pub(super) inherit: Inherit,
}

impl Link {
    /// The most children that so many parents give. With a probability, the odds of more are under one in 10¹².
    pub fn bound(&self, parents: u64) -> u64 {
        let expected = parents as f64 * self.probability;
        parents.min((expected + 8.0 * expected.sqrt() + 24.0) as u64) * self.most
    }

    /// For entry `entry` of the emission of emitter `child`. `None` if it has no parent.
    pub(super) fn new(effect: &Effect, child: usize, entry: usize, parent: usize) -> Option<Self> {
        let (kind, count, rate, probability, inherit) =
            match &effect.emitters[child].emission[entry] {
                Emission::OnDeath { count, probability, inherit, .. } => {
                    (ON_DEATH, *count, 0.0, *probability, inherit)
                }
                Emission::OnHit { count, probability, inherit, .. } => {
                    (ON_HIT, *count, 0.0, *probability, inherit)
                }
                Emission::AlongPath { rate, probability, inherit, .. } => {
                    // One more than the mean allows for the shader's rounding.
                    let most = (rate / STEPS_PER_SECOND as f64 * 1.01) as u32 + 1;
                    (ALONG_PATH, most, *rate, *probability, inherit)
                }
                _ => return None,
            };
        let inherits = u32::from(inherit.color) | u32::from(inherit.normal) << 1;
        let salt = hash(effect.emitters[child].effective_seed() ^ hash(entry as u32));
        let mut settings = Blob::default();
        settings.push_words([kind, count, inherits, salt]);
        settings.push_numbers([probability, inherit.velocity, rate, 0.0]);

        let collision = effect.emitters[parent].collision.as_ref();
        let can_happen = probability > 0.0 && (kind != ON_HIT || collision.is_some());
        Some(Self {
            parent,
            settings: Arc::new(settings),
            most: if can_happen { count.into() } else { 0 },
            probability,
            at_death: kind == ON_DEATH || (kind == ON_HIT && collision.is_some_and(|it| it.kill)),
            inherit: inherit.clone(),
        })
    }
}
