//! The editor without its window: one frame of interface, and what follows from it.

mod actions;
mod assets;
mod baking;
mod clipboard;
mod crash_recovery;
mod dialog;
mod external_programs;
mod new_kernel;
mod open_save;
mod project;
mod prompts;
mod recovery_state;
mod selection_commands;
mod tabs;

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use egui::{Event, Key, Ui};
use mote_effect::Diagnostic;

use crate::action::Action;
use crate::command::Command;
use crate::context::PanelContext;
use crate::files::UserFolders;
use crate::files::loader::Loader;
use crate::files::preferences::Preferences;
use crate::layout::{self, Layout, Panel, SavedLayout};
use crate::library::AssetSource;
use crate::options::Options;
use crate::session::Session;
use crate::{panels, theme};
use dialog::Dialog;
use recovery_state::CrashRecovery;

pub struct Editor {
    pub session: Session,
    /// Tells this editor's clipboard text from that of any other.
    id: u64,
    ctx: egui::Context,
    layout: Layout,
    /// The front tab's loader.
    loader: Loader,
    /// The other tabs' loaders, by tab id.
    background_loaders: HashMap<u64, Loader>,
    options: Options,
    crash_recovery: CrashRecovery,
    folders: UserFolders,
    /// What the preferences' file holds.
    stored_preferences: Preferences,
    /// A stack: only the last is shown.
    dialogs: Vec<Dialog>,
    /// Waiting for the end of the frame.
    pub actions: Vec<Action>,
    /// Commands that wait a frame, for a text box to hand over what was typed.
    deferred: Vec<Command>,
    closed: bool,
}

impl Editor {
    pub fn new(
        ctx: &egui::Context,
        options: &Options,
        folders: UserFolders,
    ) -> Result<Self, Diagnostic> {
        let named = |file: &PathBuf| {
            file.to_str().map_or_else(
                || AssetSource::File(file.clone()),
                |name| AssetSource::named(Path::new(""), name),
            )
        };
        let recovered = mote_project::recover(options.file.as_deref().unwrap_or(&working_folder()));
        let document = options
            .file
            .as_ref()
            .map_or_else(AssetSource::welcome, named)
            .open(&working_folder())?;
        let preferences = Preferences::load(&folders.settings);
        theme::install(ctx);
        ctx.set_zoom_factor(preferences.zoom);
        ctx.options_mut(|options| {
            options.quit_shortcuts.clear();
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
            // Events have their frame's time, so a slow frame would turn a click into a long press.
            options.input_options.max_click_duration = f64::INFINITY;
        });
        let mut editor = Self {
            id: RandomState::new().hash_one(std::process::id()),
            ctx: ctx.clone(),
            layout: preferences
                .layout
                .as_ref()
                .and_then(SavedLayout::build)
                .unwrap_or_else(layout::default_layout),
            loader: Loader::start(ctx, options),
            background_loaders: HashMap::new(),
            options: options.clone(),
            crash_recovery: CrashRecovery::new(ctx, folders.recovery.clone()),
            stored_preferences: preferences.clone(),
            session: Session::new(document, preferences),
            folders,
            dialogs: Vec::new(),
            actions: Vec::new(),
            deferred: Vec::new(),
            closed: false,
        };
        editor.session.report_recovery(recovered);
        editor.begin_document();
        if options.file.is_none() {
            editor.restore_tabs();
        }
        editor.follow_project();
        editor.offer_recovery();
        Ok(editor)
    }

    /// Starts the thumbnail thread, which opens a GPU device of its own. Later calls do nothing.
    pub fn start_thumbnails(&mut self) {
        self.session.library.thumbnails.start(&self.ctx, &self.options, &self.folders.thumbnails);
    }

    pub fn title(&self) -> String {
        let document = &self.session.tab.document;
        format!("{}{} - Mote", document.name(), if document.is_modified() { "*" } else { "" })
    }

