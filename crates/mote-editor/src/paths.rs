//! File names, as the interface shows them.

use std::path::Path;

/// A file's own name, to show.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// `fire` for `../effects/fire.ron` and for `builtin:fire.ron`.
pub fn stem_of(reference: &str) -> &str {
    let path = Path::new(reference.strip_prefix(mote_effect::BUILT_IN_PREFIX).unwrap_or(reference));
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}
