//! What each command does.

use std::path::Path;

use egui::ViewportCommand;
use mote_effect::{Emitter, FieldPath, FileKind, Scene, relative_path};
use mote_kernel::{KernelKind, KernelPath, Language};
use mote_runtime::Show;
use mote_stage::Camera;

use super::Editor;
use super::filing::{Next, Picker};
use super::questions::{Dialog, Purpose};
use crate::command::Command;
use crate::dialogs::path::Wanted;
use crate::document::Edit;
use crate::files::name_of;
use crate::layout::{self, Panel};
use crate::library::{self, Origin};
use crate::session::playback::SPEEDS;
use crate::session::{FileSlot, Request, Tool, toggle};

impl Editor {
    pub(super) fn carry_out(&mut self, request: Request) {
        match request {
            Request::Run(command) if self.session.allows(command) => self.run(command),
            Request::Run(_) => {}
            Request::Show(panel) => layout::reveal(&mut self.layout, panel),
            Request::Select(item) => self.session.document.select(item),
            Request::Open(origin) => self.leave_for(Next::Open(origin)),
            Request::Merge(origin) => self.merge(&origin),
            Request::Place(origin) => self.start_placing(origin),
            Request::OpenBeside(file) => self.open_beside(&file),
            Request::Browse(slot) => self.choose_asset(slot.kind, Purpose::Asset(slot)),
            Request::NewKernel(language, kind) => self.ask_for_kernel_name(language, kind),
            Request::Bake => self.bake(),
            Request::SaveSheet => self.ask_where_to_save_sheet(),
            Request::PlaySheet => self.play_sheet(),
            Request::ChooseLevel => self.choose_asset(FileKind::Model, Purpose::Level),
            Request::OpenOutside(path) => self.open_outside(&path),
            Request::Release(kernel) => self.release_kernel(kernel),
        }
    }

    fn run(&mut self, command: Command) {
        use Command::*;
        let session = &mut self.session;
        let selected = session.document.selected_index();
        // A command that needs a selection is only allowed with one.
        let index = selected.unwrap_or_default();
        let name =
            selected.map(|index| session.document.item_name(index).to_owned()).unwrap_or_default();
        let end = session.end_time();
        let (playback, camera) = (&mut session.playback, &mut session.view.camera);
        match command {
            New => self.leave_for(Next::New(library::new_effect())),
            NewScene => self.leave_for(Next::New(Scene::default().into())),
            Open => self.leave_for(Next::Choose(Picker::System)),
            OpenPath => self.leave_for(Next::Choose(Picker::Typed)),
            Quit => self.leave_for(Next::Quit),
            Save => self.save(None),
            SaveAs => self.save_as(Picker::System, None),
            SaveToPath => self.save_as(Picker::Typed, None),
            RestoreBackup => self.list_backups(),
            ExportFlipbook => layout::reveal(&mut self.layout, Panel::Export),
            NewWgslKernel => self.ask_for_kernel_name(Language::Wgsl, KernelKind::Hook),
            NewHlslKernel => self.ask_for_kernel_name(Language::Hlsl, KernelKind::Hook),

            Undo => session.document.undo(),
            Redo => session.document.redo(),
            AddEmitter => self.insert(command.label(), vec![library::new_emitter()]),
            PlaceEffect => self.choose_asset(FileKind::Effect, Purpose::Place),
            Duplicate => self.add(command.label(), Edit::Duplicate { index }),
            Rename => {
                session.wants_rename = true;
                layout::reveal(&mut self.layout, Panel::Outliner);
            }
            Delete => session.edit(&format!("Delete {name}"), Edit::Remove { index }),
            Cut => session.requests.extend([Copy, Delete].map(Request::Run)),
            Copy => self.copy(),
            Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            SelectPrevious => session.document.select(index.checked_sub(1)),
            SelectNext => session.document.select(Some(selected.map_or(0, |index| index + 1))),
            MoveUp => session.edit("Reorder", Edit::Move { from: index, to: index - 1 }),
            MoveDown => session.edit("Reorder", Edit::Move { from: index, to: index + 1 }),
            Mute => toggle(&mut session.muted, &name),
            Solo => toggle(&mut session.soloed, &name),

            PlayPause => playback.playing ^= true,
            Restart => playback.restart(),
            StepBack => playback.step(-1),
            StepForward => playback.step(1),
            Fire => {
                let names: Vec<_> =
                    session.trigger_names().into_iter().map(str::to_owned).collect();
                names.into_iter().for_each(|name| session.fire(name));
            }
            Slower => playback.speed = (playback.speed / 2.0).max(*SPEEDS.start()),
            Faster => playback.speed = (playback.speed * 2.0).min(*SPEEDS.end()),
            Loop => playback.looping ^= true,
            LoopFromHere => playback.set_range_end(0, playback.time(), end),
            LoopToHere => playback.set_range_end(1, playback.time(), None),
            ClearLoopRange => playback.range = None,

            MoveTool => self.take_tool(Tool::Move),
            RotateTool => self.take_tool(Tool::Rotate),
            ScaleTool => self.take_tool(Tool::Scale),
            Snap => session.preferences.snap ^= true,
            Gizmos => session.preferences.gizmos ^= true,
            Colliders => session.preferences.collider_outlines ^= true,
            Grid => session.preferences.stage.grid ^= true,
            Overdraw | Wireframe => {
                let show = if command == Overdraw { Show::Overdraw } else { Show::Wireframe };
                session.view.show = if session.view.show == show { Show::Color } else { show };
            }
            Frame => session.view.wants_framing = true,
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
            ResetLayout => self.layout = layout::first_layout(),
        }
    }

