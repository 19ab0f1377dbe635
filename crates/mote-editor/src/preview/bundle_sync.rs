//! Decides when the player gets a new bundle of the document and its files.
//!
//! An edit that needs no new file goes to the player in its own frame, with the files already loaded.
//! One that names a new file waits for the loader, so that no placeholder flashes by.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use mote_effect::{BakeSettings, Content, Scene, Stage};
use mote_runtime::authoring::Bundle;

use crate::document::{is_same, without_hidden};
use crate::session::{InPlace, Session};

/// The tab's id and its load's serial number, and the same for any level that it is edited in.
type Loads = (u64, u64, Option<(InPlace, u64)>);

#[derive(Default)]
pub struct BundleSync {
    /// The content, the loads and the held kernels at the last call.
    seen: Option<(Content, Loads, BTreeSet<PathBuf>)>,
    last_sent: Bundle,
}

impl BundleSync {
    /// What to play from now on, if that has changed.
    pub fn next(&mut self, session: &Session) -> Option<Bundle> {
        let (content, loaded, held) = (
            session.tab.document.content(),
            &session.tab.loaded,
            &session.preferences.held_kernels,
        );
        let level = session.tab.view.in_place.zip(session.level().map(|(it, _)| it.loaded.serial));
        let loads = (session.tab.id, loaded.serial, level);
        if self
            .seen
            .as_ref()
            .is_some_and(|seen| is_same(&seen.0, content) && seen.1 == loads && seen.2 == *held)
        {
            return None;
        }
        self.seen = Some((content.clone(), loads, held.clone()));
        let mut bundle = session.playable();
        bundle.level = loaded.preview_level.clone().or(bundle.level);
        match (&loaded.content, content) {
            (None, _) => {}
            (Some(was), _)
                if !is_same(was, content) && !files_of(content).is_subset(&files_of(was)) =>
            {
                return None;
            }
            (_, Content::Effect(effect)) => {
                bundle.effects.values_mut().for_each(|it| it.effect = effect.clone())
            }
            (_, Content::Scene(scene)) => bundle.scene = without_hidden(scene),
        }
        let mut bundle = session.in_level(&bundle).unwrap_or(bundle);
        clear_presentation(&mut bundle);
        let was = std::mem::replace(&mut self.last_sent, bundle);
        (!plays_the_same(&was, &self.last_sent)).then(|| self.last_sent.clone())
    }
}

/// The player has no use for a stage or for bake settings, and would simulate a paused frame again for each change to them.
fn clear_presentation(bundle: &mut Bundle) {
    let blank = (Stage::default(), BakeSettings::default());
    if (&bundle.scene.stage, &bundle.scene.bake) != (&blank.0, &blank.1) {
        let scene = Arc::make_mut(&mut bundle.scene);
        (scene.stage, scene.bake) = blank.clone();
    }
    for prepared in bundle.effects.values_mut() {
        if (&prepared.effect.stage, &prepared.effect.bake) != (&blank.0, &blank.1) {
            let effect = Arc::make_mut(&mut prepared.effect);
            (effect.stage, effect.bake) = blank.clone();
        }
    }
}

fn files_of(content: &Content) -> BTreeSet<String> {
    // The general search converts the whole document, which is slow for thousands of instances.
    if let Content::Scene(scene) = content {
        let effects = scene.instances.iter().map(|instance| &*instance.effect);
        let names: BTreeSet<_> = effects.chain(scene.level.as_deref()).collect();
        return names.into_iter().map(str::to_owned).collect();
    }
    let emitters = content.effect().into_iter().flat_map(|effect| &effect.emitters);
    let compiled =
        emitters.filter_map(|emitter| Some(emitter.full_kernel.as_ref()?.compiled_name()));
    content.file_references().into_iter().map(|reference| reference.name).chain(compiled).collect()
}

/// The scene without what only the editor reads, so that grouping or locking replays nothing.
fn unlabelled(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    for instance in &mut scene.instances {
        (instance.name, instance.group, instance.locked) = Default::default();
    }
    scene
}

fn plays_the_same(first: &Bundle, second: &Bundle) -> bool {
    // This spares each frame of a drag the copying of thousands of instances.
    let mut pairs = first.scene.instances.iter().zip(&second.scene.instances);
    let only_labels_may_differ =
        pairs.any(|(a, b)| (&a.name, &a.group, a.locked) != (&b.name, &b.group, b.locked));
    let mut effects = first.effects.values().zip(second.effects.values());
    (first.scene == second.scene
        || (only_labels_may_differ && unlabelled(&first.scene) == unlabelled(&second.scene)))
        && first.level.as_ref().map(Arc::as_ptr) == second.level.as_ref().map(Arc::as_ptr)
        && first.effects.keys().eq(second.effects.keys())
        && effects.all(|(first, second)| first.is_same(second))
}
