//! Choosing a file: with the system's dialog, or by typing its path where there is none.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::mpsc;

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Modifiers, TextEdit};
use lucide_icons::Icon;

use super::{Outcome, buttons, modal};
use crate::theme::{self, color};
use crate::widgets::{menu_entry, primary_button, text_button};

/// A folder with more entries than this is narrowed by typing.
const MAX_LISTED: usize = 200;

/// The file that a dialog asks for.
#[derive(Clone)]
pub struct PathRequest {
    pub title: &'static str,
    pub verb: &'static str,
    /// With none, a folder is asked for.
    pub extensions: &'static [&'static str],
    pub folder: PathBuf,
    /// The name to offer for a file that is to be written. Without one, the file must exist.
    pub new_name: Option<String>,
}

impl PathRequest {
    fn accepts(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted))
    }

    /// A new file gets the first extension, unless its name has a fitting one.
    fn completed(&self, mut path: PathBuf) -> PathBuf {
        if self.new_name.is_some() && !self.accepts(&path) {
            path.add_extension(self.extensions[0]);
        }
        path
    }
}

pub enum PathDialog {
    System { wanted: PathRequest, answer: mpsc::Receiver<Option<PathBuf>>, took_focus: bool },
    Typed(TypedPathDialog),
}

impl PathDialog {
    /// The dialog is awaited on a thread of its own, so the effect plays on behind it.
    pub fn system(ctx: &egui::Context, wanted: PathRequest) -> Self {
        let dialog =
            rfd::AsyncFileDialog::new().set_title(wanted.title).set_directory(&wanted.folder);
        let filtered = dialog.clone().add_filter(wanted.extensions.join(", "), wanted.extensions);
        let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match &wanted.new_name {
            Some(name) => Box::pin(filtered.set_file_name(name).save_file()),
            None if wanted.extensions.is_empty() => Box::pin(dialog.pick_folder()),
            None => Box::pin(filtered.pick_file()),
        };
        let (sender, answer) = mpsc::channel();
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            if sender.send(pollster::block_on(chosen).map(PathBuf::from)).is_ok() {
                ctx.request_repaint();
            }
        });
        Self::System { wanted, answer, took_focus: false }
    }

    pub fn typed(wanted: PathRequest) -> Self {
        let path = wanted.folder.join(wanted.new_name.as_deref().unwrap_or_default());
        Self::Typed(TypedPathDialog::new(wanted, &path))
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Outcome<PathBuf> {
        let (wanted, answer, took_focus) = match self {
            Self::Typed(typed) => return typed.show(ctx),
            Self::System { wanted, answer, took_focus } => (wanted, answer, took_focus),
        };
        *took_focus |= !ctx.input(|input| input.focused);
        *self = match answer.try_recv() {
            Err(mpsc::TryRecvError::Empty) => return wait_for_system(ctx),
            Ok(Some(path)) => {
                let completed = wanted.completed(path.clone());
                // The system asked about replacing the name that it saw, and not about the completed one.
                if completed == path || !completed.exists() {
                    return Outcome::Chosen(completed);
                }
                Self::Typed(TypedPathDialog::new(wanted.clone(), &completed))
            }
            Ok(None) if *took_focus => return Outcome::Cancelled,
            // With no desktop portal, rfd answers as if cancelled. A dialog that was really there took the focus.
            Ok(None) | Err(_) => Self::typed(wanted.clone()),
        };
        ctx.request_repaint();
        Outcome::Pending
    }
}

/// The system's dialog may not block this window. An edit made behind it would be lost to the file that it opens.
fn wait_for_system(ctx: &egui::Context) -> Outcome<PathBuf> {
    modal(ctx, "Waiting for the file dialog", 320.0, |ui| {
        let cancelled = buttons(ui, |ui| text_button(ui, "Cancel").clicked());
        if cancelled { Outcome::Cancelled } else { Outcome::Pending }
    })
}

pub struct TypedPathDialog {
    wanted: PathRequest,
    text: String,
    /// The folders and fitting files that the text could become.
    completions: Vec<PathBuf>,
    /// Set when the text changes other than by typing, to place the caret.
    replaced: bool,
}

impl TypedPathDialog {
    fn new(wanted: PathRequest, path: &Path) -> Self {
        let mut typed =
            Self { wanted, text: String::new(), completions: Vec::new(), replaced: true };
        typed.go_to(path);
        typed
    }

    fn go_to(&mut self, path: &Path) {
        self.text = path.display().to_string();
        if path.is_dir() && !self.text.ends_with(MAIN_SEPARATOR) {
            self.text.push(MAIN_SEPARATOR);
        }
        self.replaced = true;
        self.list();
    }

