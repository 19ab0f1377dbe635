//! A field that a file can be chosen for.

use mote_effect::{FieldPath, FileKind};

/// A place in the document that names a file.
#[derive(Clone)]
pub struct FileField {
    pub path: FieldPath,
    pub label: String,
    pub kind: FileKind,
    /// A kernel's texture uniform holds its name inside a record.
    pub in_texture: bool,
}
