//! The dialogs that the editor can have open, and what their answers do.

use std::path::{Path, PathBuf};

use mote_effect::{Diagnostic, relative_path};

use super::Editor;
use super::filing::{Next, Picker};
use super::new_kernel::NewKernel;
use crate::dialogs::backups::{BackupList, time_ago};
use crate::dialogs::palette::Palette;
use crate::dialogs::path::PathDialog;
use crate::dialogs::{Outcome, ask, buttons, modal};
use crate::files::{name_of, recovery};
use crate::library::Origin;
use crate::panels::problems::show_diagnostic;
use crate::session::FileSlot;
use crate::widgets::primary_button;

/// Those that stand in the way of a save carry what is to follow it.
pub enum Dialog {
    Palette(Palette),
    Path(PathDialog, Purpose),
    NewKernel(NewKernel),
    Backups(BackupList),
    Unsaved(Next),
    Overwrite(Option<Next>),
    SaveFailed(String, Option<Next>),
    ChangedOutside,
    Unreadable(Diagnostic),
    Recover(recovery::Slot),
}

pub enum Purpose {
    Open,
    Save(Option<Next>),
    Asset(FileSlot),
    Level,
    Place,
    Sheet,
}

#[derive(Clone, Copy)]
enum Answer {
    Save,
    SaveAs,
    Discard,
    Overwrite,
    Reload,
    Recover,
}

impl Editor {
    pub(super) fn show_dialog(&mut self) {
        let Some(mut dialog) = self.dialogs.pop() else { return };
        let ctx = self.ctx.clone();
        let stays = match &mut dialog {
            Dialog::Palette(palette) => palette.show(&ctx, &mut self.session),
            Dialog::Path(path, purpose) => {
                self.settle(path.show(&ctx), |editor, path| editor.use_path(path, purpose))
            }
            Dialog::NewKernel(kernel) => self.settle(kernel.show(&ctx), Self::adopt_new_kernel),
            Dialog::Backups(list) => self.settle(list.show(&ctx), Self::restore_backup),
            Dialog::Unreadable(error) => matches!(show_unreadable(&ctx, error), Outcome::Pending),
            question => match self.put(question) {
                Outcome::Chosen(answer) => {
                    ctx.request_repaint();
                    return self.act_on(answer, dialog);
                }
                outcome => matches!(outcome, Outcome::Pending),
            },
        };
        if stays { self.dialogs.push(dialog) } else { ctx.request_repaint() }
    }

    /// Returns whether the dialog stays open.
    fn settle<T>(&mut self, outcome: Outcome<T>, act: impl FnOnce(&mut Self, T)) -> bool {
        let pending = matches!(outcome, Outcome::Pending);
        if let Outcome::Chosen(answer) = outcome {
            act(self, answer);
        }
        pending
    }

    fn use_path(&mut self, path: PathBuf, purpose: &mut Purpose) {
        match purpose {
            Purpose::Open => self.go_on_to(Next::Open(Origin::File(path))),
            Purpose::Save(then) => self.save_to(&path, then.take()),
            Purpose::Asset(slot) => self
                .session
                .set_file(slot, Some(relative_path(&path, self.session.document.folder()))),
            Purpose::Place => self.start_placing(Origin::File(path)),
            Purpose::Sheet => self.save_sheet(path),
            Purpose::Level => self.session.view.level = Some(path),
        }
    }

    fn put(&self, question: &Dialog) -> Outcome<Answer> {
        let (ctx, name) = (&self.ctx, self.session.document.name());
        let (cancel, save_as) = (("Cancel", None), ("Save As…", Some(Answer::SaveAs)));
        match question {
            Dialog::Unsaved(_) => ask(
                ctx,
                &format!("Save the changes to {name}?"),
                "They will be lost if you go on without saving.",
                &[("Save", Some(Answer::Save)), ("Don't Save", Some(Answer::Discard)), cancel],
            ),
            Dialog::Overwrite(_) => ask(
                ctx,
                &format!("Overwrite {name}?"),
                "Another program has changed the file since it was read. If you overwrite it, its version is kept under File > Restore Backup.",
                &[save_as, ("Overwrite", Some(Answer::Overwrite)), cancel],
            ),
            Dialog::SaveFailed(cause, _) => {
                let text =
                    format!("{cause}\n\nYour changes are still here, and the file is as it was.");
                ask(ctx, &format!("{name} was not saved"), &text, &[save_as, cancel])
            }
            Dialog::ChangedOutside => ask(
                ctx,
                &format!("{name} has changed on disk"),
                "You have unsaved changes here too. If you reload, Undo brings them back.",
                &[("Keep Mine", None), ("Reload", Some(Answer::Reload))],
            ),
            Dialog::Recover(slot) => {
                let name = slot
                    .record
                    .file
                    .as_ref()
                    .map_or_else(|| "an untitled document".into(), |(path, _)| name_of(path));
                let text = format!(
                    "Mote ended before your changes to {name} were saved. It kept them {}.",
                    time_ago(slot.age().unwrap_or_default())
                );
                let answers = [
                    ("Recover", Some(Answer::Recover)),
                    ("Discard", Some(Answer::Discard)),
                    ("Ask Next Time", None),
                ];
                ask(ctx, "Recover unsaved work?", &text, &answers)
            }
            Dialog::Palette(_)
            | Dialog::Path(..)
            | Dialog::NewKernel(_)
            | Dialog::Backups(_)
            | Dialog::Unreadable(_) => Outcome::Pending,
        }
    }

    fn act_on(&mut self, answer: Answer, question: Dialog) {
        let then = match (question, answer) {
            (Dialog::Recover(slot), Answer::Recover) => return self.recover(slot),
            (Dialog::Recover(slot), _) => return slot.discard(),
            (Dialog::Unsaved(next), _) => Some(next),
            (Dialog::Overwrite(then) | Dialog::SaveFailed(_, then), _) => then,
            _ => None,
        };
        match (answer, self.session.document.path().map(Path::to_owned), then) {
            (Answer::Save, _, then) => self.save(then),
            (Answer::SaveAs, _, then) => self.save_as(Picker::System, then),
            (Answer::Overwrite, Some(path), then) => self.write(&path, then),
            (Answer::Discard, _, Some(next)) => self.go_on_to(next),
            (Answer::Reload, ..) => self.reload(),
            _ => {}
        }
    }
}

fn show_unreadable(ctx: &egui::Context, error: &Diagnostic) -> Outcome<()> {
    modal(ctx, &format!("{} cannot be opened", name_of(&error.file)), 560.0, |ui| {
        show_diagnostic(ui, error, None);
        let enter = ui.input(|input| input.key_pressed(egui::Key::Enter));
        if buttons(ui, |ui| primary_button(ui, "Close").clicked()) || enter {
            Outcome::Cancelled
        } else {
            Outcome::Pending
        }
    })
}
