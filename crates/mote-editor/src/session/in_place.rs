//! Editing an effect in place: its tab plays the whole scene, with the unsaved effect in every instance.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use mote_effect::{Canonical, Effect, EffectFile, FileFinder, Instance, Scene, Stage};
use mote_runtime::Transform;
use mote_runtime::authoring::Bundle;

use super::Session;
use super::tab::{InPlace, Tab};
use crate::document::without_hidden;

impl Session {
    /// The scene that the front effect is being edited in, and the instance that has the gizmos.
    pub fn level(&self) -> Option<(&Tab, &Instance)> {
        let InPlace { scene_tab, instance } = self.tab.view.in_place?;
        let level = self.tab_by_id(scene_tab)?;
        Some((level, level.document.instances().get(instance)?))
    }

    /// The stage that the viewport shows. An effect that is edited in a scene is judged in that scene's light.
    pub fn stage(&self) -> &Stage {
        self.level().map_or(&self.tab, |(level, _)| level).document.content().stage()
    }

    /// Where the front effect's origin stands in the viewport's world.
    pub fn effect_transform(&self) -> Option<Transform> {
        let (position, rotation, scale) = self.level()?.1.placement_at(self.tab.playback.time());
        Some(Transform::from_document(position, rotation, scale))
    }

    /// Finds the instance again, since the scene may have been edited or closed. Without one, the effect plays alone.
    pub(super) fn follow_level(&mut self) {
        let found = self.tab.view.in_place.and_then(|InPlace { scene_tab, instance }| {
            let scene = &self.tab_by_id(scene_tab)?.document;
            let file = self.tab.document.path()?.canonical().ok()?;
            let (mut finder, mut known) = (FileFinder::default(), HashMap::new());
            let instance = [instance].into_iter().chain(0..scene.item_count()).find(|&index| {
                scene.instances().get(index).is_some_and(|it| {
                    *known.entry(&it.effect).or_insert_with(|| {
                        let found = finder.find(scene.folder(), &it.effect);
                        found.and_then(|it| it.canonical().ok()).as_ref() == Some(&file)
                    })
                })
            })?;
            Some(InPlace { scene_tab, instance })
        });
        let view = &mut self.tab.view;
        view.wants_framing |= view.in_place.is_some() && found.is_none();
        view.in_place = found;
    }

    /// The level's scene, with the lone effect of `alone` in place of its file. The edited instance
    /// comes first and starts at time 0, as the timeline and the statistics expect of a lone effect.
    pub fn in_level(&self, alone: &Bundle) -> Option<Bundle> {
        let (level, edited) = self.level()?;
        let mut bundle = self.without_held_kernels(level.loaded.bundle.clone());
        let saved = bundle.effects.remove(&*edited.effect);
        bundle.effects.insert(Bundle::LONE.to_owned(), alone.lone_effect().cloned().or(saved)?);
        let mut scene = Scene::clone(&without_hidden(level.document.scene()?));
        scene.pin_seeds();
        scene.instances.swap(0, self.tab.view.in_place?.instance);
        scene.instances[0].enabled = true;
        for instance in &mut scene.instances {
            instance.start = (instance.start - edited.start).max(0.0);
            if instance.effect == edited.effect {
                instance.effect = EffectFile(Bundle::LONE.to_owned());
            }
        }
        Some(Bundle { scene: scene.into(), ..bundle })
    }

    /// The open effects with unsaved changes, which scenes play in place of their files.
    pub fn unsaved_effects(&self) -> Vec<(PathBuf, Arc<Effect>)> {
        let effects = self.tabs().filter_map(|Tab { document, .. }| {
            let effect = document.effect().filter(|_| document.is_modified())?;
            Some((document.path()?.to_owned(), effect.clone()))
        });
        effects.collect()
    }
}
