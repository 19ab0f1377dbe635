//! One open document, with all the state that goes when it is closed.

use std::collections::BTreeSet;
use std::path::Path;

use mote_effect::{Canonical, Content, Diagnostic, Fault, FullKernel, relative_path};
use mote_stage::Camera;

use super::end_times::EndTimes;
use super::item_colors::ItemColors;
use super::outline::{Outline, OutlineFilter, OutlineRow};
use super::visibility::Visibility;
use crate::document::{Document, Edit, TrackId, is_same};
use crate::files::loader::Loaded;
use crate::library::AssetSource;
use crate::playback::Playback;
use crate::preview_motion::PreviewMotion;
use crate::stats::Stats;

pub struct Tab {
    /// Unique in this editor, so that a panel can key what it remembers by document.
    pub id: u64,
    pub document: Document,
    /// The files that the document names.
    pub loaded: Loaded,
    pub playback: Playback,
    pub view: View,
    pub stats: Stats,
    pub derived: Derived,
    /// Why the document's own file, changed by another program, could not be read again.
    pub file_problem: Option<Diagnostic>,
    /// The document's file has been touched, and not yet compared.
    pub file_touched: bool,
    /// An emitter's index and its newly chosen full kernel, until that has compiled.
    pub(super) pending_guess: Option<(usize, FullKernel)>,
}

/// How the user is looking at the document.
#[derive(Default)]
pub struct View {
    pub camera: Camera,
    pub motion: PreviewMotion,
    pub visibility: Visibility,
    /// The effect that each click in the viewport places.
    pub placing: Option<AssetSource>,
    pub in_place: Option<InPlace>,
    /// Set to have the camera fitted to the particles.
    pub wants_framing: bool,
    /// Set to have the outliner start renaming the selection.
    pub wants_rename: bool,
    /// Set to have the outliner start renaming this group.
    pub group_to_rename: Option<String>,
    pub outline: OutlineFilter,
    /// Whether a drag in the viewport selects, and does not orbit.
    pub box_select: bool,
    /// The keyframes that are selected in the timeline, each by its track and its own time.
    pub selected_keys: Vec<(TrackId, f64)>,
    pub aim: Option<Aim>,
}

/// The trigger that each click in the viewport fires.
#[derive(Clone, PartialEq)]
pub struct Aim {
    pub trigger: String,
    pub color: [f64; 4],
}

/// The instance, in another tab's scene, at which an effect is being edited.
#[derive(Clone, Copy, PartialEq)]
pub struct InPlace {
    pub scene_tab: u64,
    pub instance: usize,
}

/// What is computed from the document once for each edit or load, and not in each frame.
#[derive(Default)]
pub struct Derived {
    /// The content and the load's serial number that it was computed from.
    source: Option<(Content, u64)>,
    pub colors: ItemColors,
    pub end_times: EndTimes,
    pub outline: Outline,
}

impl Tab {
    /// Unless the document has saved a camera, it looks from the same direction as `last_camera`.
    pub fn new(id: u64, document: Document, last_camera: Camera) -> Self {
        let saved = Camera::saved_in(document.content().stage());
        let view = View {
            camera: saved.unwrap_or(Camera {
                yaw: last_camera.yaw,
                pitch: last_camera.pitch,
                ..Camera::default()
            }),
            motion: PreviewMotion::suited_to(document.effect()),
            wants_framing: saved.is_none(),
            box_select: document.scene().is_some(),
            ..View::default()
        };
        let (loaded, playback, stats, derived) = Default::default();
        let (file_problem, file_touched, pending_guess) = Default::default();
        Self {
            id,
            document,
            loaded,
            playback,
            view,
            stats,
            derived,
            file_problem,
            file_touched,
            pending_guess,
        }
    }

    /// A renamed emitter keeps its colour, mute and solo. A new one gets none from an earlier holder of its name.
    pub(super) fn edit(&mut self, label: &str, edit: Edit) -> Result<(), Fault> {
        let before = self.document.effect().cloned();
        let renamed = if let Edit::Rename { index, .. } = edit { Some(index) } else { None };
        // A drag of an animated field while the clock runs would leave a key in every frame.
        if self.playback.playing && self.document.as_key_edit(&edit, self.playback.time()).is_some()
        {
            self.playback.step(0);
        }
        let edit = self.document.as_key_edit(&edit, self.playback.time()).unwrap_or(edit);
        self.document.apply(label, edit)?;
        let Some(before) = before else { return Ok(()) };
        let old_names = || {
            before
                .emitters
                .iter()
                .map(|it| &*it.name)
                .chain(before.fluids.iter().map(|it| &*it.name))
        };
        let old_name = renamed.and_then(|index| old_names().nth(index));
        let old_names: BTreeSet<_> = old_names().collect();
        let names = (0..self.document.item_count()).map(|index| self.document.item_name(index));
        for name in names.filter(|name| !old_names.contains(name)) {
            self.derived.colors.inherit(name, old_name);
            self.view.visibility.inherit(name, old_name);
        }
        Ok(())
    }

