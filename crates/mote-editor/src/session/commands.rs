//! Which named commands are enabled, and which are switched on.

use super::Session;
use super::viewport::Tool;
use super::visibility::NameSet;
use crate::command::Command;

impl Session {
    /// The command that adds an item to this kind of document.
    pub fn add_command(&self) -> Command {
        if self.tab.document.scene().is_some() { Command::PlaceEffect } else { Command::AddEmitter }
    }

    /// Whether the command can do anything now.
    pub fn allows(&self, command: Command) -> bool {
        use Command::*;
        let document = &self.tab.document;
        let (selected, instances) = (document.selected_index(), document.instances());
        match command {
            AddEmitter | Duplicate | Rename | Delete | Cut | Paste | MoveUp | MoveDown
            | NewWgslKernel | NewHlslKernel | NewWgslMaterial | NewHlslMaterial | MoveTool
            | RotateTool | ScaleTool | Snap | Gizmos | BoxSelect | OwnPivots | AddKeyframe
                if self.locks_emitters() =>
            {
                false
            }
            Undo => self.tab.document.undo_label().is_some(),
            Redo => self.tab.document.redo_label().is_some(),
            Duplicate | Rename | Copy | SelectPrevious | SelectNone => selected.is_some(),
            Delete if self.tab.selected_keys().next().is_some() => true,
            Delete | Cut | AddKeyframe => document.unlocked_selection().next().is_some(),
            SelectAll | InvertSelection => document.item_count() > 0,
            SelectSameEffect | Group | Hide | HideOthers | Lock => {
                document.selected_instance().is_some()
            }
            Ungroup => document.selected_instances().any(|(_, it)| !it.group.is_empty()),
            DropToLevel => document.selected_instances().any(|(_, it)| !it.locked),
            ShowAll => instances.iter().any(|it| it.hidden),
            UnlockAll => instances.iter().any(|it| it.locked),
            Mute | Solo => selected.is_some() && document.effect().is_some(),
            Slices => self.tab.has_fluids(),
            AddEmitter | PlaceEffect => command == self.add_command(),
            AddSprite | AddMesh | AddDecal | AddBeam | AddPath => self.allows(AddEmitter),
            AddSmoke | AddFire | AddFireball | AddFog => self.allows(AddEmitter),
            Fire | FireByClick => !self.tab.trigger_names().is_empty(),
            ClearTriggers => !self.tab.playback.triggers.is_empty(),
            KeepTriggers => document.scene().is_some() && self.allows(ClearTriggers),
            PreviousKeyframe | NextKeyframe => {
                self.tab.neighboring_key(command == NextKeyframe).is_some()
            }
            MoveUp | MoveDown => document.step_in_list(command == MoveDown).is_some(),
            SelectNext => self.tab.derived.outline.next(selected).is_some(),
            SaveAll => self.modified_tabs().next().is_some(),
            RenameFile => self.tab.document.path().is_some_and(|it| it.exists()),
            EditInPlace => {
                self.level().is_some() || self.tab.document.selected_instance().is_some()
            }
            Grid => self.level().is_none(),
            NextTab | PreviousTab => self.tabs().nth(1).is_some(),
            ClearLoopRange => self.tab.playback.range.is_some(),
            _ => true,
        }
    }

    /// The state of a command that is a switch.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        let selected_in = |names: &NameSet| {
            let document = &self.tab.document;
            document.selected_index().is_some_and(|it| names.contains(document.item_name(it)))
        };
        let all_selected = |test: fn(&mote_effect::Instance) -> bool| {
            let mut selected = self.tab.document.selected_instances().peekable();
            selected.peek().is_some() && selected.all(|(_, it)| test(it))
        };
        Some(match command {
            Command::Loop => self.tab.playback.looping,
            Command::FireByClick => self.tab.view.aim.is_some(),
            Command::Mute => selected_in(&self.tab.view.visibility.muted),
            Command::Solo => selected_in(&self.tab.view.visibility.soloed),
            Command::Hide => all_selected(|it| it.hidden),
            Command::Lock => all_selected(|it| it.locked),
            Command::BoxSelect => self.tab.view.box_select,
            Command::OwnPivots => self.viewport.own_pivots,
            Command::MoveTool => self.viewport.tool == Tool::Move,
            Command::RotateTool => self.viewport.tool == Tool::Rotate,
            Command::ScaleTool => self.viewport.tool == Tool::Scale,
            Command::Overdraw => self.viewport.show == mote_runtime::Show::Overdraw,
            Command::Wireframe => self.viewport.show == mote_runtime::Show::Wireframe,
            Command::Slices => self.viewport.shows_slice,
            Command::DesignerView => self.preferences.designer,
            Command::EditInPlace => self.level().is_some(),
            Command::Snap => self.preferences.snap,
            Command::Gizmos => self.preferences.gizmos,
            Command::Colliders => self.preferences.collider_outlines,
            Command::Grid => self.stage().grid,
            _ => return None,
        })
    }
}
