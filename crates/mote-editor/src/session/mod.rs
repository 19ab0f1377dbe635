//! All the state that the panels show. It holds nothing of the GPU, so it outlives a lost device.

mod assign;
mod attachment;
mod commands;
mod end_times;
mod file_field;
mod ground;
mod in_place;
mod item_colors;
mod keyframes;
mod outline;
mod tab;
mod tabs;
mod trial;
mod triggers;
mod viewport;
mod visibility;

pub use file_field::FileField;
pub use ground::{GroundFollower, floor_below, surface_above};
pub use keyframes::KeyId;
pub use outline::OutlineRow;
pub use tab::{Aim, InPlace, Tab};
pub use trial::KernelTrial;
pub use viewport::Tool;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use mote_effect::BakeSettings;
use mote_project::{MoveError, Recovered};
use mote_runtime::authoring::Bundle;
use mote_stage::{Camera, StageSettings};
use tabs::BackgroundTab;
use viewport::Viewport;

use crate::document::{Document, Edit};
use crate::export::{BakeRequest, Export};
use crate::files::preferences::Preferences;
use crate::library::Library;

pub struct Session {
    /// The document in front, which the panels show.
    pub tab: Tab,
    background: HashMap<u64, BackgroundTab>,
    /// The ids of all the tabs, from left to right.
    tab_order: Vec<u64>,
    last_tab_id: u64,
    pub viewport: Viewport,
    pub preferences: Preferences,
    pub library: Library,
    /// The front tab's bake.
    pub export: Export,
    /// Set while the GPU has yet to finish a step with the kernels that last changed.
    pub kernel_trial: Option<KernelTrial>,
    pub notice: Option<Notice>,
}

/// A message that shows for a while in the status bar.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    pub until: Instant,
}

impl Session {
    pub fn new(document: Document, preferences: Preferences) -> Self {
        Self {
            tab: Tab::new(0, document, Camera::default()),
            background: HashMap::new(),
            tab_order: vec![0],
            last_tab_id: 0,
            viewport: Viewport::default(),
            preferences,
            library: Library::default(),
            export: Export::default(),
            kernel_trial: None,
            notice: None,
        }
    }

    /// A new device has none of the old one's textures.
    pub fn forget_textures(&mut self) {
        self.library.thumbnails.clear();
        self.export.forget_textures();
        self.background.values_mut().for_each(|it| it.export.forget_textures());
    }

    /// Applies an edit, or says why not.
    pub fn edit(&mut self, label: &str, edit: Edit) {
        if self.locks_emitters() && !matches!(edit, Edit::Set { .. } | Edit::SetAll(_)) {
            self.notify_error(format!("{label} needs the artist's view"));
        } else if let Err(fault) = self.tab.edit(label, edit) {
            self.notify_error(format!("{label} was not changed: {}", fault.problem));
        }
    }

    /// Whether this is a designer's view of an effect, in which only what the inspector shows can change.
    pub fn locks_emitters(&self) -> bool {
        self.preferences.designer && self.tab.document.effect().is_some()
    }

    pub fn notify(&mut self, text: String) {
        let until = Instant::now() + Duration::from_secs(4);
        self.notice = Some(Notice { text, is_error: false, until });
    }

    pub fn notify_error(&mut self, text: String) {
        let until = Instant::now() + Duration::from_secs(10);
        self.notice = Some(Notice { text, is_error: true, until });
    }

    /// Says what was done about an interrupted move, if there was one.
    pub fn report_recovery(&mut self, outcome: Result<Option<Recovered>, MoveError>) {
        match outcome {
            Ok(recovered) => recovered.into_iter().for_each(|it| self.notify_error(it.to_string())),
            Err(error) => self.notify_error(error.to_string()),
        }
    }

    pub fn stage_settings(&self) -> StageSettings {
        let mut settings = StageSettings::of(self.stage());
        settings.drawing = self.preferences.stage.draw_options();
        settings.drawing.show = self.viewport.show;
        settings.drawing.slice = self.viewport.shown_slice();
        settings.collider_outlines = self.preferences.collider_outlines;
        settings
    }

    /// The request for a bake of the current document, as the viewport plays it.
    pub fn bake_request(&self) -> BakeRequest {
        let settings = self.tab.document.content().bake_settings();
        BakeRequest {
            content: self.tab.document.content().clone(),
            settings: settings
                .with_default_end(self.tab.end_time().map(|end| end.min(BakeSettings::MAX_TIME))),
            motion: self.tab.motion(),
            hidden_emitters: self.tab.hidden_emitters(),
        }
    }

    /// What has been loaded, without the kernels that are held back.
    pub fn playable(&self) -> Bundle {
        self.without_held_kernels(self.tab.loaded.bundle.clone())
    }

    fn without_held_kernels(&self, mut bundle: Bundle) -> Bundle {
        let held = &self.preferences.held_kernels;
        for prepared in bundle.effects.values_mut() {
            prepared.resources.kernels.retain(|_, kernel| {
                kernel.file().on_disk().is_none_or(|file| !held.contains(file))
            });
        }
        bundle
    }
}
