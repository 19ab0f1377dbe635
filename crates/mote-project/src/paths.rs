//! One spelling for each path, so that paths can be compared.

use std::path::{Component, Path, PathBuf};

use mote_effect::Canonical;

/// `path` from the root, through no link but perhaps its last part. It need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    // Where letter case is ignored, this gives the last part the spelling that it has on disk.
    let on_disk = path.canonical().ok().filter(|_| !path.is_symlink());
    on_disk.unwrap_or_else(|| real_destination(path))
}

/// Like [`real_path`], with the last part as it is spelt, so that a rename can change only its letter case.
pub(crate) fn real_destination(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let folders = path.ancestors().skip(usize::from(path.file_name().is_some()));
    let real = folders
        .into_iter()
        .find_map(|folder| Some(join(&folder.canonical().ok()?, path.strip_prefix(folder).ok()?)));
    real.unwrap_or(path)
}

/// Like [`real_path`], through a link at the end too.
pub(crate) fn real_folder(folder: &Path) -> PathBuf {
    folder.canonical().unwrap_or_else(|_| real_path(folder))
}

/// Joins without asking the disk, and leaves no `.` or `..`.
pub(crate) fn join(folder: &Path, name: impl AsRef<Path>) -> PathBuf {
    let mut path = folder.to_owned();
    for component in name.as_ref().components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(path.pop()),
            _ => path.push(component),
        }
    }
    path
}

/// How a file in `folder` names `file`. Both are real paths.
pub(crate) fn name_from(folder: &Path, file: &Path) -> String {
    with_slashes(&pathdiff::diff_paths(file, folder).unwrap_or_else(|| file.to_owned()))
}

pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().trim_start_matches(r"\\?\").replace('\\', "/")
}

pub(crate) fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
