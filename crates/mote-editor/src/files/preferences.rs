//! What the editor remembers between runs.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use mote_effect::limits;
use mote_runtime::DrawOptions;
use serde::{Deserialize, Serialize};

use crate::layout::SavedLayout;

const FILE: &str = "editor.json";
const MAX_RECENT: usize = 10;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub layout: Option<SavedLayout>,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// The folders that the user has opened as projects, newest first.
    pub projects: Vec<PathBuf>,
    /// The files that had tabs at the last quit, and the one that was in front.
    pub open_files: Vec<PathBuf>,
    pub front_file: Option<PathBuf>,
    pub library_as_list: bool,
    pub window_points: [f32; 2],
    pub zoom: f32,
    pub snap: bool,
    pub gizmos: bool,
    pub collider_outlines: bool,
    /// Whether the inspector shows only what a level designer needs.
    pub designer: bool,
    pub variation: Variation,
    pub stage: StagePreferences,
    /// Kernels that may have hung or crashed the GPU. They do not run until the user asks.
    pub held_kernels: BTreeSet<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            layout: None,
            recent: Vec::new(),
            projects: Vec::new(),
            open_files: Vec::new(),
            front_file: None,
            library_as_list: false,
            window_points: [1440.0, 900.0],
            zoom: 1.0,
            snap: false,
            gizmos: true,
            collider_outlines: true,
            designer: false,
            variation: Variation::default(),
            stage: StagePreferences::default(),
            held_kernels: BTreeSet::new(),
        }
    }
}

impl Preferences {
    /// A missing or damaged file gives the defaults.
    pub fn load(folder: &Path) -> Self {
        let path = folder.join(FILE);
        let Ok(text) = mote_effect::read_text(&path, limits::FILE_BYTES) else {
            return Self::default();
        };
        let read: Self = serde_json::from_str(&text).unwrap_or_else(|error| {
            tracing::warn!(
                "{} is damaged, so the editor starts with its defaults: {error}",
                path.display()
            );
            Self::default()
        });
        let [width, height] = read.window_points;
        Self {
            window_points: [width.clamp(640.0, 8192.0), height.clamp(400.0, 8192.0)],
            zoom: read.zoom.clamp(0.5, 3.0),
            ..read
        }
    }

    pub fn save(&self, folder: &Path) -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        mote_effect::save_atomically(&folder.join(FILE), &serde_json::to_vec_pretty(self)?)
    }

    pub fn remember(&mut self, file: &Path) {
        put_first(&mut self.recent, file);
    }

    pub fn remember_project(&mut self, root: &Path) {
        put_first(&mut self.projects, root);
    }
}

fn put_first(recent: &mut Vec<PathBuf>, path: &Path) {
    // JSON cannot hold a path that is not text, and one such would stop every save.
    if path.to_str().is_some() {
        recent.retain(|other| other != path);
        recent.insert(0, path.to_owned());
        recent.truncate(MAX_RECENT);
    }
}

/// How far each newly placed copy may differ, at random.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Variation {
    /// About the vertical, either way.
    pub turn_degrees: f64,
    /// Larger or smaller.
    pub scale_percent: f64,
    /// The latest start.
    pub delay_seconds: f64,
}

/// The settings of the Stage panel that suit a machine, and so are not saved in documents.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StagePreferences {
    /// Whether to blend in tiles. Without a choice, the engine decides.
    pub tiles: Option<bool>,
    pub compute_pixels: f64,
}

impl Default for StagePreferences {
    fn default() -> Self {
        Self { tiles: None, compute_pixels: DrawOptions::default().compute_pixels.into() }
    }
}

impl StagePreferences {
    pub fn draw_options(&self) -> DrawOptions {
        let mut options = DrawOptions::default();
        options.path = match self.tiles {
            None => mote_runtime::DrawPath::Auto,
            Some(false) => mote_runtime::DrawPath::Quads,
            Some(true) => mote_runtime::DrawPath::Tiles,
        };
        options.compute_pixels = self.compute_pixels as f32;
        options
    }
}
