//! The list from which a backup is restored.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use egui::{Align, Frame, Layout, ScrollArea};
use lucide_icons::Icon;

use super::{Outcome, buttons, modal};
use crate::document::Document;
use crate::files::backups::Backup;
use crate::theme::{color, size};
use crate::widgets::{counted, menu_entry, text_button};

pub struct BackupList {
    title: String,
    rows: Vec<Row>,
}

struct Row {
    path: PathBuf,
    label: String,
    difference: String,
}

impl BackupList {
    pub fn new(document: &Document, backups: Vec<Backup>) -> Self {
        let present = document.text();
        let row = |Backup { path, saved, .. }| Row {
            label: format!("Saved {}", time_ago(saved.elapsed().unwrap_or_default())),
            difference: match mote_effect::Document::load(&path) {
                Ok(backup) => difference(&present, &backup.formatted()),
                Err(_) => "cannot be opened".to_owned(),
            },
            path,
        };
        Self {
            title: format!("Backups of {}", document.name()),
            rows: backups.into_iter().map(row).collect(),
        }
    }

    pub fn show(&self, ctx: &egui::Context) -> Outcome<PathBuf> {
        modal(ctx, &self.title, 420.0, |ui| {
            let mut outcome = Outcome::Pending;
            if self.rows.is_empty() {
                ui.colored_label(
                    color::TEXT_DIM,
                    "There are none yet. Each save keeps the version that it replaces.",
                );
            } else {
                ui.colored_label(color::TEXT_DIM, "Click one to restore it. Undo takes that back, and the file changes only when you save.");
                Frame::NONE.fill(color::PANEL).corner_radius(size::RADIUS).inner_margin(4).show(
                    ui,
                    |ui| {
                        let height = (self.rows.len() as f32 * size::ROW).min(12.5 * size::ROW);
                        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(
                            ui,
                            |ui| {
                                ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                                    ui.spacing_mut().item_spacing.y = 0.0;
                                    for Row { path, label, difference } in &self.rows {
                                        let entry =
                                            menu_entry(ui, Some(Icon::History), label, difference);
                                        if entry.on_hover_text(path.display().to_string()).clicked()
                                        {
                                            outcome = Outcome::Chosen(path.clone());
                                        }
                                    }
                                });
                            },
                        );
                    },
                );
            }
            if buttons(ui, |ui| text_button(ui, "Close").clicked()) {
                Outcome::Cancelled
            } else {
                outcome
            }
        })
    }
}

/// How far a backup is from the open document, by the lines that only one of them has.
fn difference(present: &str, backup: &str) -> String {
    let [present, backup] =
        [present, backup].map(|text| text.split(['\r', '\n']).filter(|line| !line.is_empty()));
    if present.clone().eq(backup.clone()) {
        return "the same as now".to_owned();
    }
    let mut balance = HashMap::<&str, i64>::new();
    present.for_each(|line| *balance.entry(line).or_default() -= 1);
    backup.for_each(|line| *balance.entry(line).or_default() += 1);
    let only_in =
        |sign: i64| balance.values().map(|count| (count * sign).max(0) as u64).sum::<u64>();
    match only_in(1).max(only_in(-1)) {
        0 => "in another order".to_owned(),
        lines => format!("differs in {}", counted(lines, "line")),
    }
}

/// "5 minutes ago".
pub fn time_ago(age: Duration) -> String {
    let (count, unit) = match age.as_secs() {
        0..2 => return "a moment ago".to_owned(),
        seconds @ 2..120 => (seconds, "second"),
        seconds @ 120..7200 => (seconds / 60, "minute"),
        seconds @ 7200..172_800 => (seconds / 3600, "hour"),
        seconds => (seconds / 86_400, "day"),
    };
    format!("{} ago", counted(count, unit))
}
