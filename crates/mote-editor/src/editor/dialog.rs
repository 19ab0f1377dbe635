//! The dialogs that the editor can have open, and what is to follow each.

use mote_effect::{Content, Diagnostic};

use crate::dialogs::backups::BackupList;
use crate::dialogs::new_kernel::NewKernel;
use crate::dialogs::palette::Palette;
use crate::dialogs::path::PathDialog;
use crate::files::recovery;
use crate::library::AssetSource;
use crate::session::FileField;

/// A dialog that interrupts a save carries what is to follow the save.
pub enum Dialog {
    Palette(Palette),
    Path(PathDialog, PathUse),
    NewKernel(NewKernel),
    Backups(BackupList),
    Unsaved(AfterClose),
    Overwrite(Option<AfterClose>),
    SaveFailed(String, Option<AfterClose>),
    ChangedOutside,
    Unreadable(Diagnostic),
    Recover(recovery::RecoveryFile),
}

/// What a chosen path is for.
pub enum PathUse {
    Open,
    Save(Option<AfterClose>),
    Asset(FileField),
    Level,
    Place,
    Sheet,
}

/// How a path is asked for.
#[derive(Clone, Copy)]
pub enum Picker {
    System,
    Typed,
}

/// What takes the place of the open document.
#[derive(Clone)]
pub enum AfterClose {
    New(Content),
    Choose(Picker),
    Open(AssetSource),
    Quit,
}
