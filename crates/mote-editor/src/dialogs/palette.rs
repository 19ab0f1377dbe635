//! The command palette: any command or panel, by a few letters of its name.

use egui::{Align2, Id, Key, Modal, Modifiers, vec2};

use super::frame;
use crate::action::Action;
use crate::command::Command;
use crate::context::PanelContext;
use crate::layout::Panel;
use crate::theme::color;
use crate::widgets::{menu_entry, search_box};

const SHOWN: usize = 12;

#[derive(Default)]
pub struct Palette {
    query: String,
    chosen: usize,
}

impl Palette {
    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &egui::Context, cx: &PanelContext<'_>) -> bool {
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 90.0));
        let modal = Modal::new(id)
            .area(area)
            .frame(frame(ctx).inner_margin(8))
            .backdrop_color(color::BACKDROP);
        let shown = modal.show(ctx, |ui| {
            ui.set_width(460.0);
            let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
                .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
            let search = search_box(ui, "Type a command", &mut self.query);
            search.request_focus();
            if search.changed() {
                self.chosen = 0;
            }
            let commands =
                Command::ALL.iter().filter(|&&it| it != Command::Palette && cx.allows(it));
            let commands = commands.map(|&it| {
                (it.label().to_owned(), it.icon(), it.shortcut_text(ctx), Action::Run(it))
            });
            let panels = Panel::ALL.map(|it| {
                (format!("Show {}", it.title()), it.icon(), String::new(), Action::ShowPanel(it))
            });
            let mut found: Vec<_> = commands
                .chain(panels)
                .filter_map(|entry| Some((rank(&self.query, &entry.0)?, entry)))
                .collect();
            found.sort_by_key(|(rank, _)| *rank);
            self.chosen =
                (self.chosen + down).saturating_sub(up).min(found.len().saturating_sub(1));
            if found.is_empty() {
                ui.weak("No command has that name.");
            }
            let mut picked = None;
            let first = (self.chosen + 1).saturating_sub(SHOWN);
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                for (index, (_, (label, icon, keys, action))) in
                    found.into_iter().enumerate().skip(first).take(SHOWN)
                {
                    let behind = ui.painter().add(egui::Shape::Noop);
                    let entry = menu_entry(ui, Some(icon), &label, &keys);
                    if index == self.chosen {
                        ui.painter()
                            .set(behind, egui::Shape::rect_filled(entry.rect, 4, color::SELECTED));
                    }
                    if entry.clicked() || (enter > 0 && index == self.chosen) {
                        picked = Some(action);
                    }
                }
            });
            picked
        });
        let open = !shown.should_close() && shown.inner.is_none();
        shown.inner.into_iter().for_each(|action| cx.send(action));
        open
    }
}

/// How well `label` answers `query`, best first: from its start, anywhere in it, then as scattered letters.
fn rank(query: &str, label: &str) -> Option<u8> {
    let (query, label) = (query.trim().to_lowercase(), label.to_lowercase());
    let mut letters = label.chars();
    match label.find(&query) {
        Some(0) => Some(0),
        Some(_) => Some(1),
        None => query
            .chars()
            .filter(|it| *it != ' ')
            .all(|wanted| letters.any(|it| it == wanted))
            .then_some(2),
    }
}
