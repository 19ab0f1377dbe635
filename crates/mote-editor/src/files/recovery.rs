//! Autosave, and finding what an editor that died has left.
//!
//! A running editor has a record for each unsaved document and one for its suspect kernels, and holds
//! the lock of a file beside each.
//! The system frees the lock when the process ends, however it ends, so a free lock marks an abandoned record.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use mote_effect::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::document::{Document, UnsavedWork};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RecoveryRecord {
    /// The document as it would be saved, if it has unsaved changes.
    pub unsaved: Option<String>,
    pub folder: PathBuf,
    /// The document's file, and the text last seen in it.
    pub file: Option<(PathBuf, String)>,
    /// Changed kernels with which the GPU had yet to finish a step.
    pub on_trial: BTreeSet<PathBuf>,
    /// Kernels that were running in a frame that had stalled.
    #[serde(default)]
    pub stalled: BTreeSet<PathBuf>,
}

impl RecoveryRecord {
    pub fn of(work: UnsavedWork) -> Self {
        let unsaved = Some(work.text());
        let file = work.file.map(|(path, text)| (path, text.to_string()));
        Self { unsaved, folder: work.folder, file, ..Self::default() }
    }
}

/// One recovery record on disk, and the lock that marks it as in use.
pub struct RecoveryFile {
    path: PathBuf,
    _lock: File,
    pub record: RecoveryRecord,
}

impl RecoveryFile {
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self::claim(folder.join(format!("{}-{}.json", now.as_nanos(), std::process::id())))
    }

    fn claim(path: PathBuf) -> io::Result<Self> {
        let lock = File::options()
            .append(true)
            .create(true)
            .read(true)
            .open(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock, record: RecoveryRecord::default() })
    }

    /// The records of editors that did not close, newest last. One that cannot be read is left where it is.
    pub fn abandoned(folder: &Path) -> Vec<Self> {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let paths: BTreeSet<_> =
            paths.filter(|path| path.extension().is_some_and(|it| it == "json")).collect();
        let read = |path: PathBuf| {
            let file = Self::claim(path).ok()?;
            Some(Self { record: serde_json::from_slice(&fs::read(&file.path).ok()?).ok()?, ..file })
        };
        paths.into_iter().filter_map(read).collect()
    }

    pub fn write(&mut self, record: RecoveryRecord) -> io::Result<()> {
        if record != self.record {
            mote_effect::save_atomically(&self.path, &serde_json::to_vec(&record)?)?;
            self.record = record;
        }
        Ok(())
    }

    pub fn age(&self) -> Option<Duration> {
        self.path.metadata().ok()?.modified().ok()?.elapsed().ok()
    }

    pub fn document(&self) -> Result<Document, Diagnostic> {
        let read = mote_effect::Document::parse(
            &self.path,
            self.record.unsaved.clone().unwrap_or_default(),
        )?;
        Ok(Document::recovered(&read, self.record.folder.clone(), self.record.file.clone()))
    }

    /// Deletes the record. Dropping a `RecoveryFile` keeps it on disk, as a crash does.
    pub fn discard(self) {
        for path in [self.path.clone(), self.path.with_extension("lock")] {
            if let Err(error) = fs::remove_file(&path)
                && error.kind() != io::ErrorKind::NotFound
            {
                tracing::warn!("cannot remove {}: {error}", path.display());
            }
        }
    }
}
