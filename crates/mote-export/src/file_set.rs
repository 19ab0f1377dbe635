//! Replaces several files together, or none of them.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use mote_effect::StagedFile;

use crate::ExportError;

/// New contents that are complete on disk, but not yet in place. Dropping it changes nothing.
#[derive(Default)]
pub struct FileSet(Vec<Replacement>);

struct Replacement {
    path: PathBuf,
    new: StagedFile,
    /// A copy of what it replaces, to put back if a later file fails.
    old: Option<StagedFile>,
}

impl FileSet {
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), ExportError> {
        let stage = || {
            let new = StagedFile::write(path, |file| file.write_all(bytes))?;
            let copy = |file: &mut File| io::copy(&mut File::open(path)?, file).map(drop);
            let old = path.exists().then(|| StagedFile::write(path, copy)).transpose()?;
            Ok(Replacement { path: path.into(), new, old })
        };
        self.0.push(stage().map_err(|cause: io::Error| ExportError::write(path, cause))?);
        Ok(())
    }

    /// Puts all the files in place, and gives their paths.
    pub fn commit(self) -> Result<Vec<PathBuf>, ExportError> {
        let mut replaced: Vec<(PathBuf, Option<StagedFile>)> = Vec::new();
        for Replacement { path, new, old } in self.0 {
            if let Err(cause) = new.commit() {
                for (path, old) in replaced {
                    if let Err(error) =
                        old.map_or_else(|| fs::remove_file(&path), StagedFile::commit)
                    {
                        tracing::error!("{} could not be put back: {error}", path.display());
                    }
                }
                return Err(ExportError::write(&path, cause));
            }
            replaced.push((path, old));
        }
        Ok(replaced.into_iter().map(|(path, _)| path).collect())
    }
}

#[test]
fn a_set_that_fails_on_its_last_file_leaves_the_others_as_they_were() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
    fs::write(&old, "before")?;
    let mut set = FileSet::default();
    for path in [&old, &new, &blocked] {
        set.add(path, b"after").map_err(io::Error::other)?;
    }
    fs::create_dir(&blocked)?;
    assert!(set.commit().is_err_and(|error| error.to_string().contains("blocked")));
    assert_eq!(fs::read_to_string(&old)?, "before");
    assert_eq!(folder.path().read_dir()?.count(), 2);
    Ok(())
}
