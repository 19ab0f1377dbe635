//! Changes many files as one, with a rollback journal.
//!
//! 1. The journal, with each file's old and new bytes, is written and synced at the project's root.
//! 2. Each file is replaced, in its old place.
//! 3. The file or folder is renamed. That one step is the commit point.
//! 4. The journal is removed. For a relink, which renames nothing, this is the commit point.
//!
//! The mover holds the journal's lock throughout. The system frees it however the process ends, so
//! whoever gets the lock of a journal that still exists has found an interrupted move.

use std::{
    borrow::Cow,
    fmt,
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Component, Path, PathBuf},
};

use mote_effect::{remove_abandoned_files, save_atomically};
use same_file::Handle;
use serde::{Deserialize, Serialize};

use crate::{MoveError, paths::real_folder};

const JOURNAL: &str = ".mote-move";
/// Unity and Godot keep a file's identity and import settings in these, beside it.
const SIDECARS: [&str; 3] = ["meta", "import", "uid"];

#[derive(Clone)]
pub(crate) struct Rewrite {
    pub path: PathBuf,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// The journal's first line. Paths start from the root, and each file's old and new bytes follow the line.
#[derive(Serialize, Deserialize)]
struct Header {
    rename: Option<[PathBuf; 2]>,
    new_folders: Vec<PathBuf>,
    files: Vec<(PathBuf, usize, usize)>,
}

pub(crate) struct Transaction<'a> {
    root: &'a Path,
    rename: Option<[PathBuf; 2]>,
    /// The folders that the rename has to make, deepest first.
    new_folders: Vec<PathBuf>,
    rewrites: Cow<'a, [Rewrite]>,
}

/// What was done about an interrupted move.
#[derive(Debug)]
pub struct Recovered {
    /// Whether it had reached its commit point. If not, it has been rolled back.
    pub is_complete: bool,
    /// Files that something else has changed since, which were left as they are.
    pub skipped: Vec<PathBuf>,
}

impl fmt::Display for Recovered {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = if self.is_complete { "completed" } else { "undone" };
        write!(formatter, "An interrupted move has been {outcome}.")?;
        self.skipped.iter().try_for_each(|file| {
            write!(formatter, " {} has changed since, and was left as it is.", file.display())
        })
    }
}

/// Completes or rolls back an interrupted move in any project that holds `path`, which need not
/// exist. Waits for a move that is still running.
pub fn recover(path: &Path) -> Result<Option<Recovered>, MoveError> {
    let mut recovered = None;
    for root in real_folder(path).ancestors().filter(|it| it.join(JOURNAL).is_file()) {
        let journal = root.join(JOURNAL);
        let failed = |error| MoveError::Unfinished(journal.clone(), error);
        let mut file = match File::open(&journal) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            opened => opened.map_err(failed)?,
        };
        if !lock(&file, &journal) {
            continue;
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed)?;
        // Nothing is changed until the journal is whole.
        if let Some(transaction) = Transaction::read(root, &bytes) {
            recovered = Some(transaction.settle()?);
        }
        fs::remove_file(&journal).map_err(failed)?;
    }
    Ok(recovered)
}

/// Waits for the lock. Returns false if its last holder has removed the file.
fn lock(file: &File, path: &Path) -> bool {
    // On a file system without locks, a move is still safe against a kill.
    let _ = file.lock();
    match (file.try_clone().and_then(Handle::from_file), Handle::from_path(path)) {
        (Ok(locked), Ok(named)) => locked == named,
        _ => false,
    }
}

