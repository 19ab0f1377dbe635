//! The dialog that renames or moves a file or folder, and lists the files that will follow it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use egui::text::{CCursor, CCursorRange};
use egui::{Key, TextEdit, Ui};
use mote_effect::FileKind;
use mote_project::Project;

use super::{Outcome, buttons, modal};
use crate::paths::{name_of, within_root};
use crate::theme::{self, color};
use crate::widgets::{counted, primary_button, text_button};

const USERS_SHOWN: usize = 6;

pub struct RenameFile {
    pub path: PathBuf,
    /// Why the last answer was refused.
    pub failure: Option<String>,
    root: PathBuf,
    name: String,
    /// The destination folder, relative to `root`.
    folder: String,
    /// Filled by another thread, since it reads the whole project.
    users: Arc<OnceLock<Result<Vec<PathBuf>, String>>>,
    is_new: bool,
}

impl RenameFile {
    pub fn new(ctx: &egui::Context, project: Project, path: PathBuf) -> Self {
        let (root, users) = (project.root.clone(), Arc::new(OnceLock::new()));
        let (ctx, found, file) = (ctx.clone(), users.clone(), path.clone());
        std::thread::spawn(move || {
            found.get_or_init(|| project.users_of(&file).map_err(|error| error.to_string()));
            ctx.request_repaint();
        });
        let folder = within_root(path.parent().unwrap_or(&path), &root);
        Self { name: name_of(&path), folder, path, failure: None, root, users, is_new: true }
    }

    /// The extension is added if it was left out.
    fn new_path(&self) -> PathBuf {
        let folder = self.folder.replace('\\', "/");
        let path = self.root.join(folder.trim().trim_matches('/')).join(self.name.trim());
        match self.path.extension().filter(|_| self.path.is_file() && FileKind::of(&path).is_none())
        {
            Some(extension) => path.with_added_extension(extension),
            None => path,
        }
    }

    /// Returns the new path.
    pub fn show(&mut self, ctx: &egui::Context) -> Outcome<PathBuf> {
        modal(ctx, &format!("Rename or move {}", name_of(&self.path)), 460.0, |ui| {
            let enter = ui.input(|input| input.key_pressed(Key::Enter));
            let name_id = ui.make_persistent_id("name");
            if std::mem::take(&mut self.is_new) || ui.memory(|memory| memory.focused().is_none()) {
                let stem = self.name.rsplit_once('.').filter(|_| self.path.is_file());
                let end = stem.map_or(&*self.name, |(stem, _)| stem).chars().count();
                let mut state = TextEdit::load_state(ui, name_id).unwrap_or_default();
                state
                    .cursor
                    .set_char_range(Some(CCursorRange::two(CCursor::default(), CCursor::new(end))));
                state.store(ui, name_id);
                ui.memory_mut(|memory| memory.request_focus(name_id));
            }
            let is_typing = [name_id, name_id.with("folder")]
                .iter()
                .any(|id| ui.memory(|it| it.has_focus(*id)));
            let in_project = format!("Folder in {}", self.root.display());
            let boxes = [
                ("Name", "New name", &mut self.name, name_id, ""),
                (
                    &*in_project,
                    "New folder",
                    &mut self.folder,
                    name_id.with("folder"),
                    "The top of the project",
                ),
            ];
            for (label, name, text, id, hint) in boxes {
                ui.add(
                    egui::Label::new(egui::RichText::new(label).color(color::TEXT_DIM)).truncate(),
                );
                let edit =
                    TextEdit::singleline(text).id(id).font(theme::code()).margin(6).hint_text(hint);
                let response = ui.add(edit.desired_width(f32::INFINITY)).accessible_name(name);
                self.failure.take_if(|_| response.changed());
            }
            self.list_users(ui);
            if let Some(failure) = &self.failure {
                ui.colored_label(color::ERROR, failure);
            }
            let (new, has_name) = (self.new_path(), !self.name.trim().is_empty());
            let verb = if new.parent() == self.path.parent() { "Rename" } else { "Move" };
            let (confirm, cancel) = buttons(ui, |ui| {
                let confirm = ui.add_enabled(has_name, |ui: &mut Ui| primary_button(ui, verb));
                (
                    confirm.clicked() || (enter && is_typing && has_name),
                    text_button(ui, "Cancel").clicked(),
                )
            });
            match (confirm, cancel || (confirm && new == self.path)) {
                (_, true) => Outcome::Cancelled,
                (true, _) => Outcome::Chosen(new),
                _ => Outcome::Pending,
            }
        })
    }

    fn list_users(&self, ui: &mut Ui) {
        let users = match self.users.get() {
            None => return drop(ui.weak("Looking for the files that use it…")),
            Some(Err(error)) => return drop(ui.colored_label(color::WARNING, error)),
            Some(Ok(users)) if users.is_empty() => {
                return drop(ui.weak("No other saved file uses it."));
            }
            Some(Ok(users)) => users,
        };
        ui.colored_label(
            color::TEXT_DIM,
            format!("{} will be updated:", counted(users.len() as u64, "file")),
        );
        let mut lines: Vec<_> =
            users.iter().take(USERS_SHOWN).map(|it| within_root(it, &self.root)).collect();
        lines.extend(
            (users.len() > USERS_SHOWN).then(|| format!("and {} more", users.len() - USERS_SHOWN)),
        );
        ui.weak(lines.join("\n"));
    }
}
