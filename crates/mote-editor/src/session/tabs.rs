//! The open documents: their order, and which is in front.

use std::path::Path;

use mote_effect::Canonical;

use super::Session;
use super::tab::Tab;
use crate::document::Document;
use crate::export::Export;

/// A document that is not in front. Its bake goes on meanwhile.
pub struct BackgroundTab {
    pub tab: Tab,
    pub export: Export,
}

impl Session {
    /// Every open document, from left to right.
    pub fn tabs(&self) -> impl Iterator<Item = &Tab> {
        self.tab_order.iter().filter_map(|id| self.tab_by_id(*id))
    }

    /// In no particular order.
    pub fn tabs_mut(&mut self) -> impl Iterator<Item = &mut Tab> {
        self.background.values_mut().map(|it| &mut it.tab).chain([&mut self.tab])
    }

    pub fn tab_by_id(&self, id: u64) -> Option<&Tab> {
        if id == self.tab.id { Some(&self.tab) } else { Some(&self.background.get(&id)?.tab) }
    }

    pub fn modified_tabs(&self) -> impl Iterator<Item = &Tab> {
        self.tabs().filter(|tab| tab.document.is_modified())
    }

    /// The tabs that have this file open, by any path. Only recovery gives more than one.
    pub fn tabs_of(&self, file: &Path) -> impl Iterator<Item = &Tab> {
        let real = file.canonical().ok();
        self.tabs().filter(move |tab| {
            real.is_some() && tab.document.path().and_then(|it| it.canonical().ok()) == real
        })
    }

    /// Adds a tab at the right, behind the front one.
    pub fn add_tab(&mut self, document: Document) -> u64 {
        self.last_tab_id += 1;
        let tab = Tab::new(self.last_tab_id, document, self.tab.view.camera);
        self.tab_order.push(tab.id);
        self.background.insert(tab.id, BackgroundTab { tab, export: Export::default() });
        self.last_tab_id
    }

    /// Returns the id of the tab that was in front, unless nothing has changed.
    pub fn bring_to_front(&mut self, id: u64) -> Option<u64> {
        let mut other = self.background.remove(&id)?;
        std::mem::swap(&mut self.tab, &mut other.tab);
        std::mem::swap(&mut self.export, &mut other.export);
        let previous = other.tab.id;
        self.background.insert(previous, other);
        // All tabs share one player, which has to replay up to this one's playhead.
        let playback = &mut self.tab.playback;
        playback.reached = None;
        if playback.playing {
            playback.restart()
        } else {
            playback.seek(playback.time())
        }
        self.follow_level();
        Some(previous)
    }

    /// Drops a tab that is not in front.
    pub fn remove_tab(&mut self, id: u64) {
        if self.background.remove(&id).is_some() {
            self.tab_order.retain(|other| *other != id);
            self.follow_level();
        }
    }

    pub fn move_tab(&mut self, id: u64, position: usize) {
        if self.tab_order.contains(&id) {
            self.tab_order.retain(|other| *other != id);
            self.tab_order.insert(position.min(self.tab_order.len()), id);
        }
    }

    /// The tab that lies `steps` to the right of the front one, round the ends.
    pub fn tab_beside(&self, steps: isize) -> u64 {
        let position = self.tab_order.iter().position(|id| *id == self.tab.id).unwrap_or_default();
        self.tab_order
            [(position as isize + steps).rem_euclid(self.tab_order.len() as isize) as usize]
    }

    /// The tab to show when the front one closes.
    pub fn tab_after_closing(&self) -> Option<u64> {
        let steps = if self.tab_order.last() == Some(&self.tab.id) { -1 } else { 1 };
        let next = self.level().map_or_else(|| self.tab_beside(steps), |(level, _)| level.id);
        (next != self.tab.id).then_some(next)
    }
}
