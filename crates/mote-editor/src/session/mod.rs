//! Everything that the panels show and change. It holds nothing of the GPU, so it outlives a lost device.

mod assign;
mod ends;
pub mod playback;
mod tints;
mod trial;
mod view;

pub use playback::Playback;
pub use trial::KernelTrial;
pub use view::{MotionPath, PreviewMotion, Tool, View};

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use mote_effect::{Content, Diagnostic, FieldPath, FileKind};
use mote_runtime::authoring::Bundle;
use mote_stage::{Camera, Framing, StageSettings};

use crate::command::Command;
use crate::document::{Document, Edit};
use crate::export::{Export, Order};
use crate::files::loader::Loaded;
use crate::files::preferences::Preferences;
use crate::layout::Panel;
use crate::library::{Library, Origin};
use crate::measures::Measures;
use ends::Ends;
use tints::Tints;

pub struct Session {
    pub document: Document,
    /// Tells a panel that what it remembers of its view belongs to an earlier document.
    pub documents_opened: u64,
    pub playback: Playback,
    pub view: View,
    pub preferences: Preferences,
    pub loaded: Loaded,
    pub library: Library,
    pub measures: Measures,
    pub export: Export,
    /// The emitters that the viewport hides, or shows alone, by name.
    pub muted: BTreeSet<String>,
    pub soloed: BTreeSet<String>,
    pub tints: Tints,
    ends: Ends,
    /// Why the document's own file, changed outside, could not be read again.
    pub file_problem: Option<Diagnostic>,
    /// Set to make the emitter list start renaming the selection.
    pub wants_rename: bool,
    /// Triggers on their way to the simulation: to one instance, or to all.
    pub fired: Vec<(Option<usize>, String)>,
    /// A full kernel that an emitter has just been given, until it has compiled.
    unguessed: Option<(usize, mote_effect::FullKernel)>,
    /// Set while the GPU has yet to finish a step with the kernels that last changed.
    pub kernel_trial: Option<KernelTrial>,
    pub notice: Option<Notice>,
    /// Carried out once every panel has been shown, so that all of them see one state.
    pub requests: Vec<Request>,
}

pub enum Request {
    Run(Command),
    Show(Panel),
    Select(Option<usize>),
    Open(Origin),
    /// Adds the emitters of another effect to this one.
    Merge(Origin),
    /// Makes clicks in the viewport place this effect.
    Place(Origin),
    /// Starts a second editor, so that a scene can be watched while its effect is changed.
    OpenBeside(PathBuf),
    Browse(FileSlot),
    ChooseLevel,
    Bake,
    SaveSheet,
    PlaySheet,
    NewKernel(mote_kernel::Language, mote_kernel::KernelKind),
    /// Lets a kernel that was held back run again.
    Release(PathBuf),
    /// Opens a file in the program that the system has for it.
    OpenOutside(PathBuf),
}

/// A place in the document that names a file.
#[derive(Clone)]
pub struct FileSlot {
    pub path: FieldPath,
    pub label: String,
    pub kind: FileKind,
    /// A kernel's texture uniform holds its name inside a record.
    pub in_texture: bool,
}

/// A line that shows for a while in the status bar.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    pub until: Instant,
}

impl Session {
    pub fn new(document: Document, preferences: Preferences) -> Self {
        Self {
            document,
            preferences,
            documents_opened: 0,
            playback: Playback::default(),
            view: View::default(),
            loaded: Loaded::default(),
            library: Library::default(),
            measures: Measures::default(),
            export: Export::default(),
            muted: BTreeSet::new(),
            soloed: BTreeSet::new(),
            tints: Tints::default(),
            ends: Ends::default(),
            file_problem: None,
            wants_rename: false,
            fired: Vec::new(),
            unguessed: None,
            kernel_trial: None,
            notice: None,
            requests: Vec::new(),
        }
    }

