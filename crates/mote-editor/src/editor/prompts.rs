//! Shows the open dialog, and acts on its answer.

use std::path::{Path, PathBuf};

use mote_effect::{Diagnostic, relative_path};

use super::Editor;
use super::dialog::{AfterSave, Dialog, PathUse, Picker};
use crate::context::PanelContext;
use crate::dialogs::backups::time_ago;
use crate::dialogs::{Outcome, ask, buttons, modal};
use crate::files::recovery::RecoveryFile;
use crate::library::AssetSource;
use crate::panels::problems::show_diagnostic;
use crate::paths::name_of;
use crate::widgets::{counted, primary_button};

#[derive(Clone, Copy)]
enum Answer {
    Save,
    SaveAs,
    Discard,
    Overwrite,
    Reload,
    Recover,
    Proceed,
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
            Dialog::Rename(rename) => match rename.show(&ctx) {
                Outcome::Chosen(to) => {
                    rename.failure = self
                        .move_file(&rename.path, &to)
                        .err()
                        .map(|it| format!("Nothing was changed: {it}"));
                    rename.failure.is_some()
                }
                outcome => matches!(outcome, Outcome::Pending),
            },
            Dialog::Relink(relink) => {
                let cx = PanelContext::new(&self.session);
                let outcome = relink.show(&ctx, &cx);
                self.actions.extend(cx.into_actions());
                let (missing, everywhere) = (relink.missing.clone(), relink.everywhere);
                self.handle_outcome(outcome, |editor, found| match found {
                    Some(found) => editor.relink(&missing, &found, everywhere),
                    None => editor.choose_asset(missing.kind, PathUse::Relink(missing, everywhere)),
                })
            }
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
            PathUse::Open => _ = self.open(&AssetSource::File(path)),
            PathUse::Project => self.open_project(&path),
            PathUse::Relink(missing, everywhere) => self.relink(missing, &path, *everywhere),
            PathUse::Save(then) => self.save_to(&path, then.take()),
            PathUse::Asset(field) => self
                .session
                .set_file(field, Some(relative_path(&path, self.session.tab.document.folder()))),
            PathUse::Place => self.start_placing(AssetSource::File(path)),
            PathUse::Sheet => self.save_sheet(path),
            PathUse::Level => self.session.viewport.level = Some(path),
        }
    }

    fn ask_question(&self, question: &Dialog) -> Outcome<Answer> {
        let (ctx, name) = (&self.ctx, self.session.tab.document.name());
        let (cancel, save_as) = (("Cancel", None), ("Save As…", Some(Answer::SaveAs)));
        match question {
            Dialog::Unsaved(next) => {
                let tabs = self.session.modified_tabs();
                let tabs =
                    tabs.filter(|it| *next == AfterSave::Quit || it.id == self.session.tab.id);
                let names: Vec<_> = tabs.map(|it| it.document.name()).collect();
                let lost = "They will be lost if you go on without saving.";
                let (subject, text, save) = match &names[..] {
                    [only] => (only.clone(), lost.to_owned(), "Save"),
                    _ => (
                        counted(names.len() as u64, "document"),
                        format!("{}\n\n{lost}", listed(names)),
                        "Save All",
                    ),
                };
                let answers =
                    [(save, Some(Answer::Save)), ("Don't Save", Some(Answer::Discard)), cancel];
                ask(ctx, &format!("Save the changes to {subject}?"), &text, &answers)
            }
            Dialog::MoveWarnings(plan) => {
                let lines =
                    plan.warnings.iter().map(|it| format!("{}: {}", name_of(&it.file), it.message));
                let answers = [cancel, ("Go On", Some(Answer::Proceed))];
                ask(ctx, "Some files cannot be updated", &listed(lines.collect()), &answers)
            }
            Dialog::CopyBuiltIn(built_in) => {
                let text = format!(
                    "A built-in effect cannot change. Mote can write a copy as {}, and have this scene use that.",
                    self.path_for_copy(built_in).display()
                );
                ask(ctx, "Edit a copy?", &text, &[("Copy and Edit", Some(Answer::Proceed)), cancel])
            }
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
            Dialog::Recover(recoveries) => {
                let lines = recoveries.iter().map(|recovery| {
                    let file = recovery.record.file.as_ref();
                    let name = file
                        .map_or_else(|| "An untitled document".into(), |(path, _)| name_of(path));
                    format!("{name}, kept {}", time_ago(recovery.age().unwrap_or_default()))
                });
                let text = format!(
                    "Mote ended before these changes were saved.\n\n{}",
                    listed(lines.collect())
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
            | Dialog::Rename(_)
            | Dialog::Relink(_)
            | Dialog::Unreadable(_) => Outcome::Pending,
        }
    }

    fn apply_answer(&mut self, answer: Answer, question: Dialog) {
        let then = match (question, answer) {
            (Dialog::Recover(recoveries), Answer::Recover) => {
                return recoveries.into_iter().for_each(|recovery| self.recover(recovery));
            }
            (Dialog::Recover(recoveries), _) => {
                return recoveries.into_iter().for_each(RecoveryFile::discard);
            }
            (Dialog::MoveWarnings(plan), _) => {
                let outcome = self.apply_move(&plan);
                return self.report_move(outcome);
            }
            (Dialog::CopyBuiltIn(name), _) => return self.edit_copy_in_place(&name),
            (Dialog::Unsaved(AfterSave::Quit), Answer::Save) => {
                // A dialog underneath is about the front tab, which saving the others changes.
                self.dialogs.clear();
                return self.proceed_to(AfterSave::Quit);
            }
            (Dialog::Unsaved(AfterSave::Quit), _) => return self.quit(),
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

/// One line for each of the first few, and a count of the rest.
fn listed(mut lines: Vec<String>) -> String {
    const SHOWN: usize = 8;
    if lines.len() > SHOWN + 1 {
        let rest = lines.drain(SHOWN..).count();
        lines.push(format!("and {rest} more"));
    }
    lines.join("\n")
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