    /// Whether the user has quit, with nothing left to ask.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.receive_loads();
        self.session.tab.update_derived();
        self.session.library.update(self.session.tab.placed_effects());
        self.session.export.receive(ui);
        let typing = ui.text_edit_focused();
        crate::widgets::keys::treat_mac_backspace_as_delete(ui);
        let keys_are_taken = !self.dialogs.is_empty() || egui::Popup::is_any_open(ui);
        if ui.input(|input| input.key_pressed(Key::Escape) && input.pointer.any_down()) {
            self.session.tab.document.cancel_gesture();
            ui.stop_dragging();
        }
        self.session.viewport.pixels = None;
        self.session.viewport.shows_guide = layout::is_in_front(&self.layout, Panel::Export);
        self.session.tab.stats.wanted = Default::default();
        let cx = PanelContext::new(&self.session);
        panels::bars::menu_bar(ui, &cx);
        panels::tab_bar::show(ui, &cx);
        panels::bars::status_bar(ui, &cx);
        panels::show(ui, &mut self.layout, &cx);
        self.actions.extend(cx.into_actions());
        self.show_dialog();

        self.actions.extend(self.deferred.drain(..).map(Action::Run));
        if !keys_are_taken {
            self.read_keys(ui, typing);
        }
        self.take_dropped_files();
        self.apply_actions();
        self.check_external_change();
        self.session.tab.update_derived();
        self.request_loads();
        self.session.library.thumbnails.end_frame(ui, &self.session.preferences.held_kernels);
        self.update_fit_preview();
        self.autosave_in_background();
        if !ui.input(|input| input.pointer.any_down()) {
            self.store_preferences();
        }
    }

    /// Runs a command in the next frame, once any text box has handed over what was typed in it.
    pub fn run_after_typing(&mut self, command: Command) {
        self.ctx.memory_mut(|memory| memory.stop_text_input());
        self.deferred.push(command);
        self.ctx.request_repaint();
    }

    fn read_keys(&mut self, ui: &Ui, typing: bool) {
        // While a button is down, the keys belong to the drag: flying, snapping, cancelling.
        if ui.input(|input| input.pointer.any_down()) {
            return;
        }
        let focused = ui.memory(|memory| memory.focused());
        for command in ui.input(Command::pressed) {
            match focused {
                _ if typing && command.works_while_typing() => self.run_after_typing(command),
                // Space presses the control that Tab has reached.
                Some(_) if command == Command::PlayPause => {}
                _ if typing => {}
                _ => self.actions.push(Action::Run(command)),
            }
        }
        let pasted = ui.input(|input| {
            input.events.iter().find_map(|event| {
                if let Event::Paste(text) = event { Some(text.clone()) } else { None }
            })
        });
        if let Some(text) = pasted.filter(|_| !typing) {
            self.actions.push(Action::Paste(text));
        }
    }

    fn take_dropped_files(&mut self) {
        let dropped = self
            .ctx
            .input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        match dropped {
            Some(path) if self.dialogs.is_empty() => {
                self.actions.push(Action::UseAsset(AssetSource::File(path)))
            }
            // An open dialog is about the current document, which a dropped file could replace.
            Some(_) => {
                self.session.notify_error("Answer the dialog, then drop the file again".to_owned())
            }
            None => {}
        }
    }

    fn store_preferences(&mut self) {
        let preferences = &mut self.session.preferences;
        preferences.layout = SavedLayout::of(&self.layout);
        preferences.zoom = self.ctx.zoom_factor();
        // A window being resized changes in every frame, so its size is written only along with something else.
        let resized = Preferences {
            window_points: preferences.window_points,
            ..self.stored_preferences.clone()
        };
        if *preferences != resized || self.closed {
            if let Err(error) = preferences.save(&self.folders.settings) {
                tracing::warn!(
                    "cannot save the editor's settings in {}: {error}",
                    self.folders.settings.display()
                );
            }
            self.stored_preferences = preferences.clone();
        }
    }
}

fn working_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_else(|_| std::env::temp_dir())
}