    /// Applies an edit, or says why not.
    pub fn edit(&mut self, label: &str, edit: Edit) {
        if self.guards_emitters() && !matches!(edit, Edit::Set { .. }) {
            return self.complain(format!("{label} needs the artist's view"));
        }
        let before = self.document.effect().cloned();
        let renamed = if let Edit::Rename { index, .. } = edit { Some(index) } else { None };
        if let Err(fault) = self.document.apply(label, edit) {
            self.complain(format!("{label} was not changed: {}", fault.problem));
        }
        // A renamed emitter keeps its marks, and a new one gets none from an earlier holder of its name.
        // The old name's marks stay, for an undo to find.
        let Some(before) = before else { return };
        let old_name = renamed.and_then(|index| before.emitters.get(index)).map(|it| &*it.name);
        let names = self.document.emitters().iter().map(|it| &it.name);
        for name in names.filter(|name| before.emitter_named(name).is_none()) {
            self.tints.inherit(name, old_name);
            for marked in [&mut self.muted, &mut self.soloed] {
                if old_name.is_some_and(|old| marked.contains(old)) != marked.contains(name) {
                    toggle(marked, name);
                }
            }
        }
    }

    /// Brings what is worked out from the document up to date.
    pub fn follow_document(&mut self) {
        self.ends.follow(self.document.content(), &self.loaded);
        let emitters = self.document.emitters().iter().map(|it| it.name.as_str());
        self.tints.deal(emitters.chain(self.document.instances().iter().map(|it| &*it.effect)));
    }

    /// Whether this is a designer's view of an effect, in which only what the inspector shows can change.
    pub fn guards_emitters(&self) -> bool {
        self.preferences.designer && self.document.effect().is_some()
    }

    pub fn run(&mut self, command: Command) {
        self.requests.push(Request::Run(command));
    }

    pub fn say(&mut self, text: String) {
        self.notice =
            Some(Notice { text, is_error: false, until: Instant::now() + Duration::from_secs(4) });
    }

    pub fn complain(&mut self, text: String) {
        self.notice =
            Some(Notice { text, is_error: true, until: Instant::now() + Duration::from_secs(10) });
    }

    pub fn is_shown(&self, emitter: &str) -> bool {
        let exists = |name: &String| self.document.emitters().iter().any(|it| it.name == *name);
        if self.soloed.iter().any(exists) {
            self.soloed.contains(emitter)
        } else {
            !self.muted.contains(emitter)
        }
    }

    pub fn hidden_emitters(&self) -> Vec<usize> {
        let emitters = self.document.emitters().iter().enumerate();
        emitters.filter(|(_, it)| !self.is_shown(&it.name)).map(|(index, _)| index).collect()
    }

    pub fn stage_settings(&self) -> StageSettings {
        let mut settings = self.preferences.stage.settings();
        settings.drawing.show = self.view.show;
        settings.collider_outlines = self.preferences.collider_outlines;
        settings
    }

    /// A scene stands still.
    pub fn motion(&self) -> PreviewMotion {
        if self.document.scene().is_some() { PreviewMotion::default() } else { self.view.motion }
    }

    /// What a bake would be of, were it started now.
    pub fn bake_order(&self) -> Order {
        let camera @ Camera { yaw, pitch, .. } = self.view.camera;
        Order {
            content: self.document.content().clone(),
            settings: self.export.settings.clone(),
            format: self.export.format,
            framing: if self.export.fits {
                Framing::Fit { yaw, pitch }
            } else {
                Framing::Through(camera)
            },
            motion: self.motion(),
            hidden_emitters: self.hidden_emitters(),
        }
    }

    /// What has been loaded, without the kernels that are held back.
    pub fn playable(&self) -> Bundle {
        let (mut bundle, held) = (self.loaded.bundle.clone(), &self.preferences.held_kernels);
        for prepared in bundle.effects.values_mut() {
            prepared.resources.kernels.retain(|_, kernel| {
                kernel.file().on_disk().is_none_or(|file| !held.contains(file))
            });
        }
        bundle
    }

    /// Whether the item at `index` is switched on and in sight.
    pub fn is_live(&self, index: usize) -> bool {
        match self.document.content() {
            Content::Effect(effect) => {
                effect.emitters[index].enabled && self.is_shown(&effect.emitters[index].name)
            }
            Content::Scene(scene) => scene.instances[index].enabled,
        }
    }

