//! What each action and each named command does.

use egui::ViewportCommand;
use mote_effect::{Collider, Emitter, FieldPath, FileKind, Scene};
use mote_kernel::{KernelKind, Language};
use mote_runtime::Show;
use mote_stage::Camera;

use super::Editor;
use super::dialog::{AfterSave, Dialog, PathUse, Picker};
use crate::action::{Action, Demand};
use crate::command::Command;
use crate::dialogs::path::PathRequest;
use crate::document::Edit;
use crate::layout::{self, Panel};
use crate::library;
use crate::playback::SPEEDS;
use crate::session::{Aim, Tool};

impl Editor {
    /// Applies the queued actions, and any that they queue in turn.
    pub(super) fn apply_actions(&mut self) {
        let is_dragging = self.ctx.input(|input| input.pointer.any_down());
        // Edits go first: text that was typed belongs to the selection and document that showed it.
        let actions = std::mem::take(&mut self.actions).into_iter();
        let (edits, others): (Vec<_>, _) = actions.partition(Action::continues_gesture);
        edits.into_iter().for_each(|action| self.apply(action));
        if !is_dragging {
            self.session.tab.document.end_gesture();
        }
        for action in others {
            self.apply(action);
            self.session.tab.document.end_gesture();
        }
        if !self.actions.is_empty() {
            self.apply_actions();
        }
    }

    /// The one way in which panels, menus and keys change anything.
    fn apply(&mut self, action: Action) {
        if !matches!(action, Action::Demand(_)) {
            self.ctx.request_repaint();
        }
        let session = &mut self.session;
        match action {
            Action::Edit(label, edit) => session.edit(&label, edit),
            Action::SetFile(field, name) => session.set_file(&field, name),
            Action::UseKernel(name, kind) => session.use_kernel(name, kind),
            Action::Paste(text) => self.paste(&text),
            Action::UseAsset(source) => self.use_asset(source),
            Action::Place(source, position) => self.place(&source, position),
            Action::AddEmittersOf(source) => self.add_emitters_of(&source),
            Action::Select(item) => self.apply(Action::SetSelection(item.into_iter().collect())),
            Action::SetSelection(selection) => {
                session.tab.view.selected_keys.clear();
                session.tab.document.set_selection(selection);
            }
            Action::SelectKeys(keys) => session.tab.select_keys(keys),
            Action::SearchOutliner(text) => session.tab.view.outline.search = text,
            Action::FoldGroup(name) => {
                let collapsed = &mut session.tab.view.outline.collapsed;
                if !collapsed.remove(&name) {
                    collapsed.insert(name);
                }
            }

            Action::Run(command) if session.allows(command) => self.run(command),
            Action::Run(_) => {}
            Action::ShowPanel(panel) => layout::reveal(&mut self.layout, panel),
            Action::Open(source) => _ = self.open(&source),
            Action::OpenExternally(path) => self.open_externally(&path),
            Action::Browse(field) => self.choose_asset(field.kind, PathUse::Asset(field)),
            Action::NewKernel(language, kind) => self.ask_for_kernel_name(language, kind),
            Action::NewMaterial(language, field) => self.ask_for_material_name(language, field),
            Action::ReleaseKernel(kernel) => self.release_kernel(kernel),

            Action::ShowTab(id) => self.show_tab(id),
            Action::CloseTab(id) => self.ask_to_close(id),
            Action::CloseOtherTabs(id) => self.close_others(id),
            Action::MoveTab(id, position) => session.move_tab(id, position),
            Action::ShowAlone(id) => self.show_alone(id),

            Action::FilterLibrary(filter) => {
                (session.library.filter, session.library.wants_scroll) = (filter, false)
            }
            Action::ListLibrary(on) => session.preferences.library_as_list = on,
            Action::SelectAsset(source) => {
                (session.library.selected, session.library.wants_scroll) = (Some(source), false)
            }
            Action::ShowInLibrary(file) => self.show_in_library(&file),
            Action::RenameFile(path) => self.ask_for_new_name(&path),
            Action::MoveFile(from, to) => {
                let outcome = self.move_file(&from, &to);
                self.report_move(outcome);
            }
            Action::DuplicateFile(file) => self.duplicate_file(&file),
            Action::NewFolder(parent) => self.new_folder(&parent),
            Action::Relink(missing) => self.ask_to_relink(missing),

            Action::Seek(time) => {
                session.tab.playback.playing = false;
                session.tab.playback.seek(time);
            }
            Action::SetSpeed(speed) => session.tab.playback.speed = speed,
            Action::SetLoopBound(end, time) => session.tab.playback.set_range_end(end, time, None),
            Action::FireTrigger(name) => session.tab.fire(&name),
            Action::SetAim(aim) => session.tab.view.aim = aim,
            Action::FireAt(hit) => session.tab.fire_at(hit),
            Action::SetFiredTriggers(triggers) => session.tab.playback.triggers = triggers,
            Action::TraceParticle(particle) => session.tab.stats.traced = Some(particle),

            Action::SetCamera(camera) => session.tab.view.camera = camera,
            Action::SetSlice(slice) => session.viewport.slice = Some(slice),
            Action::SetMotion(motion) => session.tab.view.motion = motion,
            Action::SetStage(stage) => session.preferences.stage = stage,
            Action::ChoosePreviewLevel => self.choose_asset(FileKind::Model, PathUse::Level),
            Action::ClearPreviewLevel => session.viewport.level = None,
            Action::ToggleMute(name) => session.tab.view.visibility.muted.toggle(&name),
            Action::ToggleSolo(name) => session.tab.view.visibility.soloed.toggle(&name),
            Action::StartPlacing(source) => self.start_placing(source),
            Action::ArmPlacing(source) => {
                session.tab.view.placing = source.check_placeable().is_ok().then_some(source)
            }
            Action::StopPlacing => session.tab.view.placing = None,
            Action::SetVariation(variation) => session.preferences.variation = variation,
            Action::RenameStarted => {
                (session.tab.view.wants_rename, session.tab.view.group_to_rename) = (false, None)
            }

            Action::Bake => self.bake(),
            Action::CancelBake => session.export.cancel(),
            Action::SaveSheet => self.ask_where_to_save_sheet(),
            Action::PlaySheet => self.play_sheet(),

            Action::Demand(Demand::Viewport(pixels)) => session.viewport.pixels = Some(pixels),
            Action::Demand(Demand::GpuTimings) => session.tab.stats.wanted.timing = true,
            Action::Demand(Demand::ParticleTable(of)) => session.tab.stats.wanted.table = Some(of),
            Action::Demand(Demand::Thumbnail(key)) => session.library.thumbnails.request(key),
        }
    }

