//! The colour that identifies each emitter, or in a scene each effect, in every panel.

use std::collections::{BTreeMap, BTreeSet};

use egui::Color32;

use crate::theme::color::ITEM_PALETTE;

/// A name keeps its colour while the document is open, so that an undo brings both back.
#[derive(Default)]
pub struct ItemColors(BTreeMap<String, usize>);

impl ItemColors {
    pub fn of(&self, name: &str) -> Color32 {
        ITEM_PALETTE[self.0.get(name).copied().unwrap_or_default()]
    }

    /// Gives each name that has no colour the one that the other names use least.
    pub fn assign<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let (mut seen, mut uses, mut new) = (BTreeSet::new(), [0; ITEM_PALETTE.len()], Vec::new());
        for name in names.filter(|name| seen.insert(*name)) {
            match self.0.get(name) {
                Some(&color) => uses[color] += 1,
                None => new.push(name),
            }
        }
        for name in new {
            let least = (0..uses.len()).min_by_key(|&color| uses[color]).unwrap_or_default();
            uses[least] += 1;
            self.0.insert(name.to_owned(), least);
        }
    }

    /// Gives `name` the colour of `source`. Without a source, it is assigned a new one.
    pub fn inherit(&mut self, name: &str, source: Option<&str>) {
        match source.and_then(|source| self.0.get(source).copied()) {
            Some(color) => self.0.insert(name.to_owned(), color),
            None => self.0.remove(name),
        };
    }
}
