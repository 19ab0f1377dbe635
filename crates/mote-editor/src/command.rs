//! Everything that the user can ask for by name. Menus, buttons, shortcuts and the palette all read this list.

use egui::{Event, Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);
const CTRL_ALT: Modifiers = CTRL.plus(ALT);
/// Control even on a Mac, where the system takes Cmd+Tab.
const CONTROL: Modifiers = Modifiers::CTRL;
const CONTROL_SHIFT: Modifiers = CONTROL.plus(SHIFT);

macro_rules! commands {
    ($($name:ident: $label:literal, $icon:ident, [$($modifiers:ident $key:ident),*], $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command {
            $($name),*
        }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label),* }
            }

            pub fn icon(self) -> Icon {
                match self { $(Self::$name => Icon::$icon),* }
            }

            pub fn help(self) -> &'static str {
                match self { $(Self::$name => $help),* }
            }

            /// The first is the one that menus show.
            pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self { $(Self::$name => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] }),* }
            }
        }
    };
}

commands! {
    New: "New Effect", FilePlus, [CTRL N], "Start an effect with one emitter.";
    NewScene: "New Scene", Map, [CTRL_SHIFT N], "Start a scene, to place effects in a level.";
    Open: "Open…", FolderOpen, [CTRL O], "Choose an effect or a scene with the system's dialog.";
    OpenPath: "Open by Path…", Keyboard, [CTRL_ALT O], "Type the path of an effect or a scene.";
    OpenProject: "Open Project Folder…", FolderRoot, [], "Choose the folder that the library lists, and in which renames are followed.";
    Save: "Save", Save, [CTRL S], "Write the document to its file.";
    SaveAs: "Save As…", SaveAll, [CTRL_SHIFT S], "Save under another name. Files that it uses stay linked.";
    SaveToPath: "Save to Path…", Keyboard, [CTRL_ALT S], "Type the path to save under.";
    SaveAll: "Save All", SaveAll, [], "Save every open document that has changes.";
    RenameFile: "Rename or Move File…", FolderInput, [], "Give the document's file another name or folder, and update all that names it.";
    RestoreBackup: "Restore Backup…", ArchiveRestore, [], "Go back to a version that a save replaced.";
    ExportFlipbook: "Export Flipbook…", Film, [CTRL B], "Bake the effect into a sheet that any engine can play.";
    NewWgslKernel: "New WGSL Kernel…", FileCode, [], "Write a commented kernel and open it in your text editor.";
    NewHlslKernel: "New HLSL Kernel…", FileCode, [], "Write a commented kernel and open it in your text editor.";
    NewWgslMaterial: "New WGSL Material…", Palette, [], "Write a commented pixel shader and open it in your text editor.";
    NewHlslMaterial: "New HLSL Material…", Palette, [], "Write a commented pixel shader and open it in your text editor.";
    CloseTab: "Close Tab", X, [CTRL W], "Close the document in front.";
    Quit: "Quit", LogOut, [CTRL Q], "Close the editor.";

    Undo: "Undo", Undo2, [CTRL Z], "Take back the last edit.";
    Redo: "Redo", Redo2, [CTRL Y, CTRL_SHIFT Z], "Make the undone edit again.";
    AddEmitter: "Add Emitter", Plus, [SHIFT A], "Add an emitter to the effect.";
    AddSprite: "Add Sprite Emitter", Sun, [], "Add one still particle that fades, for a flash or a glow.";
    AddMesh: "Add Mesh Emitter", Shapes, [], "Add one still particle that is drawn as a ring, crescent, dome or other generated mesh.";
    AddDecal: "Add Decal Emitter", Stamp, [], "Add one still particle that is projected onto the level.";
    AddBeam: "Add Beam Emitter", Cable, [], "Add a forking beam between two points.";
    AddPath: "Add Path Emitter", Spline, [], "Add a stream of particles that follows a curve.";
    AddSmoke: "Add Smoke Fluid", Cloud, [], "Add a simulated plume of smoke, with the emitter that feeds it.";
    AddFire: "Add Fire Fluid", Flame, [], "Add a simulated fire, with the emitter that fuels it.";
    AddFireball: "Add Fireball Fluid", Bomb, [], "Add a simulated explosion, with the burst that fuels it.";
    AddFog: "Add Fog Fluid", CloudFog, [], "Add simulated heavy fog that spreads over the floor, with its emitter.";
    PlaceEffect: "Place Effect…", MapPin, [], "Choose an effect's file, then click in the viewport to place it.";
    Duplicate: "Duplicate", CopyPlus, [CTRL D], "Add a copy of the selection.";
    Rename: "Rename", Pencil, [PLAIN F2], "Rename the selection. Its particles stay the same.";
    Delete: "Delete", Trash2, [PLAIN Delete], "Remove the selection.";
    Cut: "Cut", Scissors, [CTRL X], "Move the selection to the clipboard.";
    Copy: "Copy", Copy, [CTRL C], "Put the selection on the clipboard.";
    Paste: "Paste", ClipboardPaste, [CTRL V], "Add the emitters or instances on the clipboard.";
    SelectPrevious: "Select Previous", ChevronUp, [PLAIN ArrowUp], "Select the one above.";
    SelectNext: "Select Next", ChevronDown, [PLAIN ArrowDown], "Select the one below.";
    SelectAll: "Select All", ListChecks, [CTRL A], "Select all that the outliner lists, except what is hidden.";
    SelectNone: "Select None", SquareDashed, [ALT A, CTRL_SHIFT A], "Select nothing, and show the document's own settings.";
    InvertSelection: "Invert Selection", Contrast, [CTRL I], "Select what is not selected.";
    SelectSameEffect: "Select Same Effect", Copy, [SHIFT S], "Select every instance of the selected effects.";
    Group: "Group", FolderPlus, [CTRL G], "Put the selected instances in a new group.";
    Ungroup: "Ungroup", FolderMinus, [CTRL_SHIFT G], "Take the selected instances out of their groups.";
    Hide: "Hide", EyeOff, [PLAIN H], "Leave the selected instances out of the viewport. A game still plays them.";
    HideOthers: "Hide Others", ScanEye, [SHIFT H], "Show only the selected instances.";
    ShowAll: "Show All", Eye, [ALT H], "Show every hidden instance.";
    Lock: "Lock", Lock, [CTRL L], "Keep the selected instances from being picked, dragged or deleted.";
    UnlockAll: "Unlock All", LockOpen, [], "Unlock every instance.";
    DropToLevel: "Drop to Level", ArrowDownToLine, [PLAIN End], "Stand each selected instance on the surface below it.";
    MoveUp: "Move Up", ArrowUp, [ALT ArrowUp], "Move the selection up the list.";
    MoveDown: "Move Down", ArrowDown, [ALT ArrowDown], "Move the selection down the list.";
    Mute: "Mute", EyeOff, [PLAIN M], "Hide the selected emitters in the viewport. The file is not changed.";
    Solo: "Solo", Headphones, [SHIFT M], "Show only the selected emitters. The file is not changed.";

    PlayPause: "Play or Pause", Play, [PLAIN Space], "Run or stop the clock.";
    Restart: "Restart", SkipBack, [PLAIN Home], "Go back to the start, and forget the triggers that you have fired.";
    StepBack: "Step Back", StepBack, [PLAIN ArrowLeft], "Pause, one step earlier.";
    StepForward: "Step Forward", StepForward, [PLAIN ArrowRight], "Pause, one step later.";
    Fire: "Fire Triggers", Zap, [PLAIN T], "Fire every trigger of the effect, or of the selected instances.";
    FireByClick: "Fire by Click", Crosshair, [SHIFT T], "Have each click on the level or a collider fire a trigger there.";
    KeepTriggers: "Keep Fired Triggers", Pin, [], "Write the triggers that you have fired into the scene, which then fires them itself.";
    ClearTriggers: "Clear Fired Triggers", Eraser, [], "Forget the triggers that you have fired, as Restart does.";
    AddKeyframe: "Add Keyframe", DiamondPlus, [PLAIN K], "Key the selection's position, rotation or scale at the playhead, whichever the gizmo shows.";
    PreviousKeyframe: "Previous Keyframe", ChevronFirst, [PLAIN Comma], "Pause at the keyframe before the playhead.";
    NextKeyframe: "Next Keyframe", ChevronLast, [PLAIN Period], "Pause at the keyframe after the playhead.";
    Slower: "Slower", Rewind, [PLAIN OpenBracket], "Halve the speed.";
    Faster: "Faster", FastForward, [PLAIN CloseBracket], "Double the speed.";
    Loop: "Loop", Repeat, [PLAIN L], "Play again when the effect, or the loop range, ends.";
    LoopFromHere: "Start Loop Here", ArrowLeftToLine, [PLAIN I], "Start the loop range at the playhead.";
    LoopToHere: "End Loop Here", ArrowRightToLine, [PLAIN O], "End the loop range at the playhead.";
    ClearLoopRange: "Clear Loop Range", X, [], "Play the whole effect again.";

    MoveTool: "Move", Move3d, [PLAIN W], "Drag the selection along an axis or a plane. Ctrl snaps.";
    RotateTool: "Rotate", Rotate3d, [PLAIN E], "Turn the selection. Ctrl snaps.";
    ScaleTool: "Scale", Scale3d, [PLAIN R], "Resize the selection. Ctrl snaps.";
    BoxSelect: "Box Select", SquareDashedMousePointer, [PLAIN B], "A drag selects what is in its box. Shift adds, Ctrl removes, and Alt orbits.";
    OwnPivots: "Individual Origins", CircleDot, [PLAIN Z], "Turn and resize each selected item where it stands, and not about their centre.";
    Snap: "Snap", Magnet, [], "Snap without holding Ctrl: 0.25 m, 15° and 10%.";
    Gizmos: "Gizmos", Axis3d, [PLAIN G], "Show the gizmo, shapes and handles.";
    Colliders: "Colliders", Box, [SHIFT C], "Outline the colliders that are not stand-ins.";
    Grid: "Grid", Grid3x3, [SHIFT G], "Show the ground's grid, in metres.";
    Slices: "Fluid Slices", ScanLine, [], "Show each fluid's smoke, heat, fuel, flame or velocity on a plane through its box.";
    Overdraw: "Overdraw", Layers, [SHIFT O], "Colour each pixel by how many particles cover it.";
    Wireframe: "Wireframe", Triangle, [SHIFT W], "Show the particles' edges.";
    Frame: "Frame", Focus, [PLAIN F], "Fit the particles, or the selected instances, in the viewport.";
    ViewFront: "Front View", Video, [PLAIN Num1], "Look along −Z.";
    ViewSide: "Side View", Video, [PLAIN Num3], "Look along −X.";
    ViewTop: "Top View", Video, [PLAIN Num7], "Look straight down.";
    ViewDefault: "Default View", Video, [PLAIN Num5], "Look from a little above and to the side.";

    DesignerView: "Designer View", SlidersVertical, [CTRL E], "Show only the exposed parameters, and the bursts and rates.";
    EditInPlace: "Edit Effect in Place", SquarePen, [PLAIN P], "Edit the selected instance's effect where it stands in the scene, or go back to the scene.";
    NextTab: "Next Tab", ChevronRight, [CONTROL Tab, CTRL PageDown], "Show the document to the right.";
    PreviousTab: "Previous Tab", ChevronLeft, [CONTROL_SHIFT Tab, CTRL PageUp], "Show the document to the left.";
    Palette: "Command Palette…", Search, [CTRL K, CTRL_SHIFT P], "Find any command by its name.";
    ResetLayout: "Reset Layout", LayoutDashboard, [], "Put every panel back in its first place.";
}

