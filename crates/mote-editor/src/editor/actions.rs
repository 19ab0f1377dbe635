//! What each action and each named command does.

use std::path::Path;

use egui::ViewportCommand;
use mote_effect::{Collider, Emitter, FieldPath, FileKind, Scene, relative_path};
use mote_kernel::{KernelKind, KernelPath, Language};
use mote_runtime::Show;
use mote_stage::Camera;

use super::Editor;
use super::dialog::{AfterClose, Dialog, PathUse, Picker};
use crate::action::{Action, Demand};
use crate::command::Command;
use crate::dialogs::path::PathRequest;
use crate::document::Edit;
use crate::layout::{self, Panel};
use crate::library::{self, AssetSource};
use crate::paths::name_of;
use crate::playback::SPEEDS;
use crate::session::{FileField, Tool};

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
            Action::SetFile(slot, name) => session.set_file(&slot, name),
            Action::UseKernel(name, kind) => session.use_kernel(name, kind),
            Action::Paste(text) => self.paste(&text),
            Action::DropFile(path) => self.use_file(&path),
            Action::AddEmittersOf(origin) => self.add_emitters_of(&origin),
            Action::Select(item) => session.tab.document.select(item),
            Action::SetSelection(selection) => session.tab.document.set_selection(selection),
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
            Action::Open(origin) => self.confirm_then(AfterClose::Open(origin)),
            Action::OpenInNewWindow(file) => self.open_in_new_window(&file),
            Action::OpenExternally(path) => self.open_externally(&path),
            Action::Browse(slot) => self.choose_asset(slot.kind, PathUse::Asset(slot)),
            Action::NewKernel(language, kind) => self.ask_for_kernel_name(language, kind),
            Action::NewMaterial(language, field) => self.ask_for_material_name(language, field),
            Action::ReleaseKernel(kernel) => self.release_kernel(kernel),

            Action::Seek(time) => {
                session.tab.playback.playing = false;
                session.tab.playback.seek(time);
            }
            Action::SetSpeed(speed) => session.tab.playback.speed = speed,
            Action::SetLoopBound(end, time) => session.tab.playback.set_range_end(end, time, None),
            Action::FireTrigger(name) => session.tab.fire(name),
            Action::TraceParticle(particle) => session.tab.stats.traced = Some(particle),

            Action::SetCamera(camera) => session.tab.view.camera = camera,
            Action::SetMotion(motion) => session.tab.view.motion = motion,
            Action::SetStage(stage) => session.preferences.stage = stage,
            Action::ChoosePreviewLevel => self.choose_asset(FileKind::Model, PathUse::Level),
            Action::ClearPreviewLevel => session.viewport.level = None,
            Action::ToggleMute(name) => session.tab.view.visibility.muted.toggle(&name),
            Action::ToggleSolo(name) => session.tab.view.visibility.soloed.toggle(&name),
            Action::StartPlacing(origin) => self.start_placing(origin),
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
            Action::Demand(Demand::Thumbnail(subject)) => {
                session.library.request_thumbnail(subject, &session.preferences.held_kernels)
            }
        }
    }

    fn run(&mut self, command: Command) {
        use Command::*;
        let session = &mut self.session;
        let selected = session.tab.document.selected_index();
        let is_on = session.is_on(command) == Some(true);
        let indices = session.tab.document.selection().to_vec();
        let end = session.tab.end_time();
        let (playback, camera) = (&mut session.tab.playback, &mut session.tab.view.camera);
        match command {
            New => self.confirm_then(AfterClose::New(library::new_effect())),
            NewScene => self.confirm_then(AfterClose::New(Scene::default().into())),
            Open => self.confirm_then(AfterClose::Choose(Picker::System)),
            OpenPath => self.confirm_then(AfterClose::Choose(Picker::Typed)),
            Quit => self.confirm_then(AfterClose::Quit),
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
            AddMesh => self.insert(command.label(), vec![library::new_mesh_emitter()]),
            AddDecal => self.add_decal(command.label()),
            PlaceEffect => self.choose_asset(FileKind::Effect, PathUse::Place),
            Duplicate => self.add_and_replay(command.label(), Edit::Duplicate { indices }),
            Rename => {
                session.tab.start_rename();
                layout::reveal(&mut self.layout, Panel::Outliner);
            }
            Delete => self.delete_selection(),
            Cut => self.actions.extend([Copy, Delete].map(Action::Run)),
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
                names.into_iter().for_each(|name| session.tab.fire(name));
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
            Grid => session.preferences.stage.grid ^= true,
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

    pub(super) fn start_placing(&mut self, origin: AssetSource) {
        match origin.open(self.session.tab.document.folder()) {
            Ok(document) if document.scene().is_some() => self.session.notify_error(format!(
                "{} is a scene, and only an effect can be placed",
                origin.name()
            )),
            Ok(_) => self.session.tab.view.placing = Some(origin),
            Err(error) => self.session.notify_error(error.to_string()),
        }
    }

    fn choose_asset(&mut self, kind: FileKind, purpose: PathUse) {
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

    /// Puts a dropped file to its likeliest use.
    fn use_file(&mut self, path: &Path) {
        let is = |kind: FileKind| kind.is_of(path);
        let name = relative_path(path, self.session.tab.document.folder());
        let in_scene = self.session.tab.document.scene().is_some();
        match self.session.tab.document.selected_emitter().map(|(index, _)| index) {
            _ if is(FileKind::Effect) => {
                let origin = AssetSource::File(path.to_owned());
                let places = in_scene && origin.open(path).is_ok_and(|it| it.effect().is_some());
                self.actions.push(if places {
                    Action::StartPlacing(origin)
                } else {
                    Action::Open(origin)
                });
            }
            _ if is(FileKind::Model) && in_scene => {
                self.session.edit("Level", Edit::set(FieldPath::default().then("level"), &name))
            }
            _ if is(FileKind::Model) => self.session.viewport.level = Some(path.to_owned()),
            _ if self.session.locks_emitters() => {
                self.session
                    .notify_error(format!("Using {} needs the artist's view", name_of(path)));
            }
            Some(_) if is(FileKind::Kernel) => {
                match KernelPath::Disk(path.to_owned()).kind(&self.session.tab.loaded.search) {
                    Some(kind) => self.session.use_kernel(name, kind),
                    None => self.session.notify_error(format!(
                        "{} has no `spawn`, `update` or compute entry point",
                        name_of(path)
                    )),
                }
            }
            Some(index) if is(FileKind::Texture) => {
                let path = FieldPath::emitter(index).then("look").then("texture");
                let slot = FileField {
                    path,
                    label: "Texture".to_owned(),
                    kind: FileKind::Texture,
                    in_texture: false,
                };
                self.session.set_file(&slot, Some(name));
            }
            None if is(FileKind::Kernel) || is(FileKind::Texture) => {
                self.session
                    .notify_error(format!("Select the emitter that is to use {}", name_of(path)));
            }
            _ => self.session.notify_error(format!(
                "{} is not an effect, kernel, texture or model",
                name_of(path)
            )),
        }
    }
}
