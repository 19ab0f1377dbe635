//! Every change that the interface can ask for. `Editor::apply` carries them out.

use std::path::PathBuf;

use mote_kernel::{KernelKind, Language};
use mote_stage::Camera;

use crate::command::Command;
use crate::document::{Edit, Selection};
use crate::files::loader::MissingFile;
use crate::files::preferences::{StagePreferences, Variation};
use crate::layout::Panel;
use crate::library::{AssetSource, Filter, ThumbnailKey};
use crate::preview_motion::PreviewMotion;
use crate::session::{Aim, FileField, KeyId};
use crate::stats::{EmitterId, TracedParticle};

pub enum Action {
    /// An edit, with the label of its undo step.
    Edit(String, Edit),
    /// Without a name, an optional field is left empty.
    SetFile(FileField, Option<String>),
    /// Gives the selected emitter a kernel.
    UseKernel(String, KernelKind),
    Paste(String),
    /// Puts a dropped file to its likeliest use.
    UseAsset(AssetSource),
    /// Adds an instance of an effect at this position.
    Place(AssetSource, [f64; 3]),
    /// Adds the emitters of another effect to this one.
    AddEmittersOf(AssetSource),
    Select(Option<usize>),
    SetSelection(Selection),
    SearchOutliner(String),
    /// Folds a group in the outliner, or unfolds it.
    FoldGroup(String),

    Run(Command),
    ShowPanel(Panel),
    Open(AssetSource),
    /// Opens a file or folder in the program that the system has for it.
    OpenExternally(PathBuf),
    Browse(FileField),
    NewKernel(Language, KernelKind),
    /// Starts a material kernel, for the field at this path.
    NewMaterial(Language, mote_effect::FieldPath),
    /// Lets a kernel that was held back run again.
    ReleaseKernel(PathBuf),

    ShowTab(u64),
    CloseTab(u64),
    CloseOtherTabs(u64),
    /// Gives a tab this position, from the left.
    MoveTab(u64, usize),
    /// Stops editing a tab's effect in its level.
    ShowAlone(u64),

    FilterLibrary(Filter),
    /// Has the library show rows, or else tiles.
    ListLibrary(bool),
    SelectAsset(AssetSource),
    ShowInLibrary(PathBuf),
    /// Asks for a file's or folder's new name.
    RenameFile(PathBuf),
    /// Moves a file or folder from the first path to the second.
    MoveFile(PathBuf, PathBuf),
    DuplicateFile(PathBuf),
    /// Makes a folder inside this one.
    NewFolder(PathBuf),
    Relink(MissingFile),

    /// Pauses at a time.
    Seek(f64),
    SetSpeed(f64),
    /// Moves the start (0) or the end (1) of the loop range.
    SetLoopBound(usize, f64),
    FireTrigger(String),
    /// Has each click in the viewport fire this trigger, or ends that.
    SetAim(Option<Aim>),
    /// Fires the aimed trigger.
    FireAt(mote_stage::SceneryHit),
    /// Replaces the triggers that have been fired.
    SetFiredTriggers(Vec<mote_playback::Trigger>),
    SelectKeys(Vec<KeyId>),
    /// Marks a particle in the table.
    TraceParticle(TracedParticle),

    SetCamera(Camera),
    SetSlice(mote_runtime::FluidSlice),
    SetMotion(PreviewMotion),
    SetStage(StagePreferences),
    ChoosePreviewLevel,
    ClearPreviewLevel,
    ToggleMute(String),
    ToggleSolo(String),
    /// Makes clicks in the viewport place this effect.
    StartPlacing(AssetSource),
    /// Like `StartPlacing`, with no complaint about a file that cannot be placed.
    ArmPlacing(AssetSource),
    StopPlacing,
    SetVariation(Variation),
    /// The outliner has opened the text box that the Rename command asked for.
    RenameStarted,

    Bake,
    CancelBake,
    SaveSheet,
    PlaySheet,

    Demand(Demand),
}

/// Something costly that a visible panel needs. The panel asks again in each frame, which does not
/// wake the editor for another.
pub enum Demand {
    /// The viewport's image, at this size in pixels.
    Viewport([u32; 2]),
    GpuTimings,
    ParticleTable(EmitterId),
    Thumbnail(ThumbnailKey),
}

impl Action {
    /// Whether a widget may send it in every frame of a drag. Any other action closes the open undo step.
    pub fn continues_gesture(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Edit(..)
                | SetFile(..)
                | UseKernel(..)
                | SetCamera(_)
                | Seek(_)
                | SelectKeys(_)
                | Demand(_)
        )
    }
}
