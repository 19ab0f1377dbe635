//! When the document, and each of its instances, has played out.

use std::collections::BTreeMap;

use mote_effect::{Content, Effect, Instance, Overrides};

use crate::document::is_same;
use crate::files::loader::Loaded;

/// Parameters may drive any of the times. That is too costly to work out in every frame.
#[derive(Default)]
pub struct Ends {
    /// The content and the loader's serial that these are of.
    source: Option<(Content, u64)>,
    /// Nothing for what goes on.
    pub document: Option<f64>,
    pub instances: Vec<Option<f64>>,
    /// Each emitter's, as its track shows it: with no parameter applied.
    pub last_births: Vec<f64>,
}

impl Ends {
    pub fn follow(&mut self, content: &Content, loaded: &Loaded) {
        if self.source.as_ref().is_some_and(|it| is_same(&it.0, content) && it.1 == loaded.serial) {
            return;
        }
        self.source = Some((content.clone(), loaded.serial));
        self.last_births =
            content.effect().and_then(|it| it.last_birth_times()).unwrap_or_default();
        let length =
            |effect: &Effect, overrides: &Overrides| effect.driven(overrides, &()).end_time();
        (self.document, self.instances) = match content {
            Content::Effect(effect) => (length(effect, &Overrides::new()), Vec::new()),
            Content::Scene(scene) => {
                let mut plain = BTreeMap::new();
                let end = |it: &Instance| {
                    let own = || length(loaded.effect(&it.effect)?, &it.overrides);
                    let length = match it.overrides.is_empty() {
                        true => *plain.entry(it.effect.0.clone()).or_insert_with(own),
                        false => own(),
                    };
                    Some(it.start + length?)
                };
                let ends: Vec<_> = scene.instances.iter().map(end).collect();
                let mut playing = ends.iter().zip(&scene.instances).filter(|(_, it)| it.enabled);
                let latest =
                    playing.try_fold(0.0, |latest: f64, (end, _)| Some(latest.max((*end)?)));
                (latest.filter(|end| *end > 0.0), ends)
            }
        };
    }
}
