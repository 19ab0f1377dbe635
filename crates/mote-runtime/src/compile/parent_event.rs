//! Births from another emitter's particles, as `shaders/simulate/events.wgsl` reads them.

use std::sync::Arc;

use mote_effect::{Effect, Emission, Inherit, Look};

use crate::{clock::STEPS_PER_SECOND, gpu::HeapData, records::hash};

const ON_DEATH: u32 = 0;
const ON_HIT: u32 = 1;
const ALONG_PATH: u32 = 2;

const RAMP_POINTS: u32 = 129;

#[derive(Debug)]
pub(crate) struct ParentEvent {
    /// The index of the parent emitter, and of the child's entry of `emission`.
    pub parent: usize,
    pub entry: usize,
    /// The first of its two rows in the child's parameter block.
    pub row: u32,
    /// Whether a parent gives children only as it dies.
    pub at_death: bool,
    pub(super) inherit: Inherit,
    kind: u32,
    /// 0 if the event cannot happen.
    probability: f64,
}

impl ParentEvent {
    /// The words, from its first, that hold its count and its rate.
    pub(super) const COUNT_WORD: usize = 1;
    pub(super) const RATE_WORD: usize = 6;
    const RAMPS_WORD: usize = 7;

    /// Appends entry `entry` of the emission of emitter `child` to `block`. `None` if it has no parent.
    pub(super) fn new(
        effect: &Effect,
        child: usize,
        (entry, parent): (usize, usize),
        block: &mut HeapData,
    ) -> Option<Self> {
        let (kind, count, rate, probability, inherit) =
            match &effect.emitters[child].emission[entry] {
                Emission::OnDeath { count, probability, inherit, .. } => {
                    (ON_DEATH, *count, 0.0, *probability, inherit)
                }
                Emission::OnHit { count, probability, inherit, .. } => {
                    (ON_HIT, *count, 0.0, *probability, inherit)
                }
                Emission::AlongPath { rate, probability, inherit, .. } => {
                    (ALONG_PATH, 0, *rate, *probability, inherit)
                }
                _ => return None,
            };
        let inherits = u32::from(inherit.color)
            | u32::from(inherit.normal) << 1
            | u32::from(inherit.size) << 2
            | u32::from(inherit.shown_color) << 3
            | u32::from(inherit.shown_size) << 4;
        let salt = hash(effect.emitters[child].effective_seed() ^ hash(entry as u32));
        let row = block.rows();
        block.push_words([kind, count, inherits, salt]);
        block
            .push_words([probability, inherit.velocity, rate, 0.0].map(|it| (it as f32).to_bits()));
        let ramps = inherit.follows_life().then(|| over_life_ramps(&effect.emitters[parent].look));
        block.point_to(row as usize * 4 + Self::RAMPS_WORD, ramps);

        let collision = effect.emitters[parent].collision.as_ref();
        Some(Self {
            parent,
            entry,
            row,
            at_death: kind == ON_DEATH || (kind == ON_HIT && collision.is_some_and(|it| it.kill)),
            inherit: inherit.clone(),
            kind,
            probability: if kind == ON_HIT && collision.is_none() { 0.0 } else { probability },
        })
    }

    /// The most children that so many parents give in a step, at this count or rate. With a
    /// probability, the odds of more are under one in 10¹².
    pub fn max_children(&self, parents: u64, amount: f64) -> u64 {
        let each = match self.kind {
            _ if self.probability == 0.0 => return 0,
            // One more than the mean allows for the shader's rounding.
            ALONG_PATH => (amount / STEPS_PER_SECOND as f64 * 1.01) as u64 + 1,
            _ => amount as u64,
        };
        let expected = parents as f64 * self.probability;
        parents.min((expected + 8.0 * expected.sqrt() + 24.0) as u64) * each
    }
}

/// A look's colour and size over life, then its other two, for `sample_ramp` in `shaders/simulate/child.wgsl`.
fn over_life_ramps(look: &Look) -> Arc<HeapData> {
    let other_color = look.other_color_over_life.as_ref().unwrap_or(&look.color_over_life);
    let other_size = look.other_size_over_life.as_ref().unwrap_or(&look.size_over_life);
    let mut data = HeapData::default();
    for (color, size) in [(&look.color_over_life, &look.size_over_life), (other_color, other_size)]
    {
        for point in 0..RAMP_POINTS {
            let life = f64::from(point) / f64::from(RAMP_POINTS - 1);
            let [red, green, blue, _] = color.sample(life);
            data.push_words([red, green, blue, size.sample(life)].map(|it| (it as f32).to_bits()));
        }
    }
    Arc::new(data)
}
