//! Reading text, and writing files so that a failure loses nothing.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use tempfile::TempPath;

use crate::{Canonical, Diagnostic, Place};

const TEMPORARY_PREFIX: &str = ".mote-";
const TEMPORARY_SUFFIX: &str = ".tmp";
const RANDOM_LETTERS: usize = 6;
/// How long a rename waits for another program to close the file.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// Reads a text file of at most `max_bytes`: UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String, Diagnostic> {
    let unreadable = |error| Diagnostic::error(path, format!("cannot read the file: {error}"));
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(unreadable)?;
    file.take(max_bytes + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > max_bytes {
        let limit = max_bytes as f64 / f64::from(1 << 20);
        return Err(Diagnostic::error(path, format!("the file is over the limit of {limit} MiB")));
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let message = format!("this is not {} text; save the file as UTF-8", encoding.name());
        return Err(Diagnostic::error(path, message).at(Place::at_byte(&text, offset)));
    }
    Ok(text.into_owned())
}

/// Replaces the file's content, so that whatever fails it is wholly old or wholly new.
pub fn save_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically(path, |file| file.write_all(bytes))
}

/// Lets `write` fill a new file beside `path`, syncs it, and only then renames it over `path`.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    StagedFile::write(path, write)?.commit()
}

/// A file's new content, complete on disk but not yet in its place. Dropping it changes nothing.
pub struct StagedFile {
    /// Locked while it is open, which tells [`remove_abandoned_files`] that it is in use.
    file: File,
    /// `None` where the system can keep a file without a name, so that a kill leaves nothing behind.
    name: Option<TempPath>,
    target: PathBuf,
    folder: PathBuf,
}

impl StagedFile {
    /// Lets `write` fill the file that is to replace `path`.
    pub fn write(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<Self> {
        // Writing through a link keeps the link.
        let target = path.canonical().or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().filter(|_| !target.is_dir());
        let folder = folder.ok_or(io::ErrorKind::IsADirectory)?.to_owned();
        let old_permissions = fs::metadata(&target).ok().map(|metadata| metadata.permissions());
        if old_permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let (mut file, name) = match unnamed::create(&folder) {
            Some(file) => (file, None),
            None => {
                // `File::create_new` gives the usual permissions, where tempfile's own would be private.
                let made = temporary_names().make_in(&folder, |name| File::create_new(name))?;
                let (file, name) = made.into_parts();
                (file, Some(name))
            }
        };
        // On a file system without locks, nothing is ever taken for abandoned either.
        let _ = file.try_lock();
        write(&mut file)?;
        if let Some(permissions) = old_permissions {
            file.set_permissions(permissions)?;
        }
        file.sync_all()?;
        Ok(Self { file, name, target, folder })
    }

    /// Puts the file in its place, in one step.
    pub fn commit(self) -> io::Result<()> {
        let Self { file, name, target, folder } = self;
        let mut name = match name {
            Some(name) => name,
            None => temporary_names()
                .make_in(&folder, |name| unnamed::link(&file, name))?
                .into_temp_path(),
        };
        rename(&name, &target)?;
        name.disable_cleanup(true);
        drop(file);
        // The rename lasts through a power cut only once the folder is synced. Some systems cannot
        // sync a folder, and the file is whole either way.
        let _ = File::open(&folder).and_then(|folder| folder.sync_all());
        // Once a folder, since a render writes thousands of frames to one.
        static CLEANED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        if CLEANED.lock().is_ok_and(|mut cleaned| cleaned.insert(folder.clone())) {
            remove_abandoned_files(&folder);
        }
        Ok(())
    }
}

/// [`fs::rename`], with patience. Windows refuses it while either file is open in another program, as a
/// new file is in a virus scanner or a game engine's importer.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let started = Instant::now();
    loop {
        let Err(error) = fs::rename(from, to) else { return Ok(()) };
        if !cfg!(windows)
            || !matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
        {
            return Err(error);
        }
        if started.elapsed() > LONGEST_WAIT {
            let message = format!("another program may have it open: {error}");
            return Err(io::Error::new(error.kind(), message));
        }
        thread::sleep(Duration::from_millis(20));
    }
}

fn temporary_names() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).rand_bytes(RANDOM_LETTERS).suffix(TEMPORARY_SUFFIX);
    builder
}

/// Removes the temporary files that a Mote killed in mid-write has left in `folder`.
pub fn remove_abandoned_files(folder: &Path) {
    let is_temporary = |name: &str| {
        let random =
            name.strip_prefix(TEMPORARY_PREFIX).and_then(|it| it.strip_suffix(TEMPORARY_SUFFIX));
        random.is_some_and(|it| {
            it.len() == RANDOM_LETTERS && it.bytes().all(|it| it.is_ascii_alphanumeric())
        })
    };
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_temporary)
            && let Ok(metadata) = entry.metadata()
            && metadata.is_file()
        {
            // A writer takes its lock just after it has made the file, and before the first byte.
            let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
            let was_locked = metadata.len() > 0 || age > Some(Duration::from_secs(10));
            if was_locked && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// Files that have no name until they are complete: Linux's `O_TMPFILE`.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::{fs::File, io, os::fd::AsRawFd, path::Path};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    const OPEN_FILES: &str = "/proc/self/fd";

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?;
        Path::new(OPEN_FILES).is_dir().then(|| file.into())
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let open = format!("{OPEN_FILES}/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, open, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::{fs::File, io, path::Path};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
