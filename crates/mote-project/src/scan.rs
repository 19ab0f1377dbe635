//! Lists the files of a project.

use std::path::{Path, PathBuf};

/// A scan stops after this many files and folders.
pub(crate) const MAX_ENTRIES: usize = 500_000;

/// Paths that start with the root, in no particular order.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// The root comes first.
    pub folders: Vec<PathBuf>,
    pub is_cut_short: bool,
}

/// Leaves out hidden entries, build output and engines' caches. Links to folders are not followed.
pub fn scan(root: &Path) -> Listing {
    let mut listing = Listing { folders: vec![root.to_owned()], ..Listing::default() };
    let mut next = 0;
    while let Some(folder) = listing.folders.get(next) {
        next += 1;
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if listing.files.len() + listing.folders.len() >= MAX_ENTRIES {
                listing.is_cut_short = true;
                return listing;
            }
            // Text editors mark their lock and backup files with `#` and `~`.
            if matches!(entry.file_name().as_encoded_bytes(), [b'.' | b'#' | b'~', ..]) {
                continue;
            }
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
            if kind.is_dir() && !is_generated(&path) {
                listing.folders.push(path);
            } else if kind.is_file() || (kind.is_symlink() && path.is_file()) {
                listing.files.push(path);
            }
        }
    }
    listing
}

fn is_generated(folder: &Path) -> bool {
    let beside = |name: &str| folder.with_file_name(name).is_dir();
    match folder.file_name().and_then(|name| name.to_str()) {
        Some("node_modules" | "DerivedDataCache") => true,
        // Unity's, and then Unreal's.
        Some("Library" | "Temp") if beside("ProjectSettings") => true,
        Some("Intermediate" | "Saved") if beside("Config") && beside("Content") => true,
        _ => folder.join("CACHEDIR.TAG").exists(),
    }
}
