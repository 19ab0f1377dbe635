//! The editor's dealings with the disk.

pub mod backups;
pub mod loader;
pub mod preferences;
pub mod recorder;
pub mod recovery;
pub mod watchdog;
pub mod watcher;

use std::path::{Path, PathBuf};

/// Where the editor keeps what it remembers of one user.
#[derive(Clone)]
pub struct UserFolders {
    pub settings: PathBuf,
    pub recovery: PathBuf,
    pub backups: PathBuf,
    pub thumbnails: PathBuf,
}

impl UserFolders {
    pub fn of_this_user() -> Self {
        match directories::ProjectDirs::from("", "", "mote") {
            Some(folders) => Self {
                settings: folders.config_dir().into(),
                recovery: folders.data_local_dir().join("recovery"),
                backups: folders.data_local_dir().join("backups"),
                thumbnails: folders.cache_dir().join("thumbnails"),
            },
            None => Self::inside(&std::env::temp_dir().join("mote")),
        }
    }

    pub fn inside(folder: &Path) -> Self {
        Self {
            settings: folder.to_owned(),
            recovery: folder.join("recovery"),
            backups: folder.join("backups"),
            thumbnails: folder.join("thumbnails"),
        }
    }
}
