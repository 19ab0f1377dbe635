//! The dialog that finds a missing file's replacement, with the likeliest files of the project first.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Key, Modifiers, Rect, Sense, Ui, Vec2, vec2};

use super::{Outcome, buttons, modal};
use crate::context::PanelContext;
use crate::files::loader::MissingFile;
use crate::library::{Asset, Index, searchable};
use crate::panels::assets::paint_asset;
use crate::paths::{name_of, stem_of};
use crate::theme::{self, color, size};
use crate::widgets::{paint_text, primary_button, rows, search_box, text_button};

const ROW: f32 = 32.0;

pub struct Relink {
    pub missing: MissingFile,
    /// Whether to mend every file of the project, and not just the open document.
    pub everywhere: bool,
    query: String,
    /// The search and the index that `candidates` are for.
    searched: Option<(String, Arc<Index>)>,
    candidates: Vec<Arc<Asset>>,
    chosen: usize,
}

/// The pairs of adjacent letters in a file's name.
fn bigrams(name: &str) -> HashSet<(char, char)> {
    let stem = format!(" {} ", searchable(stem_of(name)));
    stem.chars().zip(stem.chars().skip(1)).collect()
}

impl Relink {
    pub fn new(missing: MissingFile) -> Self {
        let (query, candidates) = Default::default();
        Self { missing, everywhere: true, query, searched: None, candidates, chosen: 0 }
    }

    fn search(&mut self, index: &Arc<Index>) {
        if self.searched.as_ref().is_some_and(|it| it.0 == self.query && Arc::ptr_eq(&it.1, index))
        {
            return;
        }
        let (query, wanted) = (searchable(&self.query), bigrams(&self.missing.name));
        let was_chosen = self.candidates.get(self.chosen).cloned();
        let of_kind = index.assets.iter().filter(|it| it.kind == Some(self.missing.kind));
        self.candidates =
            of_kind.filter(|it| it.matches(query.split_whitespace())).cloned().collect();
        // By Dice's coefficient, in thousandths.
        self.candidates.sort_by_cached_key(|asset| {
            let own = bigrams(&asset.name);
            Reverse(2000 * own.intersection(&wanted).count() / (own.len() + wanted.len()))
        });
        let is_same_search = self.searched.as_ref().is_some_and(|it| it.0 == self.query);
        let kept =
            self.candidates.iter().position(|it| is_same_search && Some(it) == was_chosen.as_ref());
        self.chosen = kept.unwrap_or_default();
        self.searched = Some((self.query.clone(), index.clone()));
    }

    /// Returns the chosen file, or `None` to look for one with the system's dialog.
    pub fn show(&mut self, ctx: &egui::Context, cx: &PanelContext<'_>) -> Outcome<Option<PathBuf>> {
        modal(ctx, &format!("Relink {}", name_of(&self.missing.path)), 460.0, |ui| {
            let user = self
                .missing
                .user
                .as_ref()
                .map_or_else(|| cx.tab.document.name(), |it| name_of(it.as_ref()));
            ui.colored_label(
                color::TEXT_DIM,
                format!("{user} names \"{}\", which is not there.", self.missing.name),
            );
            let [mut confirm, up, down] = [Key::Enter, Key::ArrowUp, Key::ArrowDown]
                .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
            search_box(ui, "Search the project", &mut self.query).request_focus();
            self.search(cx.library.index());
            let last = self.candidates.len().saturating_sub(1);
            self.chosen =
                (self.chosen + usize::from(down)).saturating_sub(usize::from(up)).min(last);
            ui.allocate_ui(vec2(ui.available_width(), 6.0 * ROW), |ui| {
                confirm |= self.list(ui, cx)
            });
            if self.missing.user.is_some() {
                ui.weak("Every file of the project that names it will be updated.");
            } else {
                ui.radio_value(
                    &mut self.everywhere,
                    true,
                    "In every file of the project that names it",
                );
                ui.radio_value(&mut self.everywhere, false, "Only in this document, as an edit");
            }
            let chosen = self.candidates.get(self.chosen).and_then(|it| it.path());
            buttons(ui, |ui| {
                confirm |= ui
                    .add_enabled(chosen.is_some(), |ui: &mut Ui| primary_button(ui, "Relink"))
                    .clicked();
                let [browse, cancel] =
                    ["Browse…", "Cancel"].map(|it| text_button(ui, it).clicked());
                match chosen.filter(|_| confirm) {
                    Some(file) => Outcome::Chosen(Some(file.to_owned())),
                    None if browse => Outcome::Chosen(None),
                    None if cancel => Outcome::Cancelled,
                    None => Outcome::Pending,
                }
            })
        })
    }

    /// Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui, cx: &PanelContext<'_>) -> bool {
        if self.candidates.is_empty() {
            ui.weak("The project has no such file.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let (area, chosen, mut confirmed) = (egui::ScrollArea::vertical(), self.chosen, false);
        rows(ui, area, ROW, self.candidates.len(), Some(chosen), false, |ui, index| {
            let asset = &self.candidates[index];
            let (rect, row) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
            row.widget_info(|| egui::WidgetInfo::labeled(egui::Role::MenuItem, true, &asset.name));
            if index == chosen || row.hovered() {
                let fill = if index == chosen { color::SELECTED } else { color::CONTROL };
                ui.painter().rect_filled(rect, size::RADIUS, fill);
            }
            paint_asset(ui, cx, asset, Rect::from_min_size(rect.min, Vec2::splat(ROW)).shrink(2.0));
            let text = rect.with_min_x(rect.left() + ROW + size::GAP);
            let name = paint_text(ui, text, &asset.name, theme::body(), color::TEXT);
            let rest = text.with_min_x(name.right() + size::PADDING);
            paint_text(ui, rest, &asset.folder, theme::small(), color::TEXT_FAINT);
            if row.clicked() {
                (self.chosen, confirmed) = (index, row.double_clicked());
            }
        });
        confirmed
    }
}
