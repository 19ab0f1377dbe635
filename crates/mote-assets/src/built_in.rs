//! The files under `effects/`, which are compiled into Mote and named `builtin:` and their path.

use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};
use mote_effect::{BUILT_IN_PREFIX, Diagnostic, Document, FileKind};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../effects");

/// Every built-in file of a kind, in order, as a document names it.
pub fn names(kind: FileKind) -> Vec<String> {
    let (mut folders, mut names) = (vec![&FILES], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in folder.entries() {
            match entry {
                DirEntry::Dir(inner) => folders.push(inner),
                DirEntry::File(file) if kind.is_of(file.path()) => {
                    let path = file.path().to_string_lossy().replace('\\', "/");
                    names.push(format!("{BUILT_IN_PREFIX}{path}"));
                }
                DirEntry::File(_) => {}
            }
        }
    }
    names.sort();
    names
}

pub(crate) fn bytes(name: &str) -> Option<&'static [u8]> {
    Some(FILES.get_file(name.strip_prefix(BUILT_IN_PREFIX)?)?.contents())
}

/// A built-in effect or scene. The files that it names are built in too, so it can be saved anywhere.
pub fn document(name: &str) -> Result<Document, Diagnostic> {
    let bytes = bytes(name).ok_or_else(|| Diagnostic::error(name, not_found(FileKind::Effect)))?;
    let mut document = Document::parse(Path::new(name), String::from_utf8_lossy(bytes).into())?;
    document.content = document.content.with_files_renamed(|reference| {
        let is_beside = reference.kind != FileKind::Kernel
            && !reference.name.is_empty()
            && !reference.name.starts_with(BUILT_IN_PREFIX);
        is_beside.then(|| beside(name, &reference.name))
    });
    Ok(document)
}

pub(crate) fn not_found(kind: FileKind) -> String {
    format!("there is no such built-in file; there are: {}", names(kind).join(", "))
}

/// The name of the built-in file that `relative` leads to from the one called `name`.
pub(crate) fn beside(name: &str, relative: &str) -> String {
    let mut parts: Vec<_> = name.trim_start_matches(BUILT_IN_PREFIX).split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{BUILT_IN_PREFIX}{}", parts.join("/"))
}
