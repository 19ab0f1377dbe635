//! Shows the open dialog, and acts on its answer.

use std::path::{Path, PathBuf};

use mote_effect::{Diagnostic, relative_path};

use super::Editor;
use super::dialog::{AfterClose, Dialog, PathUse, Picker};
use crate::context::PanelContext;
use crate::dialogs::backups::time_ago;
use crate::dialogs::{Outcome, ask, buttons, modal};
use crate::library::AssetSource;
use crate::panels::problems::show_diagnostic;
use crate::paths::name_of;
use crate::widgets::primary_button;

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
            Dialog::Palette(palette) => {
                let cx = PanelContext::new(&self.session);
                let stays = palette.show(&ctx, &cx);
                self.actions.extend(cx.into_actions());
                stays
            }
            Dialog::Path(path, purpose) => {
                self.handle_outcome(path.show(&ctx), |editor, path| editor.use_path(path, purpose))
            }
            Dialog::NewKernel(kernel) => {
                self.handle_outcome(kernel.show(&ctx), Self::use_new_kernel)
            }
            Dialog::Backups(list) => self.handle_outcome(list.show(&ctx), Self::restore_backup),
            Dialog::Unreadable(error) => matches!(show_unreadable(&ctx, error), Outcome::Pending),
            question => match self.ask_question(question) {
                Outcome::Chosen(answer) => {
                    ctx.request_repaint();
                    return self.apply_answer(answer, dialog);
                }
                outcome => matches!(outcome, Outcome::Pending),
            },
        };
        if stays { self.dialogs.push(dialog) } else { ctx.request_repaint() }
    }

    /// Returns whether the dialog stays open.
    fn handle_outcome<T>(&mut self, outcome: Outcome<T>, act: impl FnOnce(&mut Self, T)) -> bool {
        let pending = matches!(outcome, Outcome::Pending);
        if let Outcome::Chosen(answer) = outcome {
            act(self, answer);
        }
        pending
    }

    fn use_path(&mut self, path: PathBuf, purpose: &mut PathUse) {
        match purpose {
            PathUse::Open => self.proceed_to(AfterClose::Open(AssetSource::File(path))),
            PathUse::Save(then) => self.save_to(&path, then.take()),
            PathUse::Asset(slot) => self
                .session
                .set_file(slot, Some(relative_path(&path, self.session.tab.document.folder()))),
            PathUse::Place => self.start_placing(AssetSource::File(path)),
            PathUse::Sheet => self.save_sheet(path),
            PathUse::Level => self.session.viewport.level = Some(path),
        }
    }

    fn ask_question(&self, question: &Dialog) -> Outcome<Answer> {
        let (ctx, name) = (&self.ctx, self.session.tab.document.name());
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

    fn apply_answer(&mut self, answer: Answer, question: Dialog) {
        let then = match (question, answer) {
            (Dialog::Recover(slot), Answer::Recover) => return self.recover(slot),
            (Dialog::Recover(slot), _) => return slot.discard(),
            (Dialog::Unsaved(next), _) => Some(next),
            (Dialog::Overwrite(then) | Dialog::SaveFailed(_, then), _) => then,
            _ => None,
        };
        match (answer, self.session.tab.document.path().map(Path::to_owned), then) {
            (Answer::Save, _, then) => self.save(then),
            (Answer::SaveAs, _, then) => self.save_as(Picker::System, then),
            (Answer::Overwrite, Some(path), then) => self.write(&path, then),
            (Answer::Discard, _, Some(next)) => self.proceed_to(next),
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
