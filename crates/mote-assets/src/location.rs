//! Where a named file is, and its bytes.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use mote_effect::{BUILT_IN_PREFIX, FileFinder, link_target_folder, refuse_lfs_pointer};

use crate::built_in;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Disk(PathBuf),
    /// With its prefix.
    BuiltIn(String),
}

impl Location {
    /// The file that a document in `folder` calls `name`, in the letter case that it has.
    /// If there is none, this is where it was expected.
    pub fn find(folder: &Path, name: &str, finder: &mut FileFinder) -> Self {
        if name.starts_with(BUILT_IN_PREFIX) {
            let lower = Some(name.to_lowercase()).filter(|it| built_in::bytes(it).is_some());
            Self::BuiltIn(lower.unwrap_or_else(|| name.to_owned()))
        } else {
            Self::Disk(finder.find(folder, name).unwrap_or_else(|| folder.join(name)))
        }
    }

    /// The file that this one calls `relative`: beside it, or else beside the file that it links to.
    /// The place where it is looked for first is added to `watched`.
    pub fn beside(
        &self,
        relative: &str,
        finder: &mut FileFinder,
        watched: &mut Vec<PathBuf>,
    ) -> Self {
        let path = match self {
            Self::Disk(path) => path,
            Self::BuiltIn(name) => return Self::BuiltIn(built_in::beside(name, relative)),
        };
        let folder = path.with_file_name("");
        watched.push(folder.join(relative));
        let found = finder.find(&folder, relative);
        let found = found.or_else(|| finder.find(&link_target_folder(path)?, relative));
        Self::Disk(found.unwrap_or_else(|| folder.join(relative)))
    }

    /// How messages name it.
    pub fn path(&self) -> &Path {
        match self {
            Self::Disk(path) => path,
            Self::BuiltIn(name) => Path::new(name),
        }
    }

    pub fn on_disk(&self) -> Option<PathBuf> {
        matches!(self, Self::Disk(_)).then(|| self.path().to_owned())
    }

    pub fn exists(&self) -> bool {
        match self {
            Self::Disk(path) => path.is_file(),
            Self::BuiltIn(name) => built_in::bytes(name).is_some(),
        }
    }

    /// A file of more than `max_bytes` is refused unread.
    pub fn read(&self, max_bytes: u64) -> io::Result<Cow<'static, [u8]>> {
        let path = match self {
            Self::Disk(path) => path,
            Self::BuiltIn(name) => {
                return built_in::bytes(name).map(Cow::from).ok_or(io::ErrorKind::NotFound.into());
            }
        };
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > max_bytes {
            return Err(io::Error::other(format!(
                "it is over the limit of {} MiB",
                max_bytes >> 20
            )));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
        refuse_lfs_pointer(&bytes)?;
        Ok(bytes.into())
    }
}

/// An explanation, if a name that was not found has several matches in other letter cases.
pub(crate) fn explain_case_ambiguity(
    finder: &mut FileFinder,
    folder: &Path,
    name: &str,
) -> Option<String> {
    let matches = finder.in_any_case(folder, name);
    let names: Vec<_> = matches.iter().map(|it| it.display().to_string()).collect();
    (names.len() > 1).then(|| format!("in another letter case it could be {}", names.join(" or ")))
}
