//! Why a move or a relink was not made.

use std::{io, path::PathBuf};

/// After any of these but [`MoveError::Unfinished`], every file is as it was.
#[derive(Debug, thiserror::Error)]
pub enum MoveError {
    #[error("{} does not exist", .0.display())]
    Missing(PathBuf),
    #[error("{} already exists", .0.display())]
    Exists(PathBuf),
    #[error("{} is not inside the project, which is {}", .path.display(), .root.display())]
    Outside { path: PathBuf, root: PathBuf },
    #[error("a folder cannot move into itself")]
    IntoItself,
    #[error("{} has to keep its extension, which tells its format", .0.display())]
    Extension(PathBuf),
    #[error("{} is not the same kind of file as the one that is missing", .0.display())]
    OtherKind(PathBuf),
    #[error("{0:?} cannot be a name in a project: {1}")]
    Name(String, &'static str),
    #[error("{} is a relative symbolic link, which would break in another folder", .0.display())]
    Link(PathBuf),
    #[error("the project has over {0} files and folders; choose a smaller folder as the project")]
    TooLarge(usize),
    #[error("these files have to change, but are read-only: {}", list(.0))]
    ReadOnly(Vec<PathBuf>),
    #[error("another program has just changed {}", .0.display())]
    Changed(PathBuf),
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, #[source] io::Error),
    #[error("an interrupted move cannot be undone until this is put right: {}: {}", .0.display(), .1)]
    Unfinished(PathBuf, #[source] io::Error),
}

fn list(files: &[PathBuf]) -> String {
    files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ")
}
