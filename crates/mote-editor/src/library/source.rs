//! Where an effect, texture or model comes from.

use std::path::{Path, PathBuf};

use mote_assets::built_in;
use mote_effect::{Diagnostic, FileKind, relative_path};

use crate::document::Document;

/// What plays when the editor is given no file.
const WELCOME: &str = "builtin:campfire.ron";

/// A file on disk, or one that is built into Mote.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AssetSource {
    File(PathBuf),
    /// With its prefix.
    BuiltIn(String),
}

impl AssetSource {
    /// What a document in `folder` means by `name`.
    pub fn named(folder: &Path, name: &str) -> Self {
        if name.starts_with(mote_effect::BUILT_IN_PREFIX) {
            Self::BuiltIn(name.to_owned())
        } else {
            Self::File(folder.join(name))
        }
    }

    pub fn welcome() -> Self {
        Self::BuiltIn(WELCOME.to_owned())
    }

    /// For a built-in file, its name.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::BuiltIn(name) => Path::new(name),
        }
    }

    /// `Muzzle flash` for `effects/muzzle_flash.ron`.
    pub fn name(&self) -> String {
        crate::widgets::title(crate::paths::stem_of(&self.path().to_string_lossy()))
    }

    /// How a document in `folder` names it.
    pub fn reference(&self, folder: &Path) -> String {
        match self {
            Self::File(path) => relative_path(path, folder),
            Self::BuiltIn(name) => name.clone(),
        }
    }

    /// Says why not, if a scene cannot have an instance of it.
    pub fn check_placeable(&self) -> Result<(), String> {
        match self.open(Path::new("")).map_err(|error| error.to_string())?.effect() {
            Some(_) => Ok(()),
            None => Err(format!("{} is a scene, and only an effect can be placed", self.name())),
        }
    }

    /// A built-in one opens untitled, in `folder`.
    pub fn open(&self, folder: &Path) -> Result<Document, Diagnostic> {
        match self {
            Self::File(path) => Document::open(path),
            Self::BuiltIn(name) => {
                let mut document =
                    Document::untitled(built_in::document(name)?.content, folder.to_owned());
                document.title = crate::paths::stem_of(name).to_owned();
                Ok(document)
            }
        }
    }
}

/// Identifies the file that a thumbnail shows.
pub type ThumbnailKey = (FileKind, AssetSource);