    /// Has the outliner rename the group that is selected whole, or else the active item.
    pub fn start_rename(&mut self) {
        let (selected, view) = (self.document.selection().to_vec(), &mut self.view);
        let Some(active) = self.document.selected_index() else { return };
        view.group_to_rename = self.derived.outline.rows.iter().find_map(|row| match row {
            OutlineRow::Group { name, members, .. }
                if members.len() > 1 && *members == selected =>
            {
                Some(name.clone())
            }
            _ => None,
        });
        view.wants_rename = view.group_to_rename.is_none();
        if view.wants_rename {
            view.outline.collapsed.remove(self.document.group_of(active));
            if self.derived.outline.position(active).is_none() {
                view.outline.search.clear();
            }
        }
    }

    pub fn update_derived(&mut self) {
        self.derived.outline.update(&self.document, &self.view.outline);
        let Self { document, loaded, derived, .. } = self;
        let (content, serial) = (document.content(), loaded.serial);
        if derived.source.as_ref().is_some_and(|it| is_same(&it.0, content) && it.1 == serial) {
            return;
        }
        derived.source = Some((content.clone(), serial));
        derived.end_times.update(content, loaded);
        let emitters = document.emitters().iter().map(|it| it.name.as_str());
        let emitters = emitters.chain(document.fluids().iter().map(|it| it.name.as_str()));
        derived.colors.assign(emitters.chain(document.instances().iter().map(|it| &*it.effect)));
    }

    pub fn is_shown(&self, emitter: &str) -> bool {
        self.view.visibility.filter(&self.document)(emitter)
    }

    pub fn hidden_emitters(&self) -> Vec<usize> {
        let (document, is_shown) = (&self.document, self.view.visibility.filter(&self.document));
        let items = 0..document.emitters().len() + document.fluids().len();
        items.filter(|&index| !is_shown(document.item_name(index))).collect()
    }

    /// Whether the effect has a fluid, or any effect of the scene has.
    pub fn has_fluids(&self) -> bool {
        !self.document.fluids().is_empty() || self.loaded.effects().any(|it| !it.fluids.is_empty())
    }

    /// How the document names a kernel's file: as the kernel lists do, or else by its path.
    pub fn kernel_name(&self, file: &Path) -> String {
        let (real, mut listed) = (file.canonical().ok(), self.loaded.available.kernels.iter());
        let found =
            listed.find(|it| it.file.on_disk().is_some_and(|it| it.canonical().ok() == real));
        found.map_or_else(|| relative_path(file, self.document.folder()), |it| it.name.clone())
    }

    /// A scene has no preview motion, and nor has an effect that is edited in one.
    pub fn motion(&self) -> PreviewMotion {
        if self.document.scene().is_some() || self.view.in_place.is_some() {
            PreviewMotion::default()
        } else {
            self.view.motion
        }
    }

    /// Whether the item at `index` is enabled and not hidden.
    pub fn is_active(&self, index: usize) -> bool {
        match self.document.content() {
            Content::Effect(_) if let Some(fluid) = self.document.fluid_at(index) => {
                fluid.enabled && self.is_shown(&fluid.name)
            }
            Content::Effect(effect) => {
                effect.emitters[index].enabled && self.is_shown(&effect.emitters[index].name)
            }
            Content::Scene(scene) => {
                scene.instances[index].enabled && !scene.instances[index].hidden
            }
        }
    }

    /// Instances of one effect share their colour.
    pub fn item_color(&self, index: usize) -> egui::Color32 {
        self.derived.colors.of(match self.document.content() {
            Content::Effect(_) => self.document.item_name(index),
            Content::Scene(scene) => &scene.instances[index].effect,
        })
    }

    /// When the document's last particle has died. `None` if it plays without end.
    pub fn end_time(&self) -> Option<f64> {
        self.derived.end_times.document
    }

    pub fn end_of_instance(&self, index: usize) -> Option<f64> {
        *self.derived.end_times.instances.get(index)?
    }

    pub fn last_birth_of_emitter(&self, index: usize) -> Option<f64> {
        self.derived.end_times.last_births.get(index).copied()
    }

    /// From when a fluid's first source starts to when its gas has gone, with no parameter applied.
    pub fn span_of_fluid(&self, fluid: &mote_effect::Fluid) -> Option<[f64; 2]> {
        let (effect, last_births) = (self.document.effect()?, &self.derived.end_times.last_births);
        let start = effect
            .feeders_of(fluid)
            .into_iter()
            .map(|it| effect.emitters[it].start)
            .reduce(f64::min)?;
        (last_births.len() == effect.emitters.len())
            .then(|| [start, effect.fluid_end_time(fluid, last_births).max(start)])
    }

    /// The triggers of the effect, of the selected instances, or else of every effect in the scene.
    pub fn trigger_names(&self) -> BTreeSet<&str> {
        let files: BTreeSet<_> =
            self.document.selected_instances().map(|(_, it)| &*it.effect).collect();
        let effects = match self.document.effect() {
            Some(effect) => vec![effect],
            None if files.is_empty() => self.loaded.effects().collect(),
            None => files.into_iter().filter_map(|file| self.loaded.effect(file)).collect(),
        };
        effects.into_iter().flat_map(|effect| effect.trigger_names()).collect()
    }

    /// The files of the effects that the scene places.
    pub fn placed_effects(&self) -> Vec<AssetSource> {
        let names = self.loaded.bundle.effects.keys().filter(|_| self.document.scene().is_some());
        names.map(|name| AssetSource::named(self.document.folder(), name)).collect()
    }

    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.file_problem.iter().chain(&self.loaded.problems).chain(&self.stats.problems)
    }
}
