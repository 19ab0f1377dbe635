//! One spelling for each file.

use std::{
    io,
    path::{Path, PathBuf},
};

/// Takes the place of [`Path::canonicalize`], whose paths on Windows start with `\\?\`. Those would show in
/// messages, differ from the same file's absolute path, and be refused by other programs.
pub trait Canonical {
    /// The absolute path of an existing file, with every link followed.
    fn canonical(&self) -> io::Result<PathBuf>;
}

impl Canonical for Path {
    fn canonical(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}
