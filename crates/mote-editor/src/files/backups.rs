//! The versions that saves have replaced. They are kept in the user's data folder, where no commit picks them up.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use mote_effect::Canonical;

/// A file keeps this many of its latest backups, and before those the last of each of `KEPT_DAYS` days.
const KEPT_LATEST: usize = 20;
const KEPT_DAYS: usize = 10;

/// What a file holds, just before a save replaces it.
pub struct Version {
    bytes: Vec<u8>,
    saved: SystemTime,
}

impl Version {
    /// `None` if there is no such file.
    pub fn on_disk(file: &Path) -> io::Result<Option<Self>> {
        if !file.is_file() {
            return Ok(None);
        }
        Ok(Some(Self { bytes: fs::read(file)?, saved: file.metadata()?.modified()? }))
    }
}

pub struct Backup {
    pub path: PathBuf,
    /// When this version was first written, not when it was replaced.
    pub saved: SystemTime,
    /// Counts up with each backup of the file, whatever the clock does.
    number: u64,
}

/// The backups of one file.
pub struct Backups {
    file: PathBuf,
    folder: PathBuf,
}

impl Backups {
    /// `root` holds a folder for each file, named by the file's name and a hash of its real path.
    pub fn of(file: &Path, root: &Path) -> Self {
        let file = file.canonical().unwrap_or_else(|_| file.to_owned());
        // FNV-1a, since the standard library's hash may change with a release.
        let bytes = file.as_os_str().as_encoded_bytes().iter();
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        let name: String = crate::paths::name_of(&file).chars().take(40).collect();
        Self { folder: root.join(format!("{name}-{hash:016x}")), file }
    }

    /// Has the backups of a file, or of the files in a folder, follow it to its new path.
    pub fn follow_move(from: &Path, to: &Path, root: &Path) {
        let inner = mote_project::scan(to).files.into_iter();
        let inner = inner.filter_map(|new| Some((from.join(new.strip_prefix(to).ok()?), new)));
        for (old, new) in inner.chain([(from.to_owned(), to.to_owned())]) {
            // Most files have none.
            fs::rename(Self::of(&old, root).folder, Self::of(&new, root).folder).ok();
        }
    }

    /// Newest first.
    pub fn list(&self) -> Vec<Backup> {
        let backup = |entry: fs::DirEntry| {
            let number = entry.file_name().to_str()?.strip_suffix(".ron")?.parse().ok()?;
            Some(Backup {
                path: entry.path(),
                saved: entry.metadata().ok()?.modified().ok()?,
                number,
            })
        };
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let mut backups: Vec<_> = entries.filter_map(backup).collect();
        backups.sort_by_key(|backup| std::cmp::Reverse(backup.number));
        backups
    }

    /// Keeps the version that a save has just replaced, unless the save changed nothing.
    pub fn keep(&self, replaced: &Version) -> io::Result<()> {
        if fs::read(&self.file).is_ok_and(|bytes| bytes == replaced.bytes) {
            return Ok(());
        }
        fs::create_dir_all(&self.folder)?;
        let number = self.list().first().map_or(1, |latest| latest.number.saturating_add(1));
        mote_effect::write_atomically(&self.folder.join(format!("{number}.ron")), |file| {
            file.write_all(&replaced.bytes)?;
            file.set_modified(replaced.saved)
        })?;
        let mut days = BTreeSet::new();
        for backup in self.list().into_iter().skip(KEPT_LATEST) {
            let since_epoch =
                backup.saved.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            if days.len() == KEPT_DAYS || !days.insert(since_epoch.as_secs() / 86_400) {
                // One that cannot be removed now is tried again at the next save.
                fs::remove_file(backup.path).ok();
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_busy_day_does_not_push_out_the_days_before_it() {
        let root = tempfile::tempdir().unwrap();
        let backups = Backups::of(&root.path().join("fire.ron"), root.path());
        // Two saves on each of twelve days, then thirty on the next.
        let days = (0..24).map(|save| save / 2).chain([12; 30]);
        for (save, day) in (0u8..).zip(days) {
            let saved = SystemTime::UNIX_EPOCH + Duration::from_secs((20_000 + day) * 86_400);
            backups.keep(&Version { bytes: vec![save], saved }).unwrap();
        }
        let kept: Vec<_> = backups.list().iter().map(|it| fs::read(&it.path).unwrap()[0]).collect();
        let expected: Vec<u8> = (33..54).rev().chain((7..24).rev().step_by(2)).collect();
        assert_eq!(kept, expected);
    }
}