fn sync_folder(folder: &Path) {
    // Some systems cannot sync a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Whether there is an entry of just this spelling, even where letter case is ignored.
fn is_listed(path: &Path) -> bool {
    let entries = path.parent().and_then(|folder| folder.read_dir().ok());
    entries.into_iter().flatten().flatten().any(|it| Some(&*it.file_name()) == path.file_name())
}

impl<'a> Transaction<'a> {
    pub fn new(root: &'a Path, rename: Option<[PathBuf; 2]>, rewrites: &'a [Rewrite]) -> Self {
        let folders = rename.iter().flat_map(|[_, to]| to.ancestors().skip(1));
        let new_folders = folders.take_while(|it| !it.exists()).map(PathBuf::from).collect();
        Self { root, rename, new_folders, rewrites: rewrites.into() }
    }

    pub fn run(&self) -> Result<(), MoveError> {
        let journal = self.root.join(JOURNAL);
        let failed = |error| MoveError::Io(journal.clone(), error);
        let file = loop {
            recover(self.root)?;
            match File::create_new(&journal) {
                Ok(file) if lock(&file, &journal) => break file,
                Err(error) if !journal.is_file() => return Err(failed(error)),
                _ => {}
            }
        };
        let outcome = self.write(&file).map_err(failed).and_then(|()| self.change_files());
        if outcome.is_err() {
            self.roll_back()?;
        }
        fs::remove_file(&journal).map_err(|error| MoveError::Unfinished(journal.clone(), error))?;
        sync_folder(self.root);
        outcome
    }

    fn write(&self, file: &File) -> io::Result<()> {
        let relative = |path: &PathBuf| path.strip_prefix(self.root).unwrap_or(path).to_owned();
        let files = self.rewrites.iter().map(|it| (relative(&it.path), it.old.len(), it.new.len()));
        let header = Header {
            rename: self.rename.as_ref().map(|paths| paths.each_ref().map(relative)),
            new_folders: self.new_folders.iter().map(relative).collect(),
            files: files.collect(),
        };
        let mut out = BufWriter::new(file);
        serde_json::to_writer(&mut out, &header)?;
        out.write_all(b"\n")?;
        self.rewrites
            .iter()
            .flat_map(|it| [&it.old, &it.new])
            .try_for_each(|it| out.write_all(it))?;
        out.flush()?;
        file.sync_all()?;
        sync_folder(self.root);
        Ok(())
    }

    /// `None` for a journal that is cut short, or that names anything outside the project.
    fn read(root: &'a Path, bytes: &[u8]) -> Option<Self> {
        let (line, rest) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n')?);
        let (header, mut rest) = (serde_json::from_slice::<Header>(line).ok()?, &rest[1..]);
        let inside = |path: PathBuf| {
            let is_plain = path.components().all(|it| matches!(it, Component::Normal(_)));
            Some(root.join(path)).filter(|it| is_plain && crate::real_path(it).starts_with(root))
        };
        let rewrites = header.files.into_iter().map(|(path, old, new)| {
            let (old, new) = (rest.split_off(..old)?.to_vec(), rest.split_off(..new)?.to_vec());
            Some(Rewrite { path: inside(path)?, old, new })
        });
        let rewrites = rewrites.collect::<Option<Vec<_>>>()?.into();
        let rename = match header.rename {
            Some([from, to]) => Some([inside(from)?, inside(to)?]),
            None => None,
        };
        let new_folders = header.new_folders.into_iter().map(inside).collect::<Option<_>>()?;
        Some(Self { root, rename, new_folders, rewrites })
    }

    fn change_files(&self) -> Result<(), MoveError> {
        for Rewrite { path, old, new } in self.rewrites.iter() {
            let failed = |error| MoveError::Io(path.clone(), error);
            if fs::read(path).map_err(failed)? != *old {
                return Err(MoveError::Changed(path.clone()));
            }
            save_atomically(path, new).map_err(failed)?;
        }
        let Some([from, to]) = &self.rename else { return Ok(()) };
        if is_listed(to) {
            return Err(MoveError::Exists(to.clone()));
        }
        let made = to.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| mote_effect::rename(from, to))
            .map_err(|it| MoveError::Io(to.clone(), it))?;
        self.complete();
        Ok(())
    }

    fn settle(&self) -> Result<Recovered, MoveError> {
        if self.rename.as_ref().is_some_and(|[from, to]| !is_listed(from) && is_listed(to)) {
            self.complete();
            return Ok(Recovered { is_complete: true, skipped: Vec::new() });
        }
        Ok(Recovered { is_complete: false, skipped: self.roll_back()? })
    }

    /// What follows the commit point.
    fn complete(&self) {
        let Some(paths) = &self.rename else { return };
        for extension in SIDECARS {
            let [from, to] = paths.each_ref().map(|it| it.with_added_extension(extension));
            if from.is_file() && !is_listed(&to) {
                // The move stands without it, and the engine then writes another.
                let _ = mote_effect::rename(&from, &to);
            }
        }
        paths.iter().filter_map(|it| it.parent()).for_each(sync_folder);
    }

    /// Returns the files that hold neither their old bytes nor their new ones.
    fn roll_back(&self) -> Result<Vec<PathBuf>, MoveError> {
        let mut skipped = Vec::new();
        for Rewrite { path, old, new } in self.rewrites.iter() {
            match fs::read(path) {
                Ok(bytes) if bytes == *old => {}
                Ok(bytes) if bytes == *new => save_atomically(path, old)
                    .map_err(|error| MoveError::Unfinished(path.clone(), error))?,
                _ => skipped.push(path.clone()),
            }
        }
        let mut folders: Vec<_> = self.rewrites.iter().filter_map(|it| it.path.parent()).collect();
        folders.dedup();
        folders.into_iter().for_each(remove_abandoned_files);
        for folder in &self.new_folders {
            // This fails for one that was never made, or that is no longer empty.
            let _ = fs::remove_dir(folder);
        }
        Ok(skipped)
    }
}
