//! Reading text, and writing files so that a failure loses nothing.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use crate::{Diagnostic, Place};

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

/// Whether a save keeps what it replaces, at [`backup_path`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backup {
    Keep,
    Skip,
}

/// `fire.ron.bak` for `fire.ron`.
pub fn backup_path(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}

/// Replaces the file's content, so that whatever fails it is wholly old or wholly new.
pub fn save_atomically(path: &Path, bytes: &[u8], backup: Backup) -> io::Result<()> {
    if backup == Backup::Keep {
        match fs::read(path) {
            Ok(old) if old != bytes => save_atomically(&backup_path(path), &old, Backup::Skip)?,
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    write_atomically(path, |file| file.write_all(bytes))
}

/// Lets `write` fill a new file beside `path`, syncs it, and only then renames it over `path`.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    // Writing through a link keeps the link.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let old_permissions = fs::metadata(&target).ok().map(|metadata| metadata.permissions());
    if old_permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // `File::create_new` gives the usual permissions, where tempfile's own would be private.
    let mut builder = tempfile::Builder::new();
    let mut fresh =
        builder.prefix(".mote-").suffix(".tmp").make_in(folder, |name| File::create_new(name))?;
    write(fresh.as_file_mut())?;
    if let Some(permissions) = old_permissions {
        fresh.as_file().set_permissions(permissions)?;
    }
    fresh.as_file().sync_all()?;
    fresh.persist(&target)?;
    // The rename lasts through a power cut only once the folder is synced. Some systems cannot
    // sync a folder, and the file is whole either way.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