    /// File managers copy a path inside quotes, and shells have taught everyone `~`.
    fn path(&self) -> PathBuf {
        let text = self.text.trim().trim_matches('"');
        // As in a document, a backslash separates folders on every system.
        let text = &text.replace('\\', std::path::MAIN_SEPARATOR_STR);
        match text.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => self.wanted.folder.join(text),
        }
    }

    fn list(&mut self) {
        let path = self.path();
        let (folder, start) = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !self.text.ends_with(['/', '\\']) => (folder, name),
            _ => (path.as_path(), Default::default()),
        };
        let start = start.to_string_lossy().to_lowercase();
        let entries = folder.read_dir().into_iter().flatten().flatten().filter(|entry| {
            let name = entry.file_name().to_string_lossy().to_lowercase();
            name.starts_with(&start) && (!name.starts_with('.') || !start.is_empty())
        });
        let paths = entries
            .map(|entry| entry.path())
            .filter(|path| path.is_dir() || self.wanted.accepts(path));
        self.completions = paths.take(MAX_LISTED).collect();
        self.completions.sort_by_cached_key(|path| (!path.is_dir(), path.clone()));
    }

    fn show(&mut self, ctx: &egui::Context) -> Outcome<PathBuf> {
        modal(ctx, self.wanted.title, 540.0, |ui| {
            let [tab, enter] = [Key::Tab, Key::Enter]
                .map(|key| ui.input_mut(|it| it.consume_key(Modifiers::NONE, key)));
            self.text_box(ui);
            let mut go_to = self.completions.first().filter(|_| tab).cloned();
            let mut accepted = enter;
            egui::Frame::NONE.fill(color::PANEL).corner_radius(4).inner_margin(4).show(ui, |ui| {
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .max_height(220.0)
                    .min_scrolled_height(220.0)
                    .show(ui, |ui| {
                        ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                            ui.spacing_mut().item_spacing.y = 0.0;
                            if menu_entry(ui, Some(Icon::CornerLeftUp), "Parent folder", "")
                                .clicked()
                            {
                                let path = self.path();
                                go_to = path
                                    .ancestors()
                                    .filter(|it| it.is_dir())
                                    .nth(1)
                                    .map(Path::to_owned);
                            }
                            for path in &self.completions {
                                let icon = if path.is_dir() { Icon::Folder } else { Icon::File };
                                if menu_entry(ui, Some(icon), &crate::paths::name_of(path), "")
                                    .clicked()
                                {
                                    go_to = Some(path.clone());
                                }
                            }
                        });
                    });
            });
            let is_folder = self.path().is_dir();
            let path = self.wanted.completed(self.path());
            let (verb, usable, note) = match (self.wanted.new_name.is_some(), path.is_file()) {
                _ if self.wanted.extensions.is_empty() => (
                    self.wanted.verb,
                    is_folder,
                    if is_folder { "" } else { "There is no such folder." },
                ),
                _ if is_folder => (
                    self.wanted.verb,
                    false,
                    "Type a name, or choose from the list. Tab completes.",
                ),
                (true, true) => {
                    ("Replace", true, "A file of that name exists, and will be replaced.")
                }
                (false, false) => (self.wanted.verb, false, "There is no such file."),
                _ => (self.wanted.verb, true, ""),
            };
            ui.colored_label(
                if verb == "Replace" { color::WARNING } else { color::TEXT_FAINT },
                note,
            );
            let cancelled = buttons(ui, |ui| {
                accepted |=
                    ui.add_enabled_ui(usable, |ui| primary_button(ui, verb)).inner.clicked();
                text_button(ui, "Cancel").clicked()
            });
            if let Some(path) = go_to.or((accepted && is_folder).then(|| self.path())) {
                self.go_to(&path);
            }
            match (cancelled, accepted && usable) {
                (true, _) => Outcome::Cancelled,
                (_, true) => Outcome::Chosen(path),
                _ => Outcome::Pending,
            }
        })
    }

    fn text_box(&mut self, ui: &mut egui::Ui) {
        let id = ui.make_persistent_id("path");
        if std::mem::take(&mut self.replaced) {
            // The name is selected, so that typing replaces it and keeps the folder.
            let end = self.text.chars().count();
            let name =
                self.text.chars().rev().take_while(|&it| !std::path::is_separator(it)).count();
            let mut state = TextEdit::load_state(ui, id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(
                CCursor::new(end - name),
                CCursor::new(end),
            )));
            state.store(ui, id);
        }
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let edit = TextEdit::singleline(&mut self.text)
            .id(id)
            .font(theme::code())
            .margin(6)
            .lock_focus(true);
        if ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Path").changed() {
            self.list();
        }
    }
}