    /// The colour that stands for an item in every panel. Instances of one effect share theirs.
    pub fn tint_of(&self, index: usize) -> egui::Color32 {
        self.tints.of(match self.document.content() {
            Content::Effect(effect) => &effect.emitters[index].name,
            Content::Scene(scene) => &scene.instances[index].effect,
        })
    }

    /// When the document's last particle has died. Nothing for one that goes on.
    pub fn end_time(&self) -> Option<f64> {
        self.ends.document
    }

    pub fn end_of_instance(&self, index: usize) -> Option<f64> {
        *self.ends.instances.get(index)?
    }

    pub fn last_birth_of_emitter(&self, index: usize) -> Option<f64> {
        self.ends.last_births.get(index).copied()
    }

    /// The triggers of the effect, of the selected instance, or else of every effect in the scene.
    pub fn trigger_names(&self) -> BTreeSet<&str> {
        let effects = match (self.document.effect(), self.document.selected_instance()) {
            (Some(effect), _) => vec![effect],
            (_, Some((_, instance))) => self.loaded.effect(&instance.effect).into_iter().collect(),
            _ => self.loaded.effects().collect(),
        };
        effects.into_iter().flat_map(|effect| effect.trigger_names()).collect()
    }

    pub fn fire(&mut self, trigger: String) {
        self.fired.push((self.document.selected_instance().map(|(index, _)| index), trigger));
        self.playback.playing = true;
    }

    /// The command that adds an item to this kind of document.
    pub fn add_command(&self) -> Command {
        if self.document.scene().is_some() { Command::PlaceEffect } else { Command::AddEmitter }
    }

    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.file_problem.iter().chain(&self.loaded.problems).chain(&self.measures.problems)
    }

    /// Whether the command can do anything now.
    pub fn allows(&self, command: Command) -> bool {
        use Command::*;
        let (selected, count) = (self.document.selected_index(), self.document.item_count());
        match command {
            AddEmitter | Duplicate | Rename | Delete | Cut | Paste | MoveUp | MoveDown
            | NewWgslKernel | NewHlslKernel | MoveTool | RotateTool | ScaleTool | Snap | Gizmos
                if self.guards_emitters() =>
            {
                false
            }
            Undo => self.document.undo_label().is_some(),
            Redo => self.document.redo_label().is_some(),
            Duplicate | Rename | Delete | Cut | Copy | SelectPrevious => selected.is_some(),
            Mute | Solo => self.document.selected_emitter().is_some(),
            AddEmitter | PlaceEffect => command == self.add_command(),
            Fire => !self.trigger_names().is_empty(),
            MoveUp => selected.is_some_and(|index| index > 0),
            MoveDown => selected.is_some_and(|index| index + 1 < count),
            SelectNext => selected.map_or(0, |index| index + 1) < count,
            ClearLoopRange => self.playback.range.is_some(),
            _ => true,
        }
    }

    /// The state of a command that is a switch.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        let selected_in = |names: &BTreeSet<String>| {
            self.document.selected_emitter().is_some_and(|(_, it)| names.contains(&it.name))
        };
        Some(match command {
            Command::Loop => self.playback.looping,
            Command::Mute => selected_in(&self.muted),
            Command::Solo => selected_in(&self.soloed),
            Command::MoveTool => self.view.tool == Tool::Move,
            Command::RotateTool => self.view.tool == Tool::Rotate,
            Command::ScaleTool => self.view.tool == Tool::Scale,
            Command::Overdraw => self.view.show == mote_runtime::Show::Overdraw,
            Command::Wireframe => self.view.show == mote_runtime::Show::Wireframe,
            Command::DesignerView => self.preferences.designer,
            Command::Snap => self.preferences.snap,
            Command::Gizmos => self.preferences.gizmos,
            Command::Colliders => self.preferences.collider_outlines,
            Command::Grid => self.preferences.stage.grid,
            _ => return None,
        })
    }
}

/// Adds `name` to the set, or takes it out.
pub fn toggle(names: &mut BTreeSet<String>, name: &str) {
    if !names.remove(name) {
        names.insert(name.to_owned());
    }
}
