//! File names, as the interface shows them.

use std::path::{Path, PathBuf};

/// A file's own name, to show.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// `fire` for `../effects/fire.ron` and for `builtin:fire.ron`.
pub fn stem_of(reference: &str) -> &str {
    let path = Path::new(reference.strip_prefix(mote_effect::BUILT_IN_PREFIX).unwrap_or(reference));
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// `path` relative to `root`, with forward slashes. A path outside `root` stays whole.
pub fn within_root(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

/// `path` if nothing is there, else the first of `name_2.ext`, `name_3.ext` and so on that is free.
pub fn free_path(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = (2..u32::MAX).map(|number| {
        let numbered = path.with_file_name(format!("{stem}_{number}"));
        numbered.with_added_extension(path.extension().unwrap_or_default())
    });
    let mut paths = [path.to_owned()].into_iter().chain(numbered);
    paths.find(|it| it.symlink_metadata().is_err()).unwrap_or_else(|| path.to_owned())
}
