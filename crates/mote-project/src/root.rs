//! Finds the project that a folder belongs to.

use std::path::{Path, PathBuf};

use crate::paths::real_folder;

/// A file that a team may put in a folder to make it a project. Its content is not read.
const MARKER: &str = "mote.project";

/// What marks the top of a checkout, or of an engine's project.
const CHECKOUT_MARKERS: [&str; 8] =
    [".git", ".hg", ".svn", ".jj", ".plastic", ".p4config", "ProjectSettings", "project.godot"];

/// The nearest folder in or above `folder` that has a `mote.project`, else the nearest top of a
/// checkout, else the nearest that holds `shaders/kernels`.
pub fn find_root(folder: &Path) -> Option<PathBuf> {
    let (start, home) = (real_folder(folder), std::env::home_dir().map(|it| real_folder(&it)));
    let has = |folder: &Path, names: &[&str]| names.iter().any(|name| folder.join(name).exists());
    // People keep their settings in a repository at the top of their home folder.
    let below_home = || start.ancestors().take_while(|folder| Some(*folder) != home.as_deref());
    let root = start.ancestors().find(|folder| has(folder, &[MARKER]));
    let root = root.or_else(|| below_home().find(|folder| has(folder, &CHECKOUT_MARKERS)));
    root.or_else(|| below_home().find(|folder| has(folder, &["shaders/kernels"])))
        .map(PathBuf::from)
}