    fn take_tool(&mut self, tool: Tool) {
        (self.session.view.tool, self.session.preferences.gizmos) = (tool, true);
    }

    /// Adds emitters after the selected one.
    fn insert(&mut self, label: &str, emitters: Vec<Emitter>) {
        let index = self.session.document.selected_index().map_or(usize::MAX, |index| index + 1);
        self.add(label, Edit::Insert { index, emitters });
    }

    pub(super) fn add(&mut self, label: &str, edit: Edit) {
        self.session.edit(label, edit);
        if self.session.document.scene().is_some() {
            return;
        }
        // A burst whose time has passed, or a stream paused at its start, would otherwise not show.
        let playback = &mut self.session.playback;
        if playback.playing {
            playback.restart();
        } else if playback.time() == 0.0 {
            playback.playing = true;
        }
    }

    pub(super) fn start_placing(&mut self, origin: Origin) {
        match origin.open(self.session.document.folder()) {
            Ok(document) if document.scene().is_some() => self.session.complain(format!(
                "{} is a scene, and only an effect can be placed",
                origin.name()
            )),
            Ok(_) => self.session.view.placing = Some(origin),
            Err(error) => self.session.complain(error.to_string()),
        }
    }

    fn choose_asset(&mut self, kind: FileKind, purpose: Purpose) {
        let folder = self.session.document.folder().to_owned();
        let wanted = Wanted {
            title: "Choose a file",
            verb: "Choose",
            extensions: kind.extensions(),
            folder,
            new_name: None,
        };
        self.ask_for_path(Picker::System, wanted, purpose);
    }

    /// Puts a dropped file to its likeliest use.
    pub(super) fn use_file(&mut self, path: &Path) {
        let is = |kind: FileKind| kind.is_of(path);
        let name = relative_path(path, self.session.document.folder());
        let in_scene = self.session.document.scene().is_some();
        match self.session.document.selected_emitter().map(|(index, _)| index) {
            _ if is(FileKind::Effect) => {
                let origin = Origin::File(path.to_owned());
                let places = in_scene && origin.open(path).is_ok_and(|it| it.effect().is_some());
                self.session.requests.push(if places {
                    Request::Place(origin)
                } else {
                    Request::Open(origin)
                });
            }
            _ if is(FileKind::Model) && in_scene => {
                self.session.edit("Level", Edit::set(FieldPath::default().then("level"), &name))
            }
            _ if is(FileKind::Model) => self.session.view.level = Some(path.to_owned()),
            _ if self.session.guards_emitters() => {
                self.session.complain(format!("Using {} needs the artist's view", name_of(path)));
            }
            Some(_) if is(FileKind::Kernel) => {
                match KernelPath::Disk(path.to_owned()).kind(&self.session.loaded.search) {
                    Some(kind) => self.session.use_kernel(name, kind),
                    None => self.session.complain(format!(
                        "{} has no `spawn`, `update` or compute entry point",
                        name_of(path)
                    )),
                }
            }
            Some(index) if is(FileKind::Picture) => {
                let path = FieldPath::emitter(index).then("look").then("texture");
                let slot = FileSlot {
                    path,
                    label: "Texture".to_owned(),
                    kind: FileKind::Picture,
                    in_texture: false,
                };
                self.session.set_file(&slot, Some(name));
            }
            None if is(FileKind::Kernel) || is(FileKind::Picture) => {
                self.session
                    .complain(format!("Select the emitter that is to use {}", name_of(path)));
            }
            _ => self
                .session
                .complain(format!("{} is not an effect, kernel, picture or model", name_of(path))),
        }
        self.ctx.request_repaint();
    }
}