    fn run(&mut self, command: Command) {
        use Command::*;
        let session = &mut self.session;
        let selected = session.tab.document.selected_index();
        let is_on = session.is_on(command) == Some(true);
        let indices = session.tab.document.selection().to_vec();
        let end = session.tab.end_time();
        let has_keys = session.tab.selected_keys().next().is_some();
        let (playback, camera) = (&mut session.tab.playback, &mut session.tab.view.camera);
        match command {
            New => self.open_untitled(library::new_effect()),
            NewScene => self.open_untitled(Scene::default().into()),
            Open => self.ask_what_to_open(Picker::System),
            OpenPath => self.ask_what_to_open(Picker::Typed),
            OpenProject => self.choose_project(),
            CloseTab => self.ask_to_close(self.session.tab.id),
            Quit => self.ask_to_quit(),
            SaveAll => self.proceed_to(AfterSave::SaveOthers(self.session.tab.id)),
            RenameFile => self
                .actions
                .extend(session.tab.document.path().map(|it| Action::RenameFile(it.into()))),
            Save => self.save(None),
            SaveAs => self.save_as(Picker::System, None),
            SaveToPath => self.save_as(Picker::Typed, None),
            RestoreBackup => self.list_backups(),
            ExportFlipbook => layout::reveal(&mut self.layout, Panel::Export),
            NewWgslKernel => self.ask_for_kernel_name(Language::Wgsl, KernelKind::Hook),
            NewHlslKernel => self.ask_for_kernel_name(Language::Hlsl, KernelKind::Hook),
            NewWgslMaterial => self.ask_for_kernel_name(Language::Wgsl, KernelKind::Material),
            NewHlslMaterial => self.ask_for_kernel_name(Language::Hlsl, KernelKind::Material),

            Undo => session.tab.document.undo(),
            Redo => session.tab.document.redo(),
            AddEmitter => self.insert(command.label(), vec![library::new_emitter()]),
            AddSprite => self.insert(command.label(), vec![library::new_sprite_emitter()]),
            AddMesh => self.insert(command.label(), vec![library::new_mesh_emitter()]),
            AddDecal => self.add_decal(command.label()),
            AddBeam => self.insert(command.label(), vec![library::new_beam_emitter()]),
            AddPath => self.insert(command.label(), vec![library::new_path_emitter()]),
            AddSmoke => self.add_fluid(command.label(), library::FluidPreset::Smoke),
            AddFire => self.add_fluid(command.label(), library::FluidPreset::Fire),
            AddFireball => self.add_fluid(command.label(), library::FluidPreset::Fireball),
            AddFog => self.add_fluid(command.label(), library::FluidPreset::Fog),
            PlaceEffect => self.choose_asset(FileKind::Effect, PathUse::Place),
            Duplicate => self.add_and_replay(command.label(), Edit::Duplicate { indices }),
            Rename => {
                session.tab.start_rename();
                layout::reveal(&mut self.layout, Panel::Outliner);
            }
            Delete if has_keys => {
                session.edit("Delete Keyframes", session.tab.edit_selected_keys(|_| None));
            }
            Delete => self.delete_selection(),
            Cut => {
                session.tab.view.selected_keys.clear();
                self.actions.extend([Copy, Delete].map(Action::Run));
            }
            Copy => self.copy(),
            Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            SelectPrevious => {
                session.tab.document.select(session.tab.derived.outline.previous(selected))
            }
            SelectNext => session.tab.document.select(session.tab.derived.outline.next(selected)),
            SelectAll => self.select_all(),
            SelectNone => session.tab.document.select(None),
            InvertSelection => self.invert_selection(),
            SelectSameEffect => self.select_same_effect(),
            Group => self.group_selection(),
            Ungroup => self.set_on_selection(command.label(), "group", &String::new()),
            Hide => self.set_on_selection(if is_on { "Show" } else { "Hide" }, "hidden", &!is_on),
            HideOthers => self.hide_others(command.label()),
            ShowAll => self.clear_on_all(command.label(), "hidden"),
            Lock => self.set_on_selection(if is_on { "Unlock" } else { "Lock" }, "locked", &!is_on),
            UnlockAll => self.clear_on_all(command.label(), "locked"),
            DropToLevel => self.drop_to_level(command.label()),
            MoveUp | MoveDown => {
                if let Some(edit) = session.tab.document.step_in_list(command == MoveDown) {
                    session.edit("Reorder", edit);
                }
            }
            Mute | Solo => self.mark_emitters(command == Solo),

            PlayPause => playback.playing ^= true,
            Restart => playback.restart(),
            StepBack => playback.step(-1),
            StepForward => playback.step(1),
            Fire => {
                let names: Vec<_> =
                    session.tab.trigger_names().into_iter().map(str::to_owned).collect();
                names.into_iter().for_each(|name| session.tab.fire(&name));
            }
            FireByClick => {
                let first = session.tab.trigger_names().first().map(|name| (*name).to_owned());
                let trigger = first.filter(|_| !is_on);
                session.tab.view.aim = trigger.map(|trigger| Aim { trigger, color: [1.0; 4] });
            }
            KeepTriggers => {
                session.edit(command.label(), session.tab.keep_triggers());
                session.tab.playback.triggers.clear();
            }
            ClearTriggers => playback.triggers.clear(),
            AddKeyframe => {
                if playback.playing {
                    playback.step(0);
                }
                let field = match session.viewport.tool {
                    Tool::Move => "position",
                    Tool::Rotate => "rotation",
                    Tool::Scale => "scale",
                };
                session.edit(command.label(), session.tab.key_selection(field));
            }
            PreviousKeyframe | NextKeyframe => {
                let time = session.tab.neighboring_key(command == NextKeyframe);
                self.actions.extend(time.map(Action::Seek));
            }
            Slower => playback.speed = (playback.speed / 2.0).max(*SPEEDS.start()),
            Faster => playback.speed = (playback.speed * 2.0).min(*SPEEDS.end()),
            Loop => playback.looping ^= true,
            LoopFromHere => playback.set_range_end(0, playback.time(), end),
            LoopToHere => playback.set_range_end(1, playback.time(), None),
            ClearLoopRange => playback.range = None,

            MoveTool => self.set_tool(Tool::Move),
            RotateTool => self.set_tool(Tool::Rotate),
            ScaleTool => self.set_tool(Tool::Scale),
            BoxSelect => session.tab.view.box_select ^= true,
            OwnPivots => session.viewport.own_pivots ^= true,
            Snap => session.preferences.snap ^= true,
            Gizmos => session.preferences.gizmos ^= true,
            Colliders => session.preferences.collider_outlines ^= true,
            Grid => {
                let grid = !session.tab.document.content().stage().grid;
                let path = FieldPath::default().then("stage").then("grid");
                session.edit("Grid", Edit::set(path, &grid));
            }
            Slices => session.viewport.shows_slice ^= true,
            Overdraw | Wireframe => {
                let show = if command == Overdraw { Show::Overdraw } else { Show::Wireframe };
                session.viewport.show =
                    if session.viewport.show == show { Show::Color } else { show };
            }
            Frame => session.tab.view.wants_framing = true,
            ViewFront => (camera.yaw, camera.pitch) = (0.0, 0.0),
            ViewSide => (camera.yaw, camera.pitch) = (90.0, 0.0),
            ViewTop => (camera.yaw, camera.pitch) = (0.0, 90.0),
            ViewDefault => {
                (camera.yaw, camera.pitch) = (Camera::default().yaw, Camera::default().pitch)
            }

            DesignerView => {
                session.preferences.designer ^= true;
                layout::reveal(&mut self.layout, Panel::Inspector);
            }
            EditInPlace => self.toggle_in_place(),
            NextTab => self.show_tab(self.session.tab_beside(1)),
            PreviousTab => self.show_tab(self.session.tab_beside(-1)),
            Palette => self.dialogs.push(Dialog::Palette(Default::default())),
            ResetLayout => self.layout = layout::default_layout(),
        }
    }

