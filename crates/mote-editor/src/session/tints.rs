//! The colour that stands for each emitter, or in a scene for each effect.

use std::collections::BTreeMap;

use egui::Color32;

use crate::theme::color::TINTS;

/// A name keeps its colour while the document is open, so that an undo brings both back.
#[derive(Default)]
pub struct Tints(BTreeMap<String, usize>);

impl Tints {
    pub fn of(&self, name: &str) -> Color32 {
        TINTS[self.0.get(name).copied().unwrap_or_default()]
    }

    /// Gives each name that has no colour the one that the others use least.
    pub fn deal<'a>(&mut self, names: impl Iterator<Item = &'a str> + Clone) {
        for name in names.clone() {
            if !self.0.contains_key(name) {
                let mut uses = [0; TINTS.len()];
                names.clone().filter_map(|it| self.0.get(it)).for_each(|&tint| uses[tint] += 1);
                let least = (0..TINTS.len()).min_by_key(|&tint| uses[tint]);
                self.0.insert(name.to_owned(), least.unwrap_or_default());
            }
        }
    }

    /// Gives `name` the colour of `source`. Without one, it is dealt a colour anew.
    pub fn inherit(&mut self, name: &str, source: Option<&str>) {
        match source.and_then(|source| self.0.get(source).copied()) {
            Some(tint) => self.0.insert(name.to_owned(), tint),
            None => self.0.remove(name),
        };
    }
}
