//! The dialogs that the editor can have open, and what is to follow each.

use mote_effect::Diagnostic;
use mote_project::MovePlan;

use crate::dialogs::backups::BackupList;
use crate::dialogs::new_kernel::NewKernel;
use crate::dialogs::palette::Palette;
use crate::dialogs::path::PathDialog;
use crate::dialogs::relink::Relink;
use crate::dialogs::rename::RenameFile;
use crate::files::loader::MissingFile;
use crate::files::recovery;
use crate::session::FileField;

/// A dialog that interrupts a save carries what is to follow the save.
pub enum Dialog {
    Palette(Palette),
    Path(PathDialog, PathUse),
    NewKernel(NewKernel),
    Backups(BackupList),
    Unsaved(AfterSave),
    Overwrite(Option<AfterSave>),
    SaveFailed(String, Option<AfterSave>),
    ChangedOutside,
    Unreadable(Diagnostic),
    Recover(Vec<recovery::RecoveryFile>),
    Rename(Box<RenameFile>),
    /// Asks whether to go on with a move that cannot update every file.
    MoveWarnings(Box<MovePlan>),
    Relink(Box<Relink>),
    /// Asks whether to copy the built-in effect of this name, in order to edit it.
    CopyBuiltIn(String),
}

/// What a chosen path is for.
pub enum PathUse {
    Open,
    Save(Option<AfterSave>),
    Asset(FileField),
    Level,
    Place,
    Sheet,
    Project,
    /// With whether to mend every file of the project.
    Relink(MissingFile, bool),
}

/// How a path is asked for.
#[derive(Clone, Copy)]
pub enum Picker {
    System,
    Typed,
}

/// What follows a save, or the choice not to save.
#[derive(Clone, Copy, PartialEq)]
pub enum AfterSave {
    CloseTab,
    /// Saves the other modified tabs, and then shows the tab with this id.
    SaveOthers(u64),
    /// Saves the other modified tabs, and then quits.
    Quit,
}