    fn set_tool(&mut self, tool: Tool) {
        (self.session.viewport.tool, self.session.preferences.gizmos) = (tool, true);
    }

    /// Adds emitters after the selected one.
    fn insert(&mut self, label: &str, emitters: Vec<Emitter>) {
        let index =
            self.session.tab.document.selected_index().map_or(usize::MAX, |index| index + 1);
        self.add_and_replay(label, Edit::Insert { index, emitters });
    }

    /// Adds a preset's fluid and its emitter after all the others, and selects the fluid.
    fn add_fluid(&mut self, label: &str, preset: library::FluidPreset) {
        let document = &self.session.tab.document;
        let (count, prewarm) =
            (document.item_count(), document.effect().map_or(0.0, |it| it.prewarm));
        let excerpt =
            crate::document::Excerpt::whole(mote_effect::Effect { prewarm, ..preset.effect() });
        let to = crate::document::Destination::SameDocument;
        self.add_and_replay(
            label,
            Edit::Import { index: usize::MAX, excerpt: Box::new(excerpt), to },
        );
        let tab = &mut self.session.tab;
        if tab.document.item_count() > count {
            tab.document.select(Some(tab.document.item_count() - 1));
            tab.view.wants_framing = true;
        }
    }

    /// A decal shows only on a level, so an effect with no stand-in for one is given the ground.
    fn add_decal(&mut self, label: &str) {
        let effect = self.session.tab.document.effect();
        let mut colliders = effect.map(|it| it.colliders.clone()).unwrap_or_default();
        if !colliders.iter().any(Collider::is_stand_in) {
            colliders.push(Collider::GROUND);
            self.session.edit(label, Edit::set(FieldPath::default().then("colliders"), &colliders));
        }
        self.insert(label, vec![library::new_decal_emitter()]);
    }

    pub(super) fn add_and_replay(&mut self, label: &str, edit: Edit) {
        self.session.edit(label, edit);
        if self.session.tab.document.scene().is_some() {
            return;
        }
        // A burst whose time has passed, or a stream paused at its start, would otherwise not show.
        let playback = &mut self.session.tab.playback;
        if playback.playing {
            playback.restart();
        } else if playback.time() == 0.0 {
            playback.playing = true;
        }
    }

    pub(super) fn choose_asset(&mut self, kind: FileKind, purpose: PathUse) {
        let folder = self.session.tab.document.folder().to_owned();
        let wanted = PathRequest {
            title: "Choose a file",
            verb: "Choose",
            extensions: kind.extensions(),
            folder,
            new_name: None,
        };
        self.ask_for_path(Picker::System, wanted, purpose);
    }
}
