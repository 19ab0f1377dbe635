//! The commands that choose several items, or act on all that are selected.

use std::collections::HashSet;

use glam::DVec3;
use mote_effect::Described;

use super::Editor;
use crate::document::{Edit, free_name};
use crate::layout::{self, Panel};
use crate::session::{floor_below, surface_above};
use crate::widgets::snapped;

impl Editor {
    /// Selects those of the items that the outliner lists for which `wanted` holds. Hidden ones
    /// are left out, since they would then be moved or deleted unseen.
    fn select_listed(&mut self, wanted: impl Fn(usize) -> bool) {
        let tab = &mut self.session.tab;
        let mut selection = tab.document.selection().clone();
        let wanted = |index| wanted(index) && !tab.document.is_hidden(index);
        let listed: Vec<_> =
            tab.derived.outline.listed.iter().copied().filter(|&index| wanted(index)).collect();
        let kept: HashSet<_> = listed.iter().copied().collect();
        selection.retain(|index| kept.contains(&index));
        selection.extend(listed);
        tab.document.set_selection(selection);
    }

    pub(super) fn select_all(&mut self) {
        self.select_listed(|_| true);
    }

    pub(super) fn invert_selection(&mut self) {
        let before = self.session.tab.document.selection().clone();
        self.select_listed(|index| !before.contains(index));
    }

    pub(super) fn select_same_effect(&mut self) {
        let document = &self.session.tab.document;
        let effects: HashSet<_> =
            document.selected_instances().map(|(_, it)| &*it.effect).collect();
        let is_same: Vec<_> =
            document.instances().iter().map(|it| effects.contains(&*it.effect)).collect();
        self.select_listed(|index| is_same.get(index) == Some(&true));
    }

    pub(super) fn delete_selection(&mut self) {
        let document = &self.session.tab.document;
        let indices: Vec<_> = document.unlocked_selection().collect();
        let (locked, label) =
            (document.selection().len() - indices.len(), document.describe(&indices));
        self.session.edit(&format!("Delete {label}"), Edit::Remove { indices });
        if locked > 0 {
            self.session.notify(format!("Deleted {label}, and kept the {locked} locked"));
        }
    }

    /// Puts the selection in a new group, and has the outliner ask for its name.
    pub(super) fn group_selection(&mut self) {
        let document = &self.session.tab.document;
        let name =
            free_name("Group", |name| document.instances().iter().any(|it| it.group == name));
        self.set_on_selection("Group", "group", &name);
        let view = &mut self.session.tab.view;
        view.outline.search.clear();
        view.outline.collapsed.remove(&name);
        view.group_to_rename = Some(name);
        layout::reveal(&mut self.layout, Panel::Outliner);
    }

    pub(super) fn set_on_selection(&mut self, label: &str, field: &str, value: &impl Described) {
        let document = &self.session.tab.document;
        self.session.edit(label, document.set_each(document.selection().iter(), field, value));
    }

    /// Clears the flag `field`, "hidden" or "locked", of every instance.
    pub(super) fn clear_on_all(&mut self, label: &str, field: &str) {
        let document = &self.session.tab.document;
        let marked = (0..document.item_count())
            .filter(|&index| document.is_hidden(index) || document.is_locked(index));
        self.session.edit(label, document.set_each(marked, field, &false));
    }

    pub(super) fn hide_others(&mut self, label: &str) {
        let document = &self.session.tab.document;
        let hide = |index| {
            let hidden = !document.selection().contains(index);
            (document.item_path(index).then("hidden"), hidden.to_value())
        };
        self.session.edit(label, Edit::SetAll((0..document.item_count()).map(hide).collect()));
    }

    /// Mutes or solos the selected emitters, or takes that back if the active one already is.
    pub(super) fn mark_emitters(&mut self, solo: bool) {
        let tab = &mut self.session.tab;
        let visibility = &mut tab.view.visibility;
        let marked = if solo { &mut visibility.soloed } else { &mut visibility.muted };
        let mut wanted = None;
        for name in tab.document.selection_from_active().map(|index| tab.document.item_name(index))
        {
            if *wanted.get_or_insert(!marked.contains(name)) != marked.contains(name) {
                marked.toggle(name);
            }
        }
    }

    /// Stands each selected instance on the surface below it, or else lifts it to the one above.
    pub(super) fn drop_to_level(&mut self, label: &str) {
        let (document, scenery) = (&self.session.tab.document, &self.session.tab.loaded.scenery);
        let dropped = document.unlocked_selection().map(|index| {
            let position =
                DVec3::from(document.position_at(index, self.session.tab.playback.time()));
            let surface = floor_below(scenery, position, index)
                .or_else(|| surface_above(scenery, position, index));
            let position = position.with_y(snapped(surface.unwrap_or(0.0), 0.001));
            (document.item_path(index).then("position"), position.to_array().to_value())
        });
        let edit = Edit::SetAll(dropped.collect());
        self.session.edit(label, edit);
    }
}