impl Command {
    pub fn shortcut_text(self, ctx: &egui::Context) -> String {
        self.shortcuts().first().map(|shortcut| ctx.format_shortcut(shortcut)).unwrap_or_default()
    }

    /// The commands whose keys went down this frame and that no widget has consumed.
    pub fn pressed(input: &egui::InputState) -> Vec<Self> {
        let command = |event: &Event| match *event {
            Event::Key { key, modifiers, pressed: true, repeat, .. } => {
                Self::ALL.iter().copied().find(|command| {
                    let matches = |it: &KeyboardShortcut| {
                        it.logical_key == key && modifiers.matches_exact(it.modifiers)
                    };
                    command.shortcuts().iter().any(matches) && (!repeat || command.repeats())
                })
            }
            Event::Cut => Some(Self::Cut),
            Event::Copy => Some(Self::Copy),
            _ => None,
        };
        input.events.iter().filter_map(command).collect()
    }

    fn repeats(self) -> bool {
        use Command::*;
        matches!(
            self,
            Undo | Redo | StepBack | StepForward | SelectPrevious | SelectNext | MoveUp | MoveDown
        )
    }

    /// Whether its shortcut also works while a text box has the keyboard.
    pub fn works_while_typing(self) -> bool {
        use Command::*;
        matches!(
            self,
            New | NewScene
                | Open
                | OpenPath
                | Save
                | SaveAs
                | SaveToPath
                | Quit
                | Palette
                | CloseTab
                | NextTab
                | PreviousTab
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Command;

    #[test]
    fn no_two_commands_share_a_shortcut_or_a_label() {
        for (index, first) in Command::ALL.iter().enumerate() {
            for second in &Command::ALL[..index] {
                assert_ne!(first.label(), second.label());
                assert!(
                    first.shortcuts().iter().all(|it| !second.shortcuts().contains(it)),
                    "{first:?}, {second:?}"
                );
            }
        }
    }
}
